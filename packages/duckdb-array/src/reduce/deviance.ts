// Deviance from a constant share of each column's total (Townes, Hicks, Aryee and Irizarry, 2019). Each term
// is written so that it is zero for a count of zero, and only stored entries are read.
import { checkOptions, invalid, oneOf, type RunOptions, runOptions } from "@duckomics/core";
import { apply, constant, type Expression } from "../plan/expression.js";
import { OPERATIONS } from "../plan/operations.js";
import type { Plan } from "../plan/plan.js";
import { reduce } from "./statistics.js";

export interface DevianceOptions extends RunOptions {
  /** By default binomial. */
  family?: "binomial" | "poisson";
}

const { add, div, eq, log, mul, sub } = OPERATIONS;

/** x·log(x / total), and 0 where x is. */
function entropyTerm(x: Expression, total: Expression): Expression {
  const isZero = apply(eq, x, constant(0));
  return apply(mul, x, apply(log, apply(add, apply(div, x, total), isZero)));
}

const checkDevianceOptions = checkOptions<DevianceOptions>()("family");

export async function deviances(
  plan: Plan,
  axis: number,
  options: DevianceOptions = {},
): Promise<Float64Array> {
  checkDevianceOptions(options);
  const family = oneOf("family", options.family, ["binomial", "poisson"]);
  const { sum: totals, min } = await reduce(plan, 1 - axis, ["sum", "min"], runOptions(options));
  if (min.some((value) => value < 0))
    throw invalid("Deviances are for counts, but the matrix has negative values.");
  const grand = totals.reduce((a, b) => a + b, 0);
  if (Number.isNaN(grand)) return new Float64Array(plan.shape[axis]).fill(Number.NaN);

  // An empty column adds nothing, whatever total it is given.
  const total: Expression = { kind: "vector", axis: 1 - axis, values: totals.map((value) => value || 1) };
  const x = plan.expression;
  const saturated =
    family === "poisson"
      ? entropyTerm(x, total)
      : apply(add, entropyTerm(x, total), entropyTerm(apply(sub, total, x), total));
  const { sum: fitted } = await reduce(
    { ...plan, expression: saturated },
    axis,
    ["sum"],
    runOptions(options),
  );
  const { sum: counts } = await reduce(plan, axis, ["sum"], runOptions(options));
  return counts.map((count, i) => {
    const hits = count > 0 ? count * Math.log(count / grand) : 0;
    const misses = family === "binomial" && count < grand ? (grand - count) * Math.log1p(-count / grand) : 0;
    return Math.max(0, 2 * (fitted[i] - hits - misses));
  });
}
