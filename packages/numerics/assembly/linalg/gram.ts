// The Gram matrix A·Aᵀ of a sparse matrix, from tiles of a few hundred columns. A strip of a tile's rows is made
// dense, in the first-level cache, and every other row is multiplied with it while the sums stay in registers.
// So the work follows the entries, as in a sparse product, at the speed of a dense one.
// A strip is eight registers wide: 16 doubles or 32 floats. Each exported function takes floats if `isSingle`.
import { getF64, getI32, setI32, sumLanes } from "../memory";

const STRIP_BYTES = 128;
/** This many rows of a strip stay in the first-level cache between two products. */
const STRETCH = 128;

function stripWidth<T>(): i32 {
  return STRIP_BYTES / (sizeof<T>() as i32);
}

function itemAt<T>(array: usize, index: i32): usize {
  return array + (index as usize) * sizeof<T>();
}

/** `sum + a * b` */
function addProduct<T>(sum: v128, a: v128, b: v128): v128 {
  return v128.add<T>(sum, v128.mul<T>(a, b));
}

/**
 * Sorts some sparse columns of doubles by row. `starts` gets `size + 1` pointers and needs room for one more.
 * `offsets` gets each entry's column, as an offset into a strip.
 */
export function transposeTile(
  isSingle: bool,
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
      if (isSingle) store<f32>(sorted + 4 * place, getF64(values, k) as f32);
      else store<f64>(sorted + 8 * place, getF64(values, k));
    }
  }
}

/**
 * Adds the products of a tile's strip of rows from `first` on with all its rows up to the strip's end to `out`, which
 * has a strip's width of sums for each of those. `dense` is room for the dense strip, and is all zeros before and after.
 */
export function addGramStrip(
  isSingle: bool,
  out: usize,
  dense: usize,
  starts: usize,
  offsets: usize,
  values: usize,
  first: i32,
): void {
  if (isSingle) addStrip<f32>(out, dense, starts, offsets, values, first);
  else addStrip<f64>(out, dense, starts, offsets, values, first);
}

function addStrip<T>(
  out: usize,
  dense: usize,
  starts: usize,
  offsets: usize,
  values: usize,
  first: i32,
): void {
  const end = first + stripWidth<T>();
  if (getI32(starts, first) === getI32(starts, end)) return;
  fillStrip<T>(dense, starts, offsets, values, first);
  for (let row = 0; row < end; row++, out += STRIP_BYTES) {
    // Each tile's sums start from zero, which keeps their rounding errors small.
    let sum0 = i32x4.splat(0);
    let sum1 = sum0;
    let sum2 = sum0;
    let sum3 = sum0;
    let sum4 = sum0;
    let sum5 = sum0;
    let sum6 = sum0;
    let sum7 = sum0;
    let at = offsets + 4 * getI32(starts, row);
    const stop = offsets + 4 * getI32(starts, row + 1);
    for (let from = itemAt<T>(values, getI32(starts, row)); at < stop; at += 4, from += sizeof<T>()) {
      const value = v128.load_splat<T>(from);
      const column = dense + load<i32>(at);
      sum0 = addProduct<T>(sum0, value, v128.load(column, 0));
      sum1 = addProduct<T>(sum1, value, v128.load(column, 16));
      sum2 = addProduct<T>(sum2, value, v128.load(column, 32));
      sum3 = addProduct<T>(sum3, value, v128.load(column, 48));
      sum4 = addProduct<T>(sum4, value, v128.load(column, 64));
      sum5 = addProduct<T>(sum5, value, v128.load(column, 80));
      sum6 = addProduct<T>(sum6, value, v128.load(column, 96));
      sum7 = addProduct<T>(sum7, value, v128.load(column, 112));
    }
    v128.store(out, v128.add<T>(sum0, v128.load(out, 0)), 0);
    v128.store(out, v128.add<T>(sum1, v128.load(out, 16)), 16);
    v128.store(out, v128.add<T>(sum2, v128.load(out, 32)), 32);
    v128.store(out, v128.add<T>(sum3, v128.load(out, 48)), 48);
    v128.store(out, v128.add<T>(sum4, v128.load(out, 64)), 64);
    v128.store(out, v128.add<T>(sum5, v128.load(out, 80)), 80);
    v128.store(out, v128.add<T>(sum6, v128.load(out, 96)), 96);
    v128.store(out, v128.add<T>(sum7, v128.load(out, 112)), 112);
  }
  fillStrip<T>(dense, starts, offsets, 0, first);
}

/** Without `values`, it puts the zeros back. */
function fillStrip<T>(dense: usize, starts: usize, offsets: usize, values: usize, first: i32): void {
  for (let row = first; row < first + stripWidth<T>(); row++)
    for (let k = getI32(starts, row); k < getI32(starts, row + 1); k++)
      store<T>(
        itemAt<T>(dense + getI32(offsets, k), row - first),
        values ? load<T>(itemAt<T>(values, k)) : (0 as T),
      );
}

/**
 * Adds one strip's share of a symmetric product to `y`. The strip has the columns from `first` on, down to the
 * diagonal, and each element above the diagonal block also stands for its mirror image.
 */
export function multiplyGramStrip(isSingle: bool, y: usize, x: usize, strip: usize, first: i32): void {
  if (isSingle) multiplyStrip<f32>(y, x, strip, first);
  else multiplyStrip<f64>(y, x, strip, first);
}

function multiplyStrip<T>(y: usize, x: usize, strip: usize, first: i32): void {
  const end = first + stripWidth<T>();
  for (let row = 0; row < end; row += STRETCH) {
    const rows = strip + row * STRIP_BYTES;
    addWeightedRows<T>(itemAt<T>(y, first), itemAt<T>(x, row), rows, min(STRETCH, end - row));
    addRowProducts<T>(itemAt<T>(y, row), itemAt<T>(x, first), rows, min(STRETCH, first - row));
  }
}

function addWeightedRows<T>(sums: usize, weights: usize, rows: usize, count: i32): void {
  let sum0 = i32x4.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  let sum4 = sum0;
  let sum5 = sum0;
  let sum6 = sum0;
  let sum7 = sum0;
  for (let row = 0; row < count; row++, rows += STRIP_BYTES) {
    const weight = v128.load_splat<T>(itemAt<T>(weights, row));
    sum0 = addProduct<T>(sum0, weight, v128.load(rows, 0));
    sum1 = addProduct<T>(sum1, weight, v128.load(rows, 16));
    sum2 = addProduct<T>(sum2, weight, v128.load(rows, 32));
    sum3 = addProduct<T>(sum3, weight, v128.load(rows, 48));
    sum4 = addProduct<T>(sum4, weight, v128.load(rows, 64));
    sum5 = addProduct<T>(sum5, weight, v128.load(rows, 80));
    sum6 = addProduct<T>(sum6, weight, v128.load(rows, 96));
    sum7 = addProduct<T>(sum7, weight, v128.load(rows, 112));
  }
  v128.store(sums, v128.add<T>(sum0, v128.load(sums, 0)), 0);
  v128.store(sums, v128.add<T>(sum1, v128.load(sums, 16)), 16);
  v128.store(sums, v128.add<T>(sum2, v128.load(sums, 32)), 32);
  v128.store(sums, v128.add<T>(sum3, v128.load(sums, 48)), 48);
  v128.store(sums, v128.add<T>(sum4, v128.load(sums, 64)), 64);
  v128.store(sums, v128.add<T>(sum5, v128.load(sums, 80)), 80);
  v128.store(sums, v128.add<T>(sum6, v128.load(sums, 96)), 96);
  v128.store(sums, v128.add<T>(sum7, v128.load(sums, 112)), 112);
}

function addRowProducts<T>(sums: usize, x: usize, rows: usize, count: i32): void {
  const x0 = v128.load(x, 0);
  const x1 = v128.load(x, 16);
  const x2 = v128.load(x, 32);
  const x3 = v128.load(x, 48);
  const x4 = v128.load(x, 64);
  const x5 = v128.load(x, 80);
  const x6 = v128.load(x, 96);
  const x7 = v128.load(x, 112);
  for (let row = 0; row < count; row++, rows += STRIP_BYTES, sums += sizeof<T>()) {
    let even = v128.mul<T>(x0, v128.load(rows, 0));
    let odd = v128.mul<T>(x1, v128.load(rows, 16));
    even = addProduct<T>(even, x2, v128.load(rows, 32));
    odd = addProduct<T>(odd, x3, v128.load(rows, 48));
    even = addProduct<T>(even, x4, v128.load(rows, 64));
    odd = addProduct<T>(odd, x5, v128.load(rows, 80));
    even = addProduct<T>(even, x6, v128.load(rows, 96));
    odd = addProduct<T>(odd, x7, v128.load(rows, 112));
    const lanes = v128.add<T>(even, odd);
    if (sizeof<T>() === 8) store<f64>(sums, load<f64>(sums) + sumLanes(lanes));
    else {
      const halves = f32x4.add(lanes, f32x4.shuffle(lanes, lanes, 2, 3, 0, 1));
      store<f32>(sums, load<f32>(sums) + (f32x4.extract_lane(halves, 0) + f32x4.extract_lane(halves, 1)));
    }
  }
}
