import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fromValues } from "@duckomics/duckdb-frame/engine";
import { useScratch } from "@duckomics/testing";
import { describe, expect, it } from "vitest";
import {
  appendSamples,
  DuckDBMatrix,
  type Frame,
  frame,
  readDescriptor,
  readFrame,
  readParquet,
  SingleCellExperiment,
  SummarizedExperiment,
  validatePackage,
  writeDatapackage,
  writeDescriptor,
  writeParquet,
  writeStreamingResource,
} from "../../src/index.js";

const scratch = useScratch();

async function streamed(blocks, options = {}) {
  const folder = scratch();
  const resource = await writeStreamingResource(blocks, join(folder, "t"), options);
  await writeDatapackage(undefined, [resource], folder);
  expect(await validatePackage(folder)).toEqual([]);
  const table = (await readParquet<Map<string, Frame>>(folder)).get("t");
  const parts = [];
  for (const { path } of resource.parts)
    parts.push(await (await readFrame(join(folder, "t", path))).fields());
  expect(parts).toEqual(parts.map(() => parts[0]));
  return { resource, table, rows: await table.toRows(), stored: parts[0] };
}

describe("writeStreamingResource", () => {
  it("numbers rows and parts, skips empty blocks, and is marked until the end", async () => {
    const folder = scratch();
    const path = join(folder, "samples");
    const pages = [
      [{ id: "a", n: 1 }],
      [],
      { n: [2, 3], id: ["b", "c"] },
      frame({ id: ["x", "d"], n: [0, 4] }).filter((d) => d.n > 0),
    ];
    const marked = [];
    const blocks = (i) => {
      marked.push(existsSync(join(path, "_INCOMPLETE")));
      return pages[i];
    };
    const samples = await writeStreamingResource(blocks, path, { dimension: "sample", nameColumn: "id" });
    expect(marked).toEqual(Array(5).fill(true));
    expect(readdirSync(path)).toEqual(["part-0.parquet", "part-1.parquet", "part-2.parquet"]);

    const features = await writeParquet(frame({ gc: [0.5] }), join(folder, "features"), {
      dimension: "feature",
    });
    const counts = await writeParquet(DuckDBMatrix.fromRows([[5, 0, 7, 8]]), join(folder, "assay_counts"), {
      dimension: "crossed",
    });
    await writeDatapackage("summarized_experiment", [features, samples, counts], folder);
    const experiment = await readParquet(folder);
    expect(await experiment.colNames()).toEqual(["a", "b", "c", "d"]);
    expect(await experiment.colData.pull("n")).toEqual([1, 2, 3, 4]);
  });

  it("brings every part to the widest types, and keeps names that repeat", async () => {
    const factor = (level) => fromValues([level], { kind: "factor", levels: [level] });
    async function* blocks() {
      yield { __name__: ["a"], dose: [1], note: [null], Note: [true], arm: factor("x") };
      yield { __name__: ["b"], dose: [2], note: ["it's"], Note: [false], arm: factor("y") };
      yield { __name__: ["a"], dose: [0.5], note: [null], Note: [null], arm: factor("x") };
    }
    const { rows, table } = await streamed(blocks());
    expect(rows.map(Object.values)).toEqual([
      ["a", 1, null, true, "x"],
      ["b", 2, "it's", false, "y"],
      ["a", 0.5, null, null, "x"],
    ]);
    expect((await table.fields()).at(-1).type).toMatchObject({ levels: ["x", "y"] });
  });

  it.each([
    [undefined, "int32"],
    [1, "int32"],
    [2 ** 31 - 1, "int32"],
    [2 ** 31, "int64"],
  ])("types the index for an indexMax of %s", async (indexMax, kind) => {
    const { resource, stored, rows } = await streamed([{ n: [1] }, { n: [2] }], { indexMax });
    expect([stored[0].type.kind, resource.schema.fields[0].arrowType, rows.length]).toEqual([kind, kind, 2]);
  });

  it("writes an empty table when no block has rows", async () => {
    expect((await streamed(() => null)).rows).toEqual([]);
    expect(await (await streamed([{ n: new Int32Array(0) }, []])).table.names()).toEqual(["n"]);
  });

  it("leaves a failed write unreadable, and an overwritten one as it was", async () => {
    const path = scratch();
    const write = (blocks, overwrite) => writeStreamingResource(blocks, path, { overwrite });
    await expect(write([{ n: [1] }, { m: [2] }], false)).rejects.toThrow(/Block 1: .*"m"/);
    await expect(readFrame(path)).rejects.toMatchObject({ code: "INCOMPLETE" });
    await expect(write([{ n: [3] }], false)).rejects.toMatchObject({ code: "TARGET_EXISTS" });
    await write([{ n: [3] }], true);
    await expect(write([{ n: [1] }, { n: ["text"] }], true)).rejects.toThrow(/Block 1: .*cannot be combined/);
    expect(await (await readFrame(path)).pull("n")).toEqual([3]);
    writeFileSync(join(path, "notes.txt"), "mine");
    await expect(write([{ n: [4] }], true)).rejects.toThrow(/notes.txt/);
  });
});

describe("appendSamples", () => {
  const batch = (name, counts, rowNames = ["g", "h"]) =>
    new SingleCellExperiment({
      assays: { counts: counts.map((count) => [count]) },
      rowNames,
      colNames: [name],
      colData: { batch: [name] },
      altExps: { adt: new SummarizedExperiment({ assays: { counts: [[9]] }, rowNames: ["CD4"] }) },
    });
  async function stored() {
    const path = scratch();
    await writeParquet(batch("a", [1, 2]), path);
    return path;
  }

  it("keeps the old parts and the descriptor's own properties", async () => {
    const path = await stored();
    await writeDescriptor(path, { ...(await readDescriptor(path)), title: "Pilot" }, { overwrite: true });
    const parts = ["assay_counts", "experiment_adt/assay_counts"].map((folder) =>
      join(path, folder, "part-0.parquet"),
    );
    const identities = () => parts.map((part) => [statSync(part).ino, readFileSync(part)]);
    const [before, old] = [identities(), await readParquet(path)];
    await appendSamples(path, batch("b", [0, 0]));
    await appendSamples(path, batch("a", [4, 3], ["h", "g"]), { prefix: "2_" });
    expect(identities()).toEqual(before);

    const grown = await readParquet(path);
    expect(await grown.assay().toArray()).toEqual([
      [1, 0, 3],
      [2, 0, 4],
    ]);
    expect(await grown.altExp().assay().toArray()).toEqual([[9, 9, 9]]);
    expect(await grown.colNames()).toEqual(["a", "b", "2_a"]);
    expect([(await readDescriptor(path)).title, await validatePackage(path)]).toEqual(["Pilot", []]);
    expect(await old.assay().toArray()).toEqual([[1], [2]]);
    await expect(old.colNames()).rejects.toMatchObject({ code: "STALE_SOURCE" });
  });

  it("widens the old values when the new ones need it", async () => {
    const path = await stored();
    await appendSamples(path, batch("b", [0.5, 2 ** 40]));
    expect(await (await readParquet(path)).assay().toArray()).toEqual([
      [1, 0.5],
      [2, 2 ** 40],
    ]);
  });

  it("changes nothing when it fails, and loses neither of two appends in silence", async () => {
    const path = await stored();
    const stop = new AbortController();
    const onProgress = ({ stage }) => stage === "Writing adt" && stop.abort();
    await expect(
      appendSamples(path, batch("b", [1, 1]), { signal: stop.signal, onProgress }),
    ).rejects.toThrow(/abort/);
    await expect(appendSamples(path, batch("a", [1, 1]))).rejects.toThrow(/both have a sample named "a"/);
    expect(readdirSync(dirname(path))).toEqual(["out"]);

    const names = ["b", "c"];
    const results = await Promise.allSettled(names.map((name) => appendSamples(path, batch(name, [1, 1]))));
    const added = names.filter((_, i) => results[i].status === "fulfilled");
    expect(added).not.toEqual([]);
    expect((await (await readParquet(path)).colNames()).sort()).toEqual(["a", ...added]);
  });
});
