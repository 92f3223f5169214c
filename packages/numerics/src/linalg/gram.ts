// A·Aᵀ of sparse columns. assembly/linalg/gram.ts has the method.
// Half of the symmetric matrix is kept, in strips of columns that each run from the top down past the diagonal.
import { bytesOfItem, newColumn, putColumn, viewColumn, widen } from "../scan/column.js";
import { Workspace } from "../wasm/workspace.js";
import type { WasmColumns } from "./products.js";
import type { Block } from "./vectors.js";

const STRIP_BYTES = 128;
/** The strips that are made together. Their sums stay in the second-level cache. */
const BAND_STRIPS = 4;
const ADDED_AT_ONCE = 2 ** 14;
/** A dense strip of this many columns fits the first-level cache. */
const MIN_TILE_COLUMNS = 192;
/** Very sparse columns get wider tiles, since visiting a row of a tile costs as much as several entries. */
const MIN_ENTRIES_PER_ROW = 16;
const MAX_TILE_COLUMNS = 2 ** 16;

/**
 * The rows from the sparsest to the densest, judged by some entries' row `indices`. A row is multiplied with every
 * row after it, so in this order the densest take part least often.
 */
export function gramOrder(size: number, indices: Int32Array): Int32Array {
  const counts = new Int32Array(size);
  for (const row of indices) counts[row]++;
  return Int32Array.from(counts.keys()).sort((a, b) => counts[a] - counts[b]);
}

/** How a Gram matrix is laid out. Floats take half the time of doubles. */
export interface GramLayout {
  /** Of its rows and columns. */
  readonly order: Int32Array;
  readonly type: "float32" | "float64";
}

export interface Gram extends GramLayout {
  readonly strips: Float32Array | Float64Array;
}

function stripWidth(layout: GramLayout): number {
  return STRIP_BYTES / bytesOfItem(layout);
}

/** How many numbers come before the strip whose first column is `first`. */
function stripStart(layout: GramLayout, first: number): number {
  return (first * (first + stripWidth(layout))) / 2;
}

/** The last strip is filled up with zeros. */
function paddedSize(layout: GramLayout): number {
  return stripWidth(layout) * Math.ceil(layout.order.length / stripWidth(layout));
}

/** How many numbers all the strips have. */
export function stripsLength(layout: GramLayout): number {
  return stripStart(layout, paddedSize(layout));
}

/** Gives a function from a strip's first column to its address. */
function stripAddresses(layout: GramLayout, address: number): (first: number) => number {
  const [bytes, width] = [bytesOfItem(layout), stripWidth(layout)];
  return (first) => address + (bytes * first * (first + width)) / 2;
}

/** Adds up the outer products of sparse columns. */
export class GramBuilder {
  readonly #workspace: Workspace;
  readonly #layout: GramLayout;
  /** The address of each row's place in the order. */
  readonly #places: number;
  readonly #strips: number;

  constructor(workspace: Workspace, layout: GramLayout) {
    this.#workspace = workspace;
    this.#layout = layout;
    const places = new Int32Array(layout.order.length);
    for (const [place, row] of layout.order.entries()) places[row] = place;
    this.#places = workspace.put(places);
    this.#strips = workspace.zeros(bytesOfItem(layout) * stripsLength(layout));
  }

  /** It overwrites the columns' indices. */
  add({ cols, count, pointers, indices, values }: WasmColumns): void {
    if (count === 0) return;
    const [workspace, layout] = [this.#workspace, this.#layout];
    const [size, step, bytes] = [paddedSize(layout), stripWidth(layout), bytesOfItem(layout)];
    const isSingle = layout.type === "float32";
    const { gather32, transposeTile, addGramStrip } = workspace.wasm;
    const wanted = Math.ceil((MIN_ENTRIES_PER_ROW * size * cols) / count);
    const tileCount = Math.ceil(cols / Math.min(MAX_TILE_COLUMNS, Math.max(MIN_TILE_COLUMNS, wanted)));
    const width = Math.ceil(cols / tileCount);
    gather32(indices, this.#places, indices, count);
    workspace.scoped(() => {
      const [allOffsets, allValues] = [workspace.allocate(4 * count), workspace.allocate(bytes * count)];
      const tiles: { starts: number; offsets: number; sorted: number }[] = [];
      for (let col = 0; col < cols; col += width) {
        const [first] = workspace.view(Int32Array, pointers + 4 * col, 1);
        const [starts, offsets, sorted] = [
          workspace.allocate(4 * (size + 2)),
          allOffsets + 4 * first,
          allValues + bytes * first,
        ];
        transposeTile(
          isSingle,
          starts,
          offsets,
          sorted,
          size,
          pointers + 4 * col,
          indices,
          values,
          Math.min(width, cols - col),
        );
        tiles.push({ starts, offsets, sorted });
      }
      const [dense, addressOf] = [workspace.zeros(STRIP_BYTES * width), stripAddresses(layout, this.#strips)];
      for (let band = 0; band < size; band += BAND_STRIPS * step) {
        for (const { starts, offsets, sorted } of tiles) {
          for (let first = band; first < Math.min(size, band + BAND_STRIPS * step); first += step)
            addGramStrip(isSingle, addressOf(first), dense, starts, offsets, sorted, first);
        }
      }
    });
  }

  /** The strips so far, after which it starts again from nothing. */
  take(): Gram["strips"] {
    const column = { type: this.#layout.type, address: this.#strips };
    const sums = viewColumn(this.#workspace, column, stripsLength(this.#layout)) as Gram["strips"];
    const strips = sums.slice();
    sums.fill(0);
    return strips;
  }
}

/** Adds some strips to a total, which is in doubles whatever its layout. */
export function addStrips(total: Float64Array, strips: Gram["strips"]): void {
  // A loop in JavaScript would wait to be compiled, on cores that the other threads keep busy.
  using workspace = Workspace.open();
  for (let start = 0; start < total.length; start += ADDED_AT_ONCE) {
    const part = total.subarray(start, start + ADDED_AT_ONCE);
    workspace.scoped(() => {
      const [sums, more] = [
        workspace.put(part),
        putColumn(workspace, strips.subarray(start, start + part.length)),
      ];
      const doubles = widen(workspace, workspace.allocate(part.byteLength), more, 0, part.length);
      workspace.wasm.add(sums, part.length, sums, doubles);
      part.set(workspace.view(Float64Array, sums, part.length));
    });
  }
}

/** Adds an outer product to the half that is kept. Those that are added must together be symmetric. */
export function addOuterProduct(gram: Gram, left: Float64Array, right: Float64Array): void {
  const [size, width] = [paddedSize(gram), stripWidth(gram)];
  const [rows, cols] = [left, right].map((vector) => {
    const ordered = new Float64Array(size);
    putInOrder(ordered, vector, gram.order);
    return ordered;
  });
  for (let first = 0; first < size; first += width)
    addToStrip(
      gram.strips.subarray(stripStart(gram, first)),
      rows.subarray(0, first + width),
      cols.subarray(first, first + width),
    );
}

function addToStrip(strip: Gram["strips"], rows: Float64Array, cols: Float64Array): void {
  for (let row = 0, at = 0; row < rows.length; row++)
    for (let col = 0; col < cols.length; col++) strip[at++] += rows[row] * cols[col];
}

/** The whole matrix, with the rows and columns in their own order. */
export function denseGram(gram: Gram): Float64Array {
  const { order, strips } = gram;
  const [size, width] = [order.length, stripWidth(gram)];
  const matrix = new Float64Array(size * size);
  for (let col = 0; col < size; col++) {
    const top = stripStart(gram, col - (col % width)) + (col % width);
    for (let row = 0; row <= col; row++) {
      matrix[order[col] * size + order[row]] = strips[top + width * row];
      matrix[order[row] * size + order[col]] = strips[top + width * row];
    }
  }
  return matrix;
}

/** Copies the matrix into the workspace, and gives a function that multiplies it with a block. */
export function createGramMultiplier(workspace: Workspace, gram: Gram): (block: Block) => Block {
  const { order, type } = gram;
  const [size, step, bytes] = [paddedSize(gram), stripWidth(gram), bytesOfItem(gram)];
  const strips = newColumn(workspace, type, gram.strips.length);
  viewColumn(workspace, strips, gram.strips.length).set(gram.strips);
  const addressOf = stripAddresses(gram, strips.address);
  const { multiplyGramStrip } = workspace.wasm;
  const vectorAt = (address: number): Gram["strips"] =>
    viewColumn(workspace, { type, address }, size) as Gram["strips"];
  return (block) =>
    workspace.scoped(() => {
      const [xs, ys] = [0, 1].map(() => block.map(() => workspace.zeros(bytes * size)));
      for (const [j, vector] of block.entries()) putInOrder(vectorAt(xs[j]), vector, order);
      // All vectors take their turn while a strip is in the cache.
      for (let first = 0; first < size; first += step) {
        for (let j = 0; j < block.length; j++)
          multiplyGramStrip(type === "float32", ys[j], xs[j], addressOf(first), first);
      }
      return ys.map((y) => takeFromOrder(vectorAt(y), order));
    });
}

function putInOrder(ordered: Gram["strips"], vector: Float64Array, order: Int32Array): void {
  for (let place = 0; place < order.length; place++) ordered[place] = vector[order[place]];
}

function takeFromOrder(ordered: Gram["strips"], order: Int32Array): Float64Array {
  const vector = new Float64Array(order.length);
  for (let place = 0; place < order.length; place++) vector[order[place]] = ordered[place];
  return vector;
}
