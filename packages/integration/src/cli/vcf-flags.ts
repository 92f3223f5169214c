// The options of the commands that convert VCF.
import { readFile } from "node:fs/promises";
import { DuckomicsError, fileError, localCopy } from "@duckomics/core";
import type { VcfInput, VcfSchema, VcfToParquetOptions } from "@duckomics/vcf-ingest";
import { type Command, InvalidArgumentError } from "commander";
import { positiveInteger, repeated } from "./command.js";

type SharedOption =
  | "threads"
  | "region"
  | "index"
  | "columns"
  | "samples"
  | "partitionBy"
  | "compression"
  | "rowGroupSize"
  | "shard";

export interface ConversionFlags extends Pick<VcfToParquetOptions, SharedOption> {
  tidy?: boolean;
  schema?: string;
}

export const commaSeparated = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(",").map((name) => name.trim()),
];

function shard(text: string): [number, number] {
  const [index, count] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index < count) return [index, count];
  throw new InvalidArgumentError("It must be i/n, with i from 0 to n - 1.");
}

export function withConversionOptions(command: Command): Command {
  return command
    .option("--tidy", "write one row for each variant and sample (default: one for each variant)")
    .option(
      "--region <regions>",
      "keep only variants in these regions, such as chr1:1000-2000,chr2",
      repeated,
    )
    .option(
      "--index <file>",
      "the .tbi or .csi index, if it is not beside the input; give one for each input",
      repeated,
    )
    .option("--columns <names>", "keep only these columns, separated by commas", commaSeparated)
    .option("--samples <names>", "keep only these samples, separated by commas", commaSeparated)
    .option("--partition-by <names>", "write a folder for each value of these columns", commaSeparated)
    .option("--compression <name>", "zstd (default), snappy, gzip, brotli or uncompressed")
    .option("--row-group-size <rows>", "the maximum number of rows in a Parquet row group", positiveInteger)
    .option("--shard <i/n>", "split the work into n jobs, and do job i (from 0 to n - 1)", shard)
    .option("--schema <file>", "use the column types that vcf --scan wrote, so that all shards agree");
}

export async function conversionOptions(
  flags: ConversionFlags,
): Promise<VcfToParquetOptions & { schema: VcfSchema | undefined }> {
  const { tidy: tidyFormat, region, columns, samples, partitionBy, compression, rowGroupSize, shard } = flags;
  const { threads, index } = flags;
  const schema = flags.schema === undefined ? undefined : await readSchema(flags.schema);
  return {
    tidyFormat,
    region,
    index,
    columns,
    samples,
    partitionBy,
    compression,
    rowGroupSize,
    shard,
    schema,
    threads,
  };
}

export function vcfInputs(paths: readonly string[]): VcfInput[] {
  return paths.map((path) => (path === "-" ? process.stdin : path));
}

async function readSchema(file: string): Promise<VcfSchema> {
  using copy = await localCopy(file);
  const text = await readFile(copy.path, "utf8").catch((error) => Promise.reject(fileError(error, file)));
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new DuckomicsError("INVALID_INPUT", "this is not a schema that duckomics vcf --scan wrote.", {
      file,
      cause,
    });
  }
}
