import { basename, resolve } from "node:path";
import { isUrl, urlNames } from "@duckomics/core";
import { isParquetResource, MAX_CHECKED_BYTES } from "@duckomics/datapackage";
import type { DuckDBMatrix } from "@duckomics/duckdb-array";
import { deferred, type OpenOptions, orderedQuery, type Sql, sql } from "@duckomics/duckdb-frame/engine";
import type { Command } from "commander";
import { isPackage } from "../../storage/is-package.js";
import { asStoredEntries, packedGenotypesLayout } from "../../storage/layouts/packed-genotypes.js";
import { packedPanelLayout, scanPanelCalls } from "../../storage/layouts/packed-panel.js";
import { listedBytes, type PackageReader } from "../../storage/package-reader.js";
import { usePackage } from "../../storage/read-parquet.js";
import { type CommonFlags, createCommand, runJob } from "../command.js";
import { openTable } from "../open-table.js";
import { type Format, formatOption, printQuery } from "../print-query.js";

export function sqlCommand(description: string): Command {
  return createCommand("sql", description)
    .argument("<path>", "a package, or a Parquet, CSV, JSON or BED file")
    .argument("<query>", "a SELECT, DESCRIBE, SUMMARIZE or SHOW TABLES statement, in quotes")
    .addOption(formatOption())
    .action((path: string, text: string, flags: CommonFlags & { format: Format }) =>
      runJob(flags, async (job) => printQuery(await tablesAt(path, job.run), text, flags.format, job)),
    );
}

/**
 * The tables at a path, as SQL, by the names that a query knows them under. A package's are its resources as
 * they are stored, with packed genotypes unpacked, and a nested package's have its name and a slash in front. A lone table has its file's name
 * without extensions, and is also `data`.
 */
async function tablesAt(path: string, options: OpenOptions): Promise<Map<string, Sql>> {
  if (await isPackage(path)) return new Map(await usePackage(path, options, resourceTables));
  const table = await openTable(path, options);
  const rows = deferred(async (execution) => sql`(${orderedQuery(await table.toRelation(execution))})`);
  const stem = basename(isUrl(path) ? urlNames(path).join("/") : resolve(path)).replace(/(?<=.)\..*/, "");
  return new Map([stem.toLowerCase(), "data"].map((name) => [name, rows]));
}

async function resourceTables(reader: PackageReader): Promise<[string, Sql][]> {
  const tables: [string, Sql][] = [];
  for (const resource of reader.descriptor.resources) {
    if (resource.layout === packedGenotypesLayout.name) {
      tables.push([resource.name, asStoredEntries(await reader.read<DuckDBMatrix>(resource))]);
    } else if (isParquetResource(resource)) {
      // Making a view counts as a scan, and a query should not wait for large resources that it does not name.
      const unchecked = (listedBytes(resource) ?? 0) > MAX_CHECKED_BYTES;
      const scan =
        resource.layout === packedPanelLayout.name
          ? await scanPanelCalls(resource, reader, unchecked)
          : (await reader.source(resource)).scanWith({ unchecked });
      tables.push([resource.name, scan]);
    }
    if (resource.layout !== "nested_experiment") continue;
    for (const [name, scan] of await reader.useNested(resource, resourceTables)) {
      tables.push([`${resource.name}/${name}`, scan]);
    }
  }
  return tables;
}
