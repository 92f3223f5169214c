import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  appendCoordArray,
  checkCoordArray,
  DuckDBArray,
  DuckDBMatrix,
  matrixFromEntries,
  writeCoordArray,
  writeCoordParts,
} from "@duckomics/duckdb-array";
import { copyToParquet, defaultSession, rawSql } from "@duckomics/duckdb-frame/engine";
import { useScratch } from "@duckomics/testing";
import { randomLcg } from "d3-random";
import { describe, expect, it } from "vitest";
import { expectClose } from "./dense.js";

const scratch = useScratch();
const ASSAY = { keycols: ["__feature__", "__sample__"], datacol: "value" };
const IJ = { keycols: ["i", "j"], datacol: "x" };
const ROWS = [
  [1, 0, 2, 0],
  [0, Number.NaN, 3, 0],
  [0, 0, 0, 0],
];

async function foreign(query: string, file = scratch("coo.parquet")) {
  mkdirSync(dirname(file), { recursive: true });
  await defaultSession().run(copyToParquet(rawSql(query), file));
  return file;
}
const triplets = (values: string) => foreign(`FROM (VALUES ${values}) AS t(i, j, x)`);
const block = (rows: number[], cols: number[], values: number[]) => ({
  rows: Float64Array.from(rows),
  cols: Float64Array.from(cols),
  values: Float64Array.from(values),
});

describe("attaching", () => {
  it("reads R's layout: a Hive grid, narrow types that differ, trailing zeros and a null", async () => {
    const dir = scratch("assay [1]");
    const part = (group: number) =>
      join(dir, `__sample__group__=${group}`, "__feature__group__=1", "part-0.parquet");
    await foreign("SELECT 2::UTINYINT __sample__, 1::UTINYINT __feature__, 200::UTINYINT AS value", part(1));
    await foreign(
      "FROM (VALUES (300::USMALLINT, 2::UTINYINT, 70000), (299, 1, NULL)) t(__sample__, __feature__, value)",
      part(2),
    );
    const m = await DuckDBMatrix.open(dir, { ...ASSAY, shape: [3, 301], check: false });
    expect([...(await m.rowSums())]).toEqual([Number.NaN, 70000, 0]);
    expect([...(await m.rowSums({ skipMissing: true }))]).toEqual([200, 70000, 0]);
    expect(await m.subset({ cols: [299, 1, 300, 298] }).toArray()).toEqual([
      [0, 200, 0, Number.NaN],
      [70000, 0, 0, 0],
      [0, 0, 0, 0],
    ]);
    expect(
      await m
        .subset({ cols: { start: 299 } })
        .gt(0)
        .toArray(),
    ).toEqual([
      [0, 0],
      [1, 0],
      [0, 0],
    ]);
    expect(String(m)).toBe("DuckDBMatrix 3 x 301 (int32, on disk)");
  });

  it.each([
    ["(1, 1, 5), (2, 2, 1), (1, 1, 6)", /duplicate coordinates, first at i = 1, j = 1/],
    ["(0, 1, 5)", /column "i".*zero-based/],
    ["(1, -2, 5)", /-2 is out of range/],
    ["(1, 4, 5)", /4 is out of range for an axis of 3/],
    ["(1, 1, 5), (NULL, 2, 5)", /indices are missing/],
    ["('a', 1, 5)", /must hold integer indices/],
    ["(1, 1, 'a')", /must hold numbers/],
  ])("refuses %s", async (values, message) => {
    const file = await triplets(values);
    await expect(DuckDBMatrix.open(file, { ...IJ, shape: [3, 3] })).rejects.toThrow(message);
    await expect(checkCoordArray(file, { ...IJ, shape: [3, 3] })).rejects.toThrow(message);
  });

  it("trusts the caller on duplicates without the check, but not against the footers", async () => {
    const options = { ...IJ, shape: [3, 3], check: false };
    expect((await DuckDBMatrix.open(await triplets("(1, 1, 5), (1, 1, 6)"), options)).shape).toEqual([3, 3]);
    await expect(DuckDBMatrix.open(await triplets("(1, 4, 5)"), options)).rejects.toThrow(/out of range/);
  });

  it("names the columns there are", async () => {
    await expect(DuckDBMatrix.open(await triplets("(1, 1, 5)"))).rejects.toThrow(
      /no column "index1".*"i", "j", "x"/,
    );
  });

  it("notices a part of ours that is there twice", async () => {
    const dir = scratch();
    await writeCoordArray(DuckDBMatrix.fromRows(ROWS), dir);
    writeFileSync(join(dir, "part-1.parquet"), readFileSync(join(dir, "part-0.parquet")));
    await expect(DuckDBMatrix.open(dir)).rejects.toThrow(/duplicate/);
  });
});

describe("writing", () => {
  const labels = [
    ["a", "b", "c\"'"],
    ["w", "x", "y", "z"],
  ];

  it.each([undefined, true as const, [2, 2]])(
    "keeps shape, labels and missing values with the grid %j",
    async (grid) => {
      const dir = scratch();
      await writeCoordArray(DuckDBMatrix.fromRows(ROWS, { labels }), dir, { grid });
      const m = await DuckDBMatrix.open(dir);
      expect([await m.toArray(), m.labels, m.valueType]).toEqual([ROWS, labels, "int32"]);
      expect(readdirSync(dir)[0]).toBe(grid ? "index2_group=1" : "part-0.parquet");
    },
  );

  it("writes over its own source only when asked, and never over other files", async () => {
    const dir = scratch();
    await writeCoordArray(DuckDBMatrix.fromRows([[1, 0]]), dir);
    const old = await DuckDBMatrix.open(dir);
    await expect(writeCoordArray(old, dir)).rejects.toMatchObject({ code: "TARGET_EXISTS" });
    await writeCoordArray(old.add(0.5), dir, { overwrite: true });
    expect(await (await DuckDBMatrix.open(dir)).toArray()).toEqual([[1.5, 0.5]]);
    await expect(old.colSums()).rejects.toMatchObject({ code: "STALE_SOURCE" });
    writeFileSync(join(dir, "notes.txt"), "mine");
    const other = DuckDBMatrix.fromRows([[1]]);
    await expect(writeCoordArray(other, dir, { overwrite: true })).rejects.toThrow(/notes.txt/);
    await expect(appendCoordArray(other, dir)).rejects.toThrow(/notes.txt/);
  });

  it("writes one part for an assay without entries", async () => {
    const dir = scratch();
    const fields = await writeCoordParts(DuckDBMatrix.fromRows([[0, 0]]), dir, ASSAY);
    expect(fields.map(({ name, type }) => `${name} ${type.kind}`)).toEqual([
      "__sample__ int32",
      "__feature__ int32",
      "value int32",
    ]);
    expect(await (await DuckDBMatrix.open(dir, { ...ASSAY, shape: [1, 2] })).toArray()).toEqual([[0, 0]]);
  });

  it.each([undefined, [1, 2]])("appends along either axis, widening the values (grid %j)", async (grid) => {
    const dir = scratch();
    await writeCoordArray(DuckDBMatrix.fromRows([[1, 0]], { labels: [["a"]] }), dir, { grid });
    const before = await DuckDBMatrix.open(dir);
    await appendCoordArray(DuckDBMatrix.fromRows([[2, 0]]), dir);
    expect(await before.toArray()).toEqual([[1, 0]]);
    await appendCoordArray(DuckDBMatrix.fromRows([[0, 0.5, 0, 0]], { labels: [["b"]] }), dir, { axis: 0 });
    await expect(appendCoordArray(DuckDBMatrix.fromRows([[1]]), dir)).rejects.toThrow(
      /Cannot join 2 x 4 and 1 x 1/,
    );
    const m = await DuckDBMatrix.open(dir);
    expect([await m.toArray(), m.labels[0]]).toEqual([
      [
        [1, 0, 2, 0],
        [0, 0.5, 0, 0],
      ],
      ["a", "b"],
    ]);
  });

  it("loses neither of two appends at once in silence", async () => {
    const dir = scratch();
    await writeCoordArray(DuckDBMatrix.fromRows([[1]]), dir);
    const results = await Promise.allSettled(
      [2, 3].map((x) => appendCoordArray(DuckDBMatrix.fromRows([[x]]), dir)),
    );
    const done = results.filter(({ status }) => status === "fulfilled").length;
    expect((await DuckDBMatrix.open(dir)).shape).toEqual([1, 1 + done]);
    expect(done).toBeGreaterThan(0);
  });

  it("moves every part to one wide index type when an append passes 2^31", async () => {
    const dir = scratch();
    const half = DuckDBMatrix.fromCoo({ shape: [2, 2e9], rows: [1], cols: [2e9 - 1], values: [7] });
    await writeCoordArray(half, dir);
    await appendCoordArray(half, dir);
    for (const name of readdirSync(dir)) {
      const { columns } = await defaultSession().query(rawSql(`FROM '${join(dir, name)}'`));
      expect(columns.map(({ type }) => type.kind)).toEqual(["int64", "int64", "int32"]);
    }
    const m = await DuckDBMatrix.open(dir);
    expect([...(await m.toCoo()).cols]).toEqual([2e9 - 1, 4e9 - 1]);
    expect([...(await m.rowSums())]).toEqual([0, 14]);
    expect(await m.subset({ cols: [4e9 - 1, 0] }).toArray()).toEqual([
      [0, 0],
      [7, 0],
    ]);
    expect(await m.subset({ cols: { start: 4e9 - 2 } }).toArray()).toEqual([
      [0, 0],
      [0, 7],
    ]);
    await expect(m.colSums()).rejects.toMatchObject({ code: "LIMIT_EXCEEDED" });
  });

  it("round-trips integers of every packed width", async () => {
    const random = randomLcg(1);
    const values = Array.from(
      { length: 29 * 4100 },
      (_, i) => 1 + Math.floor(random() * 2 ** (1 + Math.floor(i / 4100))),
    );
    const dir = scratch();
    await writeCoordArray(DuckDBArray.fromDense(values, [values.length]), dir);
    expectClose(await (await DuckDBArray.open(dir)).toDense(), values, 0);
  });

  it("round-trips three dimensions and booleans", async () => {
    const dir = scratch();
    const cube = DuckDBArray.fromDense([1, 0, 0, 4, 0, 6, 7, 0], [2, 2, 2], { order: "row-major" });
    await writeCoordArray(cube.gt(1), dir);
    const back = await DuckDBArray.open(dir);
    expect([await back.toArray(), back.valueType]).toEqual([
      [
        [
          [0, 0],
          [0, 1],
        ],
        [
          [0, 1],
          [1, 0],
        ],
      ],
      "boolean",
    ]);
  });
});

describe("matrixFromEntries", () => {
  it("sorts, widens, and takes its shape at the end", async () => {
    const m = await matrixFromEntries([block([1, 0], [1, 1], [3, 0]), block([0], [0], [0.5])], {
      shape: () => [2, 3],
    });
    expect([await m.toArray(), m.valueType]).toEqual([
      [
        [0.5, 0, 0],
        [0, 3, 0],
      ],
      "float64",
    ]);
    expect((await matrixFromEntries([block([0], [0], [2 ** 40])], { shape: [1, 1] })).valueType).toBe(
      "int64",
    );
    expect(await (await matrixFromEntries([], { shape: [1, 1] })).toArray()).toEqual([[0]]);
  });

  it("refuses duplicates and positions outside the shape", async () => {
    await expect(matrixFromEntries([block([0, 0], [1, 1], [1, 0])], { shape: [2, 2] })).rejects.toThrow(
      /row 1, column 2.*more than once/,
    );
    await expect(matrixFromEntries([block([2], [1], [1])], { shape: () => [2, 2] })).rejects.toThrow(
      /2 is not a 0-based position among 2 rows/,
    );
  });

  it("is written as an assay by copying", async () => {
    const m = await matrixFromEntries([block([1, 0], [0, 1], [3, 4])], { shape: [2, 2] });
    const [copied, encoded] = [scratch(), scratch()];
    const stages: string[] = [];
    await writeCoordParts(m, copied, { ...ASSAY, onProgress: ({ stage }) => stages.push(stage) });
    expect(stages).toEqual([]);
    await writeCoordParts(m.transpose(), encoded, ASSAY);
    expect(await (await DuckDBMatrix.open(copied, ASSAY)).toArray()).toEqual([
      [0, 4],
      [3, 0],
    ]);
    expect(await (await DuckDBMatrix.open(encoded, ASSAY)).toArray()).toEqual([
      [0, 3],
      [4, 0],
    ]);
  });
});
