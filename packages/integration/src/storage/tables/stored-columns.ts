import type { Resource } from "@duckomics/datapackage";
import type { NamedType, ParquetSource } from "@duckomics/duckdb-frame/engine";
import type { PackageReader } from "../package-reader.js";

/** A function from the name of a field of the resource's schema to its column in the files. */
export function storedColumns(
  resource: Resource,
  reader: PackageReader,
  { fields, files }: Pick<ParquetSource, "fields" | "files">,
): (name: string) => NamedType {
  const columns = new Map(fields.map((column) => [column.name, column]));
  // DuckDB gives a suffix to a column whose name differs from an earlier one only by case.
  for (const [position, { name }] of (resource.schema?.fields ?? []).entries()) {
    if (fields[position]?.name.replace(/_\d+$/, "") === name) columns.set(name, fields[position]);
  }
  return (name) => {
    const column = columns.get(name);
    if (column) return column;
    const place = files.length === 1 ? files[0] : "its files";
    throw reader.error(resource, `has no column ${JSON.stringify(name)} in ${place}, though its schema has.`);
  };
}
