// Counts and tables as the text files that other tools write.
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeMatrixMarket } from "@duckomics/duckdb-array";
import { defaultSession, sql } from "@duckomics/duckdb-frame/engine";
import type { Bench } from "../harness/bench.js";
import { GENES, matrixWorkload, openCounts } from "./matrix.js";

const TABLE_CELLS = 5000;
const TABLE_ROWS = 5_000_000;

function lines(count: number, line: (i: number) => string): string {
  return Array.from({ length: count }, (_, i) => `${line(i)}\n`).join("");
}

/** The matrix workload as a 10x folder, uncompressed. */
export async function tenxWorkload(bench: Bench): Promise<string> {
  const workload = await matrixWorkload(bench);
  return bench.data(`tenx-${workload.cells}`, async (folder) => {
    await writeMatrixMarket(await openCounts(workload), join(folder, "matrix.mtx"));
    writeFileSync(
      join(folder, "genes.tsv"),
      lines(GENES, (i) => `ENSG${i}\tGENE${i}`),
    );
    writeFileSync(
      join(folder, "barcodes.tsv"),
      lines(workload.cells, (i) => `cell${i}-1`),
    );
  });
}

/** The first 5,000 cells of the matrix workload, as a CSV file with a column for each. */
export async function countTableWorkload(bench: Bench): Promise<string> {
  const workload = await matrixWorkload(bench);
  const cells = Math.round(TABLE_CELLS * bench.options.scale);
  const folder = await bench.data(`count-table-${cells}`, async (staging) => {
    const file = join(staging, "counts.csv");
    const counts = (await openCounts(workload)).subset({ cols: { start: 0, end: cells } });
    writeFileSync(file, `gene,${Array.from({ length: cells }, (_, i) => `cell${i}`)}\n`);
    for (let start = 0; start < GENES; start += 2000) {
      const rows = await counts.subset({ rows: { start, end: start + 2000 } }).toArray();
      appendFileSync(
        file,
        lines(rows.length, (i) => `ENSG${start + i},${rows[i]}`),
      );
    }
  });
  return join(folder, "counts.csv");
}

/** Five million rows of integers, decimals, text and booleans. */
export async function longTableWorkload(bench: Bench, format: "csv" | "json"): Promise<string> {
  const rows = Math.round(TABLE_ROWS * bench.options.scale);
  const name = format === "csv" ? "table.csv" : "table.ndjson";
  const folder = await bench.data(`long-table-${format}-${rows}`, (staging) =>
    defaultSession().run(sql`COPY (
      SELECT i AS id, 'chr' || i % 22 AS chrom, hash(i) % 100000 AS pos, hash(-i) % 99991 / 1000 AS score,
        'gene ' || i % 20000 AS gene, i % 2 = 0 AS pass
      FROM range(${rows}) AS numbers(i)) TO ${join(staging, name)} (FORMAT ${format})`),
  );
  return join(folder, name);
}
