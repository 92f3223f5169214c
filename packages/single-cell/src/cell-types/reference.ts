// Reduces a labelled reference to the genes that tell its labels apart, and reads those into memory.

import { asStage, checkFits, checkpoint, invalidInput, type RunOptions, runOptions } from "@duckomics/core";
import type { DuckDBMatrix } from "@duckomics/duckdb-array";
import { which } from "@duckomics/duckdb-frame/engine";
import { type LabelledReference, sortCells } from "@duckomics/numerics/cells";
import { total } from "@duckomics/numerics/statistics";
import { groupMedians } from "../aggregate/medians.js";
import { type Groups, groupsOfLabels, membersOf } from "../inputs/groups.js";

/** A label's medians and quantiles hardly change beyond this many cells, and the time grows with them. */
const MAX_CELLS_PER_LABEL = 1000;
/** An entry is held sorted and ranked, on each thread. */
const ENTRY_BYTES = 16;

/** The reference on its markers, and their rows in `values`. */
export async function prepareReference(
  values: DuckDBMatrix,
  labels: Groups,
  options: RunOptions,
): Promise<{ reference: LabelledReference; rows: number[] }> {
  const cols = membersOf(labels)
    .flatMap(evenSample)
    .sort((a, b) => a - b);
  const groups = groupsOfLabels(cols.map((cell) => labels.codes[cell]));
  const sampled = values.subset({ cols });
  const step = (from: number): RunOptions =>
    runOptions(asStage(options, "Reading the reference", from / 3, (from + 1) / 3));
  const { mean, nonZero } = await sampled.rowStatsByGroup(groups.codes, ["mean", "nonZero"], step(0));
  const isComplete = (gene: number): boolean => mean.every((means) => Number.isFinite(means[gene]));
  const complete = which(mean[0], (_, gene) => isComplete(gene));
  // Medians need a sort, and most genes are too rare to have any but zero.
  const frequent = complete.filter((gene) =>
    groups.sizes.some((size, label) => 2 * nonZero[label][gene] >= size),
  );
  const medians = await groupMedians(sampled.subset({ rows: frequent }), groups, step(1));

  const count = markersPerPair(groups.sizes.length);
  const markers = mean.map((): number[][] => mean.map(() => []));
  for (let a = 0; a < markers.length; a++) {
    await checkpoint(options);
    for (let b = 0; b < a; b++) {
      const both = (genes: number[], gap: (gene: number, i: number) => number): number[][] =>
        [1, -1].map((sign) => largest(genes, count, (gene, i) => sign * gap(gene, i)));
      let found = both(frequent, (_, i) => medians[a][i] - medians[b][i]);
      // Shallow cells have medians of zero, and only their means differ.
      if (found.flat().length < 2) found = both(complete, (gene) => mean[a][gene] - mean[b][gene]);
      [markers[a][b], markers[b][a]] = found;
    }
  }
  const rows = [...new Set(markers.flat(2))].sort((a, b) => a - b);
  if (rows.length < 2)
    throw invalidInput(
      "The reference's labels differ in fewer than two of the genes, so its cell types cannot be told apart.",
    );

  const entries = total(rows.map((gene) => total(nonZero.map((counts) => counts[gene]))));
  const bytes = ENTRY_BYTES * entries * (values.session.settings.threads + 1);
  checkFits(
    values.session,
    "The reference",
    bytes,
    "Use fewer of its cells, or raise memoryLimit (--memory-limit).",
  );
  const places = new Map(rows.map((gene, place) => [gene, place]));
  const reference = {
    geneCount: rows.length,
    samples: sortCells(await sampled.subset({ rows }).toCsc(step(2))),
    members: membersOf(groups),
    markers: markers.map((lists) => lists.map((genes) => genes.map((gene) => places.get(gene) as number))),
  };
  return { reference, rows };
}

function evenSample(cells: readonly number[]): number[] {
  const length = Math.min(cells.length, MAX_CELLS_PER_LABEL);
  return Array.from({ length }, (_, i) => cells[Math.floor((i * cells.length) / length)]);
}

/** The paper's rule: with more labels there are more pairs, and each gives fewer genes. */
function markersPerPair(labels: number): number {
  return Math.round(500 * (2 / 3) ** Math.log2(labels));
}

/** Up to `count` genes with the largest positive gaps. The earlier gene wins a tie. */
function largest(
  genes: readonly number[],
  count: number,
  gapOf: (gene: number, i: number) => number,
): number[] {
  const best: { gene: number; gap: number }[] = [];
  for (let i = 0, floor = 0; i < genes.length; i++) {
    const gap = gapOf(genes[i], i);
    if (gap <= floor) continue;
    best.splice(best.findLastIndex((other) => other.gap >= gap) + 1, 0, { gene: genes[i], gap });
    if (best.length > count) best.pop();
    if (best.length === count) floor = best[count - 1].gap;
  }
  return best.map(({ gene }) => gene);
}
