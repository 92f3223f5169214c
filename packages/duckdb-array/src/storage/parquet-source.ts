import { deferred, id, joinSql, type ParquetSource, type Sql, sql } from "@duckomics/duckdb-frame/engine";
import { type Entries, entriesOfBatch } from "../entries/entries.js";
import { indexColumn, sqlType, withinBounds } from "../entries/entry-sql.js";
import type { Bounds, EntrySource } from "../entries/source.js";
import type { ValueType } from "../plan/value-type.js";
import type { Footer } from "./footers.js";

/** The columns of coordinate-form files. */
export interface CoordColumns {
  /** The 1-based index column of each axis. */
  readonly keycols: readonly string[];
  /** The column of values. */
  readonly datacol: string;
}

/** Attached files, and what their footers say. */
export interface CoordFiles extends CoordColumns {
  /** What errors call them. */
  readonly path: string;
  readonly parquet: ParquetSource;
  /** Of the files that have rows. */
  readonly footers: readonly Footer[];
  readonly valueType: ValueType;
}

export interface ParquetEntrySource extends EntrySource {
  readonly files: CoordFiles;
}

/**
 * DuckDB uses a column's range to aggregate and join by array lookup, but only knows it for a scan of one
 * file. So up to this many files are scanned one by one.
 */
const MOST_SEPARATE_SCANS = 256;

/** A SELECT of the files that can hold entries within the bounds, in the files' order. */
export function scanFiles(
  { parquet, footers, keycols, datacol, valueType }: CoordFiles,
  bounds?: Bounds,
): Sql {
  const overlaps = ({ columns }: Footer): boolean =>
    (bounds ?? []).every(({ start, end }, axis) => {
      const facts = columns.get(keycols[axis]);
      return (facts?.least ?? 0) <= end && (facts?.greatest ?? end) > start;
    });
  const files = footers.filter(overlaps).map(({ file }) => file);
  const indices = keycols.map((name, axis) => sql`${id(name)} AS ${indexColumn(axis)}`);
  const select = (some: readonly string[]): Sql =>
    sql`SELECT ${joinSql(indices)}, ${id(datacol)}::${sqlType(valueType)} AS value FROM ${parquet.scanWith({ files: some })}`;
  if (files.length === 0) return sql`${select(parquet.files.slice(0, 1))} WHERE FALSE`;
  if (files.length > MOST_SEPARATE_SCANS) return select(files);
  return joinSql(
    files.map((file) => select([file])),
    sql` UNION ALL `,
  );
}

export function parquetSource(
  files: CoordFiles,
  shape: readonly number[],
  order?: readonly number[],
): ParquetEntrySource {
  const { parquet, footers, datacol, valueType } = files;
  // Temporary files go when `files` is unreachable, so SQL and executions that read them hold on to it.
  const held = deferred(async (execution) => {
    execution.onClose(() => files);
    return sql``;
  });
  return {
    files,
    shape,
    valueType,
    order,
    count: parquet.rowCount,
    inMemory: false,
    complete:
      !valueType.startsWith("float") && footers.every(({ columns }) => columns.get(datacol)?.nulls === 0),
    query: (bounds) => sql`${held}${scanFiles(files, bounds)}`,
    async *stream(execution, bounds): AsyncGenerator<Entries> {
      const query = sql`FROM (${this.query(bounds)}) WHERE ${withinBounds(bounds, shape)}`;
      for await (const batch of execution.stream(query)) yield entriesOfBatch(batch, shape);
    },
  };
}
