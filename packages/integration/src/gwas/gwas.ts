import { writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { checkOutput, type RunOptions, runOptions, writeAtomically } from "@duckomics/core";
import { type Frame, frame } from "@duckomics/duckdb-frame";
import type { Association, AssociationModel, ClumpRow } from "@duckomics/genetics";
import type { SummarizedExperiment } from "../experiment/summarized-experiment.js";
import { readParquet } from "../storage/read-parquet.js";
import { packageOutput } from "../storage/write-parquet.js";
import { REPORT_FILE, writeResults } from "../storage/write-results.js";
import { openInput } from "./open-input.js";
import { checkGwasOptions, type GwasOptions } from "./options.js";
import { type Findings, runGwas } from "./pipeline.js";
import { qualityTables } from "./quality-tables.js";

const STATISTICS_FILE = "associations.tsv.gz";

export interface GwasResult {
  /** The saved table, opened lazily: a row for each variant that passed quality control. */
  readonly associations: Frame<Association>;
  /** The clumps of the best variants, best first. */
  readonly loci: Frame<Omit<ClumpRow, "row">>;
  readonly model: AssociationModel;
  /** How many samples and variants were tested. */
  readonly samples: number;
  readonly variants: number;
  /** The genomic inflation factor. */
  readonly inflation: number;
  /** The p-value at which a locus is significant. */
  readonly threshold: number;
  /** The absolute path of the report. */
  readonly report: string;
}

/**
 * A genome-wide association study: quality control, relatives, principal components and a test of each variant. It
 * saves a package of tables, with the summary statistics as text and a `report.html`.
 *
 * @param genotypes A cohort, a package, or the files that `importExperiment` reads.
 * @example
 * const { loci, report } = await gwas("cohort.bed", "height", { phenotypes: "traits.tsv", trait: "height" });
 */
export async function gwas(
  genotypes: string | readonly string[] | SummarizedExperiment,
  out: string,
  options: GwasOptions,
): Promise<GwasResult> {
  checkGwasOptions(options);
  const run = runOptions(options);
  await checkOutput(out, packageOutput(options));
  const cohort = await openInput(genotypes, options);
  const findings = await writeAtomically(out, packageOutput(options), async (folder) => {
    const findings = await runGwas(cohort, options);
    run.onProgress?.({ stage: "Drawing the report" });
    const { renderGwasReport } = await import("./report.js");
    await writeFile(join(folder, REPORT_FILE), await renderGwasReport(findings, options));
    run.onProgress?.({ stage: "Writing the summary statistics" });
    await findings.associations.writeTSV(join(folder, STATISTICS_FILE), { ...run, missing: "NA" });
    await writeResults(await tablesOf(findings, run), folder, [REPORT_FILE, STATISTICS_FILE], run);
    return findings;
  });
  const tables = await readParquet<Map<string, unknown>>(out, { session: cohort.session });
  return {
    associations: tables.get("associations") as GwasResult["associations"],
    loci: tables.get("loci") as GwasResult["loci"],
    ...summaryOf(findings),
    report: resolve(out, REPORT_FILE),
  };
}

type Summary = Pick<GwasResult, "model" | "samples" | "variants" | "inflation" | "threshold">;

function summaryOf({ trait, tested, inflation, threshold }: Findings): Summary {
  return { model: trait.model, samples: trait.samples.length, variants: tested, inflation, threshold };
}

async function tablesOf(findings: Findings, options: RunOptions): Promise<Map<string, unknown>> {
  const { quality, relatives } = findings;
  return new Map<string, unknown>([
    ["associations", findings.associations],
    ["summary", frame([summaryOf(findings)], { session: findings.associations.session })],
    ["loci", findings.clumps.drop("row")],
    ["by_genotype", findings.byGenotype],
    ...(await qualityTables(findings, { CALL_RATE: quality.callRate, F: quality.inbreeding }, options)),
    ...(relatives ? [["relatives", relatives] as const] : []),
  ]);
}
