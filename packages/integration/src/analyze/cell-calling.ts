import { type RunOptions, runOptions, warn } from "@duckomics/core";
import type { Frame } from "@duckomics/duckdb-frame";
import { which } from "@duckomics/duckdb-frame/engine";
import { pick } from "@duckomics/numerics/statistics";
import { type BarcodeRanks, barcodeRanks, emptyDrops, isUnfiltered } from "@duckomics/single-cell";
import {
  countsOf,
  findValley,
  isSpatialEmbedding,
  librarySizes,
  numberColumns,
  toFrame,
} from "@duckomics/single-cell/internal";
import type { SingleCellExperiment } from "../experiment/single-cell-experiment.js";
import type { AnalysisSettings } from "./settings.js";

/** The threshold of emptyDrops' authors, and of Cell Ranger. */
export const CELL_FDR = 0.001;

/** How one sample's barcodes became cells. */
export interface CellCalling {
  readonly sample: string;
  readonly barcodes: number;
  readonly cells: number;
  readonly ranks: BarcodeRanks;
  /** The barcodes with enough counts to be tested. It is absent if the sample was taken as filtered already. */
  readonly tested?: Frame;
}

/** Spots and segmented cells are no droplets: none is empty by chance, and none is a doublet. */
export function isSpatial(sce: SingleCellExperiment): boolean {
  return sce.reducedDimNames.some(isSpatialEmbedding);
}

/** The positions of one sample's cells, or `undefined` if every barcode is one. `known` are their totals. */
export async function callCells(
  sce: SingleCellExperiment,
  sample: string,
  { callCells: wanted, assay, seed }: AnalysisSettings & { assay?: string },
  options: RunOptions,
  known?: Float64Array,
): Promise<{ calling: CellCalling; cells?: number[] }> {
  const run = runOptions(options);
  const totals = known ?? (await librarySizes(sce, { ...run, assay }));
  const barcodes = totals.length;
  const calling = { sample, barcodes, cells: barcodes, ranks: barcodeRanks(totals) };
  if (!(wanted ?? (!isSpatial(sce) && isUnfiltered(totals)))) return { calling };

  // In a sample of one cell type, the ambient RNA is that type's, so only their size tells cells from empty droplets.
  const retain = (findValley(totals) && calling.ranks.inflection) || undefined;
  const [fdr] = await numberColumns(
    await emptyDrops(countsOf(sce, { assay }), { ...run, seed, retain }),
    ["FDR"],
    run,
  );
  const cells = which(fdr, (value) => value <= CELL_FDR);
  if (cells.length === 0)
    warn(options, `No barcode of the sample ${JSON.stringify(sample)} differs from an empty droplet.`);
  const rows = which(fdr, (value) => !Number.isNaN(value));
  const columns = {
    sample: rows.map(() => sample),
    barcode: await sce.subset({ cols: rows }).colNames(run),
    Total: pick(totals, rows),
    FDR: pick(fdr, rows),
    is_cell: rows.map((row) => fdr[row] <= CELL_FDR),
  };
  return { cells, calling: { ...calling, cells: cells.length, tested: toFrame(columns, sce.session) } };
}
