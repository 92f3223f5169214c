import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { DuckDBMatrix, writeCoordArray, writeMatrixMarket } from "@duckomics/duckdb-array";
import { PYTHON, runProgram, useScratch } from "@duckomics/testing";
import { randomLcg } from "d3-random";
import { expect, it } from "vitest";
import { expectClose, STATISTICS, withMissing } from "../dense.js";

const scratch = useScratch();
const SCRIPT = fileURLToPath(new URL("parquet-writers.py", import.meta.url));

it("reads what pyarrow writes, in each layout and type", async () => {
  const dir = scratch();
  mkdirSync(dir);
  const written: (number | null)[][] = JSON.parse(await runProgram(PYTHON, [SCRIPT, "write", dir]));
  const rows = written.map((row) => row.map((value) => value ?? Number.NaN));
  expect(readdirSync(dir)).toHaveLength(40);
  for (const name of readdirSync(dir)) {
    const m = await DuckDBMatrix.open(join(dir, name), { keycols: ["i", "j"], datacol: "x" });
    expectClose(await m.toDense({ order: "row-major" }), rows.flat(), 0, name);
    expectClose(
      await m.rowVars({ skipMissing: true }),
      rows.map(withMissing(STATISTICS.variance, true)),
      1e-12,
      name,
    );
  }
});

it.each([
  ["counts", (random: number) => Math.ceil(random * 9)],
  ["integers of every size", (random: number) => (random * 2 ** 32) | 1],
  ["doubles", (random: number) => random],
])("writes %s so that pyarrow, SciPy and we read them, in encodings that Spark 3.5 has", async (_, draw) => {
  const random = randomLcg(1);
  const values = Array.from({ length: 15_000 }, () => draw(random()));
  const m = DuckDBMatrix.fromDense(values, [5000, 3]);
  const [dir, market] = [scratch(), scratch("m.mtx")];
  await writeCoordArray(m, dir);
  await writeMatrixMarket(m, market);
  const found = JSON.parse(await runProgram(PYTHON, [SCRIPT, "read", dir, market]));
  for (const read of [found.values, found.market, await (await DuckDBMatrix.open(dir)).toDense()])
    expectClose(read, values, 0);
  expect(["PLAIN", "PLAIN_DICTIONARY", "RLE", "RLE_DICTIONARY", "DELTA_BINARY_PACKED"]).toEqual(
    expect.arrayContaining(found.encodings),
  );
});
