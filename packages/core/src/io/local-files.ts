import { copyRemoteFiles, type FetchOptions, type LocalCopy, localCopy } from "./local-copy.js";
import { isParquetPath } from "./read-bytes.js";
import { listRemoteFolder } from "./s3-listing.js";

/** The files of a folder that its reader as a table looks at: the data, and the mark of an unfinished write. */
const TABLE_FILE = /\.(parquet|pq)$|(^|\/)_INCOMPLETE$/i;

/** A file, or a folder of Parquet files in S3. */
async function copyTable(input: string, options: FetchOptions): Promise<LocalCopy> {
  const paths = (await listRemoteFolder(input, options))?.filter((path) => TABLE_FILE.test(path));
  return paths ? copyRemoteFiles(input, paths, options) : localCopy(input, options);
}

/**
 * Calls `work` with a local file for each path or URL. Parquet files and folders are read lazily, so their
 * copies stay until the process ends.
 */
export async function withLocalFiles<T>(
  inputs: readonly string[],
  options: FetchOptions,
  work: (paths: string[]) => Promise<T>,
  copyOf: (input: string, options: FetchOptions) => Promise<LocalCopy> = copyTable,
): Promise<T> {
  const copies: LocalCopy[] = [];
  try {
    for (const input of inputs) copies.push(await copyOf(input, options));
    const result = await work(copies.map(({ path }) => path));
    for (const [i, copy] of copies.entries())
      if (copy.path !== inputs[i] && (await isParquetPath(copy.path))) copy.keep();
    return result;
  } finally {
    for (const copy of copies) copy[Symbol.dispose]();
  }
}
