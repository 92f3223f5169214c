// Reads a sheet's samples in turn, and makes one experiment of them.
import { asStage, invalidInput, listNames, type RunOptions, runOptions, warn } from "@duckomics/core";
import { DuckDBMatrix } from "@duckomics/duckdb-array";
import type { Frame } from "@duckomics/duckdb-frame";
import { makeUnique, type Session } from "@duckomics/duckdb-frame/engine";
import {
  checkCounts,
  countsName,
  IN_ALL_SAMPLES,
  realizeTable,
  toFrame,
} from "@duckomics/single-cell/internal";
import { SingleCellExperiment, toSingleCell } from "../../experiment/single-cell-experiment.js";
import { SummarizedExperiment } from "../../experiment/summarized-experiment.js";
import { MultiAssayExperiment } from "../../study/multi-assay-experiment.js";
import type { ImportOptions } from "../format.js";
import { withFeatureTypesApart } from "../shared/feature-types.js";
import { FeatureUnion } from "./feature-union.js";
import { inSample, type SampleReader, type SampleSheet } from "./read-sheet.js";
import { samplePaths } from "./spread-imports.js";
import { stackColumns } from "./stack-columns.js";
import { type Piece, stackCounts } from "./stack-counts.js";

/** Annotations of one genome differ by far less. Two species, or ids against symbols, share almost nothing. */
const MIN_SHARED_GENES = 0.25;

export interface CombineOptions extends ImportOptions {
  /** The assay of counts in each sample. By default `counts`, or else the first. */
  assay?: string;
  /** Gives what to keep of each sample, so that millions of empty droplets need never be combined. */
  prepare?(sample: SingleCellExperiment, name: string, options: RunOptions): Promise<SingleCellExperiment>;
}

/** One kind of feature, such as genes or antibodies, as the samples come in. */
class Modality {
  readonly features: FeatureUnion;
  readonly assays = new Map<string, Piece[]>();

  constructor(minShared?: number) {
    this.features = new FeatureUnion(minShared);
  }

  async add(
    sample: SummarizedExperiment,
    counts: string,
    firstColumn: number,
    run: RunOptions,
  ): Promise<void> {
    const rows = await this.features.add(sample, run);
    for (const [given, matrix] of sample.parts.assays) {
      if (!(matrix instanceof DuckDBMatrix) || (given === "counts" && given !== counts)) continue;
      const name = given === counts ? "counts" : given;
      this.assays.set(name, [...(this.assays.get(name) ?? []), { matrix, rows, firstColumn }]);
    }
  }

  /** The assays that every sample with counts has. */
  get completeAssays(): string[] {
    const samples = this.assays.get("counts")?.length;
    const others = [...this.assays].filter(
      ([name, pieces]) => name !== "counts" && pieces.length === samples,
    );
    return ["counts", ...others.map(([name]) => name)];
  }

  async finish(
    samples: number,
    colNames: string[],
    session: Session,
    run: RunOptions,
  ): Promise<SingleCellExperiment> {
    const shape = [this.features.length, colNames.length];
    const assays = new Map<string, DuckDBMatrix>();
    for (const name of this.completeAssays)
      assays.set(name, await stackCounts(this.assays.get(name) ?? [], shape, session, run));
    return new SingleCellExperiment({ assays, ...this.features.describe(samples), colNames, session });
  }
}

/**
 * Cells are named `<sample>_<barcode>`. The features are those of any sample, with zeros where a sample does not
 * list one.
 */
export async function combineSamples(
  sheet: SampleSheet,
  reader: SampleReader,
  { assay, prepare, ...options }: CombineOptions,
): Promise<SingleCellExperiment> {
  const { session } = sheet.table;
  const run = runOptions(options);
  const genes = new Modality(MIN_SHARED_GENES);
  const others = new Map<string, Modality>();
  const omitted = new Set<string>();
  const tables: Frame[] = [];
  const [barcodes, sampleOfCell]: [string[], number[]] = [[], []];
  let mainExpName: string | undefined;
  const { length } = sheet.rows;
  const paths = samplePaths(sheet, reader, options);
  await using _imports = { [Symbol.asyncDispose]: async () => void (await paths.return(undefined)) };
  for (const [i, row] of sheet.rows.entries()) {
    const step = asStage(run, "Reading the samples", i / length, (i + 1) / length);
    const quiet = { ...run, onProgress: undefined };
    try {
      const whole = await withFeatureTypesApart(
        oneExperiment(await reader.open((await paths.next()).value as string, { ...options, ...step })),
        quiet,
      );
      await checkCounts(whole, { ...quiet, assay });
      const sample = prepare ? await prepare(whole, row.sample, quiet) : whole;
      await genes.add(sample, countsName(sample, { assay }), barcodes.length, quiet);
      for (const [name, other] of sample.parts.altExps) {
        // AnnData's raw is the same genes again.
        if (name === "raw") omitted.add(name);
        else {
          const modality = others.get(name) ?? new Modality();
          await modality.add(other, countsName(other, {}), barcodes.length, quiet);
          others.set(name, modality);
        }
      }
      for (const parts of [...Object.values(sample.extras.sample), ...Object.values(sample.extras.feature)])
        for (const name of parts.keys()) omitted.add(name);
      mainExpName ??= sample.mainExpName;
      const own = await sample.colNames(quiet);
      const names = await sample.colData.names(quiet);
      // A table without columns would lose its rows among the others.
      const columns = toFrame({ barcode: own }, session).bindCols(
        sample.colData.rename(renames(names, ["barcode"])),
      );
      tables.push(await realizeTable(columns, quiet));
      for (const barcode of own) {
        barcodes.push(barcode);
        sampleOfCell.push(i);
      }
    } catch (error) {
      throw inSample(error, sheet, row);
    }
  }

  const colNames = makeUnique(
    barcodes.map((barcode, cell) => `${sheet.rows[sampleOfCell[cell]].sample}_${barcode}`),
  );
  const altExps = new Map<string, SingleCellExperiment>();
  for (const [name, other] of others) altExps.set(name, await other.finish(length, colNames, session, run));
  const combined = await genes.finish(length, colNames, session, run);
  const colData = await cellTable(
    sheet.table.subset({ rows: sampleOfCell }),
    await stackColumns(tables, run),
    run,
  );

  const report = (message: string): void => warn(options, `${sheet.file}: ${message}`);
  for (const [name, { features }] of [["genes", genes] as const, ...others]) {
    const partial = features.countPartial(length);
    if (partial > 0)
      report(
        `${partial} of the ${features.length} ${name === "genes" ? name : `features of ${JSON.stringify(name)}`} are not listed by every sample. They get zero counts in the other samples, and are marked in rowData's ${IN_ALL_SAMPLES}.`,
      );
  }
  for (const name of genes.assays.keys()) if (!genes.completeAssays.includes(name)) omitted.add(name);
  if (omitted.size > 0)
    report(`left out ${listNames([...omitted])}, which cannot be combined across samples.`);
  return combined.with({ colData, altExps, mainExpName });
}

/** Of a Visium or Xenium run, its counts. */
function oneExperiment(opened: unknown): SingleCellExperiment {
  const [only, ...others] = opened instanceof MultiAssayExperiment ? opened.experiments.values() : [opened];
  if (only instanceof SummarizedExperiment && others.length === 0) return toSingleCell(only);
  throw invalidInput("It is not one experiment of genes by cells.");
}

/** New names for the columns that have one of the `taken` names. */
function renames(names: readonly string[], taken: readonly string[]): Record<string, string> {
  const unique = makeUnique([...taken, ...names]).slice(taken.length);
  return Object.fromEntries(names.flatMap((name, i) => (name === unique[i] ? [] : [[name, unique[i]]])));
}

/** `sample`, `barcode`, the sheet's other columns, and the samples' own. A repeated name gets a suffix. */
async function cellTable(fromSheet: Frame, own: Frame, options: RunOptions): Promise<Frame> {
  const first = fromSheet.select("sample").bindCols(own.select("barcode"));
  let table = first;
  for (const more of [fromSheet.drop("sample"), own.drop("barcode")])
    table = table.bindCols(more.rename(renames(await more.names(options), await table.names(options))));
  return realizeTable(table, options);
}
