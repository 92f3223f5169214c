import { invalid } from "@duckomics/core";
import {
  cast,
  type DataType,
  type Execution,
  type Field,
  id,
  makeUnique,
  type NamedType,
  type Output,
  outputsOf,
  queryNumbers,
  type Relation,
  type Sql,
  selectFrom,
  sql,
  toFloat64,
  withPositions,
} from "@duckomics/duckdb-frame/engine";
import type { StoredGroup } from "../scan/stored-group.js";
import { type Seqinfo, seqlevels } from "./seqinfo.js";

export const STRANDS = ["+", "-", "*"] as const;
/** @useDeclaredType */
export type Strand = (typeof STRANDS)[number];
/** Positions in `STRANDS`. */
export const [PLUS, MINUS, UNSTRANDED] = [0, 1, 2];

export const STRAND_TYPE: DataType = { kind: "factor", levels: STRANDS };
export const COORDINATE: DataType = { kind: "int64" };
export const TEXT: DataType = { kind: "string" };
export const NO_STRAND: Sql = cast("*", STRAND_TYPE);

/** The columns that locate a range. */
export const COORDINATES: readonly string[] = ["seq", "lo", "hi", "strand"];

/** A short range has at most 2 to the power of this many bases. */
export const SHORT_BITS = 14;

/** No short range is wider than `short`, and at most `long` ranges are not short. */
export interface WidthBounds {
  readonly short: number;
  readonly long: number;
}

/** How many rows a sequence has, and the first and last position among them. */
export interface SequenceRows {
  readonly count: number;
  readonly first: number;
  readonly last: number;
}

/** The coordinates of a batch of ranges. */
export interface Block {
  readonly length: number;
  /** `4 * seq + strand`, from positions in the seqinfo and in `STRANDS`: each column costs time in every chunk. */
  readonly place: Uint8Array | Uint32Array;
  readonly start: Int32Array | Float64Array;
  readonly end: Int32Array | Float64Array;
  /** The ranges' positions in their table, or the first of a run. */
  readonly rows: Float64Array | number;
  /** Whether the next block will overwrite its arrays. */
  readonly isBorrowed?: boolean;
}

/**
 * Ranges in SQL, under fixed column names that no user's column can clash with: `pos` (the 0-based row),
 * `label` (the name), `seq` and `strand` (ENUMs), `lo` and `hi` (BIGINT, 1-based and closed), and metadata.
 */
export interface RangeTable {
  readonly query: Sql;
  readonly seqinfo: Seqinfo;
  readonly named: boolean;
  readonly metadata: readonly Field[];
  /** Only in a `ListTable`. */
  readonly inner?: readonly Field[];
  /** Whether `query` gives its rows in the order of `pos`, inside a larger query too. */
  readonly sorted?: boolean;
  readonly rowCount?: number;
  /** Whether every coordinate is known to fit 32 bits, which halves what crosses to JavaScript. */
  readonly compact?: boolean;
  readonly widths?: WidthBounds;
  /** By sequence name, where it is known without a scan. */
  readonly sequenceRows?: ReadonlyMap<string, SequenceRows>;
  /** The coordinates in order, for rows that JavaScript computes and DuckDB need not see. */
  readonly blocks?: () => AsyncIterable<Block>;
  /** The row groups that hold just these coordinates, in order, if they can be decoded without DuckDB. */
  readonly stored?: readonly StoredGroup[];
}

/** A step of a plan. It runs once in each execution that needs it. */
export type Opener<Table = RangeTable> = (execution: Execution) => Promise<Table>;

/** A verb whose arguments are already checked. */
export type Verb<Result = RangeTable, Table = RangeTable> = (
  table: Table,
  execution: Execution,
) => Result | Promise<Result>;

export type PairVerb<Result = RangeTable, Table = RangeTable> = (
  x: Table,
  y: RangeTable,
  execution: Execution,
) => Promise<Result>;

export function seqType(seqinfo: Seqinfo): DataType {
  return { kind: "factor", levels: seqlevels(seqinfo) };
}

/** The table over another query, with the same rows in the same order. */
export function withValues<Table extends RangeTable>(table: Table, query: Sql): Table {
  return { ...table, query, compact: false, widths: undefined, blocks: undefined, stored: undefined };
}

/** The table over another query, which has some of its ranges, or all in another order. */
export function withRows<Table extends RangeTable>(
  table: Table,
  query: Sql,
  { sorted, rowCount }: Pick<RangeTable, "sorted" | "rowCount"> = {},
): Table {
  return { ...table, query, sorted, rowCount, sequenceRows: undefined, blocks: undefined, stored: undefined };
}

/** A relation's rows with their position as `pos`, and the facts about them that a table keeps. */
export function positionedSource(relation: Relation): {
  from: Sql;
  pos: Sql;
  facts: Pick<RangeTable, "sorted" | "rowCount">;
} {
  const { query, order, sorted, sortedAsSubquery, rowCount } = withPositions(relation);
  const facts = { sorted: sorted && sortedAsSubquery, rowCount };
  return { from: sql`(${query}) AS source`, pos: id("source", order[0].column), facts };
}

/** Numbers the rows of a query by the keys. Without keys, the query must be `sorted`. */
export function renumber(query: Sql, keys?: Sql): Sql {
  return sql`SELECT * REPLACE (row_number() OVER (${keys ? sql`ORDER BY ${keys}` : sql``}) - 1 AS pos) FROM (${query})`;
}

/** The rows of `query`, which are some of the table's, in the table's order. */
export function keepRows<Table extends RangeTable>(table: Table, query: Sql, sorted = table.sorted): Table {
  return withRows(table, renumber(query, sorted ? undefined : sql`pos`), { sorted });
}

/** Unnamed ranges without metadata, from a query of `pos`, `seq`, `lo`, `hi` and `strand`. */
export function bareTable(query: Sql, seqinfo: Seqinfo): RangeTable {
  return {
    query: sql`SELECT *, NULL::VARCHAR AS label FROM (${query})`,
    seqinfo,
    named: false,
    metadata: [],
  };
}

/** A query may still hold columns that its table has dropped, so no SQL name is used twice. */
let columnsAdded = 0;

/** The table with one more metadata column, which replaces any of that name. */
export function withColumn(table: RangeTable, field: NamedType, build: (column: Sql) => Sql): RangeTable {
  const column = `added_${++columnsAdded}`;
  const metadata = [...table.metadata.filter(({ name }) => name !== field.name), { ...field, column }];
  return { ...withValues(table, build(id(column))), metadata };
}

export function coordinateOutputs({ seqinfo }: RangeTable): Output[] {
  return [
    { name: "seqnames", type: seqType(seqinfo), value: sql`seq` },
    { name: "start", type: COORDINATE, value: sql`lo` },
    { name: "end", type: COORDINATE, value: sql`hi` },
    { name: "strand", type: STRAND_TYPE, value: sql`strand` },
  ];
}

export function nameOutputs({ named }: RangeTable): Output[] {
  return named ? [{ name: "names", type: TEXT, value: sql`label` }] : [];
}

/** The columns of `toFrame`. */
export function rangeOutputs(table: RangeTable, width = false): Output[] {
  const widths = width ? [{ name: "width", type: COORDINATE, value: sql`hi - lo + 1` }] : [];
  return [...coordinateOutputs(table), ...widths, ...nameOutputs(table), ...outputsOf(table.metadata)];
}

/** Gives a suffix to each name that repeats. */
export function withUniqueNames(outputs: readonly Output[]): Output[] {
  const names = makeUnique(outputs.map(({ name }) => name));
  return outputs.map((output, i) => ({ ...output, name: names[i] }));
}

/** The outputs over a table's rows. */
export function relationOf(table: RangeTable, outputs: readonly Output[]): Relation {
  const { query, sorted, rowCount } = table;
  const facts = { sorted, sortedAsSubquery: true, positioned: true, rowCount };
  return selectFrom(sql`(${query})`, withUniqueNames(outputs), [{ value: sql`pos` }], facts);
}

/** Fails if the condition holds for a row, with the message "The <noun> at position <first such row> <problem>". */
export async function refuseRows(
  execution: Execution,
  { query }: Pick<RangeTable, "query">,
  condition: Sql,
  noun: string,
  problem: string,
): Promise<void> {
  const [position] = await queryNumbers(execution, sql`SELECT min(pos) FROM (${query}) WHERE ${condition}`);
  if (!Number.isNaN(position)) throw invalid(`The ${noun} at position ${position} ${problem}`);
}

/** The one column of a query, with NaN for a missing value. */
export async function queryColumn(execution: Execution, query: Sql): Promise<Float64Array> {
  return toFloat64((await execution.query(query)).columns[0]);
}
