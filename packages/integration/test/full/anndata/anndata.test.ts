import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { hasShared, PYTHON, runProgram, sharedPath, useScratch } from "@duckomics/testing";
import { expect, it } from "vitest";
import { exportExperiment, importExperiment, readParquet, writeParquet } from "../../../src/index.js";

const scratch = useScratch();
const COMPARE = fileURLToPath(new URL("compare.py", import.meta.url));

async function throughPackage(source: string, onWarning = (_: string) => {}) {
  const [folder, copy] = [scratch(), scratch("copy.h5ad")];
  await writeParquet(await importExperiment(source, { onWarning }), folder);
  await exportExperiment(await readParquet(folder), copy, { onWarning });
  return copy;
}

it.skipIf(!hasShared)("gives anndata the public files back", async () => {
  const folder = sharedPath("data/singlecell/h5ad");
  const names = readdirSync(folder);
  const [pairs, warnings]: string[][] = [[], []];
  for (const name of names)
    pairs.push(join(folder, name), await throughPackage(join(folder, name), (text) => warnings.push(text)));
  const found = JSON.parse(await runProgram(PYTHON, [COMPARE, ...pairs]));
  expect(warnings).toEqual([]);
  expect(Object.fromEntries(names.map((name, i) => [name, found[i]]))).toEqual({
    ...Object.fromEntries(names.map((name) => [name, []])),
    "pbmc68k_reduced.h5ad": [],
  });
});

it("keeps unusual types, and reads no data that is kept in another file", async () => {
  const [source, other] = [scratch("source.h5ad"), scratch("other")];
  const script = `
import sys, anndata, h5py, numpy as np, pandas as pd
source, other = sys.argv[1:]
obs = pd.DataFrame({
    "batch": pd.Categorical([10, 2], ordered=True), "doublet": pd.Categorical([True, False]),
    "big": np.array([2**63 + 1, 0], dtype="uint64"), "Big": pd.array([None, True]),
}, index=pd.Index(["é", "β"], name="cell"))
anndata.AnnData(np.array([[1, 0], [0, 255]], dtype="uint8"), obs=obs, uns={"words": [f"word {i}" for i in range(5000)]}).write_h5ad(source, compression="lzf")
np.arange(2).tofile(other + ".bin")
with h5py.File(other + ".h5", "w") as file:
    file["values"] = np.arange(2)
with h5py.File(source) as clean, h5py.File(other + ".h5ad", "w") as file:
    for name in clean:
        clean.copy(name, file)
    file.create_dataset("uns/stored", (2,), "int64", external=[(other + ".bin", 0, 16)])
    layout = h5py.VirtualLayout((2,), "int64")
    layout[:] = h5py.VirtualSource(other + ".h5", "values", (2,))
    file.create_virtual_dataset("uns/virtual", layout)
`;
  await runProgram(PYTHON, ["-c", script, source, other]);
  const warnings: string[] = [];
  const copy = await throughPackage(`${other}.h5ad`, (text) => warnings.push(text));
  expect(warnings).toEqual([
    expect.stringMatching(/"uns\/stored" \(it refers to another file.*"uns\/virtual"/),
  ]);
  expect(JSON.parse(await runProgram(PYTHON, [COMPARE, source, copy]))).toEqual([[]]);
});
