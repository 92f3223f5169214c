// Files of `writeRanges` are decoded without DuckDB, and searched through bins. Both must change no result.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { readFooter } from "@duckomics/core/parquet";
import { useScratch } from "@duckomics/testing";
import { beforeAll, expect, test } from "vitest";
import { type GRanges, granges, readRanges, writeRanges } from "../src/index.js";

const scratch = useScratch();

function make(length: number, step: number, width: (i: number) => number, names: string[]) {
  const start = Int32Array.from({ length }, (_, i) => ((i * step) % 2_999_999) - 20_000);
  return {
    seqnames: Array.from({ length }, (_, i) => names[i % 2]),
    start,
    end: start.map((from, i) => from - 1 + width(i)),
    strand: Array.from({ length }, (_, i) => "+-*"[i % 3]),
  };
}
/** Two row groups of unsorted ranges, among them empty and long ones. */
const many = make(125_000, 7919, (i) => (i % 5000 === 7 ? 1e6 : (i * 37) % 900), ["a", "é"]);
/** With a long range, a sequence that the others lack, and a pile that overfills its bins. */
const few = make(300, 104_729, (i) => (i === 9 ? 1e6 : (i * 37) % 9000), ["c", "a"]);
for (let i = 201; i < 300; i += 2) [few.start[i], few.end[i]] = [50_000 - i, 50_400 + i];

let file: string;
beforeAll(async () => {
  file = scratch("many.parquet");
  await writeRanges(granges(many), file);
});

function everyPair(maxgap: number, ignoreStrand: boolean): number[][] {
  const pairs: number[][] = [];
  for (let i = 0; i < many.start.length; i++) {
    for (let k = 0; k < few.start.length; k++) {
      if (few.start[k] > many.end[i] + maxgap + 1 || few.end[k] < many.start[i] - maxgap - 1) continue;
      const isOpposite = ["+-", "-+"].includes(many.strand[i] + few.strand[k]);
      if (many.seqnames[i] === few.seqnames[k] && (ignoreStrand || !isOpposite)) pairs.push([i, k]);
    }
  }
  return pairs;
}

async function pairsOf(hits: ReturnType<GRanges["findOverlaps"]>): Promise<string> {
  const { query, subject } = await hits.toColumns({ onWarning: () => undefined });
  return Array.from(query, (row, i) => [row, subject[i]]).join(" ");
}

test.each([
  [-1, false],
  [40, true],
])(
  "with maxgap %d and ignoreStrand %s, the hits are those of a test of every pair",
  async (maxgap, ignoreStrand) => {
    const [stored, others, options] = [await readRanges(file), granges(few), { maxgap, ignoreStrand }];
    const expected = everyPair(maxgap, ignoreStrand);
    expect(expected.length).toBeGreaterThan(20_000);
    expect((await pairsOf(stored.findOverlaps(others, options))) === expected.join(" ")).toBe(true);
    const swapped = expected.map(([i, k]) => [k, i]).sort((a, b) => a[0] - b[0]);
    expect((await pairsOf(others.findOverlaps(stored, options))) === swapped.join(" ")).toBe(true);
  },
);

test("a folder's coordinates are decoded as they were written, whatever its encodings", async () => {
  const folder = scratch("folder");
  mkdirSync(folder);
  copyFileSync(file, `${folder}/1.parquet`);
  // With a float, the file is Parquet 1, which has no deltas.
  await writeRanges(granges({ ...few, score: Float64Array.from(few.start) }), `${folder}/2.parquet`);
  const ranges = await readRanges(folder);
  expect(await ranges.session.execute(async (run) => (await ranges.toTable(run)).stored)).toHaveLength(3);
  const { seqlevels, seqnames, start, end, strand } = await ranges.toArrays();
  const found = Array.from(start, (from, i) => [seqlevels[seqnames[i]], from, end[i], "+-*"[strand[i]]]);
  const written = [many, few].flatMap((part) =>
    part.seqnames.map((name, i) => [name, part.start[i], part.end[i], part.strand[i]]),
  );
  expect(found.join(" ") === written.join(" ")).toBe(true);
});

test("a flipped bit in any column, or a replaced file, is an error", async () => {
  for (const [i, { range }] of readFooter(file).groups[0].chunks.entries()) {
    const bytes = readFileSync(file);
    bytes[range[0] + (range[1] >> 1)] ^= 4;
    const damaged = scratch(`damaged-${i}.parquet`);
    writeFileSync(damaged, bytes);
    await expect((await readRanges(damaged)).toArrays()).rejects.toThrow(/damaged/);
  }
  const replaced = scratch("replaced.parquet");
  copyFileSync(file, replaced);
  const ranges = await readRanges(replaced);
  await writeRanges(granges(few), replaced, { overwrite: true });
  await expect(ranges.toArrays()).rejects.toMatchObject({ code: "STALE_SOURCE" });
});
