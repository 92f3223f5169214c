import { isDeepStrictEqual } from "node:util";
import { keyFieldNames, type Resource, type SchemaField, type TableSchema } from "@duckomics/datapackage";
import { Frame } from "@duckomics/duckdb-frame";
import {
  batchOf,
  cast,
  type DataType,
  type Execution,
  freshName,
  fromValues,
  id,
  isInteger,
  joinSql,
  memoryTable,
  type Output,
  parquetRelation,
  type Relation,
  type Sql,
  sql,
  toFields,
  toValues,
  typeName,
} from "@duckomics/duckdb-frame/engine";
import type { PackageReader } from "../package-reader.js";
import { restoreType } from "./field-schema.js";
import { storedColumns } from "./stored-columns.js";
import { NAME_COLUMN } from "./write-table.js";

/** A table resource, in the order of its index. */
export interface StoredTable {
  /** The data columns. */
  readonly rows: Frame;
  /** The row names as they were given, if there are any. */
  readonly names?: Frame;
  /** The data columns, after a `__name__` column if there are names. */
  readonly whole: Frame;
  /** The descriptor's entry for each column of `rows`. */
  readonly described: readonly SchemaField[];
  readonly rowCount: number;
}

const INDEX_COLUMN = /^__(index|feature|sample)__$/;
const MISCOUNTED = "One of its Parquet files may be missing or duplicated.";

export async function readTable(resource: Resource, reader: PackageReader): Promise<StoredTable> {
  const source = await reader.source(resource);
  const { rowCount } = source;
  const schema: TableSchema = resource.schema ?? { fields: source.fields.map(({ name }) => ({ name })) };
  const { index, isNamed } = keysOf(schema, resource.layout !== undefined);
  // R appends rows without changing the descriptor, and the index then shows whether they belong.
  const mayHaveGrown = index !== undefined && source.files.length !== resource.parts?.length;
  const written = resource.rowCount ?? rowCount;
  if (rowCount < written || (rowCount > written && !mayHaveGrown)) {
    const problem = `has ${rowCount} rows, and was written with ${written}.`;
    throw reader.error(resource, problem, MISCOUNTED, rowCount < written ? "INCOMPLETE" : "INVALID_INPUT");
  }
  const bookkeeping = new Set([index, ...(isNamed ? [NAME_COLUMN] : []), ...(schema.partitioning ?? [])]);
  const described = schema.fields.filter((field) => !bookkeeping.has(field.name));

  const columnOf = storedColumns(resource, reader, source);
  const column = (field: SchemaField): Output => {
    const stored = columnOf(field.name);
    const type = restoreType(stored.type, field);
    const name = field.originalName ?? field.name;
    const value = sql`stored.${id(stored.name)}`;
    if (isDeepStrictEqual(type, stored.type)) return { name, type, value };
    if (field.originalType) return { name, type, value: cast(value, type) };
    const problem = `has a value in ${JSON.stringify(name)} that is not among its categories.`;
    return { name, type, value: asLevels(value, type, reader.error(resource, problem).message) };
  };
  const data = described.map(column);
  const names = isNamed ? [originalNames(column({ name: NAME_COLUMN }), index, schema.suffixedNames)] : [];
  const indexColumn = index === undefined ? undefined : column({ name: index });
  const misnumbered = `does not number its ${rowCount} rows from 1, once each, in ${index}.`;
  if (indexColumn && rowCount > 0 && !isInteger(indexColumn.type))
    throw reader.error(resource, misnumbered, MISCOUNTED);
  // The index is checked at its first use, so that opening reads no data.
  let isIndexValid = rowCount === 0;

  const frameOf = (columns: readonly Output[]): Frame => {
    const fields = toFields(columns);
    const open = async (execution: Execution): Promise<Relation> => {
      const files = parquetRelation(source);
      let position = sql`stored.${id(files.order[0].column)}`;
      if (indexColumn) {
        position = sql`${indexColumn.value}::BIGINT - 1`;
        // Equal sums of hashes show that the positions are those of a range, without keeping them all.
        const check = sql`SELECT sum(hash(${position})) = (SELECT sum(hash(range)) FROM range(${rowCount}))
          FROM ${source.scan} AS stored`;
        const { signal } = execution.options;
        isIndexValid ||= toValues<boolean>((await execution.query(check, { signal })).columns[0])[0];
        if (!isIndexValid) throw reader.error(resource, misnumbered, MISCOUNTED);
      }
      const column = freshName("__row__", fields);
      const select = columns.map(({ value }, i) => sql`${value} AS ${id(fields[i].column)}`);
      select.unshift(sql`${position} AS ${id(column)}`);
      const query = sql`SELECT ${joinSql(select)} FROM (${files.query}) AS stored`;
      const facts = { positioned: true, sorted: !indexColumn, sortedAsSubquery: true, rowCount };
      return { query, fields, order: [{ column }], ...facts };
    };
    const label = `resource ${resource.name}`;
    return Frame.fromSource({ label, open, fields, rowCount }, reader.options.session);
  };
  return {
    rows: frameOf(data),
    names: names.length > 0 ? frameOf(names) : undefined,
    whole: frameOf([...names, ...data]),
    described,
    rowCount,
  };
}

/** The table's index and whether it has names. In the format's own layouts they come first, whatever the keys say. */
function keysOf(
  { fields, primaryKey, sortOrder }: TableSchema,
  hasLayout: boolean,
): { index?: string; isNamed: boolean } {
  const [first, second] = hasLayout ? fields : [];
  const [key = second?.name] = keyFieldNames(primaryKey);
  const index = [sortOrder?.[0]?.field, key, first?.name].find((name) => INDEX_COLUMN.test(name ?? ""));
  return { index, isNamed: key === NAME_COLUMN };
}

/** Text, or lists of it, as factors. DuckDB's own error for an unknown level would name neither file nor cause. */
function asLevels(value: Sql, type: DataType, problem: string): Sql {
  if (type.kind === "list")
    return sql`list_transform(${value}, lambda item: ${asLevels(sql`item`, type.item, problem)})`;
  return sql`coalesce(TRY_CAST(${value} AS ${typeName(type)}), CASE WHEN ${value} IS NOT NULL THEN error(${problem}) END)`;
}

/** Takes off the suffixes that made repeated names unique. */
function originalNames(
  names: Output,
  index: string | undefined,
  suffixed: readonly number[] | undefined,
): Output {
  if (index === undefined || !suffixed) return names;
  const indices = memoryTable(batchOf({ at: fromValues(suffixed, { kind: "int64" }) }));
  const value = sql`CASE WHEN stored.${id(index)} IN (FROM ${indices})
    THEN regexp_replace(${names.value}, '_[0-9]+$', '') ELSE ${names.value} END`;
  return { ...names, value };
}
