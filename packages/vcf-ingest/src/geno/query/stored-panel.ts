import { resolve } from "node:path";
import { DuckomicsError, invalidInput, isUrl, mapConcurrent, withLocalFiles } from "@duckomics/core";
import { copyPackage, partChecker, readDescriptor, resourceFiles } from "@duckomics/datapackage";
import {
  id,
  joinSql,
  type OpenOptions,
  openOptions,
  openParquet,
  type ParquetSource,
  type Sql,
  sql,
  withSession,
} from "@duckomics/duckdb-frame/engine";
import {
  fitsPacked,
  type GenoInfo,
  infoOf,
  PACKED_PANEL,
  TABLES,
  type TableName,
} from "../parquet/tables.js";
import { type Legend, legendOf, unpackCalls } from "../parquet/unpack-calls.js";

/** One package, as it was when it was opened. */
export interface StoredPanel {
  readonly dir: string;
  /** Its `datasetId` is the name that it was opened under. */
  readonly info: GenoInfo;
  readonly markers: ParquetSource;
  readonly genotypes: ParquetSource;
  /** If not, `genotypes` is a plain table, with a row for each call. */
  readonly isPacked: boolean;
}

export async function openPanel(dir: string, options: OpenOptions, alias?: string): Promise<StoredPanel> {
  if (isUrl(dir))
    return withLocalFiles(
      [dir],
      withSession(openOptions(options)),
      ([copy]) => openPanel(copy, options, alias),
      copyPackage,
    );
  const descriptor = await readDescriptor(dir);
  const info = infoOf(descriptor);
  const resources = ["markers", "genotypes"].flatMap(
    (table) => descriptor.resources.find(({ name }) => name === table) ?? [],
  );
  if (!info || resources.length < 2) {
    const remedy = "Make one with genoToParquet or `duckomics geno`.";
    throw invalidInput("this package is not a panel of genotypes.", { file: dir, remedy });
  }
  const [markers, genotypes] = await mapConcurrent(resources, async (resource) =>
    openParquet(await resourceFiles(dir, resource), { ...options, checkFile: partChecker(dir, resource) }),
  );
  const { datasetId, markerCount, samples } = info;
  const isPacked = resources[1].layout === PACKED_PANEL;
  if (
    (isPacked && !fitsPacked(resources[1], info)) ||
    markers.rowCount !== markerCount ||
    genotypes.rowCount !== markerCount * (isPacked ? 1 : samples.length)
  ) {
    const details = { file: dir, remedy: "Convert it again." };
    throw new DuckomicsError("INCOMPLETE", "its files do not match its descriptor.", details);
  }
  return {
    dir: resolve(dir),
    info: { ...info, datasetId: alias ?? datasetId },
    markers,
    genotypes,
    isPacked,
  };
}

/** A table's columns from `source`, with the name that the panel was opened under as its `dataset_id`. */
export function selectTable(panel: StoredPanel, table: TableName, source: Sql): Sql {
  const columns = TABLES[table].map((name) =>
    name === "dataset_id" ? sql`${panel.info.datasetId} AS dataset_id` : id(name),
  );
  return sql`SELECT ${joinSql(columns)} FROM ${source}`;
}

/** The parts of `genotypes` that hold any of the markers, which are in ascending order. Never none. */
export function partsWith({ genotypes, info, isPacked }: StoredPanel, markers: readonly number[]): string[] {
  let lastMarker = 0;
  let next = 0;
  const parts = genotypes.files.filter((_, part) => {
    lastMarker += genotypes.rowCounts[part] / (isPacked ? 1 : info.samples.length);
    const before = next;
    while (next < markers.length && markers[next] <= lastMarker) next++;
    return next > before;
  });
  return parts.length > 0 ? parts : genotypes.files.slice(0, 1);
}

export function scanParts({ genotypes }: StoredPanel, files = genotypes.files): Sql {
  // The parts have the same types, so DuckDB need not read every footer before it starts.
  return genotypes.scanWith({ files, arguments: { union_by_name: sql`false` } });
}

/** The calls in the rows of `genotypes` that store `markerCount` markers, for use after FROM. */
export function callsIn(
  panel: StoredPanel,
  stored: Sql,
  markerCount: number,
  legend: Legend = legendOf(panel.info),
): Sql {
  return panel.isPacked
    ? sql`(${unpackCalls(stored, legend, markerCount * panel.info.samples.length)})`
    : stored;
}

export function unionAll(queries: readonly Sql[]): Sql {
  return joinSql(
    queries.map((query) => sql`(${query})`),
    sql` UNION ALL `,
  );
}
