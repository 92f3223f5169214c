import { invalid, type RunOptions } from "@duckomics/core";
import type { Selection } from "@duckomics/duckdb-frame/engine";
import {
  checkAxes,
  type NumberArray,
  type ParquetInput,
  type Selector,
} from "@duckomics/duckdb-frame/engine";
import {
  type DenseOrder,
  expandPointers,
  type MemoryOptions,
  type NumberList,
  planOfCoordinates,
  planOfDense,
  toNumbers,
} from "../entries/from-memory.js";
import { type BlockOptions, lineBlocks, type MatrixBlock } from "../entries/line-blocks.js";
import { type CompressedMatrix, compress, nonZeros } from "../entries/realize.js";
import type { IndexArray } from "../kernels/entries.js";
import { checkInner, gramProduct, matrixProduct, timesBlock } from "../linalg/multiply.js";
import { type Svd, type SvdOptions, svdOfPlan } from "../linalg/svd.js";
import { isZero } from "../plan/expression.js";
import { checkItemsFit } from "../plan/limits.js";
import { checkShape } from "../plan/plan.js";
import { type AttachOptions, attach } from "../storage/attach.js";
import { MatrixReductions } from "./matrix-reductions.js";
import { checkDenseOptions, checkMemoryOptions, checkOpenOptions } from "./options.js";

/** Line `j` has the entries from `pointers[j]` to `pointers[j + 1]`. Indices are 0-based, in any order. */
export interface CompressedInput {
  shape: readonly number[];
  pointers: ArrayLike<number>;
  indices: ArrayLike<number>;
  values: NumberList;
}

/** A sparse matrix over Parquet files or typed arrays. It never changes. */
export class DuckDBMatrix extends MatrixReductions {
  /**
   * Attaches a file, a folder or a list of files with one row for each stored entry, and 1-based indices.
   *
   * @example
   * await DuckDBMatrix.open("counts", { datacol: "value", keycols: ["gene", "cell"] });
   */
  static override async open(path: ParquetInput, options: AttachOptions = {}): Promise<DuckDBMatrix> {
    const { plan } = await attach(path, checkOpenOptions(options));
    if (plan.shape.length === 2) return new DuckDBMatrix(plan);
    throw invalid(`A matrix has 2 axes, and this array has ${plan.shape.length}.`, "Use DuckDBArray.open.");
  }

  static fromRows(rows: readonly NumberList[], options: MemoryOptions = {}): DuckDBMatrix {
    const width = rows[0]?.length ?? options.labels?.[1]?.length ?? 0;
    const ragged = rows.findIndex(({ length }) => length !== width);
    if (ragged >= 0)
      throw invalid(`Row ${ragged} has ${rows[ragged].length} values, and row 0 has ${width}.`);
    const values = rows.flatMap((row) => Array.from<number | boolean | null | undefined>(row));
    return new DuckDBMatrix(
      planOfDense(values, [rows.length, width], "row-major", checkMemoryOptions(options)),
    );
  }

  /** From every element's value, by default column after column. */
  static override fromDense(
    values: NumberList,
    shape: readonly number[],
    options: MemoryOptions & { order?: DenseOrder } = {},
  ): DuckDBMatrix {
    return new DuckDBMatrix(
      planOfDense(values, checkShape(shape, 2), options.order ?? "column-major", checkDenseOptions(options)),
    );
  }

  /** From entries in any order, with 0-based positions. */
  static fromCoo(
    {
      shape,
      rows,
      cols,
      values,
    }: { shape: readonly number[]; rows: ArrayLike<number>; cols: ArrayLike<number>; values: NumberList },
    options: MemoryOptions = {},
  ): DuckDBMatrix {
    return new DuckDBMatrix(planOfCoordinates([rows, cols], values, shape, checkMemoryOptions(options)));
  }

  static fromCsc(
    { shape, pointers, indices, values }: CompressedInput,
    options?: MemoryOptions,
  ): DuckDBMatrix {
    const cols = expandPointers(pointers, checkShape(shape, 2)[1], values.length);
    return DuckDBMatrix.fromCoo({ shape, rows: indices, cols, values }, options);
  }

  static fromCsr(
    { shape, pointers, indices, values }: CompressedInput,
    options?: MemoryOptions,
  ): DuckDBMatrix {
    const rows = expandPointers(pointers, checkShape(shape, 2)[0], values.length);
    return DuckDBMatrix.fromCoo({ shape, rows, cols: indices, values }, options);
  }

  override get shape(): readonly [number, number] {
    return [this.plan.shape[0], this.plan.shape[1]];
  }

  /** The chosen rows and columns, in any order and with repeats. */
  override subset(selectors: { rows?: Selector; cols?: Selector } | readonly (Selector | undefined)[]): this {
    if (Array.isArray(selectors)) return super.subset(selectors);
    const { rows, cols } = checkAxes(selectors as { rows?: Selector; cols?: Selector }, "rows", "cols");
    return super.subset([rows, cols]);
  }

  transpose(): this {
    return this.aperm();
  }

  /** This matrix with the others below it. */
  rbind(...others: DuckDBMatrix[]): this {
    return this.bind(0, ...others);
  }

  /** This matrix with the others to its right. */
  cbind(...others: DuckDBMatrix[]): this {
    return this.bind(1, ...others);
  }

  /** The rows, with NaN for missing values. */
  override toArray(options?: RunOptions): Promise<number[][]> {
    return super.toArray(options) as Promise<number[][]>;
  }

  /** The elements that are not zero, by column, with 0-based positions. */
  async toCoo(
    options?: RunOptions,
  ): Promise<{ shape: readonly [number, number]; rows: IndexArray; cols: IndexArray; values: NumberArray }> {
    const { coords, values } = await this.toCoordinates(options);
    return { shape: this.shape, rows: coords[0], cols: coords[1], values };
  }

  toCsc(options?: RunOptions): Promise<CompressedMatrix> {
    return this.#compress(1, options);
  }

  toCsr(options?: RunOptions): Promise<CompressedMatrix> {
    return this.#compress(0, options);
  }

  /**
   * If the matrix is whole columns of what is stored, unchanged: an object that stands for the stored matrix, and
   * which of its columns they are.
   *
   * @internal
   */
  get storedColumns(): { source: object; columns: Selection } | undefined {
    const { expression } = this.plan;
    if (expression.kind !== "input" || !isZero(expression.fill)) return undefined;
    const { source, axes, selections } = expression.view;
    return axes[0] === 0 && selections[0].isAll ? { source, columns: selections[1] } : undefined;
  }

  /** Every column in order, in CSC blocks, from one scan and in bounded memory. */
  colBlocks(options?: BlockOptions): AsyncGenerator<MatrixBlock> {
    return lineBlocks(this.plan, 1, options);
  }

  /** Every row in order, in CSR blocks. A matrix that is stored by column is sorted first. */
  rowBlocks(options?: BlockOptions): AsyncGenerator<MatrixBlock> {
    return lineBlocks(this.plan, 0, options);
  }

  /** The product with a vector or a matrix. It is worked out at once, not lazily. */
  matmul(other: NumberList, options?: RunOptions): Promise<Float64Array>;
  /** A sparse product streams to a temporary file if this matrix fits in memory. Any other is dense, in memory. */
  matmul(other: DuckDBMatrix, options?: RunOptions): Promise<DuckDBMatrix>;
  matmul(other: NumberList | DuckDBMatrix, options?: RunOptions): Promise<Float64Array | DuckDBMatrix> {
    return this.execute(async (execution) => {
      if (other instanceof DuckDBMatrix)
        return new DuckDBMatrix(await matrixProduct(execution, this.plan, other.plan));
      if (typeof other?.length !== "number")
        throw invalid("matmul takes a matrix or a vector.", "For a number, use mul().");
      checkInner(this.shape, [other.length, 1]);
      checkItemsFit(this.session, "The product", this.shape[0], 64);
      return (await timesBlock(execution, this.plan, [new Float64Array(toNumbers(other))]))[0];
    }, options);
  }

  /** This matrix's transpose times the other, or times itself. */
  crossprod(other?: DuckDBMatrix, options?: RunOptions): Promise<DuckDBMatrix> {
    return this.transpose().tcrossprod(other?.transpose(), options);
  }

  /** This matrix times the other's transpose, or its own. */
  async tcrossprod(other?: DuckDBMatrix, options?: RunOptions): Promise<DuckDBMatrix> {
    if (other) return this.matmul(other.transpose(), options);
    return new DuckDBMatrix(await this.execute((execution) => gramProduct(execution, this.plan), options));
  }

  /**
   * The `rank` largest singular values and their vectors. Centring and scaling are implicit.
   *
   * @example
   * const { d, u, v } = await logcounts.subset({ rows: genes }).svd(30, { center: "rows" });
   */
  svd(rank: number, options?: SvdOptions): Promise<Svd> {
    return svdOfPlan(this.plan, rank, options);
  }

  async #compress(major: number, options?: RunOptions): Promise<CompressedMatrix> {
    checkItemsFit(this.session, `The ${this.shape.join(" x ")} matrix`, this.shape[major] + 1, 4);
    const entries = await this.execute(
      (execution) => nonZeros(execution, this.plan, [major, 1 - major]),
      options,
    );
    return compress(entries, this.shape, major);
  }
}
