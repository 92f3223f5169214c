// Enough entries for several parts, many row groups and worker threads.
import { closeSync, openSync, readdirSync, utimesSync, writeSync } from "node:fs";
import { join } from "node:path";
import {
  checkCoordArray,
  DuckDBMatrix,
  type EntryBlock,
  matrixFromEntries,
  writeCoordParts,
} from "@duckomics/duckdb-array";
import { readFrame } from "@duckomics/duckdb-frame";
import { Session } from "@duckomics/duckdb-frame/engine";
import { useScratch } from "@duckomics/testing";
import { beforeAll, expect, it } from "vitest";
import { expectClose } from "./dense.js";

const scratch = useScratch();
const [ROWS, COLS, EACH] = [3000, 4300, 1000];
const COLUMNS = { keycols: ["__feature__", "__sample__"], datacol: "value" };
const ASSAY = { ...COLUMNS, shape: [ROWS, COLS] };
const dir = scratch();

function column(col: number, scale = 1): EntryBlock {
  const [rows, values] = [new Int32Array(EACH), new Float64Array(EACH)];
  for (let k = 0; k < EACH; k++) {
    const hash = Math.imul(Math.imul(col + 1, 0x9e3779b1) ^ k, 0x85ebca6b) >>> 8;
    rows[k] = 3 * k + (hash % 3);
    values[k] = scale * (1 + (hash % 7) + (k < 9 ? (col % (k + 2)) * 40 : 0));
  }
  return { rows, cols: new Int32Array(EACH).fill(col), values };
}
function* columns(pick: (i: number) => EntryBlock, count = COLS): Generator<EntryBlock> {
  for (let i = 0; i < count; i++) yield pick(i);
}
const totalOf = (block: EntryBlock) => (block.values as Float64Array).reduce((a, b) => a + b);
const open = (threads: number, path = dir) =>
  DuckDBMatrix.open(path, { ...ASSAY, session: new Session({ threads }) });

beforeAll(async () => {
  await writeCoordParts(await matrixFromEntries(columns(column), { shape: ASSAY.shape }), dir, COLUMNS);
});

it("gives the same bits on any number of threads", async () => {
  expect(readdirSync(dir)).toEqual(["part-0.parquet", "part-1.parquet"]);
  const results = [];
  for (const threads of [1, 3]) {
    const logs = (await open(threads))
      .div({ cols: Array.from({ length: COLS }, (_, j) => 1 + j / 7) })
      .log1p();
    const few = logs.subset({ rows: Array.from({ length: 40 }, (_, i) => 39 - i) });
    results.push({
      stats: await logs.rowStats(["mean", "variance"]),
      product: await logs.matmul(Array(COLS).fill(0.1)),
      svd: await few.svd(2, { center: "rows" }),
    });
  }
  expect(results[1]).toEqual(results[0]);
  const sums = new Float64Array(ROWS);
  for (const { rows, cols, values } of columns(column))
    for (let k = 0; k < EACH; k++) sums[rows[k]] += Math.log1p(values[k] / (1 + cols[k] / 7));
  expectClose(
    results[0].stats.mean,
    sums.map((sum) => sum / COLS),
    1e-12,
  );
  expectClose(
    results[0].product,
    sums.map((sum) => sum / 10),
    1e-12,
  );
});

it("fetches a run of columns without reading the rest, and reports damage where it does read", async () => {
  const copy = scratch();
  await writeCoordParts(await open(2), copy, COLUMNS);
  const file = join(copy, "part-0.parquet");
  const descriptor = openSync(file, "r+");
  // Inside the first row group's page of features.
  writeSync(descriptor, Buffer.alloc(1000, 0xab), 0, undefined, 20_000);
  closeSync(descriptor);
  const m = await open(2, copy);
  const run = await m.subset({ cols: { start: 3500, end: 3600 } }).toCsc();
  expect([...run.values.subarray(0, EACH)]).toEqual([...column(3500).values]);
  await expect(m.rowSums()).rejects.toMatchObject({ code: "INVALID_INPUT", file });
  utimesSync(file, 1, 1);
  await expect(m.subset({ cols: [4299] }).colSums()).rejects.toMatchObject({ code: "STALE_SOURCE" });
});

it("picks whole columns and groups them", async () => {
  const m = await open(2);
  const picks = [4299, 3, 1, 250, 251, 2000];
  expectClose(
    await m.subset({ cols: picks }).colSums(),
    picks.map((col) => totalOf(column(col))),
    0,
  );
  const labels = Array.from({ length: COLS }, (_, col) => (col % 5 === 0 ? null : col % 3));
  const grouped = await m.rowStatsByGroup(labels, ["sum", "variance", "max"]);
  const alone = await m
    .subset({ cols: labels.map((label) => label === 2) })
    .rowStats(["sum", "variance", "max"]);
  for (const name of ["sum", "variance", "max"] as const) expectClose(grouped[name][2], alone[name], 1e-12);
});

it("gives statistics of rows and columns from one scan", async () => {
  const m = (await open(2)).div({ cols: Array.from({ length: COLS }, (_, j) => 1 + j / 7) }).log1p();
  const fractions: number[] = [];
  const onProgress = ({ stage, fraction }) => stage === "Scanning an array" && fractions.push(fraction);
  const wanted = { rows: ["variance", "max"], cols: ["sum", "nonZero"] } as const;
  const found = await m.rowAndColStats(wanted, { onProgress });
  expect(fractions.filter((fraction) => fraction === 1)).toHaveLength(1);
  expect(found).toEqual({ rows: await m.rowStats(wanted.rows), cols: await m.colStats(wanted.cols) });
  expect([...found.cols.nonZero]).toEqual(Array(COLS).fill(EACH));
});

it("stops when it is told to", async () => {
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort(new Error("enough")) };
  await expect((await open(2)).rowVars(options)).rejects.toThrow("enough");
});

it("merges parts that overlap and widens the early ones", async () => {
  const scaleOf = (col: number) => (col === 0 ? 0.5 : 1);
  const backwards = columns((i) => column(COLS - 1 - i, scaleOf(COLS - 1 - i)));
  const m = await matrixFromEntries(backwards, { shape: ASSAY.shape });
  expect(m.valueType).toBe("float64");
  expectClose(
    await m.colSums(),
    Array.from(
      columns((col) => column(col, scaleOf(col))),
      totalOf,
    ),
    0,
  );
  expect([...(await m.subset({ cols: [9] }).toCsc()).indices]).toEqual([...column(9).rows]);
});

it("finds a duplicate that lies in another part", async () => {
  await expect(
    matrixFromEntries(
      columns((i) => column(i % COLS), COLS + 1),
      { shape: ASSAY.shape },
    ),
  ).rejects.toThrow(/column 1 .* more than once/);
});

it("stores by row what was stored by column, and gives it back by column", async () => {
  const counts = await open(2);
  const logs = counts.div({ cols: Array.from({ length: COLS }, (_, j) => 1 + (j % 5)) }).log1p();
  const byRow = scratch();
  await writeCoordParts(logs, byRow, { ...COLUMNS, byRow: true });
  const stored = await open(2, byRow);
  await checkCoordArray(byRow, ASSAY);
  const [expected, found] = [await logs.toCsc(), await stored.toCsc()];
  for (const name of ["pointers", "indices", "values"] as const)
    expect(Buffer.from(found[name].buffer).equals(Buffer.from(expected[name].buffer))).toBe(true);

  // The last rows must not depend on the first part at all.
  const descriptor = openSync(join(byRow, "part-0.parquet"), "r+");
  writeSync(descriptor, Buffer.alloc(5000), 0, 5000, 4);
  closeSync(descriptor);
  const damaged = await open(1, byRow);
  const rows = [ROWS - 1];
  expect(await damaged.subset({ rows }).colSums()).toEqual(await logs.subset({ rows }).colSums());
  await expect(damaged.subset({ rows: [0] }).colSums()).rejects.toThrow(/damaged/);
});

it.each([false, true])(
  "writes a subset without the zeros that it comes to have (byRow %s)",
  async (byRow) => {
    const cols = Array.from({ length: COLS }, (_, col) => col).filter((col) => col % 5 > 0);
    const folder = scratch();
    await writeCoordParts((await open(2)).subset({ cols }).mod(2), folder, { ...COLUMNS, byRow });
    const assay = { ...COLUMNS, shape: [ROWS, cols.length] };
    await checkCoordArray(folder, assay);
    const [rowSums, colSums] = [new Float64Array(ROWS), new Float64Array(cols.length)];
    for (const [i, col] of cols.entries()) {
      const { rows, values } = column(col);
      for (let k = 0; k < EACH; k++) {
        rowSums[rows[k]] += values[k] % 2;
        colSums[i] += values[k] % 2;
      }
    }
    const stored = await DuckDBMatrix.open(folder, assay);
    expect([await stored.rowSums(), await stored.colSums()]).toEqual([rowSums, colSums]);
    expect(await (await readFrame(folder)).nrow()).toBe(colSums.reduce((a, b) => a + b));
  },
);
