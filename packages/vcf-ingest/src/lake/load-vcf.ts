import { rm } from "node:fs/promises";
import { basename } from "node:path";
import { checkOptions, fileError, flushOutput, invalid, listNames, warn } from "@duckomics/core";
import { convertVcf } from "../vcf/convert/vcf-to-parquet.js";
import type { VcfInput, VcfToParquetOptions } from "../vcf/index.js";
import { claimOutputPath, isS3, newDataPath, upload } from "./data-files.js";
import { filesAt, removeFiles } from "./data-store.js";
import { clearDeadWrites } from "./dead-writes.js";
import type { CommitOptions, DuckLake } from "./duck-lake.js";
import { castFiles } from "./number-casts.js";
import { markPendingWrite, type WriteStatus } from "./pending-write.js";
import { fitTo, type RegisterOptions, register } from "./register.js";
import { type LakeTableName, tableFields } from "./table-name.js";

export interface LoadVcfOptions
  extends Omit<VcfToParquetOptions, "session" | "alongside" | "overwrite">,
    CommitOptions,
    RegisterOptions {
  /** Where the Parquet goes. It must not exist yet, and becomes the lake's. By default, under the data path. */
  outputPath?: string;
}

export interface LoadVcfResult {
  /** The snapshot that the load made. */
  readonly version: number;
  readonly rows: number;
  readonly files: readonly string[];
  readonly addedColumns: readonly string[];
  readonly widenedColumns: readonly string[];
}

const checkLoadOptions = checkOptions<LoadVcfOptions>()(
  "tidyFormat",
  "region",
  "index",
  "columns",
  "samples",
  "threads",
  "s3",
  "compression",
  "rowGroupSize",
  "partitionBy",
  "shard",
  "schema",
  "outputPath",
  "overwrite",
  "allowEvolution",
  "replaceSamples",
  "allowDuplicates",
  "message",
  "author",
);

/**
 * Converts VCF or BCF to Parquet once, and registers the files with a lake's table in one transaction.
 *
 * The table is named `table`, `schema.table`, `lake.table` or `lake.schema.table`, or by a list of those parts if
 * they contain dots. A load that loses to another writer commits again by itself, without converting again.
 *
 * @example
 * await ducklakeLoadVcf(lake, "variants", "more.vcf.gz", { tidyFormat: true, allowEvolution: true });
 */
export async function ducklakeLoadVcf(
  lake: DuckLake,
  name: LakeTableName,
  input: VcfInput | readonly VcfInput[],
  options: LoadVcfOptions = {},
): Promise<LoadVcfResult> {
  checkLoadOptions(options);
  const { session, attachment } = lake;
  const table = lake.resolve(name, "write");
  const inputs = [input].flat();
  if (!options.allowDuplicates && new Set(inputs).size < inputs.length) {
    throw invalid("The same input is given twice.");
  }
  return session.execute(async (execution) => {
    // The path may be that of a load that was killed.
    if (options.outputPath !== undefined) await clearDeadWrites(attachment);
    const target =
      options.outputPath === undefined
        ? newDataPath(lake.dataPath, table, [options.partitionBy ?? []].flat().length > 0)
        : await claimOutputPath(execution, options.outputPath);
    const alongside = options.overwrite ? undefined : await tableFields(execution, table);
    const local = isS3(target) ? execution.tempPath() : target;
    const pending = await markPendingWrite(attachment, table, target);

    let isConverted = false;
    let status: WriteStatus = "unregistered";
    try {
      const conversion = { ...options, session, alongside, overwrite: false };
      let converted = await convertVcf(inputs, local, conversion, "list");
      isConverted = true;
      if (alongside) converted = await castFiles(execution, converted, alongside, options);
      await pending.written(converted.files.map(({ path }) => path));
      // Before the upload, which is slow.
      if (alongside) fitTo(table, alongside, converted, options);
      // After a power cut, the catalog must not name files that never reached the disk.
      if (!isS3(target)) await flushOutput(local).catch((error) => Promise.reject(fileError(error, local)));
      const files = isS3(target)
        ? await upload(execution, converted, target)
        : converted.files.map(({ path }) => path);
      const message = options.message ?? describe(inputs);
      const { warnings, ...loaded } = await lake.commit(
        execution,
        table,
        { ...options, message },
        pending.transaction(() => register(execution, table, converted, files, options)),
      );
      status = "committed";
      for (const warning of warnings) warn(options, warning);
      return { ...loaded, rows: converted.rows, files };
    } catch (error) {
      status = pending.statusAfter(error, options.signal);
      if (isConverted && status === "unregistered") {
        await rm(local, { recursive: true, force: true });
        // What cannot be removed from S3 now is left to a later writer.
        await filesAt(attachment, target)
          .then((files) => removeFiles(attachment, files))
          .catch(() => {
            status = "unknown";
          });
      }
      throw error;
    } finally {
      await pending.end(status);
    }
  }, options);
}

/** The default commit message. It has only file names, since a URL may hold a credential. */
function describe(inputs: readonly VcfInput[]): string {
  const nameOf = (input: VcfInput): string => {
    const text = input instanceof URL ? input.href : input;
    if (typeof text !== "string") return "a stream";
    return basename(/^https?:/i.test(text) ? new URL(text).pathname : text);
  };
  return `Load ${listNames(inputs.map(nameOf))}`;
}
