import { checkOutput } from "@duckomics/core";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { SummarizedExperiment } from "../../experiment/summarized-experiment.js";
import type { ImportOptions } from "../../formats/format.js";
import { importExperiment, inputKinds } from "../../formats/import-experiment.js";
import { STRANDEDNESS } from "../../formats/quantifier/strandedness.js";
import { TOOLS } from "../../formats/quantifier/tools.js";
import { packageOutput, writeParquet } from "../../storage/write-parquet.js";
import { MultiAssayExperiment } from "../../study/multi-assay-experiment.js";
import { type CommonFlags, counted, createCommand, ownFlags, runJob } from "../command.js";
import { importOptions, withGenotypeOptions } from "../genotype-flags.js";
import { commaSeparated } from "../vcf-flags.js";

type Imported = SummarizedExperiment | MultiAssayExperiment;

export function importCommand(description: string): Command {
  const command = createCommand("import", description, { writes: true })
    .usage("[options] <input...> <dir>")
    .argument(
      "<input>",
      "a file or folder of a kind listed below; several genotype files are joined into one cohort",
    )
    .argument("<dir...>", "last, the folder to write the package to")
    .addHelpText(
      "after",
      `\nKinds of input:\n${inputKinds()
        .map((kind) => `  ${kind}`)
        .join("\n")}`,
    )
    .option(
      "--samples <table>",
      "a table that describes the samples or cells, one in each row, matched by name",
    )
    .option("--sample-column <name>", "the column of --samples that holds the names (default: detected)")
    .option("--features <gtf>", "a GTF, GFF3 or BED file with the genes' positions, matched by name")
    .option(
      "--feature-key <name>",
      "the attribute of --features that holds the gene names (default: gene_id)",
    )
    .option("--feature-type <type>", "the feature type to read from --features (default: exon)")
    .option("--encoding <name>", "the encoding of text files, such as windows-1252 (default: UTF-8)")
    .addOption(
      new Option(
        "--orientation <layout>",
        "whether a square .mtx file has features or cells in its rows",
      ).choices(["features-by-cells", "cells-by-features"]),
    )
    .optionsGroup("Count tables:")
    .option("--id-column <name>", "the column that holds the gene names or ids")
    .option(
      "--annotations <names>",
      "the columns that describe genes and are not samples, separated by commas",
      (text) => (text === "" ? [] : commaSeparated(text)),
    )
    .option("--header", "the first row holds the sample names")
    .option("--no-header", "the table has no header row")
    .option("--delimiter <character>", "the column separator; write \\t for a tab", (text) =>
      text.replace("\\t", "\t"),
    )
    .addOption(new Option("--decimal <mark>", "the decimal mark (default: detected)").choices([".", ","]))
    .option("--skip <n>", "the number of lines to skip above the table", wholeNumber)
    .option("--no-quote", "treat double quotes as ordinary characters")
    .optionsGroup("Output of salmon, kallisto, RSEM, STAR or QoRTs:")
    .option("--tx2gene <table>", "sum transcripts into genes, using this table or GTF file")
    .addOption(
      new Option(
        "--quantifier <name>",
        "the tool whose files to read, if the folder has those of several",
      ).choices(TOOLS),
    )
    .addOption(
      new Option("--strandedness <kind>", "STAR: the library's strandedness (default: detected)").choices(
        STRANDEDNESS,
      ),
    );
  return withGenotypeOptions(command).action(
    (first: string, rest: string[], flags: CommonFlags & ImportOptions) =>
      runJob(flags, async (job) => {
        const [inputs, dir] = [[first, ...rest.slice(0, -1)], rest[rest.length - 1]];
        await checkOutput(dir, packageOutput(job));
        const imported = await importExperiment<Imported>(inputs, {
          ...importOptions(ownFlags(flags)),
          ...job.run,
        });
        await writeParquet(imported, dir, job);
        const experiment = imported instanceof MultiAssayExperiment ? imported.experiment(0) : imported;
        const [features, samples] = experiment.shape;
        const noun = experiment.assayNames.includes("dosage") ? "variant" : "feature";
        job.note(`Wrote ${counted(features, noun)} x ${counted(samples, "sample")} to ${dir}.`);
      }),
  );
}

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("It must be a whole number from 0 up.");
  return Number(text);
}
