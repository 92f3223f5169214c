import type { ColumnBuilder } from "@duckomics/core/parquet";
import type { WasmExports, Workspace } from "@duckomics/numerics";
import type { InputPlan } from "./task.js";

/** With fewer samples, calling the kernels takes longer than they save. */
export const MIN_KERNEL_SAMPLES = 8;
/** There is room for the values of a record of this size. A longer one is read without the kernels. */
const MAX_BYTES_PER_SAMPLE = 256;
const MAX_RECORD_BYTES = 2 ** 26;

/**
 * Reads the commonest sample values with WebAssembly, since a cohort spends most of its time on them. A read
 * appends to a column whose rows end at the record's first, and gives the first sample that it left unread.
 */
export class SampleKernel {
  /** Where the next value of each wanted sample starts, or -1. */
  readonly cursors: Int32Array;
  readonly #wasm: WasmExports;
  readonly #text: number;
  /** These lie in the workspace, at their `byteOffset`. */
  readonly #places: Int32Array;
  readonly #counts: Int32Array;
  readonly #definitions: Uint8Array;
  readonly #repetitions: Uint8Array;
  readonly #values: Int32Array;

  /** `text` is the address of the piece. Nothing may be allocated in the workspace afterwards. */
  constructor({ places, samples }: InputPlan, workspace: Workspace, text: number, textBytes: number) {
    // A record has no more values than bytes.
    const room = Math.min(textBytes, MAX_BYTES_PER_SAMPLE * places.length, MAX_RECORD_BYTES);
    const placesAt = workspace.put(places);
    const sizes = [4 * samples.length, 8, room, room, 4 * room];
    const [cursors, counts, definitions, repetitions, values] = sizes.map((size) => workspace.allocate(size));
    this.cursors = workspace.view(Int32Array, cursors, samples.length);
    this.#wasm = workspace.wasm;
    this.#text = text;
    this.#places = workspace.view(Int32Array, placesAt, places.length);
    this.#counts = workspace.view(Int32Array, counts, 2);
    this.#definitions = workspace.view(Uint8Array, definitions, room);
    this.#repetitions = workspace.view(Uint8Array, repetitions, room);
    this.#values = workspace.view(Int32Array, values, room);
  }

  /** Turns to the record whose samples follow the tab at `from`, and gives where they end, or -1 if it cannot. */
  load(from: number, lineEnd: number): number {
    if (lineEnd - from > this.#values.length) return -1;
    const places = this.#places;
    return this.#wasm.findSampleColumns(
      this.#text,
      from,
      places.length,
      places.byteOffset,
      this.cursors.byteOffset,
    );
  }

  readIntegers(column: ColumnBuilder): number {
    const read = this.#wasm.readSampleIntegers(
      this.#text,
      this.cursors.byteOffset,
      this.cursors.length,
      column.list,
      this.#definitions.byteOffset,
      this.#repetitions.byteOffset,
      this.#values.byteOffset,
      this.#counts.byteOffset,
    );
    this.#append(column, read);
    return read;
  }

  readGenotypes(column: ColumnBuilder): number {
    const values = this.#values;
    const read = this.#wasm.readSampleGenotypes(
      this.#text,
      this.cursors.byteOffset,
      this.cursors.length,
      this.#definitions.byteOffset,
      values.byteOffset,
      this.#counts.byteOffset,
    );
    const { dictionary } = column;
    for (let i = 0, count = this.#counts[1]; i < count; i++) values[i] = dictionary.shortCodeOf(values[i]);
    this.#append(column, read);
    return read;
  }

  #append(column: ColumnBuilder, rows: number): void {
    const entries = this.#counts[0];
    const values = this.#counts[1];
    column.reserve(entries);
    column.definitions.set(this.#definitions.subarray(0, entries), column.entries);
    if (column.list) column.repetitions.set(this.#repetitions.subarray(0, entries), column.entries);
    column.words.set(this.#values.subarray(0, values), column.values);
    column.rows += rows;
    column.entries += entries;
    column.values += values;
  }
}
