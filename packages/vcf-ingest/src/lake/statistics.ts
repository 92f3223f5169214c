import { type Session, type Sql, sql } from "@duckomics/duckdb-frame/engine";
import { retryOnConflict } from "./retry.js";
import { metadataTable, type TableRef } from "./table-name.js";

/**
 * Removes the table-wide bounds of a table's columns from the catalog.
 *
 * DuckLake forgets a column's bounds when it is widened, or when a file has none for it, as for a tag that a row
 * group never uses. It then takes the next file's bounds for the whole table's, and DuckDB, which trusts them,
 * returns wrong values. It only ever updates these rows, so once they are gone that cannot happen, whoever writes.
 * The bounds of each file, by which queries skip files, stay.
 */
export function dropTableBounds(session: Session, table: TableRef): Promise<void> {
  const records = (kind: string): Sql => metadataTable(table, `ducklake_${kind}`);
  return retryOnConflict(() =>
    session.run(sql`
      DELETE FROM ${records("table_column_stats")} WHERE table_id IN (
        SELECT table_id FROM ${records("table")} JOIN ${records("schema")} USING (schema_id)
        WHERE lower(table_name) = lower(${table.name}) AND lower(schema_name) = lower(${table.schema}))`),
  );
}
