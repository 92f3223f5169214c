// The Gram matrix A·Aᵀ of a sparse matrix, from tiles of a few hundred columns. Sixteen rows of a tile are made
// dense, in the first-level cache, and every other row is multiplied with them while the sums stay in registers.
// So the work follows the entries, as in a sparse product, at the speed of a dense one.
import { getF64, getI32, mulAdd, setF64, setI32, sumLanes } from "../memory";

const STRIP = 16;
const STRIP_BYTES = 8 * STRIP;
const STRETCH = 128;

/**
 * Sorts some sparse columns by row. `starts` gets `size + 1` pointers and needs room for one more. `offsets` gets
 * each entry's column, as an offset into a strip.
 */
export function transposeTile(
  starts: usize,
  offsets: usize,
  sorted: usize,
  size: i32,
  pointers: usize,
  indices: usize,
  values: usize,
  cols: i32,
): void {
  memory.fill(starts, 0, 4 * (size + 2));
  for (let k = getI32(pointers, 0), end = getI32(pointers, cols); k < end; k++)
    setI32(starts + 8, getI32(indices, k), getI32(starts + 8, getI32(indices, k)) + 1);
  for (let row = 2; row <= size; row++) setI32(starts, row, getI32(starts, row) + getI32(starts, row - 1));
  for (let col = 0; col < cols; col++) {
    for (let k = getI32(pointers, col), end = getI32(pointers, col + 1); k < end; k++) {
      const place = getI32(starts + 4, getI32(indices, k));
      setI32(starts + 4, getI32(indices, k), place + 1);
      setI32(offsets, place, col * STRIP_BYTES);
      setF64(sorted, place, getF64(values, k));
    }
  }
}

/**
 * Adds the products of a tile's rows `first` up to `end` (at most 16) with all its rows before `end` to `out`,
 * which has 16 sums for each of those. `strip` is room for 16 dense rows, and is all zeros before and after.
 */
export function addGramStrip(
  out: usize,
  strip: usize,
  starts: usize,
  offsets: usize,
  values: usize,
  first: i32,
  end: i32,
): void {
  if (getI32(starts, first) === getI32(starts, end)) return;
  fillStrip(strip, starts, offsets, values, first, end);
  for (let row = 0; row < end; row++, out += STRIP_BYTES) {
    let sum0 = v128.load(out, 0);
    let sum1 = v128.load(out, 16);
    let sum2 = v128.load(out, 32);
    let sum3 = v128.load(out, 48);
    let sum4 = v128.load(out, 64);
    let sum5 = v128.load(out, 80);
    let sum6 = v128.load(out, 96);
    let sum7 = v128.load(out, 112);
    let at = offsets + 4 * getI32(starts, row);
    const stop = offsets + 4 * getI32(starts, row + 1);
    for (let from = values + 8 * getI32(starts, row); at < stop; at += 4, from += 8) {
      const value = v128.load64_splat(from);
      const dense = strip + load<i32>(at);
      sum0 = mulAdd(sum0, value, v128.load(dense, 0));
      sum1 = mulAdd(sum1, value, v128.load(dense, 16));
      sum2 = mulAdd(sum2, value, v128.load(dense, 32));
      sum3 = mulAdd(sum3, value, v128.load(dense, 48));
      sum4 = mulAdd(sum4, value, v128.load(dense, 64));
      sum5 = mulAdd(sum5, value, v128.load(dense, 80));
      sum6 = mulAdd(sum6, value, v128.load(dense, 96));
      sum7 = mulAdd(sum7, value, v128.load(dense, 112));
    }
    v128.store(out, sum0, 0);
    v128.store(out, sum1, 16);
    v128.store(out, sum2, 32);
    v128.store(out, sum3, 48);
    v128.store(out, sum4, 64);
    v128.store(out, sum5, 80);
    v128.store(out, sum6, 96);
    v128.store(out, sum7, 112);
  }
  fillStrip(strip, starts, offsets, 0, first, end);
}

/** Without `values`, it puts the zeros back. */
function fillStrip(strip: usize, starts: usize, offsets: usize, values: usize, first: i32, end: i32): void {
  for (let row = first; row < end; row++)
    for (let k = getI32(starts, row); k < getI32(starts, row + 1); k++)
      setF64(strip + getI32(offsets, k), row - first, values ? getF64(values, k) : 0);
}

/**
 * Adds one strip's share of a symmetric product to `y`. The strip has the 16 columns from `first` on, down to the
 * diagonal, and each element above the diagonal block also stands for its mirror image.
 */
export function multiplyGramStrip(y: usize, x: usize, strip: usize, first: i32): void {
  // A stretch of rows stays in the first-level cache between the two products.
  for (let row = 0; row < first + STRIP; row += STRETCH) {
    const rows = strip + row * STRIP_BYTES;
    addWeightedRows(y + 8 * first, x + 8 * row, rows, min(STRETCH, first + STRIP - row));
    addRowProducts(y + 8 * row, x + 8 * first, rows, min(STRETCH, first - row));
  }
}

function addWeightedRows(sums: usize, weights: usize, rows: usize, count: i32): void {
  let sum0 = v128.load(sums, 0);
  let sum1 = v128.load(sums, 16);
  let sum2 = v128.load(sums, 32);
  let sum3 = v128.load(sums, 48);
  let sum4 = v128.load(sums, 64);
  let sum5 = v128.load(sums, 80);
  let sum6 = v128.load(sums, 96);
  let sum7 = v128.load(sums, 112);
  for (let row = 0; row < count; row++, rows += STRIP_BYTES) {
    const weight = v128.load64_splat(weights + 8 * row);
    sum0 = mulAdd(sum0, weight, v128.load(rows, 0));
    sum1 = mulAdd(sum1, weight, v128.load(rows, 16));
    sum2 = mulAdd(sum2, weight, v128.load(rows, 32));
    sum3 = mulAdd(sum3, weight, v128.load(rows, 48));
    sum4 = mulAdd(sum4, weight, v128.load(rows, 64));
    sum5 = mulAdd(sum5, weight, v128.load(rows, 80));
    sum6 = mulAdd(sum6, weight, v128.load(rows, 96));
    sum7 = mulAdd(sum7, weight, v128.load(rows, 112));
  }
  v128.store(sums, sum0, 0);
  v128.store(sums, sum1, 16);
  v128.store(sums, sum2, 32);
  v128.store(sums, sum3, 48);
  v128.store(sums, sum4, 64);
  v128.store(sums, sum5, 80);
  v128.store(sums, sum6, 96);
  v128.store(sums, sum7, 112);
}

function addRowProducts(sums: usize, x: usize, rows: usize, count: i32): void {
  const x0 = v128.load(x, 0);
  const x1 = v128.load(x, 16);
  const x2 = v128.load(x, 32);
  const x3 = v128.load(x, 48);
  const x4 = v128.load(x, 64);
  const x5 = v128.load(x, 80);
  const x6 = v128.load(x, 96);
  const x7 = v128.load(x, 112);
  for (let row = 0; row < count; row++, rows += STRIP_BYTES) {
    let even = f64x2.mul(x0, v128.load(rows, 0));
    let odd = f64x2.mul(x1, v128.load(rows, 16));
    even = mulAdd(even, x2, v128.load(rows, 32));
    odd = mulAdd(odd, x3, v128.load(rows, 48));
    even = mulAdd(even, x4, v128.load(rows, 64));
    odd = mulAdd(odd, x5, v128.load(rows, 80));
    even = mulAdd(even, x6, v128.load(rows, 96));
    odd = mulAdd(odd, x7, v128.load(rows, 112));
    setF64(sums, row, getF64(sums, row) + sumLanes(f64x2.add(even, odd)));
  }
}
