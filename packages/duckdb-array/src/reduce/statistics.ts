import {
  checkOptions,
  DuckomicsError,
  freeBuffer,
  invalid,
  listNames,
  type RunOptions,
} from "@duckomics/core";
import { which } from "@duckomics/duckdb-frame/engine";
import type { Cells, Needs, Summary } from "@duckomics/numerics";
import { denseValues } from "../entries/realize.js";
import { columnMajor } from "../kernels/entries.js";
import { isZero, typeOf } from "../plan/expression.js";
import { axisName, checkAxis, type Plan, sizeOf, sliceAxis } from "../plan/plan.js";
import { fillOf } from "../plan/program.js";
import { isWhole } from "../plan/value-type.js";
import { summarize } from "./summarize.js";

export interface ReduceOptions extends RunOptions {
  /** Leaves missing values out. By default one makes its result NaN. */
  skipMissing?: boolean;
}

export const checkReduceOptions = checkOptions<ReduceOptions>()("skipMissing");

interface Definition {
  readonly needs: Needs;
  of(summary: Summary, cell: number): number;
}

const variance = ({ spread, count }: Summary, cell: number): number =>
  count[cell] > 1 ? spread[cell] / (count[cell] - 1) : Number.NaN;

const STATISTICS = {
  sum: { needs: { sum: true }, of: ({ sum }, cell) => sum[cell] },
  mean: { needs: { sum: true }, of: ({ sum, count }, cell) => sum[cell] / count[cell] },
  variance: { needs: { spread: true }, of: variance },
  sd: { needs: { spread: true }, of: (summary, cell) => Math.sqrt(variance(summary, cell)) },
  min: { needs: { range: true }, of: ({ min, count }, cell) => (count[cell] > 0 ? min[cell] : Number.NaN) },
  max: { needs: { range: true }, of: ({ max, count }, cell) => (count[cell] > 0 ? max[cell] : Number.NaN) },
  nonZero: { needs: { nonZero: true }, of: ({ nonZero }, cell) => nonZero[cell] },
  missing: { needs: {}, of: ({ missing }, cell) => missing[cell] },
} satisfies Record<string, Definition>;

/**
 * `variance` and `sd` divide by n - 1. `nonZero` and `missing` are counts.
 *
 * @useDeclaredType
 */
export type Statistic = keyof typeof STATISTICS;

/** A group's label. `null`, `undefined` and NaN belong to no group. */
export type GroupLabel = string | number | boolean;

export type GroupedStatistics<S extends Statistic, G> = {
  /** The distinct labels, sorted. */
  readonly groups: G[];
  /** How many positions each has. */
  readonly sizes: number[];
} & {
  /** One array for each group. */
  readonly [name in S]: Float64Array[];
};

/** The statistics that are wanted along one axis. */
interface Request<S extends Statistic> {
  readonly axis: number;
  readonly names: readonly S[];
  readonly groups?: Cells["groups"];
}

export async function reduce<S extends Statistic>(
  plan: Plan,
  axis: number,
  names: readonly S[],
  options?: ReduceOptions,
  groups?: Cells["groups"],
): Promise<Record<S, Float64Array>> {
  const isOneLine = sizeOf(plan.shape) === plan.shape[axis] && isZero(fillOf(plan.expression));
  if (isOneLine && !groups && names?.length === 1 && names[0] === "sum")
    return { sum: await sumsOfOneLine(plan, options) } as Record<S, Float64Array>;
  return (await reduceAll(plan, [{ axis, names, groups }], options))[0];
}

/** Each sum is one element, as for a gene across all cells. Summaries would take fifteen times the memory. */
async function sumsOfOneLine(plan: Plan, options: ReduceOptions = {}): Promise<Float64Array> {
  checkReduceOptions(options);
  const order = columnMajor(plan.shape.length);
  const values = await plan.session.execute((execution) => denseValues(execution, plan, order), options);
  if (options.skipMissing) for (let k = 0; k < values.length; k++) values[k] ||= 0;
  checkExact(plan, values);
  return values;
}

/** Statistics along several axes, from one pass. */
export async function reduceAll<S extends Statistic>(
  plan: Plan,
  requests: readonly Request<S>[],
  options: ReduceOptions = {},
): Promise<Record<S, Float64Array>[]> {
  checkReduceOptions(options);
  const reductions = requests.map(({ axis, names, groups }) => ({
    cells: { axis, length: plan.shape[checkAxis(axis, plan.shape.length)], groups },
    needs: needsOf(names),
  }));
  const summaries = await plan.session.execute(
    (execution) => summarize(execution, plan, reductions),
    options,
  );
  return summaries.map((summary, i) => {
    const results = requests[i].names.map((name) => {
      const { of } = STATISTICS[name];
      const values = new Float64Array(summary.count.length);
      const propagates = !options.skipMissing && name !== "missing";
      for (let cell = 0; cell < values.length; cell++) {
        values[cell] = propagates && summary.missing[cell] > 0 ? Number.NaN : of(summary, cell) + 0;
      }
      if (name === "sum" || name === "min" || name === "max") checkExact(plan, values);
      return [name, values];
    });
    Object.values(summary).forEach(freeBuffer);
    return Object.fromEntries(results);
  });
}

function needsOf(names: readonly Statistic[]): Needs {
  if (!Array.isArray(names as unknown)) throw invalid('The statistics must be a list, such as ["sum"].');
  const unknown = names.findIndex((name) => !Object.hasOwn(STATISTICS, name));
  if (unknown < 0) return Object.assign({}, ...names.map((name) => STATISTICS[name].needs));
  throw invalid(
    `There is no statistic ${JSON.stringify(names[unknown])}.`,
    `Choose from ${listNames(Object.keys(STATISTICS))}.`,
  );
}

export function checkExact(plan: Plan, values: Float64Array): void {
  if (!isWhole(typeOf(plan.expression)) || !values.some((value) => Math.abs(value) > Number.MAX_SAFE_INTEGER))
    return;
  throw new DuckomicsError("LIMIT_EXCEEDED", "An integer result is past 2^53, and a double would round it.", {
    remedy: 'To accept rounding, use cast("float64") first.',
  });
}

/** Statistics of a matrix's rows or columns, within groups of the other axis. */
export async function reduceByGroup<S extends Statistic, G extends GroupLabel>(
  plan: Plan,
  axis: number,
  labels: ArrayLike<G | null | undefined>,
  names: readonly S[],
  options?: ReduceOptions,
): Promise<GroupedStatistics<S, G>> {
  const other = 1 - axis;
  if (labels.length !== plan.shape[other]) {
    throw invalid(`There are ${labels.length} group labels for ${plan.shape[other]} ${axisName(other, 2)}.`);
  }
  const labelled = which(labels, (label) => label !== null && label !== undefined && !Number.isNaN(label));
  const groups = [...new Set(labelled.map((i) => labels[i] as G))].sort((a, b) =>
    a < b ? -1 : a > b ? 1 : 0,
  );
  const places = new Map(groups.map((group, code) => [group, code]));
  const codes = Int32Array.from(labelled, (i) => places.get(labels[i] as G) as number);
  const sizes = groups.map(() => 0);
  for (const code of codes) sizes[code]++;
  const flat = await reduce(sliceAxis(plan, other, labelled), axis, names, options, {
    axis: other,
    codes,
    count: groups.length,
  });
  const length = plan.shape[axis];
  const split = names.map((name) => [
    name,
    groups.map((_, code) => flat[name].slice(code * length, (code + 1) * length)),
  ]);
  for (const name of names) freeBuffer(flat[name]);
  return { groups, sizes, ...Object.fromEntries(split) };
}
