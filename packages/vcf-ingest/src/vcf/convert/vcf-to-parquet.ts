import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { checkOptions, invalid, warn, writeAtomically } from "@duckomics/core";
import {
  defaultSession,
  FIELDS_KEY,
  type Field,
  foreignParquetEntries,
  WRITER_KEY,
} from "@duckomics/duckdb-frame/engine";
import type { VcfInput } from "../input/vcf-file.js";
import { arrowSchemaEntry } from "../schema/arrow-schema.js";
import { HEADER_KEY, LAYOUT_KEY, mergeHeaders, type StoredLayout } from "../schema/footer.js";
import { toField, type VcfColumn } from "../schema/layout.js";
import { convert } from "./convert.js";
import { type Job, openJob } from "./job.js";
import {
  checkConversion,
  INPUT_OPTIONS,
  type ReadVcfOptions,
  type VcfSchema,
  type VcfToParquetOptions,
} from "./options.js";
import { ParquetOutput, type VcfOutputFile } from "./output.js";

const MAX_HEADER_COPY_BYTES = 64e6;

/** What `vcfToParquet` wrote. */
export interface VcfToParquetResult {
  /** The file, or the folder of partitions. */
  readonly path: string;
  readonly files: readonly VcfOutputFile[];
  readonly rows: number;
  readonly records: number;
  /** Each column's true `name`, its `column` name in the files, and its type. */
  readonly fields: readonly Field[];
  /** For each of `fields`, the tag and sample that it holds. */
  readonly columns: readonly VcfColumn[];
  readonly samples: readonly string[];
  /** The VCF header, as the footer has it. */
  readonly header: string;
  readonly warnings: readonly string[];
}

/**
 * Converts one or more VCF or BCF files to a Parquet file, or with `partitionBy` to a folder of them.
 *
 * The output is the same, byte for byte, on any number of threads. Plain and BGZF text is decompressed on every
 * core, and gzip and BCF on one. The files have minimum and maximum statistics but no Bloom filters, so partition
 * by `SAMPLE_ID` to let a query skip other samples.
 *
 * @example
 * await vcfToParquet("cohort.vcf.gz", "cohort.parquet", { tidyFormat: true, threads: 8 });
 */
export async function vcfToParquet(
  input: VcfInput | readonly VcfInput[],
  path: string,
  options: VcfToParquetOptions = {},
): Promise<VcfToParquetResult> {
  return convertVcf(input, path, checkConversion(options), "folder");
}

/**
 * `vcfToParquet` without the check of the options' names. `readAs` says how partitions will be read: as a folder, or
 * by a list of the files, as a lake does, which must then be all that there are.
 */
export async function convertVcf(
  input: VcfInput | readonly VcfInput[],
  path: string,
  options: VcfToParquetOptions,
  readAs: "folder" | "list",
): Promise<VcfToParquetResult> {
  const { session = defaultSession(), overwrite, signal } = options;
  const foreignEntries = (folder: string): Promise<string[]> => foreignParquetEntries(folder, session);
  const kind = [options.partitionBy ?? []].flat().length > 0 ? "folder" : "file";
  const write = (staging: string): Promise<VcfToParquetResult> =>
    session.execute(async (execution) => {
      const job = await openJob(input, options, execution);
      await refuseInputAsOutput(job, path);
      const output = new ParquetOutput(staging, path, job.plan.partitionBy);
      const { columns, records, warnings } = await convert(job, output);
      const { samples, inputs } = job;
      const header = mergeHeaders(inputs, samples);
      const inFolders = readAs === "folder" ? await output.suitFolderReaders(columns) : job.plan.partitionBy;
      const files = await output.finish(
        resolve(path),
        columns,
        await footerFor(job, columns, header, inFolders),
      );
      const rows = files.reduce((sum, file) => sum + file.rows, 0);
      const fields = columns.map(toField);
      return { path: resolve(path), files, rows, records, fields, columns, samples, header, warnings };
    }, options);
  const result = await writeAtomically(path, { kind, overwrite, signal, foreignEntries }, write);
  for (const message of result.warnings) warn(options, message);
  return result;
}

/** Reads the inputs through, and gives the schema that holds all their values, for shards to share. */
export async function scanVcf(
  input: VcfInput | readonly VcfInput[],
  options: Omit<ReadVcfOptions, "tidyFormat" | "columns"> = {},
): Promise<VcfSchema> {
  checkOptions<typeof options>()(...INPUT_OPTIONS, "threads")(options);
  return (options.session ?? defaultSession()).execute(async (execution) => {
    const job = await openJob(input, { ...options, tidyFormat: true }, execution);
    const { fields, warnings } = await convert(job);
    for (const message of warnings) warn(options, message);
    return { fields };
  }, options);
}

/** The table does not keep the file byte for byte, so it must never take the file's place. */
async function refuseInputAsOutput({ inputs }: Job, path: string): Promise<void> {
  const real = (name: string): Promise<string | undefined> => realpath(name).catch(() => undefined);
  const target = await real(path);
  if (target === undefined) return;
  for (const { source } of inputs) {
    if ((await real(source.label)) === target)
      throw invalid(`The output ${path} is also an input.`, "Choose another path.");
  }
}

async function footerFor(
  job: Job,
  columns: readonly VcfColumn[],
  header: string,
  inFolders: readonly string[],
): Promise<(fileIndex: number, fileCount: number) => Record<string, string>> {
  const { tidy, partitionBy } = job.plan;
  const origins = columns.map(({ kind: _kind, list: _list, ...origin }) => origin);
  const layout: StoredLayout = { tidy, partitionBy, inputs: job.inputs.length, columns: origins };
  const common: Record<string, string> = { [WRITER_KEY]: "1", [LAYOUT_KEY]: JSON.stringify(layout) };
  if (columns.some(({ name, column }) => name !== column))
    common[FIELDS_KEY] = JSON.stringify(columns.map(toField));
  if (inFolders.length > 0) Object.assign(common, await arrowSchemaEntry(columns, inFolders));
  // The header names every sample and contig, so a copy in the file of each would grow with their square.
  return (fileIndex, fileCount) => {
    const isCopied = !partitionBy.includes("SAMPLE_ID") && fileCount * header.length <= MAX_HEADER_COPY_BYTES;
    return fileIndex === 0 || isCopied ? { ...common, [HEADER_KEY]: header } : common;
  };
}
