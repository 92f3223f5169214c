import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { DuckDBMatrix, readMatrixMarket, writeMatrixMarket } from "@duckomics/duckdb-array";
import { useScratch } from "@duckomics/testing";
import fc from "fast-check";
import { expect, it } from "vitest";

const scratch = useScratch();
const banner = (kind: string) => `%%MatrixMarket matrix ${kind}\n`;
const INTEGER = banner("coordinate integer general");
const CLEAN = `${INTEGER}% made by hand\n2 3 3\n2 1 5\n1 1 7\n2 3 12\n`;

function read(content: string | Buffer): Promise<DuckDBMatrix> {
  const file = scratch("matrix.mtx");
  writeFileSync(file, content);
  return readMatrixMarket(file);
}

it.each([
  ["clean", CLEAN],
  ["gzipped", gzipSync(CLEAN)],
  ["with CRLF and a byte-order mark", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
  ["with blank lines and no final one", CLEAN.replaceAll("\n", "\n\n").trimEnd()],
  ["with tabs and padding", CLEAN.replaceAll(" ", "\t").replaceAll("\n", " \n ")],
  ["in capitals", CLEAN.toUpperCase()],
  [
    "as reals",
    `${banner("coordinate real general")}2 3 4\n1 1 7.000\n2e+00 1 +5\n% note\n2 3 1.2e+01\n1 2 0\n`,
  ],
  ["as an array", `${banner("array integer general")}2 3\n7\n5\n0\n0\n0\n12\n`],
])("reads a file %s", async (_, content) => {
  const m = await read(content);
  expect([await m.toArray(), m.valueType]).toEqual([
    [
      [7, 0, 0],
      [5, 0, 12],
    ],
    "int32",
  ]);
});

it.each([
  [
    "coordinate pattern symmetric",
    "2 2 2\n1 1\n2 1\n",
    [
      [1, 1],
      [1, 0],
    ],
  ],
  [
    "coordinate real skew-symmetric",
    "2 2 1\n2 1 -1.5\n",
    [
      [0, 1.5],
      [-1.5, 0],
    ],
  ],
  [
    "array real symmetric",
    "2 2\n1\n2\n3\n",
    [
      [1, 2],
      [2, 3],
    ],
  ],
  [
    "array real skew-symmetric",
    "3 3\n1\n2\n3\n",
    [
      [0, -1, -2],
      [1, 0, -3],
      [2, 3, 0],
    ],
  ],
  ["coordinate real general", "1 2 2\n1 1 NA\n1 2 -inf\n", [[Number.NaN, Number.NEGATIVE_INFINITY]]],
  ["coordinate integer general", "1 2 0\n", [[0, 0]]],
])("reads %s", async (kind, body, rows) => {
  expect(await (await read(banner(kind) + body)).toArray()).toEqual(rows);
});

it.each([
  ["", /it is empty/],
  ["gene,cell\n", /line 1: it does not start with %%MatrixMarket/],
  [banner("coordinate complex general"), /not a kind of matrix that can be read/],
  [INTEGER, /ends before the line with its size/],
  [`${INTEGER}2 2 2\n1 1 1\n`, /announces 2 entries, and it has 1/],
  [`${INTEGER}2 2 1\n1 1 1\n2 2 1\n`, /announces 1 entries, and it has 2/],
  [`${INTEGER}2 2 2\n1 1 1\n\n0 1 1\n`, /line 5: the row is 0, so the file looks zero-based/],
  [`${INTEGER}2 2 1\n1 3 1\n`, /line 3: "3" is not one of the header's 2 columns/],
  [`${INTEGER}2 2 1\n1 1 1,5\n`, /line 3: "1,5" is not a number/],
  [`${INTEGER}2 2 1\n1 1 1 1\n`, /line 3: .* should be a row, a column, a value/],
  [`${INTEGER}2 2 1\n1 1 9007199254740993\n`, /past 2\^53/],
  [`${INTEGER}2 2 2\n1 2 1\n1 2 3\n`, /matrix.mtx: the entry in row 1, column 2 .* more than once/],
])("refuses %j", async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

it("gives back every double that it wrote", async () => {
  const value = fc.oneof(
    fc.double(),
    fc.integer(),
    fc.nat().map((n) => n / 1000),
  );
  const property = fc.asyncProperty(
    fc.array(value, { minLength: 60, maxLength: 60 }),
    fc.boolean(),
    async (values, zipped) => {
      const file = scratch(zipped ? "m.mtx.gz" : "m.mtx");
      await writeMatrixMarket(DuckDBMatrix.fromDense(values, [6, 10]), file);
      expect([...(await (await readMatrixMarket(file)).toDense())]).toEqual(values.map((x) => x + 0));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 10 });
});

it("writes counts as integers, by column", async () => {
  const file = scratch("m.mtx");
  await writeMatrixMarket(await read(CLEAN), file);
  expect(readFileSync(file, "utf8")).toBe(`${INTEGER}2 3 3\n1 1 7\n2 1 5\n2 3 12\n`);
});
