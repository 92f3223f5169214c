import { id, type Session, sql } from "@duckomics/duckdb-frame/engine";
import { retryOnConflict } from "./retry.js";
import type { TableRef } from "./table-name.js";

/**
 * Removes the table-wide bounds of a table's columns from the catalog.
 *
 * DuckLake forgets a column's bounds when it is widened, or when a file has none for it, as for a tag that a row
 * group never uses. It then takes the next file's bounds for the whole table's, and DuckDB, which trusts them,
 * returns wrong values. It only ever updates these rows, so once they are gone that cannot happen, whoever writes.
 * The bounds of each file, by which queries skip files, stay.
 */
export function dropTableBounds(session: Session, { database, schema, name }: TableRef): Promise<void> {
  const catalog = id(`__ducklake_metadata_${database}`);
  return retryOnConflict(() =>
    session.run(sql`
      DELETE FROM ${catalog}.ducklake_table_column_stats WHERE table_id IN (
        SELECT table_id FROM ${catalog}.ducklake_table JOIN ${catalog}.ducklake_schema USING (schema_id)
        WHERE lower(table_name) = lower(${name}) AND lower(schema_name) = lower(${schema}))`),
  );
}
