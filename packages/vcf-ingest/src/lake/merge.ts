import { checkOptions, invalid, invalidInput, warn } from "@duckomics/core";
import type { Frame } from "@duckomics/duckdb-frame";
import {
  allOf,
  type DataType,
  type Execution,
  fieldNamed,
  id,
  joinSql,
  orderedQuery,
  type Sql,
  sql,
  toFloat64,
  toRows,
} from "@duckomics/duckdb-frame/engine";
import type { CommitOptions, DuckLake } from "./duck-lake.js";
import { evolve, planEvolution } from "./evolution.js";
import { castNumbers } from "./number-casts.js";
import { markPendingWrite } from "./pending-write.js";
import { VARIANT_KEY } from "./repeats.js";
import { type LakeTableName, tableFields } from "./table-name.js";

export interface MergeOptions extends CommitOptions {
  /** The columns that identify a row. By default `CHROM`, `POS`, `REF`, `ALT` and, in a tidy table, `SAMPLE_ID`. */
  on?: readonly string[];
  /** Adds columns to the table, and widens FLOAT to DOUBLE, as the rows need. */
  allowEvolution?: boolean;
}

export interface MergeResult {
  readonly version: number;
  /** How many of the given rows matched a row of the table. */
  readonly updated: number;
  readonly inserted: number;
}

const checkMergeOptions = checkOptions<MergeOptions>()("on", "allowEvolution", "message", "author");

/**
 * Updates the rows of a table that the frame's rows match, and inserts the others, in one transaction.
 * Columns that the frame lacks keep their values. Missing keys match each other.
 *
 * @example
 * await ducklakeMerge(lake, "variants", await readVcf("recalled.vcf.gz", { tidyFormat: true }));
 */
export async function ducklakeMerge<Row>(
  lake: DuckLake,
  name: LakeTableName,
  rows: Frame<Row>,
  options: MergeOptions = {},
): Promise<MergeResult> {
  checkMergeOptions(options);
  const table = lake.resolve(name, "write");
  const { knownFields: current = [] } = await lake.table(name);
  return lake.session.execute(async (execution) => {
    const relation = await rows.toRelation(execution);
    const given = relation.fields.map(({ column, type }) => ({ name: column, type }));
    const keys = options.on ?? [
      ...VARIANT_KEY,
      ...(current.some(({ name }) => name === "SAMPLE_ID") ? ["SAMPLE_ID"] : []),
    ];
    if (keys.length === 0) throw invalid("on must name at least one column to match rows by.");
    for (const key of keys) for (const fields of [given, current]) fieldNamed(fields, key);
    const staged = await execution.materialize(orderedQuery(relation));
    await refuseRepeatedKeys(execution, staged, keys);

    const matches = allOf(keys.map((key) => sql`target.${id(key)} IS NOT DISTINCT FROM source.${id(key)}`));
    const updates = given
      .filter((field) => !keys.includes(field.name))
      .map((field) => sql`${id(field.name)} = source.${id(field.name)}`);
    const merge = async (): Promise<Omit<MergeResult, "version"> & { warnings: string[] }> => {
      const existing = (await tableFields(execution, table)) ?? [];
      const casting = await castNumbers(execution, staged, existing);
      const source = casting ? sql`(${casting(staged)})` : staged;
      const types = await execution.describe(sql`FROM ${source}`);
      const incoming = types.map(({ name, type }) => ({ name, type: asStored(type) }));
      const plan = planEvolution(table, existing, incoming, options.allowEvolution);
      const { warnings } = await evolve(execution, table, plan);
      const counts = await execution.query(sql`
        SELECT count(*) FILTER (EXISTS (FROM ${table.sql} AS target WHERE ${matches})), count(*) FROM ${source} AS source`);
      await execution.run(sql`
        MERGE INTO ${table.sql} AS target USING ${source} AS source ON ${matches}
        ${updates.length > 0 ? sql`WHEN MATCHED THEN UPDATE SET ${joinSql(updates)}` : sql``}
        WHEN NOT MATCHED THEN INSERT BY NAME`);
      const [updated, total] = counts.columns.map((column) => toFloat64(column)[0]);
      return { updated, inserted: total - updated, warnings };
    };
    const commit = { ...options, message: options.message ?? "Merge" };
    const pending = await markPendingWrite(lake.attachment, table);
    const { warnings, version, updated, inserted } = await lake
      .commit(execution, table, commit, pending.transaction(merge))
      .catch(async (error) => {
        await pending.end(pending.statusAfter(error, options.signal));
        throw error;
      });
    await pending.end("committed");
    for (const warning of warnings) warn(options, warning);
    return { version, updated, inserted };
  }, options);
}

/** The type that a frame's column takes in a lake, which has no factors and no lists of fixed length. */
function asStored(type: DataType): DataType {
  if (type.kind === "list") return { kind: "list", item: asStored(type.item) };
  return type.kind === "factor" ? { kind: "string" } : type;
}

async function refuseRepeatedKeys(execution: Execution, source: Sql, keys: readonly string[]): Promise<void> {
  const key = joinSql(keys.map((name) => id(name)));
  const query = sql`SELECT ${key} FROM ${source} GROUP BY ${key} HAVING count(*) > 1 ORDER BY ALL LIMIT 1`;
  const [repeated] = toRows(await execution.query(query));
  if (!repeated) return;
  const shown = Object.entries(repeated).map(([name, value]) => `${name} ${value}`);
  throw invalidInput(`Several of the rows to merge have ${shown.join(", ")}.`, {
    remedy: "Keep one of them, or add a column to the key, on (--on).",
  });
}
