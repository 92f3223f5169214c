import { visible } from "@duckomics/core/text";
import type { Command } from "commander";
import { type AnnotateOptions, annotate } from "../../annotate/annotate.js";
import { type CommonFlags, counted, createCommand, ownFlags, runJob } from "../command.js";

export function annotateCommand(description: string): Command {
  return createCommand("annotate", description, { writes: true })
    .argument("<dir>", "the cells: the result of analyze, another package, or any input of import")
    .argument("<out>", "the folder to write the result to; with --overwrite, it may be <dir> itself")
    .option("--labels <table>", "a table with two columns: the cluster, and its cell type")
    .option("--by <column>", "the cells' column that holds the clusters (default: cluster)")
    .option("--encoding <name>", "the encoding of the table, such as windows-1252 (default: UTF-8)")
    .option("--reference <path>", "cells or bulk samples of known types, to use instead of --labels")
    .option("--reference-labels <column>", "the reference's column that holds its cell types")
    .option(
      "--assay <name>",
      "the assay to compare with the reference (default: logcounts, or else the counts)",
    )
    .option("--reference-assay <name>", "the reference's assay (default: as for --assay)")
    .option("--name <column>", "the name of the new column (default: cell_type)")
    .action((dir: string, out: string, flags: CommonFlags & AnnotateOptions) =>
      runJob(flags, async (job) => {
        const { sizes } = await annotate(dir, out, { ...ownFlags(flags), ...job });
        for (const [type, size] of sizes)
          job.print(`${visible(type ?? "(no type)")}: ${counted(size, "cell")}`);
      }),
    );
}
