// Products with a panel: four dense vectors, interleaved, so that one visit to an entry serves them all.
import { addPair, getI32, mulAdd } from "../memory";

/** Adds each sparse line's dot products with the panel `x` to that line's row of the panel `t`. */
export function dotLines(
  t: usize,
  x: usize,
  pointers: usize,
  indices: usize,
  values: usize,
  lines: i32,
): void {
  for (let line = 0; line < lines; line++, t += 32) {
    let low = v128.load(t);
    let high = v128.load(t, 16);
    for (let k = getI32(pointers, line), end = getI32(pointers, line + 1); k < end; k++) {
      const value = v128.load64_splat(values + 8 * k);
      const row = x + 32 * getI32(indices, k);
      low = mulAdd(low, value, v128.load(row));
      high = mulAdd(high, value, v128.load(row, 16));
    }
    v128.store(t, low);
    v128.store(t, high, 16);
  }
}

/** Adds the sparse lines to the panel `y`, each weighted by its row of the panel `t`. */
export function addLines(
  y: usize,
  t: usize,
  pointers: usize,
  indices: usize,
  values: usize,
  lines: i32,
): void {
  for (let line = 0; line < lines; line++, t += 32) {
    const low = v128.load(t);
    const high = v128.load(t, 16);
    for (let k = getI32(pointers, line), end = getI32(pointers, line + 1); k < end; k++) {
      const value = v128.load64_splat(values + 8 * k);
      const row = y + 32 * getI32(indices, k);
      addPair(row, f64x2.mul(value, low));
      addPair(row + 16, f64x2.mul(value, high));
    }
  }
}
