import { writeFile } from "node:fs/promises";
import { writeAtomically } from "@duckomics/core";
import { scanVcf, vcfToParquet } from "@duckomics/vcf-ingest/convert";
import type { Command } from "commander";
import { type CommonFlags, counted, createCommand, type Job, runJob } from "../command.js";
import { type ConversionFlags, conversionOptions, vcfInputs, withConversionOptions } from "../vcf-flags.js";

interface VcfFlags extends CommonFlags, ConversionFlags {
  scan?: boolean;
  toVcf?: boolean;
}

const VARIANT_FILE = /\.(vcf|bcf)(\.b?gz)?$/i;

export function vcfCommand(description: string): Command {
  return withConversionOptions(createCommand("vcf", description, { writes: true }))
    .usage("[options] <input...> <output>")
    .argument("<paths...>", "the VCF or BCF files (- is standard input), and last the output")
    .option("--scan", "only find the column types, and write them as JSON for --schema")
    .option("--to-vcf", "convert Parquet back to .vcf or .vcf.gz")
    .action((paths: string[], flags: VcfFlags) => runJob(flags, (job) => run(paths, flags, job)));
}

async function run(paths: string[], flags: VcfFlags, job: Job): Promise<void> {
  const options = await conversionOptions(flags);
  const output = paths.pop() as string;
  if (paths.length === 0) throw new Error("Give an input, and then the output.");
  if (flags.toVcf) {
    if (paths.length > 1 || flags.scan || Object.values({ ...options, threads: 0 }).some(Boolean))
      throw new Error("--to-vcf takes one Parquet input, and none of the options for converting to Parquet.");
    const { parquetToVcf } = await import("@duckomics/vcf-ingest");
    const { records } = await parquetToVcf(paths[0], output, job);
    job.note(`Wrote ${counted(records, "record")} to ${output}.`);
    return;
  }
  // With `*.vcf.gz` and the output forgotten, --overwrite would replace the last input.
  if (VARIANT_FILE.test(output)) {
    throw new Error(
      `The last path is the output, and ${output} is named like an input. To write VCF, use --to-vcf.`,
    );
  }
  const inputs = vcfInputs(paths);
  if (flags.scan) {
    const { region, index, samples, threads } = options;
    await writeAtomically(output, { ...job, kind: "file" }, async (staging) =>
      writeFile(
        staging,
        JSON.stringify(await scanVcf(inputs, { ...job.run, region, index, samples, threads })),
      ),
    );
    job.note(`Wrote the schema to ${output}.`);
    return;
  }
  const { rows, fields } = await vcfToParquet(inputs, output, { ...job, ...options });
  job.note(`Wrote ${counted(rows, "row")} of ${counted(fields.length, "column")} to ${output}.`);
}
