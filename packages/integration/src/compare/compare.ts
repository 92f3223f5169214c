import { writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import {
  checkOptions,
  invalid,
  runOptions,
  typeError,
  type WriteOptions,
  warn,
  writeAtomically,
} from "@duckomics/core";
import type { Frame } from "@duckomics/duckdb-frame";
import { freshName } from "@duckomics/duckdb-frame/engine";
import type { DesignSummary, DifferentialOptions } from "@duckomics/single-cell";
import { DESIGN_OPTIONS, toFrame, upsertColumns } from "@duckomics/single-cell/internal";
import { SingleCellExperiment } from "../experiment/single-cell-experiment.js";
import { SummarizedExperiment } from "../experiment/summarized-experiment.js";
import type { ImportOptions } from "../formats/format.js";
import { importExperiment } from "../formats/import-experiment.js";
import { readSampleTable, withSampleTable } from "../formats/shared/sample-table.js";
import { isPackage } from "../storage/is-package.js";
import { readParquet } from "../storage/read-parquet.js";
import { packageOutput } from "../storage/write-parquet.js";
import { REPORT_FILE, writeResults } from "../storage/write-results.js";
import { type ChangedGenes, type ComparisonRow, type Findings, runComparison } from "./findings.js";

/** The keys of `metadata` under which a comparison keeps its table and its settings. */
const TABLE = "comparison";
const SETTINGS = "comparison_settings";
/** A single-cell experiment with more columns than this is taken to hold cells, and not sums of cells. */
const MAX_PSEUDOBULK_SAMPLES = 500;

export interface CompareOptions
  extends DifferentialOptions,
    Pick<ImportOptions, "samples" | "sampleColumn" | "tx2gene" | "session">,
    WriteOptions {
  /** The report's heading. By default the name of the output's folder. */
  title?: string;
}

export interface Comparison {
  /** The saved result, opened lazily. */
  readonly experiment: SummarizedExperiment;
  /** The table `comparison`: a row for each gene, for each tested condition. */
  readonly genes: Frame<ComparisonRow>;
  readonly design: DesignSummary;
  readonly changed: readonly ChangedGenes[];
  /** The absolute path of the report. */
  readonly report: string;
}

const checkCompareOptions = checkOptions<CompareOptions>()(
  ...DESIGN_OPTIONS,
  "assay",
  "minCount",
  "lengths",
  "samples",
  "sampleColumn",
  "tx2gene",
  "title",
  "session",
  "overwrite",
);

/**
 * Compares the conditions of a bulk study with `testDifferentialExpression`. The input is an experiment, a package or
 * anything that `importExperiment` reads. The result is saved as a package with a `report.html` in it.
 *
 * @example
 * await compare("counts.csv", "out", { samples: "samples.csv", by: "dex", covariates: ["celltype"] });
 */
export async function compare(
  input: string | SummarizedExperiment,
  out: string,
  options: CompareOptions,
): Promise<Comparison> {
  const {
    samples,
    sampleColumn,
    tx2gene,
    session,
    overwrite,
    title = basename(resolve(out)),
    ...test
  } = checkCompareOptions({ ...options });
  const run = runOptions(options);
  // The work runs inside the write, so an existing output is refused before any is done.
  const findings = await writeAtomically(out, packageOutput({ ...run, overwrite }), async (folder) => {
    const found = await runComparison(
      await openCounts(input, { ...run, samples, sampleColumn, tx2gene, session }),
      test,
    );
    run.onProgress?.({ stage: "Drawing the report" });
    const { renderReport } = await import("./report.js");
    await writeFile(join(folder, REPORT_FILE), await renderReport(found, title, run));
    await writeResults(await withComparison(found, test), folder, [REPORT_FILE], run);
    return found;
  });
  const experiment = await readParquet<SummarizedExperiment>(out, { session: findings.experiment.session });
  return {
    experiment,
    genes: experiment.metadata[TABLE] as Frame<ComparisonRow>,
    design: findings.test.design,
    changed: findings.changes.map(({ condition, up, down }) => ({ condition, up, down })),
    report: resolve(out, REPORT_FILE),
  };
}

async function openCounts(
  input: string | SummarizedExperiment,
  options: ImportOptions,
): Promise<SummarizedExperiment> {
  const isImported = typeof input === "string" && !(await isPackage(input));
  if (!isImported && options.tx2gene !== undefined)
    throw invalid(
      "tx2gene is for the output of salmon, kallisto or RSEM, but the input is an experiment already.",
    );
  const opened: unknown =
    typeof input !== "string"
      ? input
      : await (isImported
          ? importExperiment(input, options)
          : readParquet(input, { ...runOptions(options), session: options.session }));
  if (!(opened instanceof SummarizedExperiment))
    throw typeError(
      "compare takes one experiment of genes by samples, and the input is something else.",
      opened,
    );
  const columns = await opened.colData.names(runOptions(options));
  if (
    opened instanceof SingleCellExperiment &&
    (opened.shape[1] > MAX_PSEUDOBULK_SAMPLES || columns.includes("barcode"))
  )
    throw invalid(
      "compare is for bulk samples, and these are single cells, which are not replicates.",
      "For a pseudobulk comparison, use duckomics analyze --compare, or pseudoBulkDGE.",
    );
  if (options.samples === undefined) {
    if (columns.length > 0) return opened;
    throw invalid(
      "Nothing describes the samples, so their conditions are unknown.",
      "Give a table with a row for each sample, as samples (--samples).",
    );
  }
  if (isImported) return opened;
  const table = await readSampleTable(options.samples, { ...options, session: opened.session });
  return withSampleTable(opened, table, options);
}

async function withComparison(
  { experiment, assay, minCount, test, table }: Findings,
  options: DifferentialOptions,
): Promise<SummarizedExperiment> {
  const metadata = { ...experiment.metadata };
  if (TABLE in metadata && !(SETTINGS in metadata)) {
    const renamed = freshName(TABLE, Object.keys(metadata));
    warn(options, `metadata already has an entry "${TABLE}", which is kept as ${JSON.stringify(renamed)}.`);
    metadata[renamed] = metadata[TABLE];
  }
  const { design, lengths, dispersion, librarySizes, normFactors } = test;
  const sizes = toFrame({ "lib.size": librarySizes, "norm.factors": normFactors }, experiment.session);
  const settings = { ...design, assay, minCount, lengths, dispersion };
  return experiment.with({
    colData: await upsertColumns(experiment.colData, sizes, options),
    metadata: { ...metadata, [TABLE]: table, [SETTINGS]: settings },
  });
}
