import type { Resource } from "@duckomics/datapackage";
import type { Frame } from "@duckomics/duckdb-frame";
import { id, type RunOptions, sql, toValues, typeLabel } from "@duckomics/duckdb-frame/engine";
import type { PackageReader } from "../package-reader.js";
import { matchesField } from "./field-schema.js";
import { readTable, storedColumn } from "./read-table.js";
import { NAME_COLUMN } from "./write-table.js";

/** A layout's `check` for a table: the types, the index, the names, and that every value can be read. */
export async function checkTable(resource: Resource, reader: PackageReader): Promise<void> {
  const source = await reader.source(resource);
  await checkFieldTypes(resource, reader);
  const { whole, names } = await readTable(resource, reader);
  await readThrough(whole, reader.options);
  if (!names) return;
  const query = sql`SELECT count(DISTINCT ${id(NAME_COLUMN)}) = count(*) FROM ${source.scan}`;
  const [unique] = toValues((await reader.options.session.query(query, reader.options)).columns[0]);
  if (!unique) throw reader.error(resource, `has missing or repeated names in ${NAME_COLUMN}.`);
}

export async function checkFieldTypes(resource: Resource, reader: PackageReader): Promise<void> {
  const source = await reader.source(resource);
  for (const field of resource.schema?.fields ?? []) {
    if (resource.schema?.partitioning?.includes(field.name)) continue;
    const { type } = storedColumn(field, resource, reader, source);
    if (matchesField(type, field) || source.rowCount === 0) continue;
    const problem = `stores ${JSON.stringify(field.name)} as ${typeLabel(type)}, and its schema says ${field.type}.`;
    throw reader.error(resource, problem);
  }
}

/** Computes every value of a frame, for the errors that this brings out. */
export function readThrough(table: Frame, options: RunOptions): Promise<void> {
  return table.session.execute(async (execution) => {
    const { query } = await table.toRelation(execution);
    await execution.run(sql`SELECT max(hash(COLUMNS(*))) FROM (${query})`);
  }, options);
}
