import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { useScratch } from "@duckomics/testing";
import { describe, expect, test } from "vitest";
import {
  type GRanges,
  type GRangesList,
  granges,
  RangedSummarizedExperiment,
  readParquet,
  SingleCellExperiment,
  SummarizedExperiment,
  validatePackage,
  writeParquet,
} from "../../src/index.js";

const scratch = useScratch();
const seqinfo = [
  { name: "chr2", length: 900, genome: "toy" },
  { name: "chr1" },
  { name: "unused", length: 5 },
];
const genes = granges(
  {
    seqnames: ["chr1", "chr2", "chr1"],
    start: [100, 10, 500],
    end: [200, 9, 650],
    strand: ["+", "*", "-"],
    names: ["a", "b", "a"],
    symbol: ["A", "B", null],
  },
  { seqinfo },
);
const exons = granges(
  {
    seqnames: ["chr1", "chr1", "chr2", "chr1"],
    start: [100, 180, 10, 500],
    end: [120, 200, 20, 650],
    gene: ["a", "a", "b", "c"],
    rank: [1, 2, 1, 1],
  },
  { seqinfo },
).split("gene");
const assays = {
  counts: [
    [1, 0],
    [0, 2],
    [3, 4],
  ],
};
const rows = (experiment: SummarizedExperiment) => experiment.rowRanges?.toFrame().toRows();
const descriptorOf = (path: string) => JSON.parse(readFileSync(join(path, "datapackage.json"), "utf8"));

describe.each([
  ["genomic_ranges", genes],
  ["genomic_ranges_list", exons],
] as const)("rowRanges as %s", (layout, rowRanges) => {
  const experiment = new RangedSummarizedExperiment({ assays, rowRanges, rowData: { gc: [0.1, 0.2, 0.3] } });

  test("round-trip with their names, metadata and seqinfo", async () => {
    const path = scratch();
    await writeParquet(experiment, path);
    const { model, resources } = descriptorOf(path);
    expect([model, resources[0].layout]).toEqual(["ranged_summarized_experiment", layout]);
    expect(resources[0].schema.genomicCoords).toEqual({
      seqname: "seqnames",
      start: "start",
      end: "end",
      strand: "strand",
    });
    await validatePackage(path);

    const read = await readParquet<RangedSummarizedExperiment>(path);
    expect(read).toBeInstanceOf(RangedSummarizedExperiment);
    expect(await read.rowRanges.seqinfo()).toEqual(seqinfo);
    expect(await read.rowNames()).toEqual(await rowRanges.names());
    const given = await rowRanges.toFrame().toRows();
    expect(await rows(read)).toEqual(given.map((row, i) => ({ ...row, gc: (i + 1) / 10 })));
  });

  test("stay aligned under subset and realize", async () => {
    const path = scratch();
    await writeParquet(experiment, path);
    const all = await rows(experiment);
    const chosen = await (await readParquet(path)).subset({ rows: [2, 0, 2] }).realize();
    rmSync(path, { recursive: true });
    expect(await rows(chosen)).toEqual([2, 0, 2].map((i) => all?.[i]));
    expect(await chosen.rowRanges?.seqinfo()).toEqual(seqinfo);
  });

  test("choose features by region", async () => {
    const sums = async (region: string | GRanges, options = {}) => [
      ...(await (await experiment.subsetByOverlaps(region, options)).assay().rowSums()),
    ];
    expect(await sums("chr1:1-1,000")).toEqual([1, 7]);
    expect(await sums("chr1", { invert: true })).toEqual([2]);
    expect(await sums("chr1:150")).toEqual(layout === "genomic_ranges" ? [1] : []);
    expect(await sums(granges({ seqnames: "chr1", start: [650], end: [700] }))).toEqual([7]);
    await expect(sums("1:1-1000")).rejects.toThrow(/no known sequence.*"chr2", "chr1"/);
  });

  test("are stored alone, too", async () => {
    const path = scratch();
    await writeParquet(new Map([["ranges", rowRanges]]), path);
    const read = (await readParquet<Map<string, GRanges | GRangesList>>(path)).get("ranges");
    expect(await read?.toFrame().toRows()).toEqual(await rowRanges.toFrame().toRows());
  });

  test("are read without our added properties", async () => {
    const path = scratch();
    await writeParquet(experiment, path);
    const descriptor = descriptorOf(path);
    const { seqinfo: _, rangeColumns: __, ...schema } = descriptor.resources[0].schema;
    descriptor.resources[0].schema = schema;
    writeFileSync(join(path, "datapackage.json"), JSON.stringify(descriptor));
    expect(await rows(await readParquet(path))).toEqual(await rows(experiment));
  });
});

test("a single-cell experiment keeps its ranges", async () => {
  const path = scratch();
  await writeParquet(new SingleCellExperiment({ assays, rowRanges: genes }), path);
  const read = await readParquet(path);
  expect(read).toBeInstanceOf(SingleCellExperiment);
  expect(await rows(read.subset({ cols: [1] }))).toEqual(await genes.toFrame().toRows());
});

test("rowData may use the names of coordinates", async () => {
  const rowData = { start: ["x", "y", "z"], Strand: [1, 2, 3], width: [7, 8, 9], names: ["p", "q", "r"] };
  const experiment = new SummarizedExperiment({ assays, rowData, rowRanges: genes.select() });
  const path = scratch();
  await writeParquet(experiment, path);
  const read = await readParquet(path);
  expect(await read.rowData.toRows()).toEqual(await experiment.rowData.toRows());
  expect(await read.rowRanges?.toFrame().pull("start")).toEqual([100, 10, 500]);
});

test("changed ranges replace the old ones without repeating their metadata", async () => {
  const experiment = new RangedSummarizedExperiment({ assays, rowRanges: genes });
  const moved = experiment.with({ rowRanges: experiment.rowRanges.shift(1) });
  expect(await moved.rowRanges.toFrame().pull("start")).toEqual([101, 11, 501]);
  expect(await moved.rowData.toRows()).toEqual([{ symbol: "A" }, { symbol: "B" }, { symbol: null }]);
});

test("ranges of another length are refused", async () => {
  expect(() => new SummarizedExperiment({ assays, rowRanges: genes.subset({ rows: [0] }) })).toThrow(
    /1 rows/,
  );
  const lazy = new SummarizedExperiment({ assays, rowRanges: genes.filter((d) => d.start > 50) });
  await expect(lazy.subsetByOverlaps("chr1")).rejects.toThrow(/2 ranges/);
  await expect(lazy.rowData.toRows()).rejects.toThrow(/2 rows/);
});
