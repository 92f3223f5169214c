import { readFile, writeFile } from "node:fs/promises";
import { type Compression, DuckomicsError, fileError, writeAtomically } from "@duckomics/duckdb-frame/engine";
import { parquetToVcf, scanVcf, type VcfInput, type VcfSchema, vcfToParquet } from "@duckomics/vcf-ingest";
import { type Command, InvalidArgumentError } from "commander";
import { type CommonFlags, createCommand, type Job, positiveInteger, runJob } from "../command.js";

interface VcfFlags extends CommonFlags {
  tidy?: boolean;
  region?: string[];
  columns?: string[];
  samples?: string[];
  partitionBy?: string[];
  compression?: Compression;
  rowGroupSize?: number;
  shard?: [number, number];
  schema?: string;
  scan?: boolean;
  toVcf?: boolean;
}

const VARIANT_FILE = /\.(vcf|bcf)(\.b?gz)?$/i;

const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];
const commaSeparated = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(",").map((name) => name.trim()),
];

function shard(text: string): [number, number] {
  const [index, count] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index < count) return [index, count];
  throw new InvalidArgumentError("It must be i/n, with i from 0 to n - 1.");
}

export function vcfCommand(): Command {
  return createCommand("vcf", "convert VCF or BCF files to Parquet", { writes: true })
    .usage("[options] <input...> <output>")
    .argument("<paths...>", "the inputs (files, URLs, or - for standard input), and then the output")
    .option("--tidy", "one row for each record and sample")
    .option("--region <regions>", "only records that overlap these, such as chr1:1000-2000,chr2", repeated)
    .option("--columns <names>", "only these columns, separated by commas", commaSeparated)
    .option("--samples <names>", "only these samples, separated by commas", commaSeparated)
    .option("--partition-by <names>", "write a folder for each value of these columns", commaSeparated)
    .option("--compression <name>", "zstd (default), snappy, gzip, brotli or uncompressed")
    .option("--row-group-size <rows>", "the most rows in a row group", positiveInteger)
    .option("--shard <i/n>", "convert only part i of n, counted from 0", shard)
    .option("--scan", "write the schema that holds every value, as JSON, for shards to share")
    .option("--schema <file>", "use the schema that --scan wrote")
    .option("--to-vcf", "the other way: write a converted table as .vcf or .vcf.gz")
    .action((paths: string[], flags: VcfFlags) => runJob(flags, (job) => run(paths, flags, job)));
}

async function run(paths: string[], flags: VcfFlags, job: Job): Promise<void> {
  const { tidy: tidyFormat, region, columns, samples, partitionBy, compression, rowGroupSize, shard } = flags;
  const output = paths.pop() as string;
  if (paths.length === 0) throw new Error("Give an input, and then the output.");
  if (flags.toVcf) {
    const unused = [
      tidyFormat,
      region,
      columns,
      samples,
      partitionBy,
      compression,
      rowGroupSize,
      shard,
      flags.scan,
      flags.schema,
    ];
    if (paths.length > 1 || unused.some(Boolean))
      throw new Error("--to-vcf takes one table, and no options of conversion.");
    const { records } = await parquetToVcf(paths[0], output, job);
    job.note(`Wrote ${records.toLocaleString("en")} records to ${output}.`);
    return;
  }
  // With `*.vcf.gz` and the output forgotten, --overwrite would replace the last input.
  if (VARIANT_FILE.test(output)) {
    throw new Error(
      `The last path is the output, and ${output} is named like an input. To write VCF, use --to-vcf.`,
    );
  }
  const inputs = paths.map((path): VcfInput => (path === "-" ? process.stdin : path));
  if (flags.scan) {
    await writeAtomically(output, { ...job, kind: "file" }, async (staging) =>
      writeFile(staging, JSON.stringify(await scanVcf(inputs, { ...job, region, samples }))),
    );
    job.note(`Wrote the schema to ${output}.`);
    return;
  }
  const schema = flags.schema === undefined ? undefined : await readSchema(flags.schema);
  const options = {
    tidyFormat,
    region,
    columns,
    samples,
    partitionBy,
    compression,
    rowGroupSize,
    shard,
    schema,
  };
  const { rows, fields } = await vcfToParquet(inputs, output, { ...job, ...options });
  job.note(
    `Wrote ${rows.toLocaleString("en")} rows of ${fields.length.toLocaleString("en")} columns to ${output}.`,
  );
}

async function readSchema(file: string): Promise<VcfSchema> {
  const text = await readFile(file, "utf8").catch((error) => Promise.reject(fileError(error, file)));
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new DuckomicsError("INVALID_INPUT", "it is not a schema that --scan wrote.", { file, cause });
  }
}
