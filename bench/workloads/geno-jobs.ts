// Our side of the genotype suite. Each job runs in a process of its own, for its peak memory.
import { statSync } from "node:fs";
import { join } from "node:path";
import { defaultSession, id, rawSql, sql, toFloat64 } from "@duckomics/duckdb-frame/engine";
import {
  agg,
  type Frame,
  type GenoPanels,
  genoToParquet,
  openGeno,
  readFrame,
  readGenoStore,
} from "duckomics";
import { type Measurement, time } from "../harness/measure.js";

type Answer = Promise<ArrayLike<number>>;

async function column(table: Frame, name: string): Promise<Float64Array> {
  return toFloat64((await table.select(name).toBatch()).columns[0]);
}

/** The methods of the peer's `Panel`, with the same arguments. */
const QUERIES = {
  lookup: (panels: GenoPanels, markers: string): Answer => column(panels.genotypes({ markers }), "dosage"),
  scan: (panels: GenoPanels, chr: string, from: number, to: number): Answer =>
    column(panels.genotypes({ chr, Mb: [from, to] }), "dosage"),
  mean: (panels: GenoPanels, samples?: string[]): Answer =>
    column(panels.meanDosage({ samples }), "mean_dosage"),
  join: async (panels: GenoPanels, chr: string, phenotypes: string): Answer => {
    const calls = panels.joinPhenotypes(await readFrame(phenotypes), { chr });
    const means = calls.groupBy("marker_index", "dosage").summarize({ mean: agg.mean("trait") });
    return column(
      means.filter((d) => d.dosage !== undefined),
      "mean",
    );
  },
  export: async (panels: GenoPanels, chr: string, from: number, to: number, folder: string): Answer => {
    await panels.exportQtl2(join(folder, "ours"), {
      chr,
      Mb: [from, to],
      overwrite: true,
      onWarning: () => {},
    });
    return [];
  },
  exportParquet: async (
    panels: GenoPanels,
    chr: string,
    from: number,
    to: number,
    folder: string,
  ): Answer => {
    await panels.exportParquet(join(folder, "ours.parquet"), { chr, Mb: [from, to], overwrite: true });
    return [];
  },
};

export type QueryName = keyof typeof QUERIES;

/** A missing dosage is -1, which JSON can carry. */
export async function query(
  name: QueryName,
  dirs: string[],
  args: unknown[],
): Promise<Measurement<number[]>> {
  const panels = await openGeno(dirs);
  const work = QUERIES[name] as (panels: GenoPanels, ...args: unknown[]) => Answer;
  const { seconds, result } = await time(() => work(panels, ...args));
  return { seconds, result: Array.from(result, (value) => (Number.isNaN(value) ? -1 : value)) };
}

export async function ingest(file: string, dir: string): Promise<number[]> {
  const { markerCount, samples } = await genoToParquet(file, dir);
  return [markerCount, samples.length];
}

/** What a scanner of the store would have to do before its first row. */
export async function rebuild(store: string): Promise<void> {
  await readGenoStore(store);
}

const SQL_MEANS = {
  "a range": "WHERE m.chr = '10' AND m.Mb BETWEEN 50 AND 60",
  "all markers": "",
};

/** The same SQL on the views in a DuckDB file, and on tables loaded into one. */
export async function viewsAndTables(dir: string, folder: string): Promise<ViewsAndTables> {
  const session = defaultSession();
  const [views, tables] = [join(folder, "views.duckdb"), join(folder, "tables.duckdb")];
  await openGeno(dir, { database: views });
  await session.run(sql`ATTACH ${views} AS views; ATTACH ${tables} AS tables`);
  const start = performance.now();
  await session.run(sql`
    CREATE TABLE tables.markers_latest AS FROM views.markers_latest;
    CREATE TABLE tables.genotypes_latest AS FROM views.genotypes_latest;
    CHECKPOINT tables`);
  const load = (performance.now() - start) / 1000;
  const runs = [];
  for (const [name, condition] of Object.entries(SQL_MEANS)) {
    const means = (catalog: string): Promise<Measurement<number[]>> =>
      time(async () => {
        const { columns } = await session.query(sql`
          SELECT avg(dosage) FROM ${id(catalog)}.genotypes_latest JOIN ${id(catalog)}.markers_latest m
          USING (dataset_id, marker_index) ${rawSql(condition)} GROUP BY marker_index ORDER BY marker_index`);
        return [...toFloat64(columns[0])];
      });
    runs.push({ name, views: await means("views"), tables: await means("tables") });
  }
  return { load, bytes: statSync(tables).size, runs };
}

export interface ViewsAndTables {
  load: number;
  bytes: number;
  runs: { name: string; views: Measurement<number[]>; tables: Measurement<number[]> }[];
}
