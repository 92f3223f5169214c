// Products of sparse shards with dense blocks. A block is stored as panels of four vectors, interleaved, so
// that one visit to an entry serves four products from registers.
import { closeSync, openSync, readSync } from "node:fs";
import { lowerBound } from "./entries.js";
import { Scratch } from "./scratch.js";

export const PANEL = 4;

/** Whole lines of a matrix, from `firstLine` on, in compressed form. */
export interface Shard {
  readonly firstLine: number;
  readonly pointers: Int32Array;
  readonly indices: Int32Array;
  readonly values: Float64Array;
}

/** A shard whose values and then indices lie in a file. */
export interface SpilledShard extends Pick<Shard, "firstLine" | "pointers"> {
  readonly file: string;
  readonly offset: number;
}

export function loadShard(shard: Shard | SpilledShard, space: Scratch): Shard {
  if (!("file" in shard)) return shard;
  const { file, offset, firstLine, pointers } = shard;
  const count = pointers[pointers.length - 1];
  const bytes = space.take(Uint8Array, 12 * count);
  const descriptor = openSync(file, "r");
  try {
    if (readSync(descriptor, bytes, 0, bytes.length, offset) < bytes.length)
      throw new Error(`${file} ends too soon.`);
  } finally {
    closeSync(descriptor);
  }
  return {
    firstLine,
    pointers,
    values: new Float64Array(bytes.buffer, 0, count),
    indices: new Int32Array(bytes.buffer, 8 * count, count),
  };
}

export interface ProductTask {
  readonly shard: Shard | SpilledShard;
  /** The length of a line. */
  readonly size: number;
  /** Shared panels with a row for each line. */
  readonly t: readonly Float64Array[];
  /** If given, each line's products with these panels are first added to `t`. */
  readonly x?: readonly Float64Array[];
  /** Whether to give the sum of the lines, weighted by `t`. */
  readonly combine: boolean;
}

const scratch = new Scratch();

export function multiplyShard({ shard: stored, size, t, x, combine }: ProductTask): Float64Array[] {
  scratch.reset();
  const shard = loadShard(stored, scratch);
  return t.map((weights, p) => {
    const y = new Float64Array(combine ? PANEL * size : 0);
    for (let line = 0; line + 1 < shard.pointers.length; line++) {
      if (x) dotLine(shard, line, x[p], weights);
      if (combine) addLine(shard, line, weights, y);
    }
    return y;
  });
}

function dotLine(
  { firstLine, pointers, indices, values }: Shard,
  line: number,
  x: Float64Array,
  t: Float64Array,
): void {
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  for (let k = pointers[line], end = pointers[line + 1]; k < end; k++) {
    const value = values[k];
    const at = indices[k] << 2;
    a += value * x[at];
    b += value * x[at | 1];
    c += value * x[at | 2];
    d += value * x[at | 3];
  }
  const slot = PANEL * (firstLine + line);
  t[slot] += a;
  t[slot + 1] += b;
  t[slot + 2] += c;
  t[slot + 3] += d;
}

function addLine(
  { firstLine, pointers, indices, values }: Shard,
  line: number,
  t: Float64Array,
  y: Float64Array,
): void {
  const slot = PANEL * (firstLine + line);
  const a = t[slot];
  const b = t[slot + 1];
  const c = t[slot + 2];
  const d = t[slot + 3];
  for (let k = pointers[line], end = pointers[line + 1]; k < end; k++) {
    const value = values[k];
    const at = indices[k] << 2;
    y[at] += value * a;
    y[at | 1] += value * b;
    y[at | 2] += value * c;
    y[at | 3] += value * d;
  }
}

/** Some rows of a shared square matrix. One task owns them, so the order of additions is fixed. */
export interface Band {
  readonly matrix: Float64Array;
  readonly size: number;
  readonly start: number;
  readonly end: number;
}

/** Adds each line's outer product with itself to a band of the upper triangle. */
export function addOuterProducts({ shards, band }: { shards: readonly Shard[]; band: Band }): void {
  const { size, start } = band;
  const rows = band.matrix.subarray(start * size, band.end * size);
  for (const shard of shards) {
    const { pointers, indices, values } = shard;
    for (let line = 0; line + 1 < pointers.length; line++) {
      const end = pointers[line + 1];
      let k = pointers[line] + lowerBound(indices.subarray(pointers[line], end), start);
      for (; k + 3 < end && indices[k + 3] < band.end; k += 4) addFourRows(rows, band, shard, k, end);
      for (; k < end && indices[k] < band.end; k++) {
        const row = Math.imul(indices[k] - start, size);
        const weight = values[k];
        for (let other = k; other < end; other++) rows[(row + indices[other]) | 0] += weight * values[other];
      }
    }
  }
}

/** It adds a few products below the diagonal too, where nothing reads them. */
function addFourRows(
  rows: Float64Array,
  { size, start }: Band,
  { indices, values }: Shard,
  k: number,
  end: number,
): void {
  const rowA = Math.imul(indices[k] - start, size);
  const rowB = Math.imul(indices[k + 1] - start, size);
  const rowC = Math.imul(indices[k + 2] - start, size);
  const rowD = Math.imul(indices[k + 3] - start, size);
  const a = values[k];
  const b = values[k + 1];
  const c = values[k + 2];
  const d = values[k + 3];
  // Two at a time. An odd number leaves out the first, which only its own row has on or above the diagonal.
  const odd = (end - k) & 1;
  if (odd) rows[rowA + indices[k]] += a * a;
  for (let other = k + odd; other < end; other += 2) {
    let at = indices[other];
    let value = values[other];
    rows[(rowA + at) | 0] += a * value;
    rows[(rowB + at) | 0] += b * value;
    rows[(rowC + at) | 0] += c * value;
    rows[(rowD + at) | 0] += d * value;
    at = indices[(other + 1) | 0];
    value = values[(other + 1) | 0];
    rows[(rowA + at) | 0] += a * value;
    rows[(rowB + at) | 0] += b * value;
    rows[(rowC + at) | 0] += c * value;
    rows[(rowD + at) | 0] += d * value;
  }
}

/** Sets a band's rows of the shared panels `y` to its products with the panels `x`. */
export function multiplyBand({
  band,
  x,
  y,
}: {
  band: Band;
  x: readonly Float64Array[];
  y: readonly Float64Array[];
}): void {
  const { matrix, size, start, end } = band;
  for (let i = start; i < end; i++) {
    const row = matrix.subarray(i * size, (i + 1) * size);
    for (let p = 0; p < x.length; p++) dotRow(row, x[p], y[p], PANEL * i);
  }
}

function dotRow(row: Float64Array, x: Float64Array, y: Float64Array, slot: number): void {
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  for (let j = 0; j < row.length; j++) {
    const value = row[j];
    const at = j << 2;
    a += value * x[at];
    b += value * x[at | 1];
    c += value * x[at | 2];
    d += value * x[at | 3];
  }
  y[slot] = a;
  y[slot + 1] = b;
  y[slot + 2] = c;
  y[slot + 3] = d;
}
