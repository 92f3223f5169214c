import { DuckDBMatrix, type Svd } from "@duckomics/duckdb-array";
import { Session } from "@duckomics/duckdb-frame/engine";
import fc from "fast-check";
import { SingularValueDecomposition } from "ml-matrix";
import { describe, expect, it } from "vitest";
import { expectClose, product, randomRows, STATISTICS, transpose } from "./dense.js";

describe("products", () => {
  const forms = (rows: number[][]): [DuckDBMatrix, number[][]][] => {
    const m = DuckDBMatrix.fromRows(rows);
    const [down, across] = [rows.map((_, i) => i - 1.5), rows[0].map((_, j) => j + 1)];
    const each = (f: (x: number, i: number, j: number) => number) =>
      rows.map((row, i) => row.map((x, j) => f(x, i, j)));
    return [
      [m, rows],
      [DuckDBMatrix.fromRows(transpose(rows)).transpose(), rows],
      [m.exp(), each(Math.exp)],
      [m.sub({ rows: down }).div({ cols: across }), each((x, i, j) => (x - down[i]) / across[j])],
      [m.add({ rows: down }).pmax({ cols: across }), each((x, i, j) => Math.max(x + down[i], across[j]))],
    ];
  };

  it("equal the dense ones, whatever the fill, and spread missing values as they do", async () => {
    const size = fc.integer({ min: 1, max: 14 });
    const property = fc.asyncProperty(
      size,
      size,
      size,
      fc.nat(4),
      fc.nat(4),
      fc.constantFrom(0.06, 0.5),
      fc.nat(5),
      async (m, k, n, formA, formB, density, missing) => {
        const sides = [randomRows(m, k, 0.3, m), randomRows(k, n, density, n)];
        if (missing < 2) sides[missing][0][0] = Number.NaN;
        const [[a, left], [b, right]] = [forms(sides[0])[formA], forms(sides[1])[formB]];
        const check = async (found: Promise<DuckDBMatrix>, wanted: number[][]) =>
          expectClose((await (await found).toArray()).flat(), wanted.flat(), 1e-8);
        await check(a.matmul(b), product(left, right));
        await check(a.tcrossprod(), product(left, transpose(left)));
        await check(b.crossprod(), product(transpose(right), right));
        await check(b.crossprod(a.transpose()), transpose(product(left, right)));
        expectClose(await a.matmul(transpose(right)[0]), transpose(product(left, right))[0], 1e-8);
      },
    );
    await fc.assert(property, { seed: 2, numRuns: 150, endOnFailure: true });
  });

  it("count each entry once where a column lies in the chunks of two tasks", async () => {
    // Chunks have 2^18 entries, which seven rows do not divide.
    const [rows, cols] = [7, 320_000];
    const values = new Float64Array(rows * cols).map((_, i) => 1 + ((i * i) % 5));
    const whole = DuckDBMatrix.fromDense(values, [rows, cols]);
    const all = Array.from({ length: cols }, (_, col) => col);
    for (const kept of [all, all.filter((col) => col % 3 !== 1)]) {
      const m = whole.subset({ cols: kept }).sub(2);
      const lines = Array.from({ length: rows }, (_, row) => kept.map((col) => values[rows * col + row] - 2));
      const dot = (a: number[], b: number[]) => a.reduce((sum, value, i) => sum + value * b[i], 0);
      expect(await (await m.tcrossprod()).toArray()).toEqual(lines.map((a) => lines.map((b) => dot(a, b))));
      expect([...(await m.matmul(kept))]).toEqual(lines.map((line) => dot(line, kept)));
      const last = await m.transpose().matmul([0, 0, 0, 0, 0, 0, 1]);
      expect(lines[6].findIndex((value, i) => value !== last[i])).toBe(-1);
    }
  });

  it("keep a huge sparse product sparse, and refuse a huge dense one with its size", async () => {
    const m = DuckDBMatrix.fromCoo({
      shape: [1e6, 1e6],
      rows: [5, 5, 999_999],
      cols: [1, 7, 7],
      values: [2, 3, 4],
    });
    const { rows, cols, values } = await (await m.crossprod()).toCoo();
    expect([[...rows], [...cols], [...values]]).toEqual([
      [1, 7, 1, 7],
      [1, 1, 7, 7],
      [4, 6, 6, 25],
    ]);
    await expect(m.add(1).crossprod()).rejects.toThrow(/1000000 x 1000000 product needs 32 TB/);
    await expect(m.matmul([1, 2])).rejects.toThrow("Cannot multiply 1000000 x 1000000 by 2 x 1.");
  });
});

describe("svd", () => {
  const standardized = (rows: number[][], scale: boolean) =>
    rows.map((row) => {
      const [mean, sd] = [STATISTICS.mean(row), Math.sqrt(STATISTICS.variance(row))];
      return row.map((x) => (x - mean) / ((scale && sd) || 1));
    });

  function expectSvd({ d, u, v }: Svd, rows: number[][]): void {
    const [left, right] = [u, v].map((side) => side.map((vector) => [...vector]));
    const options = {
      autoTranspose: true,
      computeLeftSingularVectors: false,
      computeRightSingularVectors: false,
    };
    expectClose(d, new SingularValueDecomposition(rows, options).diagonal.slice(0, d.length), 1e-9, "values");
    const identity = left.flatMap((_, i) => left.map((_, j) => +(i === j)));
    for (const side of [left, right])
      expectClose(product(side, transpose(side)).flat(), identity, 1e-9, "orthonormal");
    expectClose(
      product(right, transpose(rows)).flat(),
      left.flatMap((vector, j) => vector.map((x) => x * d[j])),
      1e-5,
      "A v = d u",
    );
  }

  it.each([
    [5, 3, 0.8, 3],
    [1, 6, 0.9, 1],
    [90, 400, 0.5, 6],
    [220, 130, 0.03, 10],
    [900, 80, 0.1, 4],
  ])("of %i x %i agrees with a dense SVD, plain, centred and scaled", async (m, n, density, rank) => {
    const rows = randomRows(m, n, density);
    const matrix = DuckDBMatrix.fromRows(rows);
    expectSvd(await matrix.svd(rank), rows);
    expectSvd(await matrix.svd(rank, { center: "rows" }), standardized(rows, false));
    expectSvd(
      await matrix.transpose().svd(rank, { center: "cols", scale: "cols" }),
      transpose(standardized(rows, true)),
    );
  });

  it("stays accurate beside a row with a huge mean, in any order", async () => {
    const rows = randomRows(20, 64, 0.4);
    rows[3] = rows[3].map((x) => x + 2 ** 30);
    expectSvd(await DuckDBMatrix.fromRows(rows).svd(3, { center: "rows" }), standardized(rows, false));
    const [down, across] = [[9, 3, 0, 17, 9, 4], rows[0].map((_, j) => (j * 5) % 64)];
    const shuffled = DuckDBMatrix.fromRows(rows).subset({ rows: down, cols: across });
    expectSvd(
      await shuffled.svd(3, { center: "rows" }),
      standardized(
        down.map((i) => across.map((j) => rows[i][j])),
        false,
      ),
    );
  });

  it("finds every copy of a repeated value, and goes past the rank", async () => {
    const diagonal = (at: (i: number) => number) =>
      Array.from({ length: 200 }, (_, i) => Array.from({ length: 200 }, (_, j) => (i === j ? at(i) : 0)));
    for (const rows of [
      diagonal((i) => (i < 7 ? 50 : 40 / i)),
      diagonal((i) => (i < 2 ? 1 : 0)),
      diagonal(() => 0),
      diagonal(() => 1),
    ]) {
      expectSvd(await DuckDBMatrix.fromRows(rows).svd(9), rows);
    }
  });

  it("gives the same from disk when the entries do not fit, in fewer passes", async () => {
    const rows = randomRows(500, 600, 0.2);
    const roomy = await DuckDBMatrix.fromRows(rows, { session: new Session({ memoryLimit: "4MB" }) }).svd(4, {
      center: "rows",
    });
    const tight = await DuckDBMatrix.fromRows(rows, { session: new Session({ memoryLimit: "1MB" }) }).svd(4, {
      center: "rows",
      seed: 9,
    });
    expect([roomy.spilled, tight.spilled]).toEqual([false, true]);
    expect(tight.passes).toBeLessThan(roomy.passes);
    expectClose(tight.d, roomy.d, 1e-11);
    for (const j of [0, 3]) expectClose(tight.v[j], roomy.v[j], 1e-5);
  });

  it("keeps to a loose tolerance with floats, and goes back to doubles where they cannot", async () => {
    const [rows, cols] = [1000, 1100];
    const values = new Float64Array(rows * cols).map((_, i) => {
      const [row, col] = [i % rows, Math.floor(i / rows)];
      return Math.sin(i * i) + (row % 4 === col % 4 ? 1 + (row % 4) : 0);
    });
    const m = DuckDBMatrix.fromDense(values, [rows, cols]);
    const [exact, loose] = [await m.svd(2), await m.svd(2, { tolerance: 1e-5 })];
    expect(loose.passes).toBe(2);
    expectClose(loose.d, exact.d, 1e-10);
    for (const j of [0, 1]) expectClose(loose.v[j], exact.v[j], 1e-6);
    // The squares of these overflow as floats, and underflow.
    for (const [factor, passes] of [
      [2 ** 70, 3],
      [2 ** -90, 4],
    ]) {
      const found = await m.mul(factor).svd(2, { tolerance: 1e-5 });
      expect(found.passes).toBe(passes);
      expectClose(
        found.d.map((value) => value / factor),
        exact.d,
        1e-9,
      );
    }
  });

  it("refuses missing values and a wrong rank", async () => {
    const m = DuckDBMatrix.fromRows([
      [1, 2],
      [Number.NaN, 0],
    ]);
    await expect(m.svd(1)).rejects.toThrow(/missing/);
    await expect(m.svd(1, { center: "rows" })).rejects.toThrow(/Row 1 has values that are missing/);
    await expect(m.svd(3)).rejects.toThrow(/from 1 to 2, not 3/);
  });
});
