import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  bindFeatures,
  bindSamples,
  Graph,
  granges,
  SingleCellExperiment,
  SummarizedExperiment,
  TableAssay,
} from "../../src/index.js";
import { build, flatten, plainExperiment, subsetPlain } from "../support/experiments.js";

const range = (start, end) => Array.from({ length: end - start }, (_, i) => start + i);
const one = (changes = {}) =>
  new SingleCellExperiment({
    assays: { counts: [[1], [2]] },
    rowNames: ["g", "h"],
    colNames: ["a"],
    ...changes,
  });
const other = (changes = {}) =>
  one({ assays: { counts: [[4], [3]] }, rowNames: ["h", "g"], colNames: ["b"], ...changes });

describe("binding experiments", () => {
  it.each(["cols", "rows"])(
    "undoes a split of the %s, with the other axis in another order",
    async (along) => {
      const property = fc.asyncProperty(plainExperiment, fc.nat(), async (given, at) => {
        const named = (axis) => ({ ...axis, names: range(0, axis.length).map((i) => `n${i}`) });
        // Alternative experiments here have no feature names to match by.
        const plain = {
          ...given,
          rows: named(given.rows),
          cols: named(given.cols),
          altExps: along === "rows" ? given.altExps : [],
        };
        const across = along === "rows" ? "cols" : "rows";
        const { length } = plain[along];
        const cut = at % (length + 1);
        const whole = build(plain);
        const pieces = [
          whole.subset({ [along]: range(0, cut) }),
          whole.subset({ [along]: range(cut, length), [across]: range(0, plain[across].length).reverse() }),
        ];
        const expected = subsetPlain(plain, range(0, plain.rows.length), range(0, plain.cols.length));
        expected[along].pairs = expected[along].pairs.map(([name, pairs]) => [
          name,
          [
            pairs.filter((ends) => Math.max(...ends) < cut),
            pairs.filter((ends) => Math.min(...ends) >= cut),
          ].flat(),
        ]);
        expect(await flatten(await (along === "rows" ? bindFeatures : bindSamples)(pieces))).toEqual(
          expected,
        );
      });
      await fc.assert(property, { seed: 4, numRuns: 8, endOnFailure: true });
    },
  );

  it("binds annotations, alternative experiments, table assays and metadata", async () => {
    const adt = (rowNames, values) => new SummarizedExperiment({ assays: { counts: values }, rowNames });
    const bound = await bindSamples(
      [
        one({
          colData: { n: [1] },
          altExps: { adt: adt(["x", "y"], [[1], [2]]) },
          metadata: { run: 1, lab: "A" },
        }).withAssay("t", new TableAssay({ g: ["u"], h: [1] })),
        other({
          colData: { n: [0.5], tag: ["z"] },
          rowData: { gc: [2, 1] },
          altExps: { adt: adt(["y", "x"], [[4], [3]]) },
          metadata: { run: 2, lab: "A" },
        }).withAssay("t", new TableAssay({ h: [2], g: ["v"] })),
      ],
      { prefixes: ["1_", "2_"] },
    );
    expect(await bound.assay().toArray()).toEqual([
      [1, 3],
      [2, 4],
    ]);
    expect(await bound.altExp().assay().toArray()).toEqual([
      [1, 3],
      [2, 4],
    ]);
    expect(await bound.altExp().colNames()).toEqual(["1_a", "2_b"]);
    expect(await bound.tableAssay("t").table.toRows()).toEqual([
      { g: "u", h: 1 },
      { g: "v", h: 2 },
    ]);
    expect(await bound.colData.toRows()).toEqual([
      { n: 1, tag: null },
      { n: 0.5, tag: "z" },
    ]);
    expect(await bound.rowData.pull("gc")).toEqual([1, 2]);
    expect(bound.metadata).toEqual({ run: 1, run_1: 2, lab: "A" });
  });

  it.each([(ranges) => ranges, (ranges) => ranges.split("gene").withNames(undefined)])(
    "carries rowRanges",
    async (shape) => {
      const ranges = await shape(
        granges({ seqnames: ["chr2", "chr1"], start: [5, 10], end: [6, 20], gene: ["g", "h"] }),
      ).realize();
      const whole = one({ rowRanges: ranges });
      const expected = await whole.rowRanges.toFrame().toRows();
      const byFeature = await bindFeatures([whole.subset({ rows: [0] }), whole.subset({ rows: [1] })]);
      const bySample = await bindSamples([whole, whole.subset({ rows: [1, 0] }).with({ colNames: ["b"] })]);
      for (const bound of [byFeature, bySample])
        expect(await bound.rowRanges.toFrame().toRows()).toEqual(expected);
      await expect(bindSamples([whole, other({ rowRanges: whole.parts.rowRanges })])).rejects.toThrow(
        /rowRanges/,
      );
      await expect(bindFeatures([whole, one({ rowNames: ["i", "j"] })])).rejects.toThrow(/rowRanges/);
    },
  );

  it("keeps the shared features, or pairs by position, only when told to", async () => {
    const partly = other({ rowNames: ["h", "k"] });
    expect(await (await bindSamples([one(), partly], { match: "shared" })).assay().toArray()).toEqual([
      [2, 4],
    ]);
    expect(await (await bindSamples([one(), partly], { match: "position" })).assay().toArray()).toEqual([
      [1, 4],
      [2, 3],
    ]);
  });

  it.each([
    [{ rowNames: ["h", "k"] }, /only some experiments have the features "g"/],
    [{ rowNames: undefined }, /no feature names/],
    [{ rowNames: ["g", "g"] }, /two features named "g"/],
    [{ colNames: ["a"] }, /both have a sample named "a"/],
    [{ colNames: undefined }, /no sample names/],
    [{ assays: { logcounts: [[1], [2]] } }, /lacks the assay "counts"/],
    [{ reducedDims: { PCA: [[1]] } }, /experiment 0 lacks the embedding "PCA"/],
    [{ colPairs: { knn: new Graph({ from: [0], to: [0] }, 1) } }, /lacks the graph "knn"/],
    [{ rowData: { gc: [1, 2] } }, /rowData column "gc"/],
    [{ colData: { n: ["text"] } }, /cannot be combined/],
  ])("refuses a misfit (%#)", async (changes, message) => {
    const first = one({ rowData: { gc: [1, 2] }, colData: { n: [1] } });
    await expect(bindSamples([first, other(changes)])).rejects.toThrow(message);
  });
});

it("matches names that differ only in the middle, among samples that share a list", async () => {
  const sample = (rowNames: string[], name: string) =>
    new SummarizedExperiment({
      assays: { counts: rowNames.map((gene) => [gene.charCodeAt(0)]) },
      rowNames,
      colNames: [name],
    });
  const lists = ["abcd", "acbd", "abcd", "acbd"];
  const bound = await bindSamples(lists.map((genes, i) => sample([...genes], `s${i}`)));
  expect([...(await bound.assay("counts").rowSums())]).toEqual([97, 98, 99, 100].map((code) => 4 * code));
});

it("gives a few names of many, through subsets of subsets", async () => {
  const colNames = Array.from({ length: 100 }, (_, i) => `é${i}`);
  const counts = [range(0, 100)];
  const half = new SummarizedExperiment({ assays: { counts }, colNames }).subset({ cols: { start: 50 } });
  expect(await half.colNames()).toEqual(colNames.slice(50));
  expect(await (await half.filter({ cols: ["é99", "é51"] })).colNames()).toEqual(["é99", "é51"]);
  await expect(half.filter({ cols: ["é99", "é1"] })).rejects.toThrow('No sample is named "é1"');
  expect(await half.subset({ cols: [7, 0, 7] }).colNames()).toEqual(["é57", "é50", "é57"]);
});
