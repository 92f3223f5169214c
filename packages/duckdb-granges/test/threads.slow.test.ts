import { Session } from "@duckomics/duckdb-frame";
import { useScratch } from "@duckomics/testing";
import { expect, test, vi } from "vitest";
import { granges, readRanges, writeRanges } from "../src/index.js";

const scratch = useScratch();

test("millions of stored ranges are searched on threads, with the hits of a test of every pair", async () => {
  const start = new Int32Array(4_300_000).map((_, i) => 1 + ((i * 7919) % 99_999_989));
  const end = start.map((from, i) => from + (i % 700));
  const regions = [5_000, 31_000_000, 31_000_900, 99_000_000].map((from, k) => [from, from + 20_000 * k]);
  const expected = [];
  for (let i = 0; i < start.length; i++)
    for (let k = 0; k < regions.length; k++)
      if (regions[k][0] <= end[i] && regions[k][1] >= start[i]) expected.push([i, k]);
  expect(expected.length).toBeGreaterThan(4000);

  const file = scratch("reads.parquet");
  await writeRanges(granges({ seqnames: "1", start, end }), file);
  await using session = new Session({ threads: 3 });
  const run = vi.spyOn(session.executor, "run");
  const subject = granges(
    { seqnames: "1", start: regions.map(([from]) => from), end: regions.map(([, to]) => to) },
    { session },
  );
  const hits = await (await readRanges(file, { session })).findOverlaps(subject).toColumns();
  expect(Array.from(hits.query, (row, i) => [row, hits.subject[i]])).toEqual(expected);
  expect(run.mock.calls.map(([{ inline }]) => inline)).toEqual([false]);
});
