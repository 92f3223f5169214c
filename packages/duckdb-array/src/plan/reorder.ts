import { invalid, type RunOptions } from "@duckomics/core";
import { deferred, type Execution } from "@duckomics/duckdb-frame/engine";
import { entrySql } from "../entries/entry-sql.js";
import { entryStream, estimateEntries } from "../entries/entry-stream.js";
import type { EntrySource } from "../entries/source.js";
import { type Entries, shiftIndices } from "../kernels/entries.js";
import { fold, typeOf } from "./expression.js";
import { axisName, type Plan, planOf, sliceAxis, subsetPlan, untouchedSource } from "./plan.js";
import { fillOf } from "./program.js";

/**
 * The plan with one axis in an order that takes data to find, and so is found when the plan is first read.
 * `findOrder` gives a permutation, or nothing if the order is right.
 */
export function reorderPlan(
  plan: Plan,
  axis: number,
  findOrder: (options: RunOptions) => Promise<Int32Array | undefined>,
): Plan {
  const { shape } = plan;
  const fill = fillOf(plan.expression);
  // Later arithmetic is planned from the fill, so the fill cannot wait for the order.
  const fillFollowsAxis = fold<boolean>(fill, (node, of) =>
    node.kind === "call" ? node.args.some(of) : node.kind === "vector" && node.axis === axis,
  );
  let ordered: Plan | undefined;
  const resolve = async ({ options }: Execution): Promise<Plan> => {
    if (ordered) return ordered;
    const order = await findOrder(options);
    if (order && fillFollowsAxis)
      throw invalid(
        `The ${axisName(axis, shape.length)} of a matrix must be put in another order, which is not possible when each has its own fill value, as after centring.`,
        "Choose them in the experiment's order with subset().",
      );
    ordered = order ? sliceAxis(plan, axis, order) : plan;
    return ordered;
  };
  const stored = async (execution: Execution): Promise<EntrySource | undefined> =>
    untouchedSource(await resolve(execution));
  const source: EntrySource = {
    shape,
    valueType: typeOf(plan.expression),
    count: estimateEntries(plan),
    inMemory: false,
    query: () => deferred(async (execution) => entrySql(await resolve(execution))),
    async *stream(execution, bounds): AsyncGenerator<Entries> {
      const within = subsetPlan(await resolve(execution), bounds);
      for await (const { coords, values } of entryStream(execution, within))
        yield { coords: coords.map((at, i) => shiftIndices(at, bounds[i].start, shape[i])), values };
    },
    chunks: async (execution) => (await stored(execution))?.chunks?.(execution),
    verify: async (execution, chunks) => (await stored(execution))?.verify?.(execution, chunks),
  };
  return planOf(source, plan.session, plan.labels.with(axis, undefined), fill);
}
