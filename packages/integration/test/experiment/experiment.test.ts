import { rmSync } from "node:fs";
import { inspect } from "node:util";
import { useScratch } from "@duckomics/testing";
import { describe, expect, it } from "vitest";
import {
  Frame,
  frame,
  readParquet,
  SingleCellExperiment,
  SummarizedExperiment,
  writeParquet,
} from "../../src/index.js";

const scratch = useScratch();
const sce = new SingleCellExperiment({
  assays: {
    counts: [
      [1, 2, 3],
      [4, 5, 6],
      [7, 8, 9],
    ],
  },
  rowNames: ["TP53", "MYC", "TP53"],
  colData: { age: [30, null, 50] },
  reducedDims: {
    PCA: [
      [1, 2],
      [3, 4],
      [5, 6],
    ],
  },
  altExps: { ADT: new SummarizedExperiment({ assays: { counts: [[10, 20, 30]] } }) },
});

describe("filter", () => {
  it("selects by name in the order asked for, with every row of a repeated name", async () => {
    const chosen = await sce.filter({ rows: ["MYC", "TP53"] });
    expect(await chosen.assay().rowSums()).toEqual(Float64Array.of(15, 6, 24));
    await expect(sce.filter({ rows: ["tp53"] })).rejects.toThrow(/No feature is named "tp53"/);
  });

  it("selects by a row function, and keeps the other parts aligned", async () => {
    const older = await sce.filter({ cols: (d, $) => d.age > $.min }, { min: 40 });
    expect(await older.altExp("ADT").assay().toArray()).toEqual([[30]]);
    expect(await older.reducedDim("PCA").toArray()).toEqual([[5, 6]]);
  });
});

describe("parts that do not fit", () => {
  it.each([
    [{ colData: { age: [1] } }, /colData has 1 rows, and the experiment needs 3/],
    [{ rowNames: ["a"] }, /rowNames has 1 rows/],
    [
      {
        assays: {
          a: [
            [1, 2, 3],
            [1, 2, 3],
            [1, 2, 3],
          ],
          b: [[1]],
        },
      },
      /"b" is 1 x 1, not 3 x 3/,
    ],
    [{ reducedDims: { UMAP: [[1]] } }, /"UMAP" has 1 rows/],
  ])("are refused: %j", (changes, message) => {
    expect(() => sce.with(changes)).toThrow(message);
  });

  it("are refused on reading, where the length was not known before", async () => {
    const open = (execution) => frame({ a: [2, 3] }).toRelation(execution);
    const short = sce.with({ colData: Frame.fromSource({ label: "two rows", open }) });
    await expect(writeParquet(short, scratch())).rejects.toThrow(/colData has 2 rows/);
  });
});

it("points from a Float64Array to which, and from a wrong name to the right ones", () => {
  expect(() => sce.subset({ cols: Float64Array.of(0, 1, 1) })).toThrow(/which\(/);
  expect(() => sce.assay("logcounts")).toThrow(/no assay "logcounts". The names are "counts"/);
});

it("prints its shape and parts without reading data, and is free of its files once realized", async () => {
  const dir = scratch();
  await writeParquet(sce, dir);
  const lazy = (await readParquet(dir)).subset({ cols: [2, 0] });
  const inMemory = await lazy.realize();
  rmSync(dir, { recursive: true });
  expect(inspect(lazy)).toBe(
    [
      "SingleCellExperiment 3 x 2",
      "  assays: counts",
      "  colData: age",
      "  altExps: ADT",
      "  reducedDims: PCA",
    ].join("\n"),
  );
  expect(await inMemory.assay().colSums()).toEqual(Float64Array.of(18, 12));
  expect(await inMemory.colData.pull("age")).toEqual([50, 30]);
});

it("refuses a selection that it would ignore", async () => {
  expect(() => sce.subset({ columns: [0] })).toThrow(/rows and cols, not "columns"/);
  expect(() => sce.colData.subset([0])).toThrow(/an object of rows/);
  await expect(sce.filter((d) => d.age > 1)).rejects.toThrow(/an object of rows and cols/);
});
