import { readFileSync, writeFileSync } from "node:fs";
import { useScratch } from "@duckomics/testing";
import { expect, it } from "vitest";
import { withHdf5 } from "../../src/formats/shared/hdf5/open.js";
import { readChunkTable } from "../../src/formats/shared/hdf5/worker/chunk-table.js";
import { writeHdf5 } from "../support/hdf5.js";

const scratch = useScratch();
const data = Int32Array.from({ length: 1000 }, (_, k) => k + 1);
const dataset = (settings) => (group, name) => group.create_dataset({ name, data, ...settings });

it("finds each chunk through a tree of several levels, and leaves other types to the library", async () => {
  const file = writeHdf5(scratch("x.h5"), {
    contiguous: data,
    chunked: dataset({ chunks: [3] }),
    deflated: dataset({ chunks: [300], compression: 4 }),
    narrow: Int16Array.from(data),
  });
  const bytes = readFileSync(file);
  await withHdf5(file, [], {}, async (root) => {
    const locate = async (name) => (await root.child(name)).locate();
    for (const name of ["contiguous", "chunked"]) {
      const { offsets, chunkLength } = await locate(name);
      const itemAt = (k) => bytes.readInt32LE(offsets[Math.floor(k / chunkLength)] + 4 * (k % chunkLength));
      expect(data.map((_, k) => itemAt(k))).toEqual(data);
    }
    expect((await locate("deflated")).deflatedSizes).toHaveLength(4);
    expect(await locate("narrow")).toBeUndefined();
  });
});

it("gives no table, or one within the file, whichever byte of the header or the tree is changed", () => {
  const file = writeHdf5(scratch("x.h5"), { chunked: dataset({ chunks: [250] }) });
  const bytes = readFileSync(file);
  const [header, tree] = [bytes.lastIndexOf("OHDR"), bytes.indexOf("TREE\x01")];
  expect(readChunkTable(file, header, 1000).offsets).toHaveLength(4);
  expect(readChunkTable(file, header, 1001)).toBeUndefined();
  let refusals = 0;
  for (const start of [header, tree]) {
    for (let at = start; at < start + 160; at++) {
      for (const flip of [1, 255]) {
        writeFileSync(file, bytes.with(at, bytes[at] ^ flip));
        const table = readChunkTable(file, header, 1000);
        if (!table) refusals++;
        else expect(table.offsets.every((offset, i) => offset + table.sizes[i] <= bytes.length)).toBe(true);
      }
    }
  }
  expect(refusals).toBeGreaterThan(200);
});
