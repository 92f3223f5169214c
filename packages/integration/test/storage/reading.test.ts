import { readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { useScratch } from "@duckomics/testing";
import { describe, expect, it } from "vitest";
import { readParquet, SummarizedExperiment, validatePackage, writeParquet } from "../../src/index.js";
import { copyTo, R_COUNTS, writeRPackage } from "../support/r-layout.js";

const scratch = useScratch();

describe("a package laid out as R does", () => {
  it("reads whole: Hive grid, narrow types, index order, empty trailing rows and columns", async () => {
    const dir = await writeRPackage(scratch("a=b [1]"));
    const se = await readParquet(dir);
    expect(se.constructor).toBe(SummarizedExperiment);
    expect(await se.assay("counts").toArray()).toEqual(R_COUNTS);
    expect(await se.assay().rowSums()).toEqual(Float64Array.of(201, 2, 7, 0, 0));
    expect(await se.rowNames()).toEqual(["G1", "G2", "G3", "G4", "G5"]);
    expect(await se.rowData.toRows()).toEqual([0.5, 1, 1.5, 2, 2.5].map((gc) => ({ gc })));
    expect(await se.colData.pull("dex")).toEqual(["trt", "ctl", null, "trt"]);
    expect(se.colData.knownFields[0].type).toMatchObject({ kind: "factor", levels: ["trt", "ctl"] });
    expect(se.metadata).toEqual({ study: "toy" });
    expect(await validatePackage(dir)).toEqual([]);
  });

  it("warns of a resource that it cannot read, and does not overwrite it", async () => {
    const dir = await writeRPackage(scratch(), ({ resources }) =>
      resources.push({ name: "tree", path: "tree", dimension: "feature", layout: "newick" }),
    );
    const warnings = [];
    const se = await readParquet(dir, { onWarning: (message) => warnings.push(message) });
    expect(warnings).toEqual([expect.stringMatching(/"tree" were not read/)]);
    await expect(writeParquet(se, dir, { overwrite: true })).rejects.toThrow(/would delete "tree"/);
  });
});

describe("a damaged package", () => {
  const ours = async () => {
    const dir = scratch();
    await writeParquet(await readParquet(await writeRPackage(scratch())), dir);
    return dir;
  };
  const PART = "assay_counts/part-0.parquet";
  const editDescriptor = (dir, from, to) => {
    const file = join(dir, "datapackage.json");
    writeFileSync(file, readFileSync(file, "utf8").replace(from, to));
  };

  it.each([
    [
      "_INCOMPLETE at the root",
      (dir) => writeFileSync(join(dir, "_INCOMPLETE"), ""),
      "INCOMPLETE",
      /_INCOMPLETE/,
    ],
    [
      "_INCOMPLETE in a resource",
      (dir) => writeFileSync(join(dir, "samples/_INCOMPLETE"), ""),
      "INCOMPLETE",
      /samples/,
    ],
    ["a missing part", (dir) => rmSync(join(dir, PART)), "INCOMPLETE", /lacks the part "part-0.parquet"/],
    ["a cut part", (dir) => truncateSync(join(dir, PART), 50), "INCOMPLETE", /50 bytes/],
    [
      "a missing folder",
      (dir) => rmSync(join(dir, "features"), { recursive: true }),
      "NOT_FOUND",
      /features/,
    ],
    ["no descriptor", (dir) => rmSync(join(dir, "datapackage.json")), "NOT_FOUND", /datapackage.json/],
    [
      "a cut descriptor",
      (dir) => truncateSync(join(dir, "datapackage.json"), 200),
      "INVALID_INPUT",
      /line \d+/,
    ],
    [
      "a path outside",
      (dir) => editDescriptor(dir, '"path": "samples"', '"path": "../samples"'),
      "INVALID_INPUT",
      /samples/,
    ],
    [
      "an unknown model",
      (dir) => editDescriptor(dir, "summarized_experiment", "tree"),
      "UNSUPPORTED",
      /"tree"/,
    ],
    [
      "a column that is not stored",
      (dir) => editDescriptor(dir, '"gc"', '"cg"'),
      "INVALID_INPUT",
      /no column "cg"/,
    ],
  ])("with %s gets a clear error", async (_, damage, code, message) => {
    const dir = await ours();
    damage(dir);
    await expect(readParquet(dir)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
    expect(await validatePackage(dir)).toContainEqual(expect.stringMatching(message));
  });

  it("never pairs names with the wrong rows when an index repeats", async () => {
    const dir = await writeRPackage(scratch());
    const query = "SELECT unnest([1, 2, 2, 4]) __sample__, unnest(['a', 'b', 'c', 'd']) __name__, 'trt' dex";
    await copyTo(dir, "samples", query);
    await expect((await readParquet(dir)).colNames()).rejects.toThrow(/"samples" does not number its 4 rows/);
  });

  it.each([
    [
      "a coordinate twice",
      "SELECT 1 __sample__, 1 __feature__, 9 AS value",
      /more than once|twice|duplicate/i,
    ],
    ["an index out of range", "SELECT 9 __sample__, 1 __feature__, 9 AS value", /9/],
    [
      "fractions in an integer assay",
      "SELECT 4 __sample__, 1 __feature__, 0.5::DOUBLE AS value",
      /"value" as float64/,
    ],
  ])("with %s fails validation", async (_, query, message) => {
    const dir = await writeRPackage(scratch());
    await copyTo(dir, "assay_counts/__sample__group__=3/__feature__group__=1", query);
    expect(await validatePackage(dir)).toEqual([expect.stringMatching(message)]);
  });
});
