// Monte Carlo tests of count vectors against a Dirichlet-multinomial distribution.

import { type Executor, type KernelScope, namedKernel, type RunOptions } from "@duckomics/core";
import { range } from "d3-array";
import { logGamma } from "../statistics/distributions.js";
import { Workspace } from "../wasm/workspace.js";

const SIMULATE = namedKernel<typeof tallySimulations>(new URL(import.meta.url), "tallySimulations");
const TASK_DRAWS = 2 ** 23;
/** A count up to this is quicker term by term than through the gamma function. */
const MAX_SUMMED_COUNT = 8;

/** The null distribution. */
export interface AmbientModel {
  /** Each gene's share. They add up to 1. */
  readonly proportions: Float64Array;
  /** The concentration. Infinity gives the multinomial distribution. */
  readonly alpha: number;
}

/** Droplets in ascending order of total and then of score. Those of `totals[t]` start at `starts[t]`. */
export interface AmbientSimulation extends AmbientModel {
  readonly totals: Int32Array;
  readonly starts: Int32Array;
  readonly scores: Float64Array;
  readonly seed: number;
}

/**
 * A gene's term in a droplet's score. The droplet's log-probability is its score less the same term of its total,
 * with a proportion of 1.
 */
export function ambientScore(count: number, proportion: number, alpha: number): number {
  if (count <= MAX_SUMMED_COUNT) {
    let product = 1;
    for (let k = 0; k < count; k++) product *= (proportion + k / alpha) / (k + 1);
    return Math.log(product);
  }
  const weight = alpha * proportion;
  const rising = Number.isFinite(alpha)
    ? logGamma(weight + count) - logGamma(weight) - count * Math.log(alpha)
    : count * Math.log(proportion);
  return rising - logGamma(count + 1);
}

/**
 * For each droplet, (1 + the simulated droplets of its total whose score is no higher) / (1 + `iterations`), which
 * is never zero (Phipson and Smyth, 2010).
 */
export async function ambientPValues(
  model: AmbientModel,
  droplets: { totals: Float64Array; scores: Float64Array },
  options: RunOptions & { iterations: number; seed: number; executor: Executor },
): Promise<Float64Array> {
  const { totals, scores } = droplets;
  const { iterations, seed, executor } = options;
  const order = range(totals.length).sort((a, b) => totals[a] - totals[b] || scores[a] - scores[b]);
  const firsts = range(order.length).filter((i) => i === 0 || totals[order[i]] > totals[order[i - 1]]);
  const params: AmbientSimulation = {
    ...model,
    totals: Int32Array.from(firsts, (i) => totals[order[i]]),
    starts: Int32Array.from([...firsts, order.length]),
    scores: Float64Array.from(order, (droplet) => scores[droplet]),
    seed,
  };
  const step = Math.ceil(TASK_DRAWS / (params.totals.at(-1) ?? 1));
  const tasks = range(0, iterations, step).map((first) => ({
    first,
    count: Math.min(step, iterations - first),
  }));
  const tally = new Float64Array(order.length);
  let done = 0;
  const pass = { kernel: SIMULATE, params, tasks, inline: tasks.length <= 2, distributed: true };
  for await (const partial of executor.run(pass, options)) {
    for (let i = 0; i < tally.length; i++) tally[i] += partial[i];
    options.onProgress?.({ stage: "Simulating empty droplets", fraction: ++done / tasks.length });
  }
  const pValues = new Float64Array(order.length);
  for (let t = 0; t < firsts.length; t++) {
    for (let i = params.starts[t], lower = 0; i < params.starts[t + 1]; i++) {
      lower += tally[i];
      pValues[order[i]] = (lower + 1) / (iterations + 1);
    }
  }
  return pValues;
}

/** The kernel that counts, for each droplet, the simulated scores between its own and the one before it. */
export function tallySimulations(
  { proportions, alpha, totals, starts, scores, seed }: AmbientSimulation,
  scope: KernelScope,
): (task: { first: number; count: number }) => Int32Array {
  const workspace = Workspace.open(scope);
  const genes = proportions.length;
  const observed = [
    workspace.put(scores),
    workspace.put(starts),
    workspace.put(totals),
    totals.length,
  ] as const;
  const model = [
    workspace.put(proportions),
    workspace.put(aliasTable(proportions)),
    genes,
    1 / alpha,
  ] as const;
  const scratch = [workspace.zeros(4 * genes), workspace.zeros(4 * (totals.at(-1) ?? 0))] as const;
  return ({ first, count }) =>
    workspace.scoped(() => {
      const tally = workspace.zeros(4 * scores.length);
      workspace.wasm.simulateAmbient(tally, ...observed, ...model, ...scratch, count, seed, first);
      return workspace.view(Int32Array, tally, scores.length).slice();
    });
}

/** Walker's alias table, by Vose's (1991) method: for each item, the chance in 2^32 of keeping it, and its alias. */
function aliasTable(proportions: Float64Array): Uint32Array {
  const weights = proportions.map((proportion) => proportion * proportions.length);
  const table = new Uint32Array(2 * weights.length).map((_, i) => (i & 1 ? i >> 1 : 0));
  const items = range(weights.length);
  const [small, large] = [items.filter((i) => weights[i] < 1), items.filter((i) => weights[i] >= 1)];
  while (small.length > 0 && large.length > 0) {
    const [item, alias] = [small.pop() as number, large[large.length - 1]];
    table.set([weights[item] * 2 ** 32, alias], 2 * item);
    weights[alias] -= 1 - weights[item];
    if (weights[alias] < 1) small.push(large.pop() as number);
  }
  return table;
}
