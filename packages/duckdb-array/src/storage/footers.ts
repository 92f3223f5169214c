import { type Execution, type ParquetSource, sql, toRows } from "@duckomics/duckdb-frame/engine";
import type { AxisLabels } from "../plan/plan.js";

/** The footer key of a part whose entries are distinct and sorted. It lists the key columns, slowest first. */
export const ORDER_KEY = "duckomics.order";
/** The footer key of an `ArrayDescription`. */
export const DESCRIPTION_KEY = "duckomics.array";

/** What entries alone cannot tell about a free-standing array. After appends, the latest version holds. */
export interface ArrayDescription {
  readonly version: number;
  readonly keycols: readonly string[];
  readonly datacol: string;
  readonly shape: readonly number[];
  readonly labels: AxisLabels;
  readonly grid?: readonly number[];
}

/** A column's statistics over one file. Each is null where a row group does not record it. */
export interface ColumnFacts {
  readonly least: number | null;
  readonly greatest: number | null;
  readonly nulls: number | null;
}

export interface Footer {
  readonly file: string;
  readonly columns: Map<string, ColumnFacts>;
  readonly metadata: Map<string, string>;
}

export async function readFooters(execution: Execution, parquet: ParquetSource): Promise<Footer[]> {
  const { files } = parquet;
  const [statistics, metadata] = await Promise.all([
    execution.query(
      sql`
      SELECT file_name AS file, path_in_schema AS name,
        CASE WHEN count(low) = count(*) THEN min(low) END AS least,
        CASE WHEN count(high) = count(*) THEN max(high) END AS greatest,
        CASE WHEN count(stats_null_count) = count(*) THEN sum(stats_null_count)::DOUBLE END AS nulls
      FROM (SELECT *, TRY_CAST(stats_min_value AS DOUBLE) AS low, TRY_CAST(stats_max_value AS DOUBLE) AS high
        FROM ${parquet.footers("parquet_metadata")} WHERE row_group_num_rows > 0)
      GROUP BY ALL`,
      {},
    ),
    execution.query(
      sql`
      SELECT file_name AS file, decode(key) AS key, decode(value) AS value FROM ${parquet.footers("parquet_kv_metadata")}
      WHERE key IN (encode(${ORDER_KEY}), encode(${DESCRIPTION_KEY}))`,
      {},
    ),
  ]);
  const footers = new Map<string, Footer>(
    files.map((file) => [file, { file, columns: new Map(), metadata: new Map() }]),
  );
  for (const { file, name, ...facts } of toRows<ColumnFacts & { file: string; name: string }>(statistics)) {
    footers.get(file)?.columns.set(name, facts);
  }
  for (const { file, key, value } of toRows<Record<string, string>>(metadata))
    footers.get(file)?.metadata.set(key, value);
  return files.map((file) => footers.get(file) as Footer);
}

export function latestDescription(footers: readonly Footer[]): ArrayDescription | undefined {
  return footers
    .flatMap(({ metadata }) => metadata.get(DESCRIPTION_KEY) ?? [])
    .map((text): ArrayDescription => JSON.parse(text))
    .sort((a, b) => b.version - a.version)[0];
}

/** The axes that the files, one after another, are sorted by, if their footers prove it. */
export function provenOrder(footers: readonly Footer[], keycols: readonly string[]): number[] | undefined {
  const claim = footers[0]?.metadata.get(ORDER_KEY);
  if (claim === undefined) return undefined;
  const names: string[] = JSON.parse(claim);
  const order = names.map((name) => keycols.indexOf(name));
  if (order.length !== keycols.length || order.includes(-1)) return undefined;
  let previous = 0;
  for (const { metadata, columns } of footers) {
    const { least = null, greatest = null } = columns.get(names[0]) ?? {};
    if (metadata.get(ORDER_KEY) !== claim || least === null || greatest === null || least <= previous)
      return undefined;
    previous = greatest;
  }
  return order;
}
