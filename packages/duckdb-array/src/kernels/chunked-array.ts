// Reads stretches of a long array straight from its file, so that any thread can, without the format's library.
import { closeSync, openSync, readSync } from "node:fs";
import { constants, inflateSync } from "node:zlib";
import { type DuckomicsError, fileError, invalidInput, type KernelScope } from "@duckomics/core";
import type { Workspace } from "@duckomics/numerics";

/** A one-dimensional array of little-endian numbers that lies in a file in chunks, as HDF5 stores one. */
export interface ChunkedArray {
  /** The absolute path of the file. */
  readonly file: string;
  /** What errors call the array. */
  readonly name: string;
  readonly kind: "int32" | "int64" | "float32" | "float64";
  /** The items in each chunk. The last chunk is as long as the others. */
  readonly chunkLength: number;
  /** Where each chunk starts in the file. */
  readonly offsets: Float64Array;
  /** For chunks that zlib compressed: the bytes that each takes in the file. */
  readonly deflatedSizes?: Float64Array;
  /** Whether a compressed chunk holds the first byte of every item, then the second, and so on. */
  readonly isShuffled?: boolean;
}

/** Reads one array into a workspace. `file` is what errors call its file. */
export class ChunkReader {
  readonly #workspace: Workspace;
  readonly #array: ChunkedArray;
  readonly #file: string;
  readonly #itemBytes: number;
  readonly #descriptor: number;
  /** The last chunk that was inflated, since the next stretch usually starts in it. */
  readonly #inflated = { address: 0, chunk: -1 };

  constructor(workspace: Workspace, array: ChunkedArray, file: string, scope: KernelScope) {
    this.#workspace = workspace;
    this.#array = array;
    this.#file = file;
    this.#itemBytes = array.kind.endsWith("64") ? 8 : 4;
    // With room for the 15 items past the end that undoing a shuffle may write.
    if (array.deflatedSizes)
      this.#inflated.address = workspace.allocate((array.chunkLength + 16) * this.#itemBytes);
    try {
      this.#descriptor = openSync(array.file, "r");
    } catch (error) {
      throw fileError(error, file);
    }
    scope.onClose(() => closeSync(this.#descriptor));
  }

  /** The address of the items from `start` up to `end`, which is excluded. */
  read(start: number, end: number): number {
    const { chunkLength, offsets, deflatedSizes } = this.#array;
    const size = this.#itemBytes;
    const address = this.#workspace.allocate((end - start) * size);
    for (let at = start, count = 0; at < end; at += count) {
      const [chunk, skipped] = [Math.floor(at / chunkLength), at % chunkLength];
      if (chunk >= offsets.length) throw this.#damaged("it has too few chunks");
      count = Math.min(end - at, chunkLength - skipped);
      if (deflatedSizes) this.#inflate(chunk, deflatedSizes[chunk]);
      const target = this.#bytesAt(address + (at - start) * size, count * size);
      if (deflatedSizes) target.set(this.#bytesAt(this.#inflated.address + skipped * size, target.length));
      else this.#readInto(target, offsets[chunk] + skipped * size);
    }
    return address;
  }

  #inflate(chunk: number, storedBytes: number): void {
    const workspace = this.#workspace;
    const { chunkLength, offsets, isShuffled } = this.#array;
    if (this.#inflated.chunk === chunk) return;
    workspace.scoped(() => {
      const stored = this.#bytesAt(workspace.allocate(storedBytes), storedBytes);
      this.#readInto(stored, offsets[chunk]);
      const bytes = this.#unzip(stored, chunkLength * this.#itemBytes);
      const { address } = this.#inflated;
      if (isShuffled) this.#unshuffle(address, workspace.put(bytes));
      else this.#bytesAt(address, bytes.length).set(bytes);
    });
    this.#inflated.chunk = chunk;
  }

  #unzip(stored: Uint8Array, length: number): Uint8Array {
    // A buffer with room to spare takes the whole chunk, and saves joining pieces.
    const chunkSize = length + constants.Z_MIN_CHUNK;
    try {
      const bytes = inflateSync(stored, { chunkSize, maxOutputLength: length });
      if (bytes.length < length) throw new Error("a chunk is too short");
      return bytes;
    } catch (error) {
      throw this.#damaged(error instanceof RangeError ? "a chunk is too long" : (error as Error).message);
    }
  }

  #unshuffle(out: number, planes: number): void {
    const { joinBytePlanes, joinWords } = this.#workspace.wasm;
    const count = this.#array.chunkLength;
    const halves = this.#itemBytes === 4 ? [out] : [0, 1].map(() => this.#workspace.allocate(4 * count));
    for (const [i, half] of halves.entries()) joinBytePlanes(half, planes + 4 * i * count, count);
    if (halves.length === 2) joinWords(out, halves[0], halves[1], count);
  }

  #readInto(target: Uint8Array, position: number): void {
    let count: number;
    try {
      count = readSync(this.#descriptor, target, 0, target.length, position);
    } catch (error) {
      throw fileError(error, this.#file);
    }
    if (count < target.length) throw this.#damaged("the file ends too soon");
  }

  #bytesAt(address: number, length: number): Uint8Array {
    return this.#workspace.view(Uint8Array, address, length);
  }

  #damaged(reason: string): DuckomicsError {
    const problem = `${JSON.stringify(this.#array.name)} cannot be read, and may be damaged: ${reason}.`;
    return invalidInput(problem, { file: this.#file });
  }
}
