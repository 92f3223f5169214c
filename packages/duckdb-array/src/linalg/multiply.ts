import { invalid } from "@duckomics/core";
import type { Execution } from "@duckomics/duckdb-frame/engine";
import { type Block, denseGram, MAX_WORKSPACE_BYTES, PANEL } from "@duckomics/numerics";
import { estimateEntries, storedMajor } from "../entries/entry-stream.js";
import { estimateNonZeros } from "../entries/filled-stream.js";
import { planOfDense } from "../entries/from-memory.js";
import { denseValues } from "../entries/realize.js";
import { checkItemsFit, checkLinesFit } from "../plan/limits.js";
import { type Plan, permutePlan, sizeOf, sliceAxis } from "../plan/plan.js";
import { Operator } from "./operator.js";
import { scannedShards, shardStream } from "./shards.js";
import { sparseProduct } from "./sparse-product.js";
import { splitFill } from "./split.js";

/** A right side with a smaller share of entries than this is worth keeping sparse. */
const MAX_SPARSE_SHARE = 0.1;
/** What an element of a dense result takes, until it is an array. */
const RESULT_BYTES = 32;

function transposed(plan: Plan): Plan {
  return permutePlan(plan, [1, 0]);
}

/** A's product with dense vectors, from one pass over A in the order that it is stored in. */
export async function timesBlock(execution: Execution, plan: Plan, block: Block): Promise<Block> {
  const byRows = storedMajor(plan) === 0;
  // Zero times a missing or infinite value is missing, so then no zero may be skipped.
  const operator = await operatorOf(
    execution,
    byRows ? transposed(plan) : plan,
    block.every((vector) => vector.every(Number.isFinite)),
  );
  return byRows ? operator.transposedTimes(block) : operator.times(block);
}

async function operatorOf(execution: Execution, plan: Plan, skipsZeros: boolean): Promise<Operator> {
  checkLinesFit(plan.session, "The product", Math.max(...plan.shape), 8 * PANEL);
  const split = skipsZeros ? splitFill(plan) : { rest: plan, isSparse: false, terms: [] };
  const count = split.isSparse ? estimateEntries(plan) : sizeOf(plan.shape);
  const shards = (await scannedShards(execution, split)) ?? {
    read: () => shardStream(execution, split),
    count,
  };
  return new Operator(execution, plan.shape, split.terms, shards);
}

export function checkInner(left: readonly number[], right: readonly number[]): void {
  if (left[1] !== right[0]) throw invalid(`Cannot multiply ${left.join(" x ")} by ${right.join(" x ")}.`);
}

export async function matrixProduct(execution: Execution, a: Plan, b: Plan): Promise<Plan> {
  checkInner(a.shape, b.shape);
  const { session } = a;
  const labels = [a.labels[0], b.labels[1]];
  const isSparse = (plan: Plan): boolean => estimateNonZeros(plan) < MAX_SPARSE_SHARE * sizeOf(plan.shape);
  const sparse =
    isSparse(b) && estimateNonZeros(a) < sizeOf(a.shape) ? await sparseProduct(execution, a, b) : undefined;
  if (sparse) return { ...sparse, labels };
  // The side that is made dense, a panel at a time, should be the narrow one.
  if (a.shape[0] < b.shape[1])
    return transposed({
      ...(await denseProduct(execution, transposed(b), transposed(a))),
      session,
      labels: labels.toReversed(),
    });
  return { ...(await denseProduct(execution, a, b)), labels };
}

async function denseProduct(execution: Execution, a: Plan, b: Plan): Promise<Plan> {
  const { session } = execution;
  const [[rows, inner], [, cols]] = [a.shape, b.shape];
  checkItemsFit(session, `The ${rows} x ${cols} product`, rows * cols, RESULT_BYTES);
  const result = new Float64Array(rows * cols);
  const { memoryLimit, threads } = session.settings;
  const width = Math.max(
    1,
    Math.floor(
      Math.min(memoryLimit / 2, MAX_WORKSPACE_BYTES) / (8 * (2 * inner + (2 + 2 * threads) * rows) || 1),
    ),
  );
  for (let start = 0; start < cols; start += width) {
    const end = Math.min(cols, start + width);
    const panel = await denseValues(execution, sliceAxis(b, 1, { start, end }), [1, 0]);
    const block = Array.from({ length: end - start }, (_, j) => panel.subarray(j * inner, (j + 1) * inner));
    for (const [j, column] of (await timesBlock(execution, a, block)).entries())
      result.set(column, (start + j) * rows);
  }
  return planOfDense(result, [rows, cols], "column-major", { session, valueType: "float64" });
}

/** A·Aᵀ, in one pass that adds up each column's outer product. */
export async function gramProduct(execution: Execution, a: Plan): Promise<Plan> {
  const { session, labels } = a;
  const [size] = a.shape;
  if (size * size * RESULT_BYTES <= session.settings.memoryLimit && 8 * size * size < MAX_WORKSPACE_BYTES) {
    const gram = denseGram(await (await operatorOf(execution, a, true)).gram("float64"));
    if (gram.every(Number.isFinite)) {
      return planOfDense(gram, [size, size], "column-major", {
        session,
        valueType: "float64",
        labels: [labels[0], labels[0]],
      });
    }
  }
  return matrixProduct(execution, a, transposed(a));
}
