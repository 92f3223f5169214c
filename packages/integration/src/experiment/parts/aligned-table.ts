// Tables with one row for each feature or sample.

import { invalid, type RunOptions, runOptions } from "@duckomics/core";
import { Frame } from "@duckomics/duckdb-frame";
import {
  type Column,
  countRows,
  type Execution,
  fromValues,
  type Relation,
  Selection,
  type Session,
  sliceColumn,
  toValues,
} from "@duckomics/duckdb-frame/engine";
import { type AnyFrame, realizeTable, type TableInput, toFrame } from "@duckomics/single-cell/internal";

export { realizeTable, type TableInput, toFrame };

/** Names, or a frame whose only column holds them. */
export type NamesInput = readonly string[] | AnyFrame;

/** For a frame that holds names in memory: their column, and which of its rows the frame has. */
const namesInMemory = new WeakMap<Frame, { column: Column; rows: Selection }>();
/** Decoding one name alone takes about this many times as long as decoding it with all the others. */
const LONE_NAME_COST = 16;

export function namesFrame(input: NamesInput, session?: Session): Frame {
  if (input instanceof Frame) return input;
  if (!Array.isArray(input) || input.findIndex((name) => typeof name !== "string") >= 0) {
    throw invalid("Row and column names must be an array of strings.");
  }
  const column = fromValues(input, { kind: "string" });
  const names = toFrame({ name: column }, session);
  namesInMemory.set(names, { column, rows: Selection.all(column.length) });
  return names;
}

/** The names, if they can be had without reading data. */
export function knownNames(names: Frame): string[] | undefined {
  const held = namesInMemory.get(names);
  if (!held) return undefined;
  const { column, rows } = held;
  if (rows.isAll) return toValues(column);
  if (rows.length * LONE_NAME_COST > column.length) return rows.pick(toValues<string>(column));
  return Array.from(rows.toArray(), (row) => toValues<string>(sliceColumn(column, row, row + 1))[0]);
}

export function subsetNames(names: Frame | undefined, rows: Selection): Frame | undefined {
  if (!names || rows.isAll) return names;
  const [chosen, held] = [names.subset({ rows }), namesInMemory.get(names)];
  if (held) namesInMemory.set(chosen, { ...held, rows: held.rows.subset(rows) });
  return chosen;
}

export function emptyTable(length: number, session?: Session): Frame {
  return Frame.fromBatch({ length, names: [], columns: [] }, session);
}

/** A table that takes data to make. It is made when it is first read, and then kept. */
export function lazyTable(
  label: string,
  make: (options: RunOptions) => Promise<Frame>,
  session: Session,
  rowCount?: number,
  fields?: Frame["knownFields"],
): Frame {
  let made: Frame | undefined;
  const open = async (execution: Execution): Promise<Relation> => {
    made ??= await make(execution.options);
    const relation = await made.toRelation(execution);
    return { ...relation, rowCount: rowCount ?? relation.rowCount };
  };
  return Frame.fromSource({ label, open, fields, rowCount }, session);
}

/** The length that a table is known to have. An object without columns fits any. */
export function knownLength(input: TableInput | NamesInput | undefined): number | undefined {
  if (input instanceof Frame) return input.knownRowCount;
  return Array.isArray(input) ? input.length : Object.values(input ?? {})[0]?.length;
}

export function assertLength(what: string, length: number, expected: number): void {
  if (length === expected) return;
  throw invalid(`${what} has ${length} rows, and the experiment needs ${expected}.`);
}

/** The table, held to `length` rows: at once where its length is known, and else whenever it is read. */
export function alignedTable(
  input: TableInput | undefined,
  length: number,
  what: string,
  session: Session,
): Frame {
  if (!(input instanceof Frame) && knownLength(input) === undefined) return emptyTable(length, session);
  const table = toFrame(input as TableInput, session);
  if (table.knownRowCount !== undefined) {
    assertLength(what, table.knownRowCount, length);
    return table;
  }
  const open = async (execution: Execution): Promise<Relation> => {
    const relation = await table.toRelation(execution);
    assertLength(what, await countRows(execution, relation), length);
    return { ...relation, rowCount: length };
  };
  return Frame.fromSource({ label: what, open, fields: table.knownFields, rowCount: length }, table.session);
}

export async function readNames(names: Frame, options?: RunOptions): Promise<string[]> {
  options?.signal?.throwIfAborted();
  const known = knownNames(names);
  if (known) return known;
  return toValues((await names.toBatch(runOptions(options))).columns[0], { missing: "" }).map(String);
}

/** An axis without names has its positions as text. */
export async function namesOrPositions(
  names: Frame | undefined,
  length: number,
  options?: RunOptions,
): Promise<string[]> {
  return names ? readNames(names, options) : Array.from({ length }, (_, position) => String(position));
}
