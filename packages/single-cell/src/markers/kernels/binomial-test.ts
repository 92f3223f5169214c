import { logBinomialTail } from "@duckomics/numerics/statistics";
import type { Test } from "./across-blocks.js";

/** An exact test of how the cells that express a gene divide between two groups. It needs each stratum's counts of them. */
export const BINOMIAL_TEST: Test<readonly Float64Array[]> = {
  effectName: "logFC",
  weightOf: (first, second) => first + second,
  ofGroup(detected, { sizes }, { lfc }) {
    const excess = (own: number, other: number): Float64Array => {
      const odds = (2 ** lfc * sizes[own]) / sizes[other];
      return detected[own].map((count, gene) => logBinomialTail(count, count + detected[other][gene], odds));
    };
    return (a, b) => {
      // One cell's worth of pseudo-count for a group of average size keeps the ratio finite, and 1 for equal shares.
      const share = (stratum: number, gene: number): number =>
        detected[stratum][gene] / sizes[stratum] + 2 / (sizes[a] + sizes[b]);
      return {
        effect: () => detected[a].map((_, gene) => Math.log2(share(a, gene) / share(b, gene))),
        tail: (sign) => (sign > 0 ? excess(a, b) : excess(b, a)),
      };
    };
  },
};
