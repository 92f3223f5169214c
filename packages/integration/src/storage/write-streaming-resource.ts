import { existsSync, statSync } from "node:fs";
import { readdir, rm, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import {
  INCOMPLETE_MARKER,
  listParts,
  parquetResource,
  type Resource,
  type ResourceDimension,
} from "@duckomics/datapackage";
import { Frame, frame } from "@duckomics/duckdb-frame";
import {
  DuckomicsError,
  defaultSession,
  foreignParquetEntries,
  type OpenOptions,
  recoverOutput,
  type Session,
  type WriteOptions,
  writeAtomically,
} from "@duckomics/duckdb-frame/engine";
import type { TableInput } from "../experiment/parts/aligned-table.js";
import { TableParts } from "./tables/table-parts.js";
import { NAME_COLUMN } from "./tables/write-table.js";

/** A frame, columns by name, or an array of rows. */
export type TableBlock = TableInput | readonly object[];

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

/**
 * Writes a table that arrives in blocks as one resource's folder, a part for each block that has rows. The
 * folder holds `_INCOMPLETE` until the end. A folder that is being overwritten stays as it was until then.
 *
 * @returns The resource, for `writeDatapackage`.
 */
export async function writeStreamingResource(
  blocks: BlockSource,
  path: string,
  options: StreamingResourceOptions = {},
): Promise<Resource> {
  const { session = defaultSession(), indexMax = 0, dimension = "unbound", overwrite, signal } = options;
  if (!Number.isSafeInteger(indexMax) || indexMax < 0)
    throw new DuckomicsError(
      "INVALID_ARGUMENT",
      `indexMax must be a whole number from 0 up, not ${indexMax}.`,
    );
  if (!["feature", "sample", "unbound"].includes(dimension))
    throw new DuckomicsError("INVALID_ARGUMENT", 'dimension must be "feature", "sample" or "unbound".');
  const target = resolve(path);
  const mark = (folder: string): Promise<void> => writeFile(join(folder, INCOMPLETE_MARKER), "");
  const fill = async (folder: string): Promise<Resource> => {
    const identity = statSync(folder).ino;
    const assertOwn = (): void => {
      if (statSync(folder, { throwIfNoEntry: false })?.ino === identity) return;
      throw new DuckomicsError("STALE_SOURCE", "another writer replaced it during the write.", {
        file: path,
      });
    };
    const parts = new TableParts({ folder, dimension, options: { signal } }, session, indexMax);
    let count = 0;
    for await (const block of typeof blocks === "function" ? calls(blocks) : blocks) {
      signal?.throwIfAborted();
      assertOwn();
      options.onProgress?.({ stage: `Writing block ${count}` });
      await addBlock(parts, block, count++, { ...options, session });
    }
    assertOwn();
    const described = {
      dimension,
      layout: "data_frame",
      ...(await parts.finish()),
      parts: await listParts(folder),
    };
    signal?.throwIfAborted();
    assertOwn();
    await rm(join(folder, INCOMPLETE_MARKER));
    return parquetResource({ name: options.name ?? basename(target), path: basename(target), ...described });
  };

  const foreignEntries = async (folder: string): Promise<string[]> => {
    const foreign = await foreignParquetEntries(folder, session);
    return foreign.filter((entry) => entry !== INCOMPLETE_MARKER && !entry.startsWith(".duckomics-"));
  };
  await recoverOutput(target);
  const isTaken = existsSync(target) && (await readdir(target).catch(() => [target])).length > 0;
  if (isTaken) {
    return writeAtomically(target, { kind: "folder", overwrite, signal, foreignEntries }, async (staging) => {
      await mark(staging);
      return fill(staging);
    });
  }
  // The folder and its marker appear together, and only for one of two writers.
  await writeAtomically(target, { kind: "folder", signal, foreignEntries }, mark);
  return fill(target);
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
