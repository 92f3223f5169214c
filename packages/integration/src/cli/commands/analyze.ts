import type { Command } from "commander";
import { type Analysis, type AnalyzeOptions, analyze } from "../../analyze/analyze.js";
import {
  type CommonFlags,
  counted,
  createCommand,
  type Job,
  number,
  ownFlags,
  positiveInteger,
  repeated,
  runJob,
} from "../command.js";

type Flags = CommonFlags & Omit<AnalyzeOptions, "batch"> & { batch?: string[] | false; covariate?: string[] };

export function analyzeCommand(description: string): Command {
  return createCommand("analyze", description, { writes: true })
    .argument(
      "<input>",
      "raw counts: a sample sheet (a table with the columns sample and path), a package, or any input of import",
    )
    .argument("<out>", "the folder to write the results to")
    .optionsGroup("Samples and conditions:")
    .option("--sample <column>", "the column that names each cell's sample (default: sample)")
    .option("--batch <column>", "correct for this batch column with Harmony; can be repeated", repeated)
    .option("--no-batch", "do not repeat the batch correction of an earlier analysis")
    .option(
      "--compare <column>",
      "test for differential expression between the conditions in this column, within each cluster",
    )
    .option("--baseline <condition>", "the reference condition, such as control")
    .option(
      "--covariate <column>",
      "adjust the comparison for this column, such as donor; can be repeated",
      repeated,
    )
    .option("--categorical <column>", "treat this numeric covariate as categories", repeated)
    .option("--continuous <column>", "treat this numeric covariate as continuous", repeated)
    .optionsGroup("Choosing cells:")
    .option(
      "--where <condition>",
      "analyse only the cells that meet this SQL condition, such as \"cell_type = 'T cells'\"",
    )
    .option("--assay <name>", "the assay of raw counts (default: counts, or else the first)")
    .option("--call-cells", "remove empty droplets with emptyDrops (default: only from unfiltered samples)")
    .option("--no-call-cells", "treat every barcode as a cell")
    .option(
      "--nmads <x>",
      "drop cells more than this many median absolute deviations (MADs) from the median of a quality metric (default: 3)",
      number,
    )
    .option("--keep-doublets", "do not remove doublets")
    .optionsGroup("Clustering and report:")
    .option("--hvgs <n>", "the number of highly variable genes (default: 2000)", positiveInteger)
    .option("--components <n>", "the number of principal components (default: 30)", positiveInteger)
    .option("-k, --k <n>", "the number of nearest neighbours (default: 15)", positiveInteger)
    .option(
      "--resolution <x>",
      "the resolution of clustering; higher gives more clusters (default: 1)",
      number,
    )
    .option("--seed <n>", "the random seed (default: 0)", number)
    .option("--title <text>", "the report's heading (default: the name of <out>)")
    .action((input: string, out: string, flags: Flags) =>
      runJob(flags, async (job) => {
        const { batch, covariate, ...others } = ownFlags(flags);
        const options = { ...others, batch: batch === false ? [] : batch, covariates: covariate, ...job };
        await announce(await analyze(input, out, options), job);
      }),
    );
}

/** The report's path is the result, and comes last. */
export async function announce(analysis: Analysis, job: Job): Promise<void> {
  const { experiment, emptyDroplets, discarded, doublets, clusterSizes, comparison, report } = analysis;
  const [kept, all] = [0, discarded].map((more) => (experiment.shape[1] + more).toLocaleString("en"));
  if (emptyDroplets > 0) job.note(`Left out ${counted(emptyDroplets, "empty droplet")}.`);
  if (doublets > 0) job.note(`Removed ${counted(doublets, "doublet")}.`);
  job.note(
    `${kept} of ${all} cells pass quality control, and form ${counted(clusterSizes.length, "cluster")}.`,
  );
  if (comparison) {
    const changed = comparison.filter((row) => row.FDR <= 0.05);
    const genes = await changed.select("name").distinct().nrow(job.run);
    job.note(
      `The conditions differ in ${counted(genes, "gene")}, in one cluster or more, at an FDR of 0.05.`,
    );
  }
  job.note("Open the report in a browser:");
  job.print(report);
}
