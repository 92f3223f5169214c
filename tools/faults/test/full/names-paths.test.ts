// Hostile names as the names of inputs and outputs.
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { samplePath, useScratch } from "@duckomics/testing";
import * as d from "duckomics";
import { expect, test } from "vitest";
import { expectRefusal, LONG, NAMES, NUL } from "../support/names.js";

const scratch = useScratch();
const matrix = () => d.DuckDBMatrix.fromRows([[1, 2]]);
const experiment = () =>
  new d.SummarizedExperiment({ assays: { counts: matrix() }, rowNames: ["g"], colNames: ["a", "b"] });
const sums = async (opened) => [...(await (await opened).assay().colSums())];
const table = () => d.frame({ x: [1, 2] });
const pulled = async (path) => (await d.readFrame(path)).pull("x");
const spans = () => d.granges({ seqnames: "1", start: [1, 2], end: [5, 5] });
const starts = async (path) => (await d.readRanges(path)).toFrame().pull("start");

/** The ending of the output's name, how it is written, how it is read, and what that gives if not [1, 2]. */
const OUTPUTS = {
  package: ["", (path) => d.writeParquet(experiment(), path), (path) => sums(d.readParquet(path))],
  "Parquet table": [".parquet", (path) => table().writeParquet(path), pulled],
  "partitioned table": [
    "",
    (path) => d.frame({ k: ["a", "b"], x: [1, 2] }).writeParquet(path, { partitionBy: ["k"] }),
    pulled,
  ],
  "CSV table": [".csv", (path) => table().writeCSV(path), pulled],
  array: [
    "",
    (path) => d.writeCoordArray(matrix(), path),
    async (path) => [...(await (await d.DuckDBMatrix.open(path)).colSums())],
  ],
  "BED file": [".bed", (path) => d.writeRanges(spans(), path), starts],
  "Parquet of ranges": [".parquet", (path) => d.writeRanges(spans(), path), starts],
  "variant table": [
    ".parquet",
    (path) => d.vcfToParquet(samplePath("calls.vcf"), path),
    async (path) => (await d.summarizeVariants(path)).pull("POS"),
    [1200, 1850, 400],
  ],
  panel: [
    "",
    (path) => d.genoToParquet(samplePath("ri.geno"), path),
    async (path) => (await d.openGeno(path)).meanDosage().pull("n"),
    [4, 4, 3, 4],
  ],
  "AnnData file": [
    ".h5ad",
    (path) => d.exportExperiment(experiment(), path),
    (path) => sums(d.importExperiment(path)),
  ],
};

/** Those that are more than plain letters, and that mean no other place when they are part of a path. */
const SEGMENTS = NAMES.filter(
  (name) => /[^\w]|^_[a-zI]/.test(name) && !/^\.\.|\//.test(name) && name !== NUL,
);

test.each(Object.entries(OUTPUTS))(
  "as the name of a %s",
  async (_, [ending, write, read, expected = [1, 2]]) => {
    // In one folder, so that a name that is taken for a pattern would match the others.
    const folder = dirname(scratch());
    for (const name of SEGMENTS) {
      const path = join(folder, name + ending);
      await write(path);
      expect(await read(path), name).toEqual(expected);
    }
    expect.soft(readdirSync(folder).sort()).toEqual(SEGMENTS.map((name) => name + ending).sort());
    for (const name of [NUL, LONG]) {
      await expectRefusal(scratch(name + ending), write, name);
      await expectRefusal(scratch(name + ending), read, name);
    }
  },
);
