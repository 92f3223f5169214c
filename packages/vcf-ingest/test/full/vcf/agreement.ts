// Compares a conversion with VCF text, value by value and in bounded memory.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { defaultSession, literalPath, sql, toValues } from "@duckomics/duckdb-frame/engine";
import { type VcfColumn, type VcfToParquetResult, vcfToParquet } from "@duckomics/vcf-ingest";
import { expectedValue, splitRecord, type TextRecord } from "../../vcf/support/reference.js";

export const quiet = { onWarning: () => undefined };

/** The records that a program prints. */
export async function* recordsFrom(program: string, args: string[]): AsyncGenerator<TextRecord> {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "ignore"] });
  try {
    for await (const line of createInterface(child.stdout))
      if (line !== "" && !line.startsWith("#")) yield splitRecord(line);
  } finally {
    child.kill();
  }
}

/** The sites once, and the samples' values as a tidy table of their own, so that no site is compared for each sample. */
export async function convertApart(input: string, scratch: () => string) {
  const sites = await vcfToParquet(input, scratch(), { ...quiet, samples: [] });
  const whole = await vcfToParquet(input, scratch(), { ...quiet, tidyFormat: true });
  return { sites, whole };
}

async function* valuesOf({ path }: VcfToParquetResult, columns: readonly VcfColumn[]) {
  const names = columns.map(({ column }) => column);
  const query = sql`SELECT COLUMNS(lambda name: name IN ${names}) FROM read_parquet(${literalPath(path)})`;
  for await (const batch of defaultSession().stream(query, { batchRows: 8192 })) {
    yield { length: batch.length, values: batch.columns.map((column) => toValues(column)) };
  }
}

function alike(ours: unknown, theirs: unknown, tolerance: number): boolean {
  if (Object.is(ours, theirs)) return true;
  if (Array.isArray(ours) && Array.isArray(theirs)) {
    return ours.length === theirs.length && ours.every((item, i) => alike(item, theirs[i], tolerance));
  }
  return (
    typeof ours === "number" &&
    typeof theirs === "number" &&
    Math.abs(ours - theirs) <= tolerance * Math.abs(theirs)
  );
}

/** The first few differences. `records` is called for the sites, and again for the samples. */
export async function differences(
  { sites, whole }: Awaited<ReturnType<typeof convertApart>>,
  records: () => AsyncGenerator<TextRecord>,
  compared: (column: VcfColumn) => boolean = () => true,
): Promise<string[]> {
  const found: string[] = [];
  const version = Number(/VCFv(\d\.\d)/.exec(whole.header)?.[1] ?? 4.2);
  const tables = [
    { table: sites, groups: ["SITE", "INFO"], rowsOfRecord: 1 },
    { table: whole, groups: ["FORMAT"], rowsOfRecord: whole.samples.length },
  ];
  for (const { table, groups, rowsOfRecord } of tables) {
    const all = table.columns.filter(({ group }) => groups.includes(group));
    const columns = all.filter(compared);
    if (columns.length === 0) continue;
    const tags = new Set([...all.map(({ tag }) => tag), ".", ""]);
    const reference = records();
    let record: TextRecord | undefined;
    let row = 0;
    for await (const { length, values } of valuesOf(table, columns)) {
      for (let i = 0; i < length && found.length < 5; i++, row++) {
        if (row % rowsOfRecord === 0) {
          record = (await reference.next()).value;
          if (!record) return [...found, "there are too many rows"];
          const used = table === sites ? [...record.info.keys()] : record.format;
          found.push(...used.filter((tag) => !tags.has(tag)).map((tag) => `${tag} has no column`));
        }
        for (const [k, column] of columns.entries()) {
          const expected = expectedValue(record as TextRecord, column, row % rowsOfRecord, version);
          // bcftools prints six digits.
          if (alike(values[k][i], expected, column.kind.startsWith("float") ? 6e-6 : 0)) continue;
          found.push(
            `${column.name} in row ${row} is ${JSON.stringify(values[k][i])}, not ${JSON.stringify(expected)}`,
          );
        }
      }
    }
    if (found.length === 0 && !(await reference.next()).done) found.push("there are too few rows");
    await reference.return(undefined);
  }
  return found;
}
