// Streams coordinates out of DuckDB, a few sequences at a time where memory needs it.
import {
  type Execution,
  type FixedColumn,
  type Sql,
  sql,
  toFloat64,
  toValues,
} from "@duckomics/duckdb-frame/engine";
import type { Block, RangeTable, SequenceRows } from "../table/range-table.js";
import { storedBlocks } from "./stored-blocks.js";

/** The sequences that are in memory together. */
export interface Pass {
  readonly names: readonly string[];
  /** Whether no other pass follows or went before. */
  readonly isOnly: boolean;
}

/** A range in memory takes up to 64 bytes with its index, and a pass may take a quarter of the limit. */
const LIMIT_BYTES_PER_RANGE = 256;

export function sequenceRows(
  execution: Execution,
  table: RangeTable,
): Promise<ReadonlyMap<string, SequenceRows>> {
  return execution.once(table, async () => {
    if (table.sequenceRows) return table.sequenceRows;
    const { columns } = await execution.query(
      sql`SELECT seq, count(*), min(pos), max(pos) FROM (${table.query}) GROUP BY seq`,
    );
    const [counts, firsts, lasts] = columns.slice(1).map(toFloat64);
    const names = toValues(columns[0]) as string[];
    return new Map(names.map((name, i) => [name, { count: counts[i], first: firsts[i], last: lasts[i] }]));
  });
}

/** Cuts the sequences, in order, into runs whose ranges in the `held` tables fit in memory. */
export async function planPasses(
  execution: Execution,
  names: readonly string[],
  held: readonly RangeTable[],
): Promise<Pass[]> {
  const budget = execution.session.settings.memoryLimit / LIMIT_BYTES_PER_RANGE;
  if (held.reduce((sum, table) => sum + (table.rowCount ?? Infinity), 0) <= budget) {
    return [{ names, isOnly: true }];
  }
  const counts = await Promise.all(held.map((table) => sequenceRows(execution, table)));
  const runs: string[][] = [[]];
  let load = 0;
  for (const name of names) {
    const count = counts.reduce((sum, rows) => sum + (rows.get(name)?.count ?? 0), 0);
    if (load > 0 && load + count > budget) {
      runs.push([]);
      load = 0;
    }
    runs[runs.length - 1].push(name);
    load += count;
  }
  return runs.map((run) => ({ names: run, isOnly: runs.length === 1 }));
}

async function filterOf(execution: Execution, table: RangeTable, { names }: Pass): Promise<Sql> {
  const rows = await sequenceRows(execution, table);
  const present = names.filter((name) => rows.has(name));
  if (present.length === 0) return sql`WHERE FALSE`;
  const spans = present.map((name) => rows.get(name) as SequenceRows);
  const first = spans.reduce((min, span) => Math.min(min, span.first), Infinity);
  const last = spans.reduce((max, span) => Math.max(max, span.last), 0);
  // In a file that is grouped by sequence, the positions let DuckDB skip the other row groups.
  return sql`WHERE pos BETWEEN ${first} AND ${last} AND seq::VARCHAR IN (SELECT unnest(${present}))`;
}

/** The block, with arrays that last. */
export function keepBlock(block: Block): Block {
  const { length, place, start, end, rows, isBorrowed } = block;
  return isBorrowed ? { length, place: place.slice(), start: start.slice(), end: end.slice(), rows } : block;
}

/** The table's ranges, or those of a pass. They are in order only if the table is `sorted`. */
export async function* readBlocks(
  execution: Execution,
  table: RangeTable,
  pass?: Pass,
): AsyncGenerator<Block> {
  const isWhole = pass?.isOnly ?? true;
  if (isWhole && table.blocks) return yield* table.blocks();
  if (isWhole && table.stored) return yield* storedBlocks(execution, table, table.stored);
  const filter = pass && !isWhole ? await filterOf(execution, table, pass) : sql``;
  const number = table.compact ? sql`INTEGER` : sql`DOUBLE`;
  const code = table.seqinfo.length <= 64 ? sql`UTINYINT` : sql`UINTEGER`;
  const isRun = isWhole && table.sorted;
  const query = sql`SELECT enum_code(seq)::${code} * 4 + enum_code(strand), lo::${number}, hi::${number}${isRun ? sql`` : sql`, pos::DOUBLE`}
    FROM (${table.query}) ${filter}`;
  let seen = 0;
  // DuckDB's own chunks, since joining them into larger batches would copy every value again.
  for await (const { length, columns } of execution.stream(query, { batchRows: 1 })) {
    const [place, start, end, rows] = (columns as FixedColumn[]).map(({ values }) => values);
    yield { length, place, start, end, rows: rows ?? seen } as Block;
    seen += length;
  }
}
