// The values of genes, as they are shown and tested.
import { asStage, type RunOptions } from "@duckomics/core";
import type { DuckDBMatrix } from "@duckomics/duckdb-array";
import type { Experiment } from "@duckomics/single-cell";
import { centred, codeLabels, countsOf, librarySizesIfCounts, scaled } from "@duckomics/single-cell/internal";
import type { Dot, Field, Responses } from "../protocol.js";
import { present, type Snapshot } from "../snapshot.js";
import { categoriesOf, columnValues } from "./annotations.js";
import { type GeneEntry, GeneIndex, modalitiesOf } from "./genes.js";

/** The assay `logcounts`. Without one, counts are normalised as `logNormCounts` does, and other values stay as they are. */
export function expressionOf(
  snapshot: Snapshot,
  modality: string | undefined,
  options: RunOptions,
): Promise<DuckDBMatrix> {
  return snapshot.cached(["expression", modality], async () => {
    const experiment = modalitiesOf(snapshot).get(modality) as Experiment;
    if (experiment.assayNames.includes("logcounts")) return experiment.assay("logcounts");
    const values = countsOf(experiment, {});
    const totals = await librarySizesIfCounts(experiment, asStage(options, "Normalising the counts"));
    if (!totals) return values;
    // A cell without counts is all zeros under any factor.
    const factors = centred(totals).map((factor) => factor || 1);
    return scaled(values, factors, {});
  });
}

export function valuesOf(snapshot: Snapshot, field: Field, options: RunOptions): Promise<Float32Array> {
  return snapshot.cached(["values", field], async () => {
    if ("column" in field) return columnValues(snapshot, field.column, options);
    const index = await GeneIndex.of(snapshot, options);
    const { gene, row } = present(index.withKey(field.gene), `gene ${JSON.stringify(field.gene)}`);
    const matrix = await expressionOf(snapshot, gene.modality, options);
    const reading = asStage(options, `Reading ${gene.symbol}`);
    return new Float32Array(await matrix.subset({ rows: [row] }).colSums(reading));
  });
}

/** Each gene's mean and detected share in each category of a column, or without one in all the cells. */
export async function dotsOf(
  snapshot: Snapshot,
  wanted: readonly string[],
  column: string | undefined,
  options: RunOptions,
): Promise<Responses["dots"]> {
  const index = await GeneIndex.of(snapshot, options);
  const cells = snapshot.experiment.shape[1];
  const { codes, names, sizes } =
    column === undefined
      ? { codes: new Int32Array(cells), names: ["all"], sizes: [cells] }
      : await categoriesOf(snapshot, column, options);
  const entries = [...new Set(wanted.flatMap((name) => index.named(name)))];
  const dots = new Map<GeneEntry, Dot[]>();
  for (const modality of new Set(entries.map(({ gene }) => gene.modality))) {
    const own = entries.filter(({ gene }) => gene.modality === modality);
    const { mean, nonZero } = await (await expressionOf(snapshot, modality, options))
      .subset({ rows: own.map(({ row }) => row) })
      .rowStatsByGroup(codeLabels(codes), ["mean", "nonZero"], asStage(options, "Reading the genes"));
    for (const [i, entry] of own.entries()) {
      const gene = entry.gene.key;
      dots.set(
        entry,
        names.map((group, j) => ({ gene, group, mean: mean[j][i], detected: nonZero[j][i] / sizes[j] })),
      );
    }
  }
  return {
    dots: entries.flatMap((entry) => dots.get(entry) ?? []),
    notFound: wanted.filter((name) => index.named(name).length === 0),
  };
}
