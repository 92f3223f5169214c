import { fromTypedArray, joinSql, memoryTable, type Sql, sql } from "@duckomics/duckdb-frame/engine";
import { hasMissing, packValues, type ValueType } from "../plan/value-type.js";
import { BLOCK_ENTRIES, columnMajor, type Entries, lowerBound, sliceEntries } from "./entries.js";
import { indexColumn, indexNames, sqlType } from "./entry-sql.js";
import type { EntrySource } from "./source.js";

/** A source over distinct entries in column-major order, which it keeps without a copy. */
export function memorySource(sorted: Entries, shape: readonly number[], valueType: ValueType): EntrySource {
  const entries = { coords: sorted.coords, values: packValues(sorted.values, valueType) };
  const { coords, values } = entries;
  const last = shape.length - 1;
  let table: Sql | undefined;
  return {
    shape,
    valueType,
    count: values.length,
    inMemory: true,
    complete: !hasMissing(values),
    order: columnMajor(shape.length),
    query: () => {
      const names = [...indexNames(shape.length), "value"];
      table ??= memoryTable({
        length: values.length,
        names,
        columns: [...coords, values].map(fromTypedArray),
      });
      const indices = shape.map((_, axis) => sql`${indexColumn(axis)}::BIGINT + 1 AS ${indexColumn(axis)}`);
      return sql`SELECT ${joinSql(indices)}, value::${sqlType(valueType)} AS value FROM ${table}`;
    },
    async *stream({ options }, bounds): AsyncGenerator<Entries> {
      const end = lowerBound(coords[last], bounds[last].end);
      for (let start = lowerBound(coords[last], bounds[last].start); start < end; start += BLOCK_ENTRIES) {
        options.signal?.throwIfAborted();
        yield sliceEntries(entries, start, Math.min(end, start + BLOCK_ENTRIES));
      }
    },
  };
}
