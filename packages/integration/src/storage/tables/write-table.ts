import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { checkOptions, invalid } from "@duckomics/core";
import type { Resource, ResourceDimension, SchemaField } from "@duckomics/datapackage";
import type { Frame } from "@duckomics/duckdb-frame";
import {
  cast,
  copyToParquet,
  type DataType,
  type Execution,
  id,
  joinSql,
  makeUnique,
  mapLeaves,
  openParquet,
  orderedQuery,
  type ParquetOptions,
  queryNumbers,
  rowGroupRows,
  sql,
  sqlNames,
  storableType,
  toValues,
  which,
  withPositions,
} from "@duckomics/duckdb-frame/engine";
import { namesFrame } from "../../experiment/parts/aligned-table.js";
import type { ResourceTarget } from "../package-writer.js";
import { describeField } from "./field-schema.js";
import { measureTable, wideType } from "./wide-integers.js";

export const NAME_COLUMN = "__name__";

export function indexColumn(dimension: ResourceDimension): string {
  return dimension === "feature" || dimension === "sample" ? `__${dimension}__` : "__index__";
}

export function indexTypeFor(max: number): DataType {
  return { kind: max < 2 ** 31 ? "int32" : "int64" };
}

/**
 * One of several parts of a table. Its names are stored as given, since only the whole can make them unique.
 *
 * @inline
 */
interface TablePart {
  readonly file: string;
  /** How many rows come before it. */
  readonly offset: number;
  readonly indexType: DataType;
}

/** @inline */
type TableOptions = ParquetOptions & {
  index?: string;
  /** What to store the columns under, in place of their own names. */
  columnNames?: readonly string[];
  part?: TablePart;
};

const checkTableOptions = checkOptions<TableOptions>()(
  "index",
  "columnNames",
  "part",
  "compression",
  "rowGroupSize",
  "metadata",
  "tuning",
);

/** Stores a frame as the format's table: a 1-based index, the names if there are any, and then its columns. */
export function writeTable(
  table: Frame,
  target: ResourceTarget,
  options: TableOptions = {},
): Promise<Partial<Resource> & Required<Pick<Resource, "schema">>> {
  const { index = indexColumn(target.dimension), part, columnNames } = checkTableOptions(options);
  return table.session.execute(async (execution) => {
    // The table before this one may have left its copy in DuckDB, which goes with the garbage.
    await table.session.executor.reclaimIfTight();
    const rows = withPositions(await table.toRelation(execution));
    const unique = target.names && (await uniqueNames(target.names, execution, part !== undefined));
    const stated = unique ? namesFrame(unique.names, table.session) : target.names;
    const names = stated && withPositions(await stated.toRelation(execution));
    const position = sql`rows.${id(rows.order[0].column)}`;
    // All parts of a table have the same types, and a later one's values may not fit.
    const { rowCount, narrowable } = await measureTable(execution, part ? { ...rows, fields: [] } : rows);
    const indexType = part?.indexType ?? indexTypeFor(rowCount);
    const [, , ...columns] = sqlNames([
      index,
      NAME_COLUMN,
      ...(columnNames ?? rows.fields.map(({ name }) => name)),
    ]);

    const select = [sql`${cast(sql`${position} + ${(part?.offset ?? 0) + 1}`, indexType)} AS ${id(index)}`];
    const fields: SchemaField[] = [describeField(index, indexType)];
    let from = sql`(${rows.query}) AS rows`;
    if (names) {
      const { query, order } = names;
      select.push(sql`names.${id(names.fields[0].column)}::VARCHAR AS ${id(NAME_COLUMN)}`);
      fields.push(describeField(NAME_COLUMN, { kind: "string" }));
      from = sql`${from} JOIN (${query}) AS names ON ${position} = names.${id(order[0].column)}`;
    }
    for (const [i, field] of rows.fields.entries()) {
      const { name, column, type } = field;
      const originalType = narrowable.has(field) ? wideType(type) : undefined;
      const storable = originalType ? mapLeaves(type, () => ({ kind: "int32" })) : storableType(type);
      const value = sql`rows.${id(column)}`;
      const stored = columns[i];
      select.push(sql`${isDeepStrictEqual(storable, type) ? value : cast(value, storable)} AS ${id(stored)}`);
      fields.push({
        ...describeField(stored, storable),
        ...(stored !== name && { originalName: name }),
        ...(originalType && { originalType }),
      });
    }

    const sort = rows.sorted && !names ? sql`` : sql` ORDER BY 1`;
    const file = part?.file ?? join(target.folder, "part-0.parquet");
    const rowGroupSize = options.rowGroupSize ?? rowGroupRows(select.length, table.session.settings);
    execution.holdsColumns(select.length);
    await execution.run(
      copyToParquet(sql`SELECT ${joinSql(select)} FROM ${from}${sort}`, file, { ...options, rowGroupSize }),
    );
    return {
      rowCount: (await openParquet([file], { session: table.session })).rowCount,
      schema: {
        fields,
        sortOrder: [{ field: index, direction: "ascending" }],
        primaryKey: names ? NAME_COLUMN : index,
        ...(unique && { suffixedNames: unique.suffixed }),
      },
    };
  }, target.options);
}

/**
 * Refuses missing names. If any name repeats, gives all of them made unique, as R needs them, and the 1-based indices
 * of those that gained a suffix.
 */
export async function uniqueNames(
  names: Frame,
  execution: Execution,
  keepRepeats = false,
): Promise<{ names: string[]; suffixed: number[] } | undefined> {
  const relation = withPositions(await names.toRelation(execution));
  const name = sql`${id(relation.fields[0].column)}::VARCHAR`;
  const [missing, repeats] = await queryNumbers(
    execution,
    sql`SELECT count(*) - count(${name}), count(*) - count(DISTINCT ${name}) FROM (${relation.query})`,
  );
  if (missing > 0) throw invalid(`${missing} row or column names are missing.`);
  if (repeats === 0 || keepRepeats) return undefined;

  const given = toValues<string>((await execution.query(orderedQuery(relation, [name]))).columns[0]);
  const unique = makeUnique(given);
  const suffixed = which(unique, (candidate, i) => candidate !== given[i]).map((position) => position + 1);
  return { names: unique, suffixed };
}
