import { welchTails } from "@duckomics/numerics/statistics";
import type { Test } from "./across-blocks.js";

/** A gene that is constant in a group gets this variance, so that a difference from it still has a p-value. */
const MIN_VARIANCE = 1e-8;

/** For each stratum, every gene's mean and its squared standard error. */
export interface Moments {
  readonly means: readonly Float64Array[];
  readonly errors: readonly Float64Array[];
}

/** Welch's t-test, whose effect is the difference in mean log-expression. */
export const T_TEST: Test<Moments> = {
  effectName: "logFC",
  // The inverse of the variance of a difference in means. A variance needs two cells.
  weightOf: (first, second) => (Math.min(first, second) < 2 ? 0 : 1 / (1 / first + 1 / second)),
  ofGroup:
    ({ means, errors }, { sizes }, { lfc }) =>
    (a, b) => {
      const effect = (): Float64Array => differences(means[a], means[b]);
      const tail = (sign: number): Float64Array =>
        welchTails(effect(), [errors[a], errors[b]], [sizes[a], sizes[b]], lfc, sign);
      return { effect, tail, lowerTail: () => tail(0) };
    },
};

/** Turns each stratum's variances, in place, into the squared standard errors of its means. */
export function toSquaredErrors(variances: Float64Array[], sizes: Float64Array): Float64Array[] {
  for (const [stratum, each] of variances.entries()) {
    for (let gene = 0; each && gene < each.length; gene++)
      each[gene] = Math.max(each[gene], MIN_VARIANCE) / sizes[stratum];
  }
  return variances;
}

export function differences(first: Float64Array, second: Float64Array): Float64Array {
  const result = new Float64Array(first.length);
  for (let gene = 0; gene < result.length; gene++) result[gene] = first[gene] - second[gene];
  return result;
}
