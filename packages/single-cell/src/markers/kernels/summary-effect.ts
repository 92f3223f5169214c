// A marker's summary effect is its effect in one of the comparisons: the one that decides its p-value.
import { indexOfShare, sortedAcross } from "@duckomics/numerics/statistics";

/** For each gene, the first comparison with the lowest p-value (a `sign` of 1) or the highest (-1). NaN if none has one. */
export function extremeComparisons(logPs: readonly Float64Array[], sign: number): Float64Array {
  const [chosen, best] = [0, 1].map(() => new Float64Array(logPs[0].length).fill(Number.NaN));
  for (const [comparison, logP] of logPs.entries()) chooseWhereLower(chosen, best, comparison, logP, sign);
  return chosen;
}

function chooseWhereLower(
  chosen: Float64Array,
  best: Float64Array,
  comparison: number,
  logP: Float64Array,
  sign: number,
): void {
  for (let gene = 0; gene < best.length; gene++) {
    if (sign * logP[gene] >= best[gene] || Number.isNaN(logP[gene])) continue;
    best[gene] = sign * logP[gene];
    chosen[gene] = comparison;
  }
}

/** For each gene, the comparison that completes `share` of them, going from the lowest p-value up. */
export function middleComparisons(logPs: readonly Float64Array[], share: number): Float64Array {
  return sortedAcross(logPs, (sorted, count, gene) => {
    const place = indexOfShare(share, count);
    // Equal p-values stand in the order of their groups.
    let k = -1;
    for (let left = place - sorted.indexOf(sorted[place]); left >= 0; )
      if (logPs[++k][gene] === sorted[place]) left--;
    return k;
  });
}

/** Each gene's effect in the comparison that was chosen for it. */
export function chosenEffects(
  comparisons: readonly { effect(): Float64Array }[],
  chosen: Float64Array,
): Float64Array {
  const effects = new Float64Array(chosen.length).fill(Number.NaN);
  for (const [comparison, { effect }] of comparisons.entries())
    copyWhereChosen(effects, effect(), chosen, comparison);
  return effects;
}

function copyWhereChosen(
  target: Float64Array,
  values: Float64Array,
  chosen: Float64Array,
  comparison: number,
): void {
  for (let gene = 0; gene < target.length; gene++)
    if (chosen[gene] === comparison) target[gene] = values[gene];
}
