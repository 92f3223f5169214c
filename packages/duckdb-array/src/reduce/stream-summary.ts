// Summaries in JavaScript. Entries arrive in a fixed order, so the sums are the same every time.
import type { Entries, IndexArray } from "../entries/entries.js";
import { hasMissing } from "../plan/value-type.js";
import { type Cells, cellCount, cellsOf, emptySummary, type Needs, type Summary } from "./cells.js";

/** `blocks` is called again for the spread, which is taken about the mean. */
export async function streamSummary(
  blocks: () => AsyncIterable<Entries>,
  cells: Cells,
  needs: Needs,
): Promise<Summary> {
  const summary = emptySummary(cellCount(cells));
  const { count, sum, spread } = summary;
  for await (const block of blocks()) {
    const at = cellsOf(cells, block);
    if (needs.range || needs.nonZero || hasMissing(block.values)) addAll(summary, at, block.values);
    else if (needs.count || needs.spread) addCountsAndSums(count, sum, at, block.values);
    else addSums(sum, at, block.values);
  }
  if (!needs.spread) return summary;
  const means = sum.map((total, cell) => total / count[cell]);
  const drift = new Float64Array(means.length);
  for await (const block of blocks()) addSpread(spread, drift, means, cellsOf(cells, block), block.values);
  // The rounding error of the mean shows as a drift, whose share is taken out again.
  for (let cell = 0; cell < spread.length; cell++) {
    if (!Number.isFinite(sum[cell])) spread[cell] = Number.NaN;
    else if (count[cell] > 0) spread[cell] = Math.max(0, spread[cell] - drift[cell] ** 2 / count[cell]);
  }
  return summary;
}

function addSums(sum: Float64Array, at: IndexArray, values: Entries["values"]): void {
  // A run of one cell is added up in a register.
  if (at[0] === at[1] && at[1] === at[2]) {
    for (let k = 0; k < values.length; ) {
      const cell = at[k];
      let total = sum[cell];
      do total += values[k++];
      while (k < values.length && at[k] === cell);
      sum[cell] = total;
    }
  } else for (let k = 0; k < values.length; k++) sum[at[k]] += values[k];
}

function addCountsAndSums(
  count: Float64Array,
  sum: Float64Array,
  at: IndexArray,
  values: Entries["values"],
): void {
  for (let k = 0; k < values.length; k++) {
    count[at[k]]++;
    sum[at[k]] += values[k];
  }
}

function addAll(
  { count, missing, sum, min, max, nonZero }: Summary,
  at: IndexArray,
  values: Entries["values"],
): void {
  for (let k = 0; k < values.length; k++) {
    const cell = at[k];
    const value = values[k];
    if (Number.isNaN(value)) {
      missing[cell]++;
      continue;
    }
    count[cell]++;
    sum[cell] += value;
    if (value < min[cell]) min[cell] = value;
    if (value > max[cell]) max[cell] = value;
    if (value !== 0) nonZero[cell]++;
  }
}

function addSpread(
  spread: Float64Array,
  drift: Float64Array,
  means: Float64Array,
  at: IndexArray,
  values: Entries["values"],
): void {
  for (let k = 0; k < values.length; k++) {
    const distance = values[k] - means[at[k]];
    if (Number.isNaN(distance)) continue;
    spread[at[k]] += distance * distance;
    drift[at[k]] += distance;
  }
}
