import { join } from "node:path";
import { samplePath, useScratch } from "@duckomics/testing";
import {
  circleShapes,
  DuckDBMatrix,
  factor,
  frame,
  Graph,
  genoToParquet,
  importExperiment,
  MultiAssayExperiment,
  MultiAssaySpatialExperiment,
  readDescriptor,
  SingleCellExperiment,
  SpatialImage,
  TableAssay,
  writeDatapackage,
  writeParquet,
} from "duckomics";
import { beforeAll, expect, it } from "vitest";
import { COUNTS, editDescriptor, plain } from "./packages.js";
import { runScript } from "./python.js";

const scratch = useScratch();
const labelled = () => DuckDBMatrix.fromRows([[0.4, 1.2]]).withLabels([["TP53"], ["a", "b"]]);
const centres = { x: [1, 2, 8], y: [1, 2, 8], instance_id: ["a", "b", "c"] };

const VALUES: Record<string, () => unknown> = {
  plain,
  table: () => plain().withAssay("calls", new TableAssay({ g1: ["u", "v", "w"], g2: [1, 2, 3] })),
  ranges: () => importExperiment(samplePath("calls.vcf")),
  "lists of ranges": () => importExperiment(samplePath("counts.csv"), { features: samplePath("genes.gtf") }),
  "single cells": () =>
    new SingleCellExperiment({
      assays: { counts: COUNTS },
      colNames: ["a", "a", "b"],
      colData: {
        "Any Name": factor(["x", "y", null]),
        list: [[1], [], null],
        struct: [{ a: 1 }, null, null],
        bytes: [Uint8Array.of(1), null, null],
        time: [new Date(0), null, null],
      },
      altExps: { adt: new SingleCellExperiment({ assays: { counts: [[1, 2, 3]] } }) },
      reducedDims: { PCA: [[1], [2], [3]] },
      colTables: { qc: frame({ sum: [1, 4, 11] }) },
      colPairs: { knn: new Graph({ from: [0], to: [1] }, 3) },
      metadata: { nested: { table: frame({ z: [1] }) }, matrix: labelled() },
    }),
  study: () => new MultiAssayExperiment({ experiments: { rna: plain(), protein: labelled() } }),
  spatial: () =>
    new MultiAssaySpatialExperiment({
      experiments: { rna: plain() },
      points: { centres },
      shapes: { spots: circleShapes(centres, { radius: 0.5 }) },
      images: { slide: SpatialImage.fromBytes("slide.png", Uint8Array.of(1)) },
      labels: { mask: DuckDBMatrix.fromRows([[0, 1]]) },
    }),
  list: () => new Map([["rna", plain()]]),
  collection: () => new Map([["table", frame({ z: [1] })]]),
  capitals: () => plain().withAssay("TPM", DuckDBMatrix.fromRows(COUNTS)),
};

const dirs: Record<string, string> = {};
let errors: Record<string, { asWritten: unknown; version1: string[]; version2: string[] }>;

beforeAll(async () => {
  for (const name of [...Object.keys(VALUES), "geno", "broken"]) dirs[name] = scratch();
  for (const [name, make] of Object.entries(VALUES)) await writeParquet((await make()) as never, dirs[name]);
  const { resources } = await readDescriptor(dirs.list);
  await writeDatapackage("experiment_list", resources, dirs.list, { overwrite: true });
  dirs.nested = join(dirs["single cells"], "experiment_adt");
  await genoToParquet(samplePath("ri.geno"), dirs.geno);
  await writeParquet(plain(), dirs.broken);
  editDescriptor(dirs.broken, (descriptor) =>
    Object.assign(descriptor.resources[0].schema, { primaryKey: "none" }),
  );
  const found = await runScript(
    "check_descriptors.py",
    ...Object.values(dirs).map((dir) => join(dir, "datapackage.json")),
  );
  errors = Object.fromEntries(Object.keys(dirs).map((name, i) => [name, found[i]]));
});

it("the packages cover every model", async () => {
  const models = await Promise.all(
    Object.keys(VALUES).map(async (name) => (await readDescriptor(dirs[name])).model),
  );
  expect(new Set(models)).toEqual(
    new Set([
      "summarized_experiment",
      "ranged_summarized_experiment",
      "single_cell_experiment",
      "experiment_list",
      "multi_assay_experiment",
      "multi_assay_spatial_experiment",
      undefined,
    ]),
  );
});

// It takes R's `layout` for a property of its own version 4, and crashes before it validates.
it("frictionless-py cannot load a descriptor until `layout` is taken out", () => {
  expect(errors.plain.asWritten).toMatch(/dictionary update sequence/);
});

it("it then accepts every model, as Data Package 2 and under the stricter names of version 1", () => {
  const { capitals: _, broken: __, ...fitting } = errors;
  expect(Object.keys(fitting)).toHaveLength(11);
  for (const [name, found] of Object.entries(fitting))
    expect(found, name).toMatchObject({ version1: [], version2: [] });
});

it("it refuses a descriptor that is wrong, and under version 1 a name with capitals", () => {
  expect(errors.broken.version2).toEqual([expect.stringMatching(/primary key/)]);
  expect(errors.capitals).toMatchObject({
    version1: [expect.stringMatching(/'TPM' does not match/)],
    version2: [],
  });
});
