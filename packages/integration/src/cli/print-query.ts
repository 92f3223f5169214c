import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { invalid, runOptions } from "@duckomics/core";
import { type Frame, formatTable, frame, sql as query } from "@duckomics/duckdb-frame";
import {
  defaultSession,
  id,
  rawSql,
  type Sql,
  sliceBatch,
  sql,
  sqlNames,
} from "@duckomics/duckdb-frame/engine";
import { Option } from "commander";
import type { Job } from "./command.js";

/** The method that writes each format other than the aligned table. */
const WRITERS = { csv: "writeCSV", tsv: "writeTSV", json: "writeJSON", parquet: "writeParquet" } as const;

export type Format = "table" | keyof typeof WRITERS;

/** A table is aligned in memory, and is for reading. */
const MAX_TABLE_ROWS = 10_000;

export function formatOption(): Option {
  return new Option("--format <format>", "the output format")
    .choices(["table", ...Object.keys(WRITERS)])
    .default("table");
}

/** Runs a person's query over views of the tables. */
export function printQuery(
  tables: ReadonlyMap<string, Sql>,
  text: string,
  format: Format,
  job: Job,
): Promise<void> {
  // The views' sources stay open, and are checked for changes, for as long as this execution lasts.
  return defaultSession().execute(async (execution) => {
    const names = sqlNames([...tables.keys()]);
    for (const [i, table] of [...tables.values()].entries()) {
      await execution.run(sql`CREATE VIEW ${id(names[i])} AS FROM ${table}`);
    }
    // DuckDB's own list would also have the tables that the views are built from.
    if (/^\s*show\s+tables\s*;?\s*$/i.test(text))
      return printFrame(frame({ name: names.toSorted() }), format, job);
    const statement = rawSql(`${text.replace(/;\s*$/, "")}\n`);
    await printFrame(query`${statement}`, format, job, () => execution.run(sql`SELECT 1`));
  }, job.run);
}

/** Nothing is printed before the whole result is in and `verify` has passed. */
export async function printFrame<Row>(
  result: Frame<Row>,
  format: Format,
  job: Job,
  verify?: () => Promise<void>,
): Promise<void> {
  if (format === "table") {
    const rows = await result.head(MAX_TABLE_ROWS + 1).toBatch(runOptions(job.run));
    await verify?.();
    job.print(formatTable(sliceBatch(rows, 0, Math.min(rows.length, MAX_TABLE_ROWS)), { types: false }));
    if (rows.length > MAX_TABLE_ROWS) job.print("# There are more rows. --format csv prints them all.");
    return;
  }
  if (format === "parquet" && process.stdout.isTTY)
    throw invalid("Parquet cannot be shown in a terminal.", "Send it to a file, with > result.parquet.");
  const file = result.session.tempPath(`.${format}`);
  await result[WRITERS[format]](file, runOptions(job.run));
  await verify?.();
  await pipeline(createReadStream(file), process.stdout, { end: false });
}
