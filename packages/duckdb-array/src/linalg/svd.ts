import { asStage, checkOptions, DuckomicsError, invalid, type RunOptions, runOptions } from "@duckomics/core";
import type { Execution } from "@duckomics/duckdb-frame/engine";
import {
  addScaled,
  type Block,
  createGramMultiplier,
  dot,
  norm,
  PANEL,
  rescale,
  Workspace,
} from "@duckomics/numerics";
import { basisSize, truncatedSvd } from "@duckomics/numerics/linalg";
import { soleView } from "../entries/chunk-scan.js";
import { estimateEntries, storedMajor } from "../entries/entry-stream.js";
import { apply, isZero } from "../plan/expression.js";
import { checkItemsFit, checkLinesFit, MAX_RANK, tooLarge } from "../plan/limits.js";
import { OPERATIONS } from "../plan/operations.js";
import { type Plan, permutePlan, subsetPlan } from "../plan/plan.js";
import { fillOf } from "../plan/program.js";
import { reduce } from "../reduce/statistics.js";
import { Operator } from "./operator.js";
import { scannedShards, shardStream, storeShards } from "./shards.js";
import { type FullLines, splitFill } from "./split.js";

export interface SvdOptions extends RunOptions {
  /** Subtracts each row's or column's mean first. */
  center?: "rows" | "cols";
  /** Divides each row or column by its standard deviation first. A constant one is left as it is. */
  scale?: "rows" | "cols";
  /** Each vector's residual, relative to its squared singular value. By default 1e-7. From 1e-5 up it is quicker. */
  tolerance?: number;
  /** Of the starting vectors. By default 1. */
  seed?: number;
}

export interface Svd {
  /** The singular values, largest first. */
  readonly d: Float64Array;
  /** For each of them a unit vector over the rows, whose largest element is positive. */
  readonly u: Float64Array[];
  /** For each of them a unit vector over the columns. */
  readonly v: Float64Array[];
  /** What was subtracted, and divided by. */
  readonly center?: Float64Array;
  readonly scale?: Float64Array;
  /** How often the entries were gone through, after they were read. */
  readonly passes: number;
  /** Whether some of them did not fit in memory. */
  readonly spilled: boolean;
}

const SPILLED_WIDTH = 4 * PANEL;
/** Narrow blocks take the fewest products, and two vectors still show whether a value is repeated. */
const GRAM_WIDTH = 2;
/** A Gram matrix of floats leaves residuals of about a tenth of this in log-expression. */
const MIN_SINGLE_TOLERANCE = 1e-5;
/** With fewer entries times rows than this, floats would save only hundredths of a second. */
const MIN_SINGLE_WORK = 2 ** 30;
const MAX_GRAM_BYTES = 2 ** 30;
/** Forming A·Aᵀ reads the entries only twice, so keeping more of them in memory gains little. */
const MAX_GRAM_SHARD_BYTES = 2 ** 27;
/** Columns this many times longer than rows are worth sorting the entries for. */
const MAX_ASPECT_RATIO = 8;

const checkSvdOptions = checkOptions<SvdOptions>()("center", "scale", "tolerance", "seed");

export async function svdOfPlan(original: Plan, rank: number, options: SvdOptions = {}): Promise<Svd> {
  checkSvdOptions(options);
  const { shape, session } = original;
  const { tolerance = 1e-7, seed = 1 } = options;
  if (shape.includes(0)) throw invalid(`An empty matrix of ${shape.join(" x ")} has no SVD.`);
  if (!Number.isInteger(rank) || rank < 1 || rank > Math.min(...shape)) {
    throw invalid(`The rank must be a whole number from 1 to ${Math.min(...shape)}, not ${rank}.`);
  }
  if (rank > MAX_RANK)
    throw tooLarge(
      `An SVD can have at most ${MAX_RANK} components, not ${rank}.`,
      "Ask for fewer components.",
    );
  checkLinesFit(session, `An SVD of rank ${rank}`, Math.max(...shape), 8 * Math.max(rank, PANEL));
  if (!(tolerance > 0 && tolerance < 1))
    throw invalid(`The tolerance must lie between 0 and 1, not ${tolerance}.`);
  if (!Number.isSafeInteger(seed)) throw invalid(`The seed must be a whole number, not ${seed}.`);
  const { plan: asked, full: askedFull, ...applied } = await standardize(original, options);
  // Genes chosen best first would have to be sorted within every cell. It is cheaper to reorder the result.
  const orders = [0, 1].map((axis) => storedOrder(asked, axis));
  const plan = subsetPlan(asked, orders);
  const full = askedFull && {
    ...askedFull,
    isFull: orders[askedFull.axis]?.map((i) => askedFull.isFull[i]) ?? askedFull.isFull,
  };

  const longer = shape[0] > shape[1] ? 0 : 1;
  const stored = storedMajor(plan) ?? longer;
  const isFlipped = (shape[1 - stored] > MAX_ASPECT_RATIO * shape[stored] ? longer : stored) === 0;
  const oriented = isFlipped ? permutePlan(plan, [1, 0]) : plan;
  const lines = full && { ...full, axis: isFlipped ? 1 - full.axis : full.axis };
  const [size, length] = oriented.shape;
  checkItemsFit(
    session,
    `An SVD of rank ${rank}`,
    size * Math.min(size, basisSize(rank, SPILLED_WIDTH)) + 2 * length * rank,
    8,
  );

  const {
    d,
    u: left,
    v: right,
    ...facts
  } = await session.execute(
    (execution) => decompose(execution, oriented, lines, rank, options),
    asStage(options, "Reading the matrix for its SVD"),
  );
  const [u, v] = (isFlipped ? [right, left] : [left, right]).map((side, axis) =>
    side.map((vector) => restore(vector, orders[axis])),
  );
  for (const [j, vector] of u.entries()) {
    if (vector.reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a)) < 0)
      for (const side of [u, v]) rescale(side[j], -1);
  }
  return { d, u, v, ...applied, ...facts };
}

/** The positions of an axis in the order that the source has them, unless they are in it already. */
function storedOrder(plan: Plan, axis: number): number[] | undefined {
  const selection = soleView(plan)?.selections[axis];
  if (!selection || selection.isIncreasing) return undefined;
  return Array.from({ length: selection.length }, (_, i) => i).sort(
    (a, b) => selection.at(a) - selection.at(b),
  );
}

function restore(vector: Float64Array, order?: readonly number[]): Float64Array {
  if (!order) return vector;
  const restored = new Float64Array(vector.length);
  for (const [i, position] of order.entries()) restored[position] = vector[i];
  return restored;
}

async function standardize(
  plan: Plan,
  options: SvdOptions,
): Promise<{ plan: Plan; full?: FullLines } & Pick<Svd, "center" | "scale">> {
  const { center, scale } = options;
  const side = center ?? scale;
  if (side === undefined) return { plan };
  if (!["rows", "cols"].includes(side) || (scale ?? side) !== side) {
    throw invalid('center and scale must be "rows" or "cols", and the same if both are given.');
  }
  const axis = side === "rows" ? 0 : 1;
  const names = scale ? (["mean", "nonZero", "sd"] as const) : (["mean", "nonZero"] as const);
  const { mean, nonZero, sd } = await reduce<"mean" | "nonZero" | "sd">(
    plan,
    axis,
    names,
    asStage(runOptions(options), "Centring the matrix"),
  );
  const divisors = scale && sd.map((value) => value || 1);
  let { expression } = plan;
  if (center) expression = apply(OPERATIONS.sub, expression, { kind: "vector", axis, values: mean });
  if (divisors) expression = apply(OPERATIONS.div, expression, { kind: "vector", axis, values: divisors });
  if (!mean.every(Number.isFinite)) {
    const place = `${axis === 0 ? "Row" : "Column"} ${mean.findIndex((value) => !Number.isFinite(value))}`;
    throw new DuckomicsError("INVALID_INPUT", `${place} has values that are missing or infinite.`, {
      remedy: "Drop it, or use fillMissing().",
    });
  }
  const isFull = nonZero.map((count) => +(count === plan.shape[1 - axis]));
  const full = isZero(fillOf(plan.expression)) ? { axis, isFull } : undefined;
  return { plan: { ...plan, expression }, full, center: center && mean, scale: divisors };
}

/** Chooses between forming A·Aᵀ, and storing the entries to multiply with them again and again. */
async function decompose(
  execution: Execution,
  plan: Plan,
  full: FullLines | undefined,
  rank: number,
  options: SvdOptions,
): Promise<Omit<Svd, "center" | "scale">> {
  const [size] = plan.shape;
  const { memoryLimit } = plan.session.settings;
  const split = splitFill(plan, full);
  const products = 200 + 8 * rank;
  const gramFits = 8 * size * size <= Math.min(MAX_GRAM_BYTES, memoryLimit / 4);
  const suitsGram = gramFits && size / 14 < products / 2;
  // Costs in units of one entry times one vector. Forming A·Aᵀ takes one pass, and its products are dense.
  const prefersGram = (count: number, isSpilled: boolean): boolean =>
    gramFits && (count * size) / 14 + (size * size * products) / 8 < count * products * (isSpilled ? 4 : 1);
  const expected = estimateEntries(plan);
  const scanned =
    prefersGram(expected, 12 * expected > memoryLimit / 2) && (await scannedShards(execution, split));
  const budget = suitsGram ? Math.min(MAX_GRAM_SHARD_BYTES, memoryLimit / 8) : memoryLimit / 2;
  const shards = scanned
    ? { ...scanned, isSpilled: false }
    : await storeShards(execution, shardStream(execution, split), budget);
  const { count, isSpilled } = shards;
  const operator = new Operator(execution, plan.shape, split.terms, shards);
  const { tolerance = 0 } = options;
  if (scanned && tolerance >= MIN_SINGLE_TOLERANCE && expected * size >= MIN_SINGLE_WORK) {
    const found = await inSinglePrecision(operator, plan.shape, rank, { ...options, tolerance });
    if (found) return { ...found, passes: operator.passes, spilled: false };
  }
  using workspace = Workspace.open();
  const method =
    scanned || prefersGram(count, isSpilled)
      ? { gram: createGramMultiplier(workspace, await operator.gram("float64")), width: GRAM_WIDTH }
      : {
          gram: async (block: Block) => (await operator.gramTimes(block)).y,
          width: isSpilled ? SPILLED_WIDTH : PANEL,
          isCostly: isSpilled || count > 2 ** 24,
        };
  options.onProgress?.({ stage: "Finding singular vectors", fraction: 0 });
  const problem = {
    ...method,
    shape: plan.shape,
    transposedTimes: (block: Block) => operator.transposedTimes(block),
  };
  return { ...(await truncatedSvd(problem, rank, options)), passes: operator.passes, spilled: isSpilled };
}

/**
 * Finds the vectors from a Gram matrix of floats. The pass that gives the other side's vectors and the singular values
 * is in doubles, and measures the residuals too. It gives nothing unless they are all within the tolerance.
 */
async function inSinglePrecision(
  operator: Operator,
  shape: readonly number[],
  rank: number,
  options: SvdOptions & { tolerance: number },
): Promise<Pick<Svd, "d" | "u" | "v"> | undefined> {
  using workspace = Workspace.open();
  const gram = createGramMultiplier(workspace, await operator.gram("float32"));
  // No product with a unit vector overflows if this one is far from it.
  const [probe] = gram([new Float64Array(shape[0]).map((_, row) => 2 + Math.sin(row))]);
  if (!(norm(probe) < 1e30)) return undefined;
  options.onProgress?.({ stage: "Finding singular vectors", fraction: 0 });
  let isAccurate = false;
  const transposedTimes = async (vectors: Block): Promise<Block> => {
    const { t, y } = await operator.gramTimes(vectors);
    isAccurate = vectors.every((vector, j) => {
      const square = dot(t[j], t[j]);
      addScaled(y[j], -square, vector);
      return norm(y[j]) <= options.tolerance * square;
    });
    return t;
  };
  // Half of the tolerance is left for rounding.
  const half = { ...options, tolerance: options.tolerance / 2 };
  const found = await truncatedSvd({ shape, gram, transposedTimes, width: GRAM_WIDTH }, rank, half);
  return isAccurate ? found : undefined;
}
