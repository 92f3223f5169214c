import { statSync } from "node:fs";
import { isUrl } from "@duckomics/core";
import { type Command, Option } from "commander";
import type { SummarizedExperiment } from "../../experiment/summarized-experiment.js";
import { type ExportOptions, exportExperiment } from "../../formats/index.js";
import { EXPORTERS } from "../../formats/list.js";
import { isPackage } from "../../storage/is-package.js";
import { readParquet } from "../../storage/read-parquet.js";
import { type CommonFlags, createCommand, number, ownFlags, runJob } from "../command.js";
import { openTable } from "../open-table.js";

export function exportCommand(description: string): Command {
  return createCommand("export", description, { writes: true })
    .argument("<dir>", "a package, or a single table to write as CSV")
    .argument("<output>", `what to write: ${EXPORTERS.map(({ output }) => output).join("; ")}`)
    .addOption(
      new Option("--format <name>", "the format, instead of choosing it by the output's name").choices(
        EXPORTERS.map(({ id }) => id),
      ),
    )
    .option("--assay <name>", "the assay to write as the main matrix, such as AnnData's X")
    .option("--experiment <name>", "the experiment to write, if the package has several")
    .option(
      "--table <name>",
      "CSV: the table to write, such as colData or markers (default: the one that the output is named after)",
    )
    .option("--no-escape-formulas", "CSV: do not put ' before text that a spreadsheet would run as a formula")
    .option("--zarr-version <n>", "Zarr: the format's version, 2 or 3 (default: 2)", number)
    .action((dir: string, output: string, flags: CommonFlags & ExportOptions) =>
      runJob(flags, async (job) => {
        const isTable =
          (isUrl(dir) || statSync(dir, { throwIfNoEntry: false }) !== undefined) && !(await isPackage(dir));
        const source = await (isTable ? openTable(dir, job.run) : readParquet(dir, job.run));
        await exportExperiment(source as SummarizedExperiment, output, { ...ownFlags(flags), ...job });
        job.note(`Wrote ${output}.`);
      }),
    );
}
