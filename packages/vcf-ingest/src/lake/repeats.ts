// Finds the rows of a table that a load repeats or calls again. It looks at values, so a renamed file is known too.
import { DuckomicsError, listNames } from "@duckomics/core";
import {
  allOf,
  cast,
  type Execution,
  id,
  joinSql,
  type Literal,
  type NamedType,
  openParquet,
  type Sql,
  sql,
  toRows,
  toValues,
} from "@duckomics/duckdb-frame/engine";
import type { VcfToParquetResult } from "../vcf/index.js";
import type { TableRef } from "./table-name.js";

/** Columns whose range in the new rows lets the lake skip most of its files. */
const RANGE_COLUMNS = ["SAMPLE_ID", "CHROM", "POS"];
export const VARIANT_KEY: readonly string[] = ["CHROM", "POS", "REF", "ALT"];

/** How a table's rows relate to a load's samples, in the tidy form or the wide. */
interface SampleTerms {
  /** A tidy row's sample. In the wide form the load's samples count as one, which is null. */
  readonly sample: Sql;
  /** Whether a row has calls of the load's samples. */
  readonly isLoaded: Sql;
  /** Whether it has calls that the load has no column for. */
  readonly isShared: Sql;
}

/**
 * Deletes the earlier calls that the converted rows take the place of, and gives the warnings about that.
 * It throws if the rows were all loaded before, or if it is not clear which earlier calls are outdated.
 */
export async function resolveRepeats(
  execution: Execution,
  table: TableRef,
  converted: VcfToParquetResult,
  replaceSamples = false,
): Promise<string[]> {
  const columns = await execution.describe(sql`FROM ${table.sql}`);
  const names = new Set(converted.fields.map(({ column }) => column));
  const terms = sampleTerms(columns, names, converted);
  if (replaceSamples) {
    await deleteCalls(execution, table, terms, sql`TRUE`);
    return [];
  }
  const paths = converted.files.map(({ path }) => path);
  const { scan: rows } = await openParquet(paths, { session: execution.session });
  const near = await rangesOf(
    execution,
    rows,
    RANGE_COLUMNS.filter((name) => names.has(name)),
  );
  if ((await execution.query(sql`SELECT 1 FROM ${table.sql} WHERE ${near} LIMIT 1`)).length === 0) return [];

  const values = columns.flatMap(({ name, type }) => (names.has(name) ? cast(id(name), type) : []));
  const digest = sql`hash(row(${joinSql(values)}))`;
  const isRepeat = sql`${digest} IN (SELECT ${digest} FROM ${table.sql} WHERE ${near})`;
  const repeats = await countRepeats(execution, table, sql`SELECT ${terms.sample}, ${isRepeat} FROM ${rows}`);
  const hasCalls = converted.samples.length > 0 && [...names].some(isCallColumn);
  if (!hasCalls || !VARIANT_KEY.every((name) => names.has(name))) {
    const warning = `${repeats} of the ${converted.rows} rows were in the table ${table.label} already, and are now there twice.`;
    return repeats > 0 ? [warning] : [];
  }

  // A sample is called again if one of its variants has new values. Its alleles at a position may then differ too.
  const key = sql`${terms.sample} AS sample, CHROM, POS, REF, ALT`;
  const site = sql`new.sample IS NOT DISTINCT FROM old.sample AND new.CHROM = old.CHROM AND new.POS = old.POS`;
  const variant = sql`${site} AND new.REF IS NOT DISTINCT FROM old.REF AND new.ALT IS NOT DISTINCT FROM old.ALT`;
  const outdated = sql`
    WITH new AS (SELECT ${key}, ${isRepeat} AS is_repeat FROM ${rows}),
      old AS (SELECT ${key}, rowid AS id FROM ${table.sql} WHERE ${near} AND ${terms.isLoaded}),
      recalled AS (SELECT DISTINCT new.sample FROM new JOIN old ON ${variant} WHERE NOT is_repeat),
      spans AS (
        SELECT new.sample, CHROM, min(POS) AS low, max(POS) AS high
        FROM new SEMI JOIN recalled ON new.sample IS NOT DISTINCT FROM recalled.sample GROUP BY ALL)
    SELECT id, sample, EXISTS (FROM new WHERE ${site}) AS is_replaced FROM old
    WHERE EXISTS (FROM new WHERE ${variant}) OR EXISTS (
      FROM spans WHERE spans.sample IS NOT DISTINCT FROM old.sample AND spans.CHROM = old.CHROM
        AND old.POS BETWEEN low AND high)`;
  const groups = toRows<{ sample: string | null; total: number; kept: number }>(
    await execution.query(sql`
      SELECT sample, count(*) AS total, count(*) FILTER (NOT is_replaced) AS kept FROM (${outdated}) GROUP BY 1 ORDER BY 1`),
  );
  if (groups.length === 0) return [];
  const samplesOf = (some: typeof groups): string =>
    listNames(some.flatMap(({ sample }) => sample ?? converted.samples));
  const unclear = groups.filter(({ kept }) => kept > 0);
  if (unclear.length > 0) {
    const problem = `This load calls ${samplesOf(unclear)} again, and between its positions the table ${table.label} has earlier calls that it lacks, which would be left out of date.`;
    const remedy =
      "Set replaceSamples (--replace-samples) to drop all earlier rows of its samples, or use ducklakeMerge (lake merge) to keep those calls.";
    throw new DuckomicsError("TARGET_EXISTS", problem, { remedy });
  }
  await deleteCalls(execution, table, terms, sql`${near} AND rowid IN (SELECT id FROM (${outdated}))`);
  const count = groups.reduce((sum, { total }) => sum + total, 0);
  return [
    `Replaced ${count} earlier ${count === 1 ? "row" : "rows"} of ${samplesOf(groups)} in the table ${table.label}.`,
  ];
}

function isCallColumn(name: string): boolean {
  return name === "SAMPLE_ID" || name.startsWith("FORMAT_");
}

function sampleTerms(
  columns: readonly NamedType[],
  loaded: Set<string>,
  { samples }: VcfToParquetResult,
): SampleTerms {
  if (loaded.has("SAMPLE_ID")) {
    const isLoaded = sql`SAMPLE_ID IN (SELECT unnest(${samples}::VARCHAR[]))`;
    return { sample: id("SAMPLE_ID"), isLoaded, isShared: sql`FALSE` };
  }
  const hasAny = (isLoaded: boolean): Sql => {
    const calls = columns.filter(({ name }) => isCallColumn(name) && loaded.has(name) === isLoaded);
    // A list, since a chain of ANDs over thousands of samples would be nested too deeply.
    return sql`list_contains([${joinSql([sql`FALSE`, ...calls.map(({ name }) => sql`${id(name)} IS NOT NULL`)])}], TRUE)`;
  };
  return { sample: sql`NULL::VARCHAR`, isLoaded: hasAny(true), isShared: hasAny(false) };
}

/** The condition that each of the columns lies within its range in `rows`. */
async function rangesOf(execution: Execution, rows: Sql, names: readonly string[]): Promise<Sql> {
  const bounds = names.flatMap((name) => [sql`min(${id(name)})`, sql`max(${id(name)})`]);
  const { columns } = await execution.query(sql`SELECT ${joinSql([...bounds, 1])} FROM ${rows} LIMIT 1`);
  const limits = columns.map((column) => toValues<Literal>(column)[0]);
  return allOf(
    names.flatMap((name, i) =>
      limits[2 * i] === null ? [] : sql`${id(name)} BETWEEN ${limits[2 * i]} AND ${limits[2 * i + 1]}`,
    ),
  );
}

/** `flags` has each new row's sample, and whether the table has the row. It throws if that is so for a whole sample. */
async function countRepeats(execution: Execution, table: TableRef, flags: Sql): Promise<number> {
  const counts = await execution.query(sql`
    SELECT sample, count(*) AS total, count(*) FILTER (is_repeat) AS repeats
    FROM (${flags}) AS flags (sample, is_repeat) GROUP BY 1 ORDER BY 1`);
  const groups = toRows<{ sample: string | null; total: number; repeats: number }>(counts);
  const whole = groups.filter(({ total, repeats }) => repeats === total);
  if (whole.length === 0) return groups.reduce((sum, { repeats }) => sum + repeats, 0);
  const samples = whole.flatMap((group) => group.sample ?? []);
  const which = samples.length > 0 ? `these rows of ${listNames(samples)}` : "these rows";
  const problem = `The table ${table.label} already has all ${which}: they were loaded before.`;
  const remedy =
    "Set replaceSamples (--replace-samples) to replace their rows, overwrite to replace the table, or allowDuplicates to add them again.";
  throw new DuckomicsError("TARGET_EXISTS", problem, { remedy });
}

async function deleteCalls(
  execution: Execution,
  table: TableRef,
  terms: SampleTerms,
  condition: Sql,
): Promise<void> {
  const rows = sql`FROM ${table.sql} WHERE ${terms.isLoaded} AND ${condition}`;
  if ((await execution.query(sql`SELECT 1 ${rows} AND ${terms.isShared} LIMIT 1`)).length > 0) {
    const problem = `The table ${table.label} has earlier calls of these samples, in rows that hold other calls too.`;
    const remedy = "Use ducklakeMerge (lake merge), which updates only these samples' columns.";
    throw new DuckomicsError("TARGET_EXISTS", problem, { remedy });
  }
  await execution.run(sql`DELETE ${rows}`);
}
