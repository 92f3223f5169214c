import { DuckomicsError } from "@duckomics/core";
import type { ChunkedArray } from "@duckomics/duckdb-array";
import { type Column, FIXED_TYPES, fromTypedArray, toValues } from "@duckomics/duckdb-frame/engine";
import type { Metadata } from "../../../bundled/h5wasm.js";
import {
  type ElementKind,
  type Ranges,
  type RecordField,
  StoreNode,
  UnsupportedPart,
} from "../array-store/node.js";
import type { Hdf5Thread } from "./thread.js";
import { decodedSize, elementKind, product, UNSUPPORTED_TYPE } from "./worker/decode.js";
import type { NodeInfo, RawColumn } from "./worker/file-reader.js";

/** Some damage sends HDF5 into an endless loop. A sound call takes under a fiftieth of this time. */
const MAX_CALL_SECONDS = { base: 10, perByte: 1e-6 };
/** A second in which the process used less CPU time than this was spent waiting for the disk, or paused. */
const MIN_BUSY_MICROSECONDS = 50_000;

type FileReader = typeof import("./worker/file-reader.js");
export type ReaderThread = Hdf5Thread<FileReader>;

/** A group or a dataset of an open HDF5 file. */
export class Hdf5Node extends StoreNode {
  readonly file: string;
  readonly path: string;
  readonly isGroup: boolean;
  readonly names: ReadonlySet<string>;
  readonly address?: number;
  readonly #thread: ReaderThread;
  readonly #info: NodeInfo;

  constructor(thread: ReaderThread, path: string, info: NodeInfo) {
    super();
    this.#thread = thread;
    this.#info = info;
    this.file = thread.name;
    this.path = path;
    this.isGroup = !info.type;
    this.names = new Set(info.names);
    this.address = info.address;
  }

  protected async member(name: string): Promise<StoreNode> {
    const path = this.pathOf(name);
    return new Hdf5Node(this.#thread, path, await this.#call("describe", [`/${path}`], 0, path));
  }

  attribute(name: string): unknown[] | undefined {
    const found = this.#info.attributes.find(([key]) => key === name);
    return found && (found[1] ? toValues(toColumn(found[1])) : []);
  }

  get shape(): readonly number[] {
    return this.#type.shape ?? [0];
  }

  get chunks(): readonly number[] | undefined {
    return this.#type.chunks ?? undefined;
  }

  get isRecords(): boolean {
    return this.#info.type?.compound_type !== undefined;
  }

  get kind(): ElementKind {
    const kind = elementKind(this.#type);
    if (!kind) throw this.unsupported(UNSUPPORTED_TYPE);
    return kind;
  }

  async read(ranges?: Ranges): Promise<Column> {
    if (!elementKind(this.#type)) throw this.unsupported(UNSUPPORTED_TYPE);
    return (await this.#readColumns(ranges))[0];
  }

  async fields(): Promise<RecordField[]> {
    const columns = await this.#readColumns();
    const members = this.#type.compound_type?.members ?? [];
    return members.map(({ name, array_type }, i) => ({
      name,
      column: columns[i],
      shape: array_type?.shape ?? [],
    }));
  }

  override locate(): Promise<ChunkedArray | undefined> {
    return this.#call("locate", [`/${this.path}`, this.#type]);
  }

  reserve(bytes: number): Promise<void> {
    return this.#call("reserve", [bytes]);
  }

  reserveScan(): Promise<void> {
    return this.#call("reserveScan", [product(this.shape)]);
  }

  get #type(): Metadata {
    if (!this.#info.type) throw this.unsupported("it is a group, where an array is needed");
    return this.#info.type;
  }

  async #readColumns(ranges?: Ranges): Promise<Column[]> {
    const type = this.#type;
    const count = product(ranges?.map(([start, end]) => end - start) ?? this.shape);
    const bytes = Math.min(2 ** 31, (count + product(type.chunks ?? [])) * decodedSize(type));
    return (await this.#call("read", [`/${this.path}`, type, ranges], bytes)).map(toColumn);
  }

  /** `bytes` is about how much the call may unpack. */
  #call<Name extends keyof FileReader>(
    method: Name,
    args: Parameters<FileReader[Name]>,
    bytes = 0,
    path = this.path,
  ): Promise<Awaited<ReturnType<FileReader[Name]>>> {
    const explain = (error: Error): Error =>
      error instanceof DuckomicsError
        ? new UnsupportedPart(this.file, path, error.problem.replace(/\.$/, ""), error.code)
        : this.invalid(`cannot be read, and may be damaged: ${error.message}`, "INVALID_INPUT", path);
    return stopIfStuck(this.#thread, this.#thread.call(method, args, explain), bytes);
  }
}

/** Ends the thread if a call keeps it busy for too long. */
export function stopIfStuck<T>(thread: ReaderThread, call: Promise<T>, bytes = 0): Promise<T> {
  let secondsLeft = MAX_CALL_SECONDS.base + MAX_CALL_SECONDS.perByte * bytes;
  let before = process.cpuUsage();
  const timer = setInterval(() => {
    if (process.cpuUsage(before).user >= MIN_BUSY_MICROSECONDS && --secondsLeft <= 0)
      void thread.close(new Error("HDF5 is stuck in a loop"));
    before = process.cpuUsage();
  }, 1000);
  return call.finally(() => clearInterval(timer));
}

function toColumn(raw: RawColumn): Column {
  if ("layout" in raw) return raw;
  const { kind, bytes } = raw;
  if (kind !== "boolean") return fromTypedArray(new FIXED_TYPES[kind].array(bytes.buffer as ArrayBuffer));
  // R adds a third member, for NA.
  const missing = bytes.some((byte) => byte > 1) ? bytes.map((byte) => Number(byte > 1)) : undefined;
  return { layout: "fixed", type: { kind }, length: bytes.length, values: bytes, missing };
}
