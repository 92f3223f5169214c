import { type DevianceOptions, deviances } from "../reduce/deviance.js";
import type { GroupedStatistics, GroupLabel, ReduceOptions, Statistic } from "../reduce/statistics.js";
import { reduceAll, reduceByGroup } from "../reduce/statistics.js";
import { DuckDBArray } from "./array.js";

/** The statistics of a matrix's rows and columns. Each is a `Float64Array` in the axis' order. */
export abstract class MatrixReductions extends DuckDBArray {
  /** Several statistics of each row, from one scan. */
  rowStats<S extends Statistic>(
    names: readonly S[],
    options?: ReduceOptions,
  ): Promise<Record<S, Float64Array>> {
    return this.stats(0, names, options);
  }

  /** Statistics of both rows and columns, from one scan. */
  async rowAndColStats<R extends Statistic, C extends Statistic>(
    { rows, cols }: { rows: readonly R[]; cols: readonly C[] },
    options?: ReduceOptions,
  ): Promise<{ rows: Record<R, Float64Array>; cols: Record<C, Float64Array> }> {
    const requests = [rows, cols].map((names, axis) => ({ axis, names }));
    const found = await reduceAll<R | C>(this.plan, requests, options);
    return { rows: found[0], cols: found[1] };
  }

  /** Several statistics of each column, from one scan. */
  colStats<S extends Statistic>(
    names: readonly S[],
    options?: ReduceOptions,
  ): Promise<Record<S, Float64Array>> {
    return this.stats(1, names, options);
  }

  /** Statistics of each row within each group of columns, from one scan. `groups` has a label for each column. */
  rowStatsByGroup<S extends Statistic, G extends GroupLabel>(
    groups: ArrayLike<G | null | undefined>,
    names: readonly S[],
    options?: ReduceOptions,
  ): Promise<GroupedStatistics<S, G>> {
    return reduceByGroup(this.plan, 0, groups, names, options);
  }

  /** Statistics of each column within each group of rows, from one scan. `groups` has a label for each row. */
  colStatsByGroup<S extends Statistic, G extends GroupLabel>(
    groups: ArrayLike<G | null | undefined>,
    names: readonly S[],
    options?: ReduceOptions,
  ): Promise<GroupedStatistics<S, G>> {
    return reduceByGroup(this.plan, 1, groups, names, options);
  }

  rowSums(options?: ReduceOptions): Promise<Float64Array> {
    return this.#one(0, "sum", options);
  }

  colSums(options?: ReduceOptions): Promise<Float64Array> {
    return this.#one(1, "sum", options);
  }

  rowMeans(options?: ReduceOptions): Promise<Float64Array> {
    return this.#one(0, "mean", options);
  }

  colMeans(options?: ReduceOptions): Promise<Float64Array> {
    return this.#one(1, "mean", options);
  }

  /** Divided by n - 1. */
  rowVars(options?: ReduceOptions): Promise<Float64Array> {
    return this.#one(0, "variance", options);
  }

  /** Divided by n - 1. */
  colVars(options?: ReduceOptions): Promise<Float64Array> {
    return this.#one(1, "variance", options);
  }

  rowSds(options?: ReduceOptions): Promise<Float64Array> {
    return this.#one(0, "sd", options);
  }

  colSds(options?: ReduceOptions): Promise<Float64Array> {
    return this.#one(1, "sd", options);
  }

  rowMins(options?: ReduceOptions): Promise<Float64Array> {
    return this.#one(0, "min", options);
  }

  colMins(options?: ReduceOptions): Promise<Float64Array> {
    return this.#one(1, "min", options);
  }

  rowMaxs(options?: ReduceOptions): Promise<Float64Array> {
    return this.#one(0, "max", options);
  }

  colMaxs(options?: ReduceOptions): Promise<Float64Array> {
    return this.#one(1, "max", options);
  }

  rowNonZeros(options?: ReduceOptions): Promise<Float64Array> {
    return this.#one(0, "nonZero", options);
  }

  colNonZeros(options?: ReduceOptions): Promise<Float64Array> {
    return this.#one(1, "nonZero", options);
  }

  async rowMedians(options?: ReduceOptions): Promise<Float64Array> {
    return (await this.quantiles(0, [0.5], options))[0];
  }

  /** One array for each probability. */
  rowQuantiles(probabilities: readonly number[], options?: ReduceOptions): Promise<Float64Array[]> {
    return this.quantiles(0, probabilities, options);
  }

  /**
   * How far each row's counts are from a constant share of each column's total.
   *
   * Any missing count makes every result NaN.
   */
  rowDeviances(options?: DevianceOptions): Promise<Float64Array> {
    return deviances(this.plan, 0, options);
  }

  async colMedians(options?: ReduceOptions): Promise<Float64Array> {
    return (await this.quantiles(1, [0.5], options))[0];
  }

  /** One array for each probability. */
  colQuantiles(probabilities: readonly number[], options?: ReduceOptions): Promise<Float64Array[]> {
    return this.quantiles(1, probabilities, options);
  }

  /** How far each column's counts are from a constant share of each row's total. */
  colDeviances(options?: DevianceOptions): Promise<Float64Array> {
    return deviances(this.plan, 1, options);
  }

  async #one(axis: number, name: Statistic, options?: ReduceOptions): Promise<Float64Array> {
    return (await this.stats(axis, [name], options))[name];
  }
}
