import { readdir, rm, rmdir, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import {
  checkOptions,
  DuckomicsError,
  guardOutput,
  invalid,
  oneOf,
  recoverOutput,
  type WriteOptions,
  writeAtomically,
} from "@duckomics/core";
import {
  INCOMPLETE_MARKER,
  listParts,
  parquetResource,
  type Resource,
  type ResourceDimension,
} from "@duckomics/datapackage";
import { Frame, frame } from "@duckomics/duckdb-frame";
import {
  defaultSession,
  foreignParquetEntries,
  type OpenOptions,
  type Session,
} from "@duckomics/duckdb-frame/engine";
import type { TableInput } from "../experiment/parts/aligned-table.js";
import { TableParts } from "./tables/table-parts.js";
import { NAME_COLUMN } from "./tables/write-table.js";

/** A frame, columns by name, or an array of rows. */
export type TableBlock = TableInput | readonly object[];

/** @inline */
type NextBlock = TableBlock | null | undefined;

/** The blocks, or a function that is called with 0, 1, 2... until it gives `null` or `undefined`. */
export type BlockSource =
  AsyncIterable<TableBlock> | Iterable<TableBlock> | ((i: number) => NextBlock | Promise<NextBlock>);

export interface StreamingResourceOptions extends OpenOptions, WriteOptions {
  /** The resource's name. By default its folder's. */
  name?: string;
  /** The axis that the table runs along. By default `unbound`. */
  dimension?: Exclude<ResourceDimension, "crossed">;
  /** The column that holds the row names. By default `__name__`, if there is one. */
  nameColumn?: string;
  /** How many rows there may be. From 2^31 the index has 64 bits from the start, and needs no widening later. */
  indexMax?: number;
}

const checkStreaming = checkOptions<StreamingResourceOptions>()(
  "session",
  "overwrite",
  "name",
  "dimension",
  "nameColumn",
  "indexMax",
);

/**
 * Writes a table that arrives in blocks as one resource's folder, a part for each block that has rows. The
 * folder holds only `_INCOMPLETE` until the end. A folder that is being overwritten stays as it was until then.
 *
 * All blocks need the same columns, in any order. If a later block needs a wider type, such as fractions after
 * integers, the earlier parts are rewritten at the end.
 *
 * @returns The resource, for `writeDatapackage`.
 */
export async function writeStreamingResource(
  blocks: BlockSource,
  path: string,
  options: StreamingResourceOptions = {},
): Promise<Resource> {
  const { session = defaultSession(), indexMax = 0, overwrite, signal } = checkStreaming(options);
  if (!Number.isSafeInteger(indexMax) || indexMax < 0)
    throw invalid(`indexMax must be a whole number from 0 up, not ${indexMax}.`);
  const dimension = oneOf("dimension", options.dimension, ["unbound", "feature", "sample"]);
  const target = resolve(path);
  const name = basename(target);
  const fill = async (folder: string, assertOwn?: () => void): Promise<Resource> => {
    const parts = new TableParts({ folder, dimension, options: { signal } }, session, indexMax);
    let count = 0;
    for await (const block of typeof blocks === "function" ? calls(blocks) : blocks) {
      signal?.throwIfAborted();
      assertOwn?.();
      options.onProgress?.({ stage: `Writing block ${count}` });
      await addBlock(parts, block, count++, { ...options, session });
    }
    const placed = { name: options.name ?? name, path: name, dimension, layout: "data_frame" };
    return parquetResource({ ...placed, ...(await parts.finish()), parts: await listParts(folder) });
  };
  const foreignEntries = async (folder: string): Promise<string[]> =>
    (await foreignParquetEntries(folder, session)).filter((entry) => entry !== INCOMPLETE_MARKER);
  const output = { kind: "folder", signal, foreignEntries } as const;

  await recoverOutput(target);
  const isTaken = (await readdir(target).catch(() => [])).length > 0;
  if (isTaken) return writeAtomically(target, { ...output, overwrite }, fill);

  // The marker only holds the place. Parts written beside it could end up among those of a writer that overwrites it.
  const beforeSwap = await writeAtomically(target, output, async (folder) => {
    await writeFile(join(folder, INCOMPLETE_MARKER), "");
    return guardOutput(target, folder);
  });
  try {
    return await writeAtomically(target, { ...output, overwrite: true, beforeSwap }, (folder) =>
      fill(folder, beforeSwap),
    );
  } catch (error) {
    if (signal?.aborted) await release(target, beforeSwap);
    throw error;
  }
}

/** Gives up a place that was held, unless another writer has taken it. */
async function release(target: string, assertOwn: () => void): Promise<void> {
  try {
    assertOwn();
    await rm(join(target, INCOMPLETE_MARKER));
    await rmdir(target);
  } catch {
    // The abort is what the caller needs to hear of.
  }
}

async function* calls(next: (i: number) => NextBlock | Promise<NextBlock>): AsyncGenerator<TableBlock> {
  for (let i = 0; ; i++) {
    const block = await next(i);
    if (block === null || block === undefined) return;
    yield block;
  }
}

async function addBlock(
  parts: TableParts,
  block: TableBlock,
  number: number,
  options: StreamingResourceOptions & { session: Session },
): Promise<void> {
  const { session, signal, nameColumn } = options;
  try {
    let table: Frame = block instanceof Frame ? block : frame(block as object[], { session });
    if (table.knownRowCount === undefined) table = await table.compute({ signal });
    const key = nameColumn ?? NAME_COLUMN;
    const isNamed =
      (await table.names({ signal })).includes(key) ||
      (nameColumn !== undefined && table.knownRowCount !== 0);
    await (isNamed ? parts.add(table.drop(key), table.select(key)) : parts.add(table));
  } catch (cause) {
    if (!(cause instanceof DuckomicsError) || cause.code !== "INVALID_ARGUMENT") throw cause;
    throw new DuckomicsError(cause.code, `Block ${number}: ${cause.message}`, { cause });
  }
}
