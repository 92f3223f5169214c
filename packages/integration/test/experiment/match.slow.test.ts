import { useScratch } from "@duckomics/testing";
import { randomLcg } from "d3-random";
import {
  bindSamples,
  buildKNNGraph,
  DuckDBMatrix,
  desc,
  type Frame,
  frame,
  Graph,
  granges,
  perCellQCMetrics,
  readParquet,
  SingleCellExperiment,
  SummarizedExperiment,
  sql,
  TableAssay,
  win,
  writeParquet,
} from "duckomics";
import { describe, expect, test } from "vitest";

const scratch = useScratch();
const colNames = ["a", "b", "c", "d"];
const dex = ["untreated", "treated", "untreated", "treated"];
const parts = {
  assays: {
    counts: [
      [4, 1, 3, 2],
      [40, 10, 30, 20],
    ],
  },
  rowNames: ["g1", "g2"],
  rowData: { length: [200, 100] },
  colData: { dex, dose: [0, 5, 1, 7] },
  reducedDims: { PCA: [[1], [2], [3], [4]] },
};
const sce = new SingleCellExperiment({ ...parts, colNames });
const shuffled = sce.subset({ cols: [2, 0, 3, 1] });

async function stored(experiment: SingleCellExperiment): Promise<SingleCellExperiment> {
  const path = scratch();
  await writeParquet(experiment, path);
  return readParquet(path);
}

describe("a table made from the annotations", () => {
  test.for<[string, (table: Frame) => Frame]>([
    ["arrange", (table) => table.arrange("dex")],
    ["select around arrange", (table) => table.select("dex", "dose").arrange(desc("dose")).select("dex")],
    ["sample", (table) => table.sample(4, { seed: 3 })],
    ["bindRows", (table) => table.filter((d) => d.dose > 2).bindRows(table.filter((d) => d.dose <= 2))],
    ["a join from the other side", (table) => frame({ dose: [7, 5, 1, 0] }).leftJoin(table, "dose")],
    ["a join with its summary", (table) => table.leftJoin(table.count("dex"), "dex").arrange("dex")],
    ["SQL", (table) => sql`SELECT * FROM ${table} ORDER BY dose DESC`],
  ])("keeps each row with its sample after %s", async ([, change]) => {
    for (const one of [sce, new SingleCellExperiment(parts), await stored(sce)])
      expect(await one.with({ colData: change(one.colData) }).colData.pull("dex")).toEqual(dex);
  });

  test("keeps what was computed in the other order", async () => {
    const colData = sce.colData.arrange(desc("dose")).mutate({ previous: win.lag("dose") });
    expect(await (await stored(sce.with({ colData }))).colData.pull("previous")).toEqual([1, 7, 5, null]);
    expect(await sce.with({ rowData: sce.rowData.arrange("length") }).rowData.pull("length")).toEqual([
      200, 100,
    ]);
  });

  test("meets any order of the samples", async () => {
    const random = randomLcg(5);
    const order = (): number[] => [0, 1, 2, 3].sort(() => random() - 0.5);
    for (let round = 0; round < 6; round++) {
      const cols = order();
      const colData = sce.subset({ cols: order() }).colData.subset({ rows: order() });
      expect(await sce.subset({ cols }).with({ colData }).colData.pull("dose")).toEqual(
        cols.map((col) => parts.colData.dose[col]),
      );
    }
  });

  test("so do results and embeddings", async () => {
    const qc = (await perCellQCMetrics(shuffled)).arrange("sum");
    expect(await sce.withPart("colTables", "qc", qc).colTable("qc").pull("sum")).toEqual([44, 11, 33, 22]);
    const again = sce.withPart("reducedDims", "again", shuffled.reducedDim("PCA"));
    expect(await again.reducedDim("again").toArray()).toEqual(parts.reducedDims.PCA);
  });

  test("is refused where its rows cannot be told", async () => {
    const other = sce.with({ colNames: ["w", "x", "y", "z"] });
    for (const colData of [
      await sce.colData.arrange("dex").compute(),
      other.colData,
      sce.colData.subset({ rows: [0, 0, 0, 0] }),
    ])
      await expect(sce.with({ colData }).colData.toRows()).rejects.toThrow(
        /no column has names to match them by/,
      );
  });

  test("stays in place when only the names change", async () => {
    expect(await sce.with({ colNames: ["b", "a", "c", "d"] }).colData.pull("dex")).toEqual(dex);
  });
});

describe("a table with a column of the names", () => {
  const sheet = { age: [4, 3, 2, 1], sample: ["d", "c", "b", "a"] };

  test("is put in their order", async () => {
    const made = new SummarizedExperiment({ assays: parts.assays, colNames, colData: sheet });
    for (const one of [
      made,
      sce.with({ colData: sheet }),
      (await stored(sce)).with({ colData: frame(sheet) }),
    ])
      expect(await one.colData.pull("age")).toEqual([1, 2, 3, 4]);
  });

  test("is left alone if one such column is in order", async () => {
    const colData = { partner: ["b", "a", "d", "c"], id: colNames };
    expect(await sce.with({ colData }).colData.pull("id")).toEqual(colNames);
  });

  test("is refused if it is out of order and lacks a name", async () => {
    const colData = { sample: ["d", "c", "b", "A"] };
    await expect(sce.with({ colData }).colData.toRows()).rejects.toThrow(/another order.*lacks "a"/);
  });
});

describe("other parts with names", () => {
  const labelled = DuckDBMatrix.fromRows(
    [
      [2, 3, 1, 4],
      [0, 0, 0, 0],
    ],
    { labels: [undefined, ["d", "c", "b", "a"]] },
  );

  test("are put in order when the names are in memory", async () => {
    expect(await sce.withAssay("x", labelled).assay("x").colSums()).toEqual(Float64Array.of(4, 1, 3, 2));
    const both = sce.withPart("altExps", "other", shuffled);
    expect(await both.altExp("other").assay().toArray()).toEqual(parts.assays.counts);
  });

  test("a matrix is put in order when the names are on disk", async () => {
    const disk = await stored(sce);
    const both = labelled.withLabels([
      ["g2", "g1"],
      ["d", "c", "b", "a"],
    ]);
    for (const [matrix, shift] of [
      [both, 0],
      [both.add(1), 1],
    ] as const) {
      const joined = disk.withAssay("x", matrix);
      const expected = [
        [0, 0, 0, 0],
        [4, 1, 3, 2],
      ].map((row) => row.map((value) => value + shift));
      for (const one of [joined, await joined.realize(), await stored(joined)]) {
        expect(await one.assay("x").toArray()).toEqual(expected);
        expect([...(await one.assay("x").colMaxs())]).toEqual(expected[1]);
        const corner = one.subset({ rows: [1], cols: { start: 2, end: 4 } });
        expect(await corner.assay("x").toArray()).toEqual([expected[1].slice(2)]);
      }
    }
    const inOrder = disk.withAssay(
      "x",
      labelled.subset({ cols: [3, 2, 1, 0] }).withLabels([undefined, colNames]),
    );
    expect(await inOrder.assay("x").colSums()).toEqual(Float64Array.of(4, 1, 3, 2));
    const centred = disk.withAssay("x", labelled.sub({ cols: [1, 2, 3, 4] }));
    await expect(centred.assay("x").toArray()).rejects.toThrow(/another order/);
  });

  test("a first matrix gives its labels to a new experiment", async () => {
    const made = new SummarizedExperiment({ assays: { labelled } });
    expect(await made.colNames()).toEqual(["d", "c", "b", "a"]);
  });

  test("a table assay follows the names of its columns", async () => {
    const calls = new TableAssay({ g2: ["u", "v", "w", "x"], g1: [1, 2, 3, 4] });
    expect(await sce.withAssay("calls", calls).tableAssay("calls").table.names()).toEqual(["g1", "g2"]);
    const disk = (await stored(sce)).withAssay("calls", calls);
    await expect(disk.tableAssay("calls").table.toRows()).rejects.toThrow(/another order/);
  });

  test("a graph follows the names of its nodes", async () => {
    const pairs = async (experiment: SingleCellExperiment): Promise<string[]> => {
      const names = await experiment.colNames();
      const edges = await experiment.colPair("near").edges.toRows();
      return edges.map(({ from, to }) => names[Number(from)] + names[Number(to)]).sort();
    };
    const spaced = shuffled.withPart("reducedDims", "line", [[10], [0], [12], [1]]);
    const built = await buildKNNGraph(spaced.reducedDim("line"), { k: 1 });
    const taken = spaced.withPart("colPairs", "near", built);
    const named = new Graph({ from: ["d", "c", "b", "a"], to: ["c", "d", "a", "b"] }, 4);
    const graphs = [
      built,
      taken.colPair("near"),
      taken.subset({ cols: [1, 0, 2, 3] }).colPair("near"),
      named,
    ];
    for (const one of [sce, await stored(sce)])
      for (const graph of [...graphs, (await stored(taken)).colPair("near")])
        expect(await pairs(one.withPart("colPairs", "near", graph))).toEqual(["ab", "ba", "cd", "dc"]);
    expect(await pairs(await stored(sce.withPart("colPairs", "near", named)))).toEqual([
      "ab",
      "ba",
      "cd",
      "dc",
    ]);
    const stray = sce.withPart("colPairs", "near", new Graph({ from: ["a"], to: ["z"] }, 4));
    await expect(pairs(stray)).rejects.toThrow(/end at "z"/);
  });

  test("an alternative experiment is refused in another order when the names are on disk", async () => {
    const disk = await stored(sce);
    await expect(perCellQCMetrics(disk.withPart("altExps", "other", shuffled))).rejects.toThrow(
      /another order/,
    );
    const inOrder = await shuffled.subset({ cols: await disk.colNames() });
    expect(await (await perCellQCMetrics(disk.withPart("altExps", "other", inOrder))).pull("total")).toEqual([
      88, 22, 66, 44,
    ]);
  });

  test("ranges are put in order, with their metadata", async () => {
    const ranges = granges({
      seqnames: "chr1",
      start: [1, 50],
      end: [9, 59],
      names: ["g2", "g1"],
      gc: [2, 1],
    });
    for (const rowRanges of [ranges, ranges.tile({ n: 2 })]) {
      const made = new SingleCellExperiment({ ...parts, rowRanges });
      for (const one of [made, sce.with({ rowRanges }), (await stored(sce)).with({ rowRanges })])
        expect(await (await one.subsetByOverlaps("chr1:1-9")).rowNames()).toEqual(["g2"]);
    }
    expect(await (await stored(sce.with({ rowRanges: ranges }))).rowData.pull("gc")).toEqual([1, 2]);
  });
});

test("the containers refuse an unknown part or option", async () => {
  expect(() => new SummarizedExperiment({ coldata: {} } as object)).toThrow(/Did you mean "colData"/);
  expect(() => new SingleCellExperiment({ reducedDim: {} } as object)).toThrow(/Did you mean "reducedDims"/);
  expect(() => sce.with({ rownames: [] } as object)).toThrow(/Did you mean "rowNames"/);
  expect(() => sce.withPart("reducedDim" as "reducedDims", "x", undefined)).toThrow(/"reducedDims"/);
  await expect(bindSamples([sce], { prefix: "x" } as object)).rejects.toThrow(/Did you mean "prefixes"/);
});
