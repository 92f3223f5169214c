import { inspect } from "node:util";
import { DuckDBMatrix, matrixFromEntries } from "@duckomics/duckdb-array";
import { Session } from "@duckomics/duckdb-frame/engine";
import { describe, expect, it } from "vitest";
import { expectClose, randomRows, STATISTICS, sum, transpose } from "./dense.js";

const ROWS = [
  [1, 0, 2],
  [0, 0, 3],
];
const m = DuckDBMatrix.fromRows(ROWS, {
  labels: [
    ["a", "b"],
    ["x", "y", "z"],
  ],
});
const plain = (arrays: object) =>
  Object.fromEntries(
    Object.entries(arrays).map(([name, value]) => [
      name,
      ArrayBuffer.isView(value) ? [...(value as Int32Array)] : value,
    ]),
  );

describe("in and out", () => {
  it("converts to and from compressed forms", async () => {
    const [csc, csr] = [await m.toCsc(), await m.toCsr()];
    expect(plain(csc)).toEqual({
      shape: [2, 3],
      pointers: [0, 1, 1, 3],
      indices: [0, 0, 1],
      values: [1, 2, 3],
    });
    expect(plain(csr)).toEqual({ shape: [2, 3], pointers: [0, 2, 3], indices: [0, 2, 2], values: [1, 2, 3] });
    const copies = [
      DuckDBMatrix.fromCsc(csc),
      DuckDBMatrix.fromCsr(csr),
      DuckDBMatrix.fromCoo(await m.toCoo()),
    ];
    csc.values.fill(9);
    for (const copy of [m, ...copies]) expect(await copy.toArray()).toEqual(ROWS);
  });

  it("gives Arrow", async () => {
    const table = await m.toArrow();
    expect(table.toArray().map((row) => Object.values(row.toJSON()))).toEqual([
      [0, 0, 1],
      [0, 2, 2],
      [1, 2, 3],
    ]);
  });

  it("goes through blocks, empty ones too, that share nothing with the matrix", async () => {
    const blocks = [];
    for await (const block of m.cbind(m.mul(0)).colBlocks({ size: 2 }))
      blocks.push([block.start, await DuckDBMatrix.fromCsc(block).toArray()]);
    expect(blocks).toEqual([
      [
        0,
        [
          [1, 0],
          [0, 0],
        ],
      ],
      [
        2,
        [
          [2, 0],
          [3, 0],
        ],
      ],
      [
        4,
        [
          [0, 0],
          [0, 0],
        ],
      ],
    ]);
    for await (const { values } of m.colBlocks()) values.fill(9);
    for await (const block of m.add(1).rowBlocks()) expect([...block.values]).toEqual([2, 1, 3, 1, 1, 4]);
  });

  it("carries labels along, and prints without reading", () => {
    expect(m.subset({ cols: [2, 2] }).transpose().labels).toEqual([
      ["z", "z"],
      ["a", "b"],
    ]);
    expect(m.rbind(m).labels).toEqual([
      ["a", "b", "a", "b"],
      ["x", "y", "z"],
    ]);
    expect(() => m.rbind(m.subset({ cols: [1, 0, 2] }))).toThrow(/labels of axis 1 differ at position 0/);
    expect(inspect(m.exp())).toBe(
      'DuckDBMatrix 2 x 3 (float64, in memory, fill 1)\n  axis 0: "a", "b"\n  axis 1: "x", "y", "z"',
    );
    expect([m.fill, m.div({ cols: [1, 2, 3] }).log1p().fill, m.sub({ rows: [1, 2] }).fill]).toEqual([
      0,
      0,
      { axis: 0, values: Float64Array.of(-1, -2) },
    ]);
  });

  it("refuses what it cannot make sense of", async () => {
    expect(() => DuckDBMatrix.fromRows([[1], [1, 2]])).toThrow(/Row 1 has 2 values/);
    expect(() => DuckDBMatrix.fromCoo({ shape: [1, 1], rows: [0, 0], cols: [0, 0], values: [1, 2] })).toThrow(
      /more than once/,
    );
    expect(() => DuckDBMatrix.fromRows([[0.5]], { valueType: "int32" })).toThrow(/0.5 does not fit/);
    expect(() => m.add([1, 2] as never)).toThrow(/\{ rows: values \}/);
    expect(() => m.add({ cols: [1] })).toThrow(/1 values for 3 columns/);
    expect(() => m.add(m.transpose())).toThrow(/shapes 2 x 3 and 3 x 2 differ/);
    expect(() => m.subset({ columns: [0] } as never)).toThrow(/not "columns"/);
    await expect(m.mul(100).cast("int8").colSums()).rejects.toThrow(/200 is out of range for int8/);
  });

  it("refuses to realise more than fits, with the size", async () => {
    const session = new Session({ memoryLimit: "10MB" });
    const big = DuckDBMatrix.fromCoo({ shape: [1e5, 1e4], rows: [0], cols: [0], values: [1] }, { session });
    await expect(big.toDense()).rejects.toThrow("needs 8 GB in memory, and memoryLimit is 10 MB");
    await expect(big.add(1).toCsc()).rejects.toThrow("needs 16 GB");
    const full = DuckDBMatrix.fromDense(new Int8Array(1e6).fill(1), [1000, 1000], { session });
    await expect(full.mul(2).realize()).rejects.toThrow("needs 16 MB");
    expect((await big.add(1).realize()).fill).toBe(1);
  });
});

describe("reductions", () => {
  it("sum integers past 2^31 exactly, and refuse to round past 2^53", async () => {
    const most = 2 ** 31 - 1;
    expect(await DuckDBMatrix.fromRows([[most, most, most]]).sum()).toBe(3 * most);
    const safe = Number.MAX_SAFE_INTEGER;
    expect([...(await DuckDBMatrix.fromRows([[safe, 2, -5]]).rowSums())]).toEqual([safe - 3]);
    await expect(DuckDBMatrix.fromRows([[safe, 2]]).rowSums()).rejects.toMatchObject({
      code: "LIMIT_EXCEEDED",
    });
  });

  it("keep variances accurate beside a large mean", async () => {
    const rows = randomRows(3, 500, 0.7);
    const shifted = DuckDBMatrix.fromRows(rows.map((row) => row.map((x) => x / 4 + 1e12)));
    expectClose(
      await shifted.rowVars(),
      rows.map((row) => STATISTICS.variance(row) / 16),
      1e-12,
    );
    for (const shift of [0, -40_000, 2e9]) {
      const integers = DuckDBMatrix.fromRows(rows.map((row) => row.map((x) => x + shift)));
      expectClose(await integers.rowVars(), rows.map(STATISTICS.variance), 1e-12);
    }
    expectClose(await DuckDBMatrix.fromRows(rows).add(1e12).rowVars(), rows.map(STATISTICS.variance), 1e-12);
  });

  it("follow a fill that varies along the reduced axis", async () => {
    const rows = randomRows(400, 200, 0.3);
    const centres = rows.map((_, i) => (i === 7 ? Number.NaN : (i % 5) - 2));
    const cols = transpose(rows).map((col) => col.map((x, i) => x - centres[i]));
    const centred = DuckDBMatrix.fromRows(rows).sub({ rows: centres });
    const found = await centred.colStats(["sum", "variance", "nonZero", "missing"], { skipMissing: true });
    for (const name of ["sum", "variance", "nonZero"] as const)
      expectClose(
        found[name],
        cols.map((col) => STATISTICS[name](col.toSpliced(7, 1))),
      );
    expect(new Set(found.missing)).toEqual(new Set([1]));
    const grouped = await centred.colStatsByGroup(
      rows.map((_, i) => i % 2),
      ["variance"],
    );
    expectClose(
      grouped.variance[0],
      cols.map((col) => STATISTICS.variance(col.filter((_, i) => i % 2 === 0))),
    );
  });

  it("never visit the 10^11 elements of a huge matrix whose zero has changed", async () => {
    const n = 2 ** 18;
    const huge = await matrixFromEntries(
      [{ rows: Int32Array.of(1), cols: Int32Array.of(2), values: Int32Array.of(4) }],
      { shape: [n, n] },
    );
    expect([...(await huge.eq(0).rowSums()).subarray(0, 2)]).toEqual([n, n - 1]);
    const centred = huge.sub({ rows: await huge.rowMeans() });
    expect([...(await centred.colSums()).subarray(1, 3)]).toEqual([-4 / n, 4 - 4 / n]);
    expect((await huge.add(1).rowMedians())[1]).toBe(1);
    expect((await huge.add(1).matmul(new Float64Array(n).fill(1)))[1]).toBe(n + 4);
  });

  it("give deviances as their definitions do", async () => {
    const rows = [...randomRows(6, 9, 0.5), Array(9).fill(0)].map((row, i) => [...row, 0, i === 0 ? 3 : 0]);
    const totals = transpose(rows).map(sum);
    const term = (x: number, mean: number) => (x === 0 ? 0 : x * Math.log(x / mean));
    const deviance = (row: number[], binomial: boolean) => {
      const p = sum(row) / sum(totals);
      return (
        2 *
        sum(
          row.map(
            (x, j) =>
              term(x, totals[j] * p) +
              (binomial ? term(totals[j] - x, totals[j] * (1 - p)) : totals[j] * p - x),
          ),
        )
      );
    };
    const counts = DuckDBMatrix.fromRows(rows);
    expectClose(
      await counts.rowDeviances(),
      rows.map((row) => deviance(row, true)),
    );
    expectClose(
      await counts.transpose().colDeviances({ family: "poisson" }),
      rows.map((row) => deviance(row, false)),
    );
    await expect(counts.neg().rowDeviances()).rejects.toThrow(/negative/);
  });
});

describe("binding", () => {
  const labelled = (name: string) => DuckDBMatrix.fromRows([[1]], { labels: [[name]] });

  it("compares the labels of all parts, also where the first has none", () => {
    expect(() => DuckDBMatrix.fromRows([[1]]).cbind(labelled("a"), labelled("b"))).toThrow(/"a" and "b"/);
    expect(() => m.cbind([m] as never)).toThrow(/argument of its own/);
  });

  it.each([
    ["cbind", 2000, (all: DuckDBMatrix) => all.rowSums()],
    ["rbind", 200, (all: DuckDBMatrix) => all.transpose().rowSums()],
  ] as const)("%s works in a loop of %i", async (verb, count, sums) => {
    const pieces = Array.from({ length: count }, (_, i) => DuckDBMatrix.fromRows([[i % 3]]));
    const all = pieces.reduce((before, piece) => before[verb](piece));
    expect([...(await sums(all))]).toEqual([sum(pieces.map((_, i) => i % 3))]);
  });

  it("keeps each part's fill when a bound array is bound again", async () => {
    const all = m.add(1).cbind(m).cbind(m.add(2));
    expect(await all.toArray()).toEqual(
      ROWS.map((row) => [1, 0, 2].flatMap((more) => row.map((x) => x + more))),
    );
  });
});

describe("large results", () => {
  it("gives a row that is chosen very often", async () => {
    const wide = DuckDBMatrix.fromRows([Array(5000).fill(1), Array(5000).fill(0).with(3, 0.5)]);
    const rows = [0, ...Array(4000).fill(1)];
    expect([...(await wide.subset({ rows }).rowSums())]).toEqual(rows.map((row) => (row ? 0.5 : 5000)));
  });

  it("realizes the few entries that pass a test, of more than would fit", async () => {
    const session = new Session({ memoryLimit: "30MB", threads: 1 });
    const values = new Int32Array(2000 * 2000).fill(1).fill(9, 0, 3);
    const full = DuckDBMatrix.fromDense(values, [2000, 2000], { session });
    await expect(full.mul(2).realize()).rejects.toMatchObject({ code: "LIMIT_EXCEEDED" });
    expect(await (await full.gt(5).realize()).sum()).toBe(3);
    await session.close();
  });
});

it("sums one row or one column to its elements", async () => {
  const matrix = DuckDBMatrix.fromRows([
    [1, 0, Number.NaN, -2],
    [0, 5, 6, 0],
  ]);
  const row = matrix.subset({ rows: [0] });
  expect([...(await row.colSums())]).toEqual([1, 0, Number.NaN, -2]);
  expect([...(await row.mul(-1).colSums({ skipMissing: true }))]).toEqual([-1, 0, 0, 2]);
  expect([...(await row.add(1).colSums())]).toEqual([2, 1, Number.NaN, -1]);
  expect([...(await matrix.subset({ cols: [1] }).rowSums())]).toEqual([0, 5]);
  expect([...(await matrix.subset({ rows: [1] }).rowSums())]).toEqual([11]);
});
