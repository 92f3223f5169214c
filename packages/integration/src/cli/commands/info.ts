import { statSync } from "node:fs";
import { formatBytes, runOptions } from "@duckomics/core";
import { visible } from "@duckomics/core/text";
import { isParquetResource } from "@duckomics/datapackage";
import type { Frame } from "@duckomics/duckdb-frame";
import { typeLabel } from "@duckomics/duckdb-frame/engine";
import type { Command } from "commander";
import { formatOutline, type Outline } from "../../experiment/outline.js";
import { isPackage } from "../../storage/is-package.js";
import { listedBytes, type PackageReader } from "../../storage/package-reader.js";
import { readModel } from "../../storage/read-model.js";
import { usePackage } from "../../storage/read-parquet.js";
import { type CommonFlags, counted, createCommand, type Job, runJob } from "../command.js";
import { openTable } from "../open-table.js";

/** What `--json` prints. */
interface Description {
  /** `null` for a plain collection of resources, or a table. */
  model: string | null;
  shape: readonly number[] | null;
  parts: Outline["parts"];
  /** Only Parquet resources have a size and columns. An array has a row for each stored entry. */
  resources: { name: string; layout?: string; rows?: number; bytes?: number; columns?: string[] }[];
}

export function infoCommand(description: string): Command {
  return createCommand("info", description)
    .argument("<path>", "a package, a Parquet file, or a folder of Parquet files")
    .option("--json", "print the description as JSON")
    .action((path: string, flags: CommonFlags & { json?: boolean }) =>
      runJob(flags, async (job) => {
        const description = (await isPackage(path))
          ? await usePackage(path, job.run, describePackage)
          : await describeTable(await openTable(path, job.run), job);
        job.print(flags.json ? JSON.stringify(description, null, 2) : formatDescription(description));
      }),
    );
}

async function describeTable(table: Frame, job: Job): Promise<Description> {
  const columns = (await table.fields()).map(({ name, type }) => `${name} <${typeLabel(type)}>`);
  return {
    model: null,
    shape: [await table.nrow(runOptions(job.run)), columns.length],
    parts: { columns },
    resources: [],
  };
}

/** Reads only the descriptor and footers. */
async function describePackage(reader: PackageReader): Promise<Description> {
  const outline = ((await readModel(reader)) as { outline?(): Outline }).outline?.();
  const resources: Description["resources"] = [];
  for (const resource of reader.descriptor.resources) {
    const source = isParquetResource(resource) ? await reader.source(resource) : undefined;
    const bytes = source?.remote
      ? listedBytes(resource)
      : source?.files.reduce((total, file) => total + statSync(file).size, 0);
    const columns = source?.fields.map((field) => field.name);
    resources.push({ name: resource.name, layout: resource.layout, rows: source?.rowCount, bytes, columns });
  }
  const model = reader.descriptor.model ?? null;
  return { model, shape: outline?.shape ?? null, parts: outline?.parts ?? {}, resources };
}

function formatDescription({ model, shape, parts, resources }: Description): string {
  const title = model ?? (shape ? "table" : "collection");
  const outline = formatOutline({ model: title, shape: shape ?? undefined, parts });
  const width = Math.max(...resources.map(({ name }) => name.length));
  const lines = resources.map(({ name, layout, rows, bytes }) => {
    const size = rows === undefined ? "" : `, ${counted(rows, "row")}, ${formatBytes(bytes ?? 0)}`;
    return visible(`  ${name.padEnd(width)}  ${layout ?? "files"}${size}`);
  });
  return lines.length > 0 ? `${outline}\n\nResources\n${lines.join("\n")}` : outline;
}
