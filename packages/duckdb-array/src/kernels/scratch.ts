import type { NumberArray } from "@duckomics/duckdb-frame/engine";
import type { ArrayKind } from "./entries.js";

/** Lends arrays that are used again after `reset`. Fresh memory would cost more than the work done in it. */
export class Scratch {
  readonly #buffers: ArrayBufferLike[] = [];
  readonly #Memory: new (
    bytes: number,
  ) => ArrayBufferLike;
  #lent = 0;

  constructor(Memory: new (bytes: number) => ArrayBufferLike = ArrayBuffer) {
    this.#Memory = Memory;
  }

  /** Its contents are arbitrary. */
  take<T extends NumberArray>(Kind: ArrayKind<T>, length: number): T {
    const bytes = length * Kind.BYTES_PER_ELEMENT;
    const slot = this.#lent++;
    if (!(this.#buffers[slot]?.byteLength >= bytes))
      this.#buffers[slot] = new this.#Memory(Math.ceil(bytes * 1.25));
    return new Kind(this.#buffers[slot], 0, length);
  }

  reset(): void {
    this.#lent = 0;
  }
}
