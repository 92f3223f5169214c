import { scoreDoublets } from "@duckomics/single-cell";
import { areaUnderRoc } from "@duckomics/testing/agreement";
import { expect, test } from "vitest";
import { splitSample } from "../dist/doublets/read-parts.js";
import { cellSimulator, matrixOf, times } from "./simulate-cells.js";

/** Single cells, and then doublets of two different types. */
function sample(typeCount: number, singles: number, doublets: number, spread = 0.4, seed = 1): number[][] {
  const { newType, draw, depth } = cellSimulator(300, seed);
  const types = times(typeCount, newType);
  const cell = (type: number) => draw(types[type % typeCount], depth(1500, spread));
  const doublet = (type: number) => {
    const other = cell(type + 1);
    return cell(type).map((count, gene) => count + other[gene]);
  };
  return [...times(singles, cell), ...times(doublets, doublet)];
}

const count = (flags: readonly boolean[]) => flags.filter(Boolean).length;

test("calls most doublets of two types, and few single cells", async () => {
  const cells = matrixOf(sample(4, 400, 30));
  const table = await scoreDoublets(cells);
  const [score, doublet] = [await table.pull("score"), await table.pull("doublet")];
  expect(
    areaUnderRoc(
      score as number[],
      times(430, (cell) => cell >= 400),
    ),
  ).toBeGreaterThan(0.99);
  expect(count(doublet.slice(400))).toBeGreaterThan(25);
  expect(count(doublet.slice(0, 400))).toBeLessThan(6);
  const none = await scoreDoublets(cells, { rate: 0 });
  expect(count(await none.pull("doublet"))).toBe(0);
});

test.each([
  ["several types", 4, 300, 0.4],
  ["one type whose totals vary widely", 1, 500, 0.8],
  ["few cells", 3, 60, 0.4],
])("keeps a sample without doublets: %s", async (_, types, cells, spread) => {
  const called = await (await scoreDoublets(matrixOf(sample(types, cells, 0, spread)))).pull("doublet");
  expect(count(called)).toBeLessThanOrEqual(0.02 * cells);
});

test("scores each block as if alone, in any order of the cells, and leaves out what cannot be judged", async () => {
  const samples = [sample(3, 70, 5), sample(2, 75, 0, 0.4, 2)];
  const mixed = times(150, (i) => samples[i % 2][i >> 1]);
  const others = [times(300, () => 0), ...samples[0].slice(0, 11)];
  const block = [...times(150, (i) => "ab"[i % 2]), "a", null, ...times(10, () => "small")];
  const rows = await (await scoreDoublets(matrixOf([...mixed, ...others]), { block })).toRows();
  for (const [code, cells] of samples.entries()) {
    const alone = await (await scoreDoublets(matrixOf(cells))).toRows();
    expect(rows.slice(0, 150).filter((_, i) => i % 2 === code)).toEqual(alone);
  }
  expect(rows.slice(150)).toEqual(times(12, () => ({ score: null, doublet: false })));
});

test("gives finite scores to identical cells of few genes", async () => {
  const rows = await (await scoreDoublets(matrixOf(times(60, () => [5, 0, 2])))).toRows();
  expect(rows.every(({ score, doublet }) => score !== null && score >= 0 && score <= 1 && !doublet)).toBe(
    true,
  );
});

test("cuts a large sample into even parts that each span it", () => {
  const cells = times(100_000, (cell) => cell);
  const parts = splitSample(cells);
  expect(parts.flat().sort((a, b) => a - b)).toEqual(cells);
  for (const part of parts) {
    expect(Math.abs(part.length - 7700)).toBeLessThan(300);
    expect(part[part.length - 1] - part[0]).toBeGreaterThan((15 / 16) * 100_000);
  }
});
