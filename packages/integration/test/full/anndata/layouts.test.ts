import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { PYTHON, runProgram, useScratch } from "@duckomics/testing";
import { beforeAll, expect, it } from "vitest";
import { withHdf5 } from "../../../src/formats/shared/hdf5/open.js";
import { importExperiment } from "../../../src/index.js";

const folder = useScratch()();
const CHUNKED = ["64 bits", "growable", "gzip", "shuffled gzip", "tiny chunks", "with times and order"];
let expected: Float64Array;

beforeAll(async () => {
  mkdirSync(folder, { recursive: true });
  const script = fileURLToPath(new URL("write_layouts.py", import.meta.url));
  expected = Float64Array.from(JSON.parse(await runProgram(PYTHON, [script, folder])));
});

it.each([
  ["default", ["contiguous", ...CHUNKED]],
  ["v108", ["contiguous", ...CHUNKED]],
  ["latest", ["contiguous"]],
  ["userblock", []],
])("reads every layout of h5py's %s file, and the usual ones without the library", async (name, usual) => {
  const file = join(folder, `${name}.h5ad`);
  const experiment = await importExperiment(file);
  expect(experiment.assayNames).toHaveLength(12);
  const located: string[] = [];
  await withHdf5(file, [], {}, async (root) => {
    for (const layer of experiment.assayNames) {
      expect(await experiment.assay(layer).toDense(), layer).toEqual(expected);
      if (await (await root.child(`layers/${layer}/indices`)).locate()) located.push(layer);
    }
  });
  expect(located.sort()).toEqual(usual.sort());
});
