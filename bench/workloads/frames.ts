// A table of 10 million reads, and one of 100,000 genes to join it to.
import { join } from "node:path";
import { sql } from "@duckomics/duckdb-frame";
import type { Bench } from "../harness/bench.js";

const ROWS = 10_000_000;
const GENES = 100_000;

export interface FrameWorkload {
  readonly reads: string;
  readonly genes: string;
  readonly rows: number;
}

/** Generates the workload once, with `times` as many reads. Every value is a hash of the row's number. */
export async function frameWorkload(bench: Bench, times = 1): Promise<FrameWorkload> {
  const rows = Math.round(ROWS * times * bench.options.scale);
  const folder = await bench.data(`frames-${rows}`, async (staging) => {
    await sql`
      SELECT range::INTEGER AS id,
        (hash(range * 4) % ${GENES})::INTEGER AS gene,
        'sample' || hash(range * 4 + 1) % 500 AS sample,
        (hash(range * 4 + 2) % 200)::INTEGER AS depth,
        (hash(range * 4 + 3) % 1000000007) / 1e7 AS quality
      FROM range(${rows})`.writeParquet(join(staging, "reads.parquet"));
    await sql`
      SELECT range::INTEGER AS gene, (hash(range) % 22 + 1)::INTEGER AS chrom FROM range(${GENES})
    `.writeParquet(join(staging, "genes.parquet"));
  });
  return { reads: join(folder, "reads.parquet"), genes: join(folder, "genes.parquet"), rows };
}
