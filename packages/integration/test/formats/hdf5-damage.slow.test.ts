import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { readlink } from "node:fs/promises";

import { useScratch } from "@duckomics/testing";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { DuckomicsError, exportExperiment, importExperiment, SingleCellExperiment } from "../../src/index.js";
import { smallAnnData, writeHdf5 } from "../support/hdf5.js";

const scratch = useScratch();
const counts = [
  [1, 0],
  [0, 3],
  [2, 0],
];

function tenx(file: string) {
  const data = (group, name) => group.create_dataset({ name, data: [1, 2, 3], chunks: [3], compression: 4 });
  const features = { id: ["a", "b", "c"], feature_type: Array(3).fill("Gene Expression") };
  const matrix = {
    barcodes: ["A", "B"],
    data,
    indices: [0, 2, 1],
    indptr: [0, 2, 3],
    shape: [3, 2],
    features,
  };
  writeHdf5(file, { matrix });
}

function anndata(file: string) {
  const sce = new SingleCellExperiment({
    assays: { counts },
    colData: { kind: ["T", null], kept: [true, false] },
    reducedDims: { PCA: [[1], [2]] },
    metadata: { run: { name: "x" } },
  });
  return exportExperiment(sce, file);
}

/** HDF5 stamps its objects with the time, and the seed should meet the same bytes in every run. */
function withoutTimes(bytes: Buffer) {
  const message = Buffer.from("120008000000000001000000", "hex");
  for (let at = bytes.indexOf(message); at >= 0; at = bytes.indexOf(message, at + 1))
    bytes.writeUInt32LE(0, at + message.length);
  return bytes;
}

function openFiles() {
  return Promise.all(
    readdirSync("/proc/self/fd").map((fd) => readlink(`/proc/self/fd/${fd}`).catch(() => "")),
  );
}

it("stops a read that is stuck in the library when it is aborted, and closes the file", async () => {
  const file = writeHdf5(scratch("stuck.h5ad"), smallAnnData);
  const bytes = readFileSync(file);
  // In the heap of texts, an object without a number or a size, which HDF5 never gets past.
  const first = bytes.indexOf("GCOL") + 16;
  writeFileSync(file, bytes.fill(0, first, first + 16));
  const controller = new AbortController();
  const outcome = importExperiment(file, { signal: controller.signal }).catch((error) => error);
  if (process.platform === "linux")
    await vi.waitFor(async () => expect(await openFiles()).toContain(file), 60_000);
  controller.abort("enough");
  expect(await outcome).toBe("enough");
  if (process.platform === "linux") expect(await openFiles()).not.toContain(file);
});

describe.each([
  ["m.h5", tenx],
  ["m.h5ad", anndata],
])("a damaged %s", (name, write) => {
  async function sample() {
    const file = scratch(name);
    vi.setSystemTime(0);
    await write(file);
    vi.useRealTimers();
    // The unused ends of chunks are zeros, where a change would test nothing.
    const bytes = withoutTimes(readFileSync(file));
    return { file, bytes, used: [...bytes.keys()].filter((at) => bytes[at] !== 0) };
  }

  /** Always at one path, since HDF5 knows a file that is still open by its inode. */
  async function outcomeOf(file: string, bytes: Uint8Array) {
    writeFileSync(file, bytes);
    try {
      const experiment = await importExperiment(file, { onWarning: () => undefined });
      return experiment.assayNames.length > 0 ? await experiment.assay().toArray() : [];
    } catch (error) {
      expect(error).toBeInstanceOf(DuckomicsError);
      expect(error).toMatchObject({
        file,
        code: expect.stringMatching(/^(INVALID_INPUT|UNSUPPORTED|LIMIT_EXCEEDED)$/),
      });
      return "refused";
    }
  }

  it("is refused when it is cut short", async () => {
    const { file, bytes } = await sample();
    for (const length of [
      0,
      7,
      ...fc.sample(fc.nat(bytes.length - 1), { seed: 1, numRuns: 5, unbiased: true }),
    ])
      expect(await outcomeOf(file, bytes.subarray(0, length))).toBe("refused");
    expect(await outcomeOf(file, bytes)).toEqual(counts);
  });

  it("ends in data or a clear error when bytes change, and leaves the next import sound", async () => {
    const { file, bytes, used } = await sample();
    const changes = fc.array(fc.tuple(fc.constantFrom(...used), fc.nat(255)), { minLength: 1, maxLength: 3 });
    const refusals = new Set<boolean>();
    for (const [i, change] of fc.sample(changes, { seed: 1, numRuns: 40, unbiased: true }).entries()) {
      const damaged = Buffer.from(bytes);
      for (const [at, value] of change) damaged[at] = value;
      refusals.add((await outcomeOf(file, damaged)) === "refused");
      if (i % 4 === 3) expect(await outcomeOf(file, bytes)).toEqual(counts);
    }
    expect(refusals).toEqual(new Set([true, false]));
    if (process.platform === "linux") expect(await openFiles()).not.toContain(file);
  });
});
