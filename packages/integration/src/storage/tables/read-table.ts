import { isDeepStrictEqual } from "node:util";
import { keyFieldNames, type Resource, type SchemaField, type TableSchema } from "@duckomics/datapackage";
import { Frame } from "@duckomics/duckdb-frame";
import {
  batchOf,
  cast,
  type Execution,
  type Field,
  fromValues,
  id,
  isInteger,
  joinSql,
  memoryTable,
  type NamedType,
  type ParquetSource,
  parquetRelation,
  type Relation,
  type Sql,
  sql,
  toFields,
  toValues,
} from "@duckomics/duckdb-frame/engine";
import type { PackageReader } from "../package-reader.js";
import { restoreType } from "./field-schema.js";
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

interface StoredColumn extends NamedType {
  readonly value: Sql;
}

export async function readTable(resource: Resource, reader: PackageReader): Promise<StoredTable> {
  const source = await reader.source(resource);
  const { rowCount } = source;
  if (resource.rowCount !== undefined && rowCount < resource.rowCount) {
    throw reader.error(
      resource,
      `has ${rowCount} rows of the ${resource.rowCount} written.`,
      "Copy it again.",
      "INCOMPLETE",
    );
  }
  const schema: TableSchema = resource.schema ?? { fields: source.fields.map(({ name }) => ({ name })) };
  const [key] = keyFieldNames(schema.primaryKey);
  const index = [schema.sortOrder?.[0]?.field, key].find((name) =>
    /^__(index|feature|sample)__$/.test(name ?? ""),
  );
  const bookkeeping = [index, ...(key === NAME_COLUMN ? [key] : []), ...(schema.partitioning ?? [])];
  const described = schema.fields.filter((field) => !bookkeeping.includes(field.name));

  const column = (field: SchemaField): StoredColumn => {
    const stored = storedColumn(field, resource, reader, source);
    const type = restoreType(stored.type, field);
    const name = typeof field.originalName === "string" ? field.originalName : field.name;
    const value = sql`stored.${id(stored.name)}`;
    return { name, type, value: isDeepStrictEqual(type, stored.type) ? value : cast(value, type) };
  };
  const data = described.map(column);
  const names =
    key === NAME_COLUMN ? [originalNames(column({ name: key }), index, schema.suffixedNames)] : [];
  const order =
    index === undefined ? undefined : new IndexOrder(column({ name: index }), resource, reader, source);

  const frameOf = (columns: readonly StoredColumn[]): Frame => {
    const [position, ...fields] = positionedFields(columns);
    const open = async (execution: Execution): Promise<Relation> => {
      const files = parquetRelation(source);
      const place = order ? await order.position(execution) : sql`stored.${id(files.order[0].column)}`;
      const select = [place, ...columns.map(({ value }) => value)].map(
        (value, i) => sql`${value} AS ${id((i === 0 ? position : fields[i - 1]).column)}`,
      );
      const query = sql`SELECT ${joinSql(select)} FROM (${files.query}) AS stored`;
      return { query, fields, order: [position], positioned: true, sorted: !order, rowCount };
    };
    return Frame.fromSource(
      { label: `resource ${resource.name}`, open, fields, rowCount },
      reader.options.session,
    );
  };
  return {
    rows: frameOf(data),
    names: names.length > 0 ? frameOf(names) : undefined,
    whole: frameOf([...names, ...data]),
    described,
    rowCount,
  };
}

/** The field of the position, and then those of the columns, which keep their names in SQL if they can. */
function positionedFields(columns: readonly NamedType[]): Field[] {
  const fields = toFields([...columns, { name: "__row__", type: { kind: "int64" } }]);
  return [...fields.slice(-1), ...fields.slice(0, -1)];
}

export function storedColumn(
  field: SchemaField,
  resource: Resource,
  reader: PackageReader,
  source: ParquetSource,
): NamedType {
  // DuckDB gives a suffix to a column whose name differs from an earlier one only by case.
  const inPlace = source.fields[resource.schema?.fields.indexOf(field) ?? -1];
  const stored =
    inPlace?.name.replace(/_\d+$/, "") === field.name
      ? inPlace
      : source.fields.find(({ name }) => name === field.name);
  if (stored) return stored;
  throw reader.error(
    resource,
    `has no column ${JSON.stringify(field.name)} in its files, though its schema has.`,
  );
}

/** Takes off the suffixes that made repeated names unique. */
function originalNames(names: StoredColumn, index: string | undefined, suffixed: unknown): StoredColumn {
  if (index === undefined || !Array.isArray(suffixed)) return names;
  const indices = memoryTable(batchOf({ at: fromValues(suffixed, { kind: "int64" }) }));
  const value = sql`CASE WHEN stored.${id(index)} IN (FROM ${indices})
    THEN regexp_replace(${names.value}, '_[0-9]+$', '') ELSE ${names.value} END`;
  return { ...names, value };
}

/** Row order by an index column. The index is checked at its first use, so that opening reads no data. */
class IndexOrder {
  readonly #index: StoredColumn;
  readonly #source: ParquetSource;
  readonly #fault: Error;
  #isSound = false;

  constructor(index: StoredColumn, resource: Resource, reader: PackageReader, source: ParquetSource) {
    this.#index = index;
    this.#source = source;
    const problem = `does not number its ${source.rowCount} rows from 1, once each, in ${index.name}.`;
    this.#fault = reader.error(resource, problem, "A part may be missing or there twice.");
    if (!isInteger(index.type) && source.rowCount > 0) throw this.#fault;
  }

  async position(execution: Execution): Promise<Sql> {
    const index = sql`${this.#index.value}::BIGINT`;
    const { scan, rowCount } = this.#source;
    if (!this.#isSound && rowCount > 0) {
      // Equal sums of hashes show that the indices are those of a range, without keeping them all.
      const check = await execution.query(
        sql`SELECT sum(hash(${index})) = (SELECT sum(hash(i + 1)) FROM range(${rowCount}) AS all_rows(i))
          FROM ${scan} AS stored`,
        { signal: execution.options.signal },
      );
      if (!toValues(check.columns[0])[0]) throw this.#fault;
    }
    this.#isSound = true;
    return sql`${index} - 1`;
  }
}
