// A·Aᵀ of sparse columns. assembly/linalg/gram.ts has the method.
// Half of the symmetric matrix is kept, in strips of 16 columns that each run from the top down past the diagonal.
import type { Workspace } from "../wasm/workspace.js";
import type { WasmColumns } from "./products.js";
import type { Block } from "./vectors.js";

const STRIP = 16;
/** The columns of the Gram matrix that are made together. Their sums stay in the second-level cache. */
const BAND = 4 * STRIP;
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

/** A Gram matrix in strips, with its rows and columns in `order`. */
export interface Gram {
  readonly order: Int32Array;
  readonly strips: Float64Array;
}

/** Where the strip starts whose first column is `first`. */
function stripStart(first: number): number {
  return (first * (first + STRIP)) / 2;
}

/** The last strip is filled up with zeros. */
function paddedSize(size: number): number {
  return STRIP * Math.ceil(size / STRIP);
}

/** How many numbers the strips of a matrix with `size` rows have. */
export function stripsLength(size: number): number {
  return stripStart(paddedSize(size));
}

/** Adds up the outer products of sparse columns. */
export class GramBuilder {
  readonly #workspace: Workspace;
  readonly #size: number;
  /** The address of each row's place in the order. */
  readonly #places: number;
  readonly #strips: number;

  constructor(workspace: Workspace, order: Int32Array) {
    this.#workspace = workspace;
    this.#size = order.length;
    const places = new Int32Array(order.length);
    for (const [place, row] of order.entries()) places[row] = place;
    this.#places = workspace.put(places);
    this.#strips = workspace.zeros(8 * stripsLength(order.length));
  }

  /** It overwrites the columns' indices. */
  add({ cols, count, pointers, indices, values }: WasmColumns): void {
    if (count === 0) return;
    const [workspace, size] = [this.#workspace, paddedSize(this.#size)];
    const { gather32, transposeTile, addGramStrip } = workspace.wasm;
    const wanted = Math.ceil((MIN_ENTRIES_PER_ROW * size * cols) / count);
    const tileCount = Math.ceil(cols / Math.min(MAX_TILE_COLUMNS, Math.max(MIN_TILE_COLUMNS, wanted)));
    const width = Math.ceil(cols / tileCount);
    gather32(indices, this.#places, indices, count);
    workspace.scoped(() => {
      const [offsets, sorted] = [workspace.allocate(4 * count), workspace.allocate(8 * count)];
      const tiles: [starts: number, offsets: number, values: number][] = [];
      for (let col = 0; col < cols; col += width) {
        const [first] = workspace.view(Int32Array, pointers + 4 * col, 1);
        const tile: (typeof tiles)[number] = [
          workspace.allocate(4 * (size + 2)),
          offsets + 4 * first,
          sorted + 8 * first,
        ];
        transposeTile(...tile, size, pointers + 4 * col, indices, values, Math.min(width, cols - col));
        tiles.push(tile);
      }
      const dense = workspace.zeros(8 * STRIP * width);
      for (let band = 0; band < size; band += BAND) {
        for (const tile of tiles) {
          for (let first = band; first < Math.min(size, band + BAND); first += STRIP)
            addGramStrip(this.#strips + 8 * stripStart(first), dense, ...tile, first, first + STRIP);
        }
      }
    });
  }

  /** The strips so far, after which it starts again from nothing. */
  take(): Float64Array {
    const sums = this.#workspace.view(Float64Array, this.#strips, stripsLength(this.#size));
    const strips = sums.slice();
    sums.fill(0);
    return strips;
  }
}

/** The whole matrix, with the rows and columns in their own order. */
export function denseGram({ order, strips }: Gram): Float64Array {
  const size = order.length;
  const matrix = new Float64Array(size * size);
  for (let col = 0; col < size; col++) {
    const top = stripStart(col - (col % STRIP)) + (col % STRIP);
    for (let row = 0; row <= col; row++) {
      matrix[order[col] * size + order[row]] = strips[top + STRIP * row];
      matrix[order[row] * size + order[col]] = strips[top + STRIP * row];
    }
  }
  return matrix;
}

/** Copies the matrix into the workspace, and gives a function that multiplies it with a block. */
export function createGramMultiplier(workspace: Workspace, { order, strips }: Gram): (block: Block) => Block {
  const [size, address] = [paddedSize(order.length), workspace.put(strips)];
  return (block) =>
    workspace.scoped(() => {
      const [x, y] = [0, 1].map(() => workspace.zeros(8 * size * block.length));
      const [operands, products] = [x, y].map((at) => workspace.view(Float64Array, at, size * block.length));
      for (const [j, vector] of block.entries())
        for (let place = 0; place < order.length; place++) operands[j * size + place] = vector[order[place]];
      // All vectors take their turn while a strip is in the cache.
      for (let first = 0; first < size; first += STRIP) {
        for (let at = 0; at < 8 * size * block.length; at += 8 * size)
          workspace.wasm.multiplyGramStrip(y + at, x + at, address + 8 * stripStart(first), first);
      }
      return block.map((_, j) => {
        const product = new Float64Array(order.length);
        for (let place = 0; place < order.length; place++) product[order[place]] = products[j * size + place];
        return product;
      });
    });
}
