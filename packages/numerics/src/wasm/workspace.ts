import { readFileSync } from "node:fs";
import { DuckomicsError, formatBytes, type KernelScope } from "@duckomics/core";
import type { WasmExports } from "./exports.generated.js";

/** The part of the global that Node's types leave out. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: WasmExports & { memory: Memory } };
};

interface Memory {
  readonly buffer: ArrayBuffer;
  grow(pages: number): number;
}

/** The constructor of a typed array, such as `Float64Array`. */
export interface ArrayType<T extends ArrayBufferView> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

const PAGE_BYTES = 2 ** 16;
/** Addresses must stay positive as 32-bit integers. */
export const MAX_WORKSPACE_BYTES: number = 2 ** 31 - PAGE_BYTES;
/** Arrays start on a cache line, and a kernel may read or write this far past the end of one. */
const ALIGNMENT = 64;
/** Fresh memory costs more than the work done in it, so a thread keeps its last workspaces, up to these limits. */
const MAX_CACHED = 2;
const MAX_CACHED_BYTES = 2 ** 26;

let compiled: object | undefined;
const cached: Workspace[] = [];

/**
 * An instance of the kernels, with memory of its own. Arrays in it are known by their addresses, and are
 * allocated like a stack. Allocating may move the memory, so a `view` only lasts until then.
 */
export class Workspace implements Disposable {
  readonly wasm: WasmExports;
  /** The end of what is allocated. Setting it back to an earlier value frees all that was allocated since. */
  top: number;
  readonly #memory: Memory;

  private constructor() {
    compiled ??= new WebAssembly.Module(readFileSync(new URL("../kernels.wasm", import.meta.url)));
    const { exports } = new WebAssembly.Instance(compiled);
    this.wasm = exports;
    this.#memory = exports.memory;
    this.top = exports.heapStart();
  }

  /** An empty workspace. With a kernel's `scope`, it is disposed of when the pass ends. */
  static open(scope?: KernelScope): Workspace {
    const workspace = cached.pop() ?? new Workspace();
    scope?.onClose(() => workspace[Symbol.dispose]());
    return workspace;
  }

  /** The address of room for `bytes`, whose contents are arbitrary. */
  allocate(bytes: number): number {
    const address = Math.ceil(this.top / ALIGNMENT) * ALIGNMENT;
    const end = address + bytes + ALIGNMENT;
    if (end > MAX_WORKSPACE_BYTES) {
      const problem = `A kernel needs ${formatBytes(end)} of memory, and can address ${formatBytes(MAX_WORKSPACE_BYTES)}.`;
      throw new DuckomicsError("LIMIT_EXCEEDED", problem, { remedy: "Work on a subset of the data." });
    }
    const size = this.#memory.buffer.byteLength;
    if (end > size) {
      // Each growth prompts a garbage collection, and pages that are never touched cost nothing.
      const target = Math.min(MAX_WORKSPACE_BYTES, Math.max(end, 1.5 * size, 2 ** 24));
      this.#memory.grow(Math.ceil((target - size) / PAGE_BYTES));
    }
    this.top = end;
    return address;
  }

  zeros(bytes: number): number {
    const address = this.allocate(bytes);
    this.view(Uint8Array, address, bytes).fill(0);
    return address;
  }

  /** The address of a copy of an array from outside the workspace. */
  put({ buffer, byteOffset, byteLength }: ArrayBufferView): number {
    const address = this.allocate(byteLength);
    this.view(Uint8Array, address, byteLength).set(new Uint8Array(buffer, byteOffset, byteLength));
    return address;
  }

  /** Copies bytes from one address to another. */
  copy(target: number, source: number, bytes: number): void {
    new Uint8Array(this.#memory.buffer).copyWithin(target, source, source + bytes);
  }

  /** The array at an address, until the next allocation. `slice` it to keep it. */
  view<T extends ArrayBufferView>(Type: ArrayType<T>, address: number, length: number): T {
    return new Type(this.#memory.buffer, address, length);
  }

  /** Runs `work`, and then frees what it allocated. */
  scoped<T>(work: () => T): T {
    const { top } = this;
    try {
      return work();
    } finally {
      this.top = top;
    }
  }

  [Symbol.dispose](): void {
    this.top = this.wasm.heapStart();
    const size = (workspace: Workspace): number => workspace.#memory.buffer.byteLength;
    if (size(this) > MAX_CACHED_BYTES || cached.includes(this)) return;
    cached.push(this);
    while (cached.length > MAX_CACHED || cached.reduce((sum, kept) => sum + size(kept), 0) > MAX_CACHED_BYTES)
      cached.shift();
  }
}
