// Where a load's files go, and how they get there.
import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { lstat } from "node:fs/promises";
import { relative, resolve } from "node:path";
import { DuckomicsError, invalid } from "@duckomics/core";
import { encodeFolderName } from "@duckomics/datapackage";
import { type Batch, batchOf, type Execution, sql } from "@duckomics/duckdb-frame/engine";
import type { VcfToParquetResult } from "../vcf/index.js";
import type { TableRef } from "./table-name.js";

export function isS3(path: string): boolean {
  return path.startsWith("s3://");
}

/** A path that nothing has, in the folder where DuckLake keeps the table's own files. */
export function newDataPath(dataPath: string, table: TableRef, isFolder: boolean): string {
  const folder = [table.schema, table.name].map(encodeFolderName).join("/");
  return `${dataPath}${folder}/vcf-${randomUUID()}${isFolder ? "" : ".parquet"}`;
}

/** The lake may delete what it has registered, so it takes no path that holds, or is, anything already. */
export async function claimOutputPath(execution: Execution, given: string): Promise<string> {
  const path = isS3(given) ? given.replace(/\/+$/, "") : resolve(given);
  if (isS3(path) ? /[*?[@]/.test(path) : /^\w{2,}:\/\//.test(given)) {
    throw invalid("outputPath must be a local path, or an s3:// one without * ? [ or @.");
  }
  const objects = sql`FROM glob(${`${path}*`}) WHERE file = ${path} UNION ALL FROM glob(${`${path}/**`}) LIMIT 1`;
  const isTaken = isS3(path) ? (await execution.query(objects)).length : await lstat(path).catch(() => false);
  if (!isTaken) return path;
  throw new DuckomicsError(
    "TARGET_EXISTS",
    "it already exists, and the lake could later delete or replace what is in it.",
    {
      file: path,
      remedy: "Choose an outputPath that does not exist yet.",
    },
  );
}

const UPLOAD_CHUNK_BYTES = 1 << 20;

/** Copies converted files to S3 byte for byte, and gives their new paths. */
export async function upload(
  execution: Execution,
  converted: VcfToParquetResult,
  target: string,
): Promise<string[]> {
  async function* chunks(file: string): AsyncGenerator<Batch> {
    for await (const bytes of createReadStream(file, { highWaterMark: UPLOAD_CHUNK_BYTES })) {
      yield batchOf({ bytes: [bytes] });
    }
  }
  const paths: string[] = [];
  for (const { path } of converted.files) {
    const key = [target, ...relative(converted.path, path).split(/[\\/]/)].filter(Boolean).join("/");
    // An execution of its own, so that only one file is held at a time.
    const copy = async (own: Execution): Promise<void> =>
      own.run(sql`COPY (FROM ${await own.stage(chunks(path))}) TO ${key} (FORMAT blob)`);
    await execution.session.execute(copy, { signal: execution.options.signal });
    paths.push(key);
    execution.options.onProgress?.({ stage: "Uploading", fraction: paths.length / converted.files.length });
  }
  return paths;
}
