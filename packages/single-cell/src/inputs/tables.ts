import type { RunOptions } from "@duckomics/core";
import { checkpoint, runOptions } from "@duckomics/core";
import { Frame } from "@duckomics/duckdb-frame";
import {
  type Batch,
  batchOf,
  type ColumnInput,
  freshName,
  type Session,
  sliceBatch,
  toFloat64,
} from "@duckomics/duckdb-frame/engine";
import { adjustFdr } from "@duckomics/numerics/statistics";
import { typeError } from "./checks.js";

// biome-ignore lint/suspicious/noExplicitAny: a frame of any row type serves, and Frame is invariant in it.
export type AnyFrame = Frame<any>;

/** A frame, or its columns. */
export type TableInput = AnyFrame | Record<string, ColumnInput>;

export function toFrame(input: TableInput, session?: Session): Frame {
  return input instanceof Frame ? input : Frame.fromBatch(batchOf(input), session);
}

/** A copy in memory, which no longer depends on any file. */
export async function realizeTable<Row>(table: Frame<Row>, options?: RunOptions): Promise<Frame<Row>> {
  return Frame.fromBatch(await table.toBatch(runOptions(options)), table.session);
}

/** The table with more columns. One that it has already is replaced where it stands. */
export async function upsertColumns(table: Frame, added: Frame, options?: RunOptions): Promise<Frame> {
  const [old, names] = [await table.names(runOptions(options)), await added.names(runOptions(options))];
  const kept = old.filter((name) => !names.includes(name));
  return table
    .select(...kept)
    .bindCols(added)
    .select(...old, ...names);
}

/** The table with its rows' names, if it has any, as a first column. That gains a suffix if `heading` is taken. */
export async function prependNames(
  table: Frame,
  names: Frame | undefined,
  heading: string,
  options?: RunOptions,
): Promise<Frame> {
  if (!names) return table;
  const [key] = await names.names(runOptions(options));
  return names.rename({ [key]: freshName(heading, await table.names(runOptions(options))) }).bindCols(table);
}

export function resultFrame<Row>(
  columns: Iterable<readonly [string, ColumnInput]>,
  session?: Session,
): Frame<Row> {
  return Frame.fromBatch<Row>(batchOf(new Map(columns)), session);
}

export function pValueNames(asLogs = false): string[] {
  return asLogs ? ["log.p.value", "log.FDR"] : ["p.value", "FDR"];
}

/** The columns `p.value` and `FDR`, or with `asLogs`, `log.p.value` and `log.FDR`. */
export function pValueColumns(logP: Float64Array, asLogs = false): [string, Float64Array][] {
  return [logP, adjustFdr(logP)].map((logs, i) => [
    pValueNames(asLogs)[i],
    asLogs ? logs : logs.map(Math.exp),
  ]);
}

export function checkFrame(method: string, table: unknown): void {
  if (!(table instanceof Frame)) throw typeError(`${method} takes a frame.`, table);
}

/** Columns as doubles, with NaN for missing values. */
export async function numberColumns(
  table: AnyFrame,
  names: readonly string[],
  options?: RunOptions,
): Promise<Float64Array[]> {
  const held = table.knownBatch;
  const columns = names.map((name) => held?.columns[held.names.indexOf(name)]);
  // A table that is in memory is not copied to DuckDB and back.
  if (columns.every((column) => column !== undefined))
    return columns.map((column) => toFloat64(column).slice());
  const batch = await table.select(...new Set(names)).toBatch(runOptions(options));
  return names.map((name) => toFloat64(batch.columns[batch.names.indexOf(name)]));
}

const BATCH_ROWS = 2 ** 16;

/** Some of a table's columns, in batches that must not be changed. One that is in memory is not copied to DuckDB. */
export async function* batchesOf(
  table: Frame,
  names: readonly string[],
  options: RunOptions,
): AsyncGenerator<Batch> {
  const held = table.knownBatch;
  if (!held || !names.every((name) => held.names.includes(name)))
    return yield* table.select(...names).batches(runOptions(options));
  const chosen = { ...held, names, columns: names.map((name) => held.columns[held.names.indexOf(name)]) };
  for (let start = 0; start < held.length; start += BATCH_ROWS) {
    await checkpoint(options);
    yield sliceBatch(chosen, start, Math.min(held.length, start + BATCH_ROWS));
  }
}
