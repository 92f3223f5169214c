import type { Command } from "commander";
import { type CompareOptions, compare } from "../../compare/compare.js";
import {
  type CommonFlags,
  counted,
  createCommand,
  ownFlags,
  positiveInteger,
  repeated,
  runJob,
} from "../command.js";

type Flags = CommonFlags &
  Omit<CompareOptions, "covariates" | "lengths"> & { covariate?: string[]; lengths: boolean };

export function compareCommand(description: string): Command {
  return createCommand("compare", description, { writes: true })
    .argument("<counts>", "raw counts: a count table, a package, or any other input of import")
    .argument("<out>", "the folder to write the results to")
    .requiredOption("--by <column>", "the column that holds each sample's condition (required)")
    .option(
      "--baseline <condition>",
      "the reference condition (default: one named like a control, or else the first)",
    )
    .option("--condition <condition>", "compare only this condition with the baseline (default: all of them)")
    .option(
      "--covariate <column>",
      "adjust for this column, such as batch or donor; can be repeated",
      repeated,
    )
    .option("--categorical <column>", "treat this numeric covariate as categories", repeated)
    .option("--continuous <column>", "treat this numeric covariate as continuous", repeated)
    .option("--samples <table>", "a table that describes the samples, one in each row, matched by name")
    .option(
      "--sample-column <name>",
      "the column of --samples that holds the sample names (default: detected)",
    )
    .option(
      "--tx2gene <table>",
      "sum the transcripts of salmon, kallisto or RSEM into genes, using this table or GTF file",
    )
    .option("--no-lengths", "do not correct for transcript length, as suits 3' tag libraries")
    .option("--assay <name>", "the assay of raw counts (default: counts, or else the first)")
    .option(
      "--min-count <n>",
      "test only genes with about this count in enough samples (default: 10)",
      positiveInteger,
    )
    .option("--title <text>", "the report's heading (default: the name of <out>)")
    .action((counts: string, out: string, flags: Flags) =>
      runJob(flags, async (job) => {
        const { covariate: covariates, lengths, ...others } = ownFlags(flags);
        const options = { ...others, covariates, lengths: lengths ? undefined : (false as const), ...job };
        const { changed, design, report } = await compare(counts, out, options);
        for (const { condition, up, down } of changed) {
          const genes = `${counted(up, "gene")} up and ${down.toLocaleString("en")} down`;
          job.note(`${condition} against ${design.baseline}: ${genes}, at a false discovery rate of 5%.`);
        }
        job.note("Open the report in a browser:");
        job.print(report);
      }),
    );
}
