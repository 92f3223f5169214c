import { checkOptions } from "@duckomics/core";
import { type ChunkedMatrix, type FromChunkedOptions, planFromChunked } from "../storage/from-chunked.js";
import { type EntryBlock, type FromEntriesOptions, planFromEntries } from "../storage/from-entries.js";
import { DuckDBMatrix } from "./matrix.js";

const checkEntriesOptions = checkOptions<FromEntriesOptions>()(
  "shape",
  "labels",
  "valueType",
  "file",
  "session",
);

/**
 * Streams entries, in any order, into a matrix over temporary Parquet files. These go when the matrix and
 * all that is made from it are unreachable, or else with the session. Entries sorted by column are fastest.
 */
export async function matrixFromEntries(
  blocks: AsyncIterable<EntryBlock> | Iterable<EntryBlock>,
  options: FromEntriesOptions,
): Promise<DuckDBMatrix> {
  checkEntriesOptions(options);
  return new DuckDBMatrix(await planFromEntries(blocks, options));
}

const checkChunkedOptions = checkOptions<FromChunkedOptions>()("file", "session");

/**
 * Like `matrixFromEntries`, for a matrix that a file holds compressed by column, as 10x HDF5 and AnnData do.
 * It is several times faster, since every thread reads, checks and encodes its own share of the file.
 */
export async function matrixFromChunked(
  matrix: ChunkedMatrix,
  options: FromChunkedOptions = {},
): Promise<DuckDBMatrix> {
  checkChunkedOptions(options);
  return new DuckDBMatrix(await planFromChunked(matrix, options));
}
