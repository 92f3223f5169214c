import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync, inflateSync } from "node:zlib";
import { hasShared, sharedPath, useScratch } from "@duckomics/testing";
import { describe, expect, it } from "vitest";
import { importExperiment, readParquet, type SingleCellExperiment, writeParquet } from "../../src/index.js";
import { dataFrame, smallAnnData, sparseX, writeHdf5 } from "../support/hdf5.js";
import { imported } from "./support.js";

const scratch = useScratch();
const h5ad = (changes: object = {}) => writeHdf5(scratch("in put é.h5ad"), { ...smallAnnData, ...changes });
const X = [
  [1, 0],
  [0, 3],
  [2, 0],
];

async function load(path: string) {
  const warnings: string[] = [];
  const sce = await importExperiment<SingleCellExperiment>(path, {
    onWarning: (text) => warnings.push(text),
  });
  return { sce, warnings };
}

describe("10x .h5", () => {
  const genome = (barcodes: string[], data: number[]) => ({
    barcodes,
    data,
    genes: ["g"],
    gene_names: ["G"],
    indices: [0, 0],
    indptr: [0, 1, 2],
    shape: [1, 2],
  });

  it("lines up genomes that list different cells", async () => {
    const file = writeHdf5(scratch("m.h5"), {
      hg19: genome(["A", "B"], [1, 2]),
      mm10: genome(["C", "A"], [3, 4]),
    });
    const { experiment, cols, counts } = await imported(file);
    expect([experiment.mainExpName, cols, counts]).toEqual(["hg19", ["A", "B", "C"], [[1, 2, 0]]]);
    expect(await experiment.altExp("mm10").assay().toArray()).toEqual([[4, 0, 3]]);
  });

  it("makes alternative experiments of other types and genomes", async () => {
    const features = {
      id: ["cd3", "h", "m"],
      name: ["CD3", "H", "M"],
      feature_type: ["Antibody Capture", "Gene Expression", "Gene Expression"],
      genome: ["", "hg19", "mm10"],
    };
    const matrix = {
      barcodes: ["A"],
      data: [5, 6, 7],
      indices: [0, 1, 2],
      indptr: [0, 3],
      shape: [3, 1],
      features,
    };
    const { experiment, rowData, counts } = await imported(writeHdf5(scratch("m.h5"), { matrix }));
    expect([counts, rowData]).toEqual([[[6]], [{ symbol: "H", type: "Gene Expression", genome: "hg19" }]]);
    expect(await experiment.altExp("Antibody Capture").assay().toArray()).toEqual([[5]]);
    expect(await experiment.altExp("mm10").assay().toArray()).toEqual([[7]]);
  });
});

function inflates(bytes: Buffer) {
  try {
    return inflateSync(bytes).length > 0;
  } catch {
    return false;
  }
}

describe("AnnData", () => {
  it("reads dense, CSR and CSC alike, gzipped too", async () => {
    const csc = {
      ...sparseX,
      "@encoding-type": "csc_matrix",
      data: [1, 3, 2],
      indices: [0, 1, 0],
      indptr: [0, 1, 2, 3],
    };
    const dense = (group, name) => group.create_dataset({ name, data: [1, 0, 2, 0, 3, 0], shape: [2, 3] });
    const zipped = scratch("x.h5ad.gz");
    writeFileSync(zipped, gzipSync(readFileSync(h5ad({ layers: { csc, dense, X: sparseX } }))));
    const { sce, warnings } = await load(zipped);
    expect([sce.assayNames.length, sce.assayNames[0], warnings]).toEqual([4, "X", []]);
    for (const name of sce.assayNames) expect(await sce.assay(name).toArray()).toEqual(X);
  });

  it("reads matrices that span several blocks", async () => {
    const [cells, genes] = [1100, 1000];
    const data = Int32Array.from({ length: cells * genes }, (_, k) => 1 + (k % 7));
    const indptr = Int32Array.from({ length: cells + 1 }, (_, cell) => cell * genes);
    const names = (length: number) => dataFrame(Array.from({ length }, (_, i) => `n${i}`));
    const { sce } = await load(
      h5ad({
        obs: names(cells),
        var: names(genes),
        X: { ...sparseX, "@shape": [cells, genes], data, indices: data.map((_, k) => k % genes), indptr },
        layers: {
          dense: (group, name) =>
            group.create_dataset({ name, data, shape: [cells, genes], chunks: [300, 70] }),
        },
      }),
    );
    for (const name of ["X", "dense"]) {
      expect((await sce.assay(name).toDense()).findIndex((value, k) => value !== data[k])).toBe(-1);
    }
  });

  it("reads categorical and nullable columns, and lists what it cannot carry", async () => {
    const obs = dataFrame(["c1", "c2"], {
      kind: { "@encoding-type": "categorical", "@ordered": 1, categories: ["z", "é"], codes: [1, -1] },
      n: { "@encoding-type": "nullable-integer", values: [0, 7], mask: [1, 0] },
      ragged: { "@encoding-type": "awkward-array" },
    });
    const { sce, warnings } = await load(
      h5ad({ obs, X: null, uns: { far: [Infinity], near: [1.5] }, extra: [1] }),
    );
    expect([sce.shape, sce.assayNames, sce.metadata.near]).toEqual([[3, 2], [], [1.5]]);
    expect(await sce.colData.toRows()).toEqual([
      { kind: "é", n: null },
      { kind: null, n: 7 },
    ]);
    expect(sce.colData.knownFields?.[0].type).toEqual({ kind: "factor", levels: ["z", "é"], ordered: true });
    expect(warnings).toEqual([expect.stringMatching(/"extra".*"obs\/ragged".*awkward.*"uns\/far"/)]);
  });

  it("follows links inside the file, but not out of it or in circles", async () => {
    const other = writeHdf5(scratch("other.h5"), { group: { text: ["elsewhere"] } });
    const soft = (target: string) => (group, name) => group.create_soft_link(target, name);
    const outside = (group, name) => group.create_external_link(other, "/group", name);
    const uns = {
      outside,
      through: soft("/uns/outside/text"),
      itself: soft("/uns/itself"),
      nowhere: soft("/absent"),
      parent: soft("/uns"),
      hard: (group, name) => group.create_hard_link("/uns", name),
      kept: [1],
    };
    const { sce, warnings } = await load(h5ad({ layers: { same: soft("/X") }, uns }));
    expect(await sce.assay("same").toArray()).toEqual(X);
    expect(Object.keys(sce.metadata).sort()).toEqual(["h5ad_forms", "kept"]);
    for (const name of Object.keys(uns)) expect(warnings[0].includes(`"uns/${name}"`)).toBe(name !== "kept");
    await expect(load(h5ad({ X: outside }))).rejects.toThrow(/"X" cannot be read: it links to another file/);
  });

  it.each([
    [{ X: { ...sparseX, indices: [3, 0, 1] } }, /"X\/indices" has 3, on an axis of length 3/],
    [{ X: { ...sparseX, indptr: [0, 4, 3] } }, /"X\/indptr" does not rise/],
    [{ X: { ...sparseX, indptr: [0, 1.5, 3] } }, /"X\/indptr" does not rise/],
    [{ X: { ...sparseX, indices: [1.5, 0, 1] } }, /"X\/indices" has positions that are not whole/],
    [{ uns: { m: { ...sparseX, "@shape": [2, -3] } } }, /"uns\/m" states its shape as 2 x -3/],
    [{ X: { ...sparseX, indices: [0, 0, 1] } }, /more than once/],
    [{ X: { ...sparseX, "@shape": [3, 2] } }, /"X" is 3 x 2/],
    [{ obs: dataFrame(["c1", "c2"], { n: [1] }) }, /"obs" has 2 rows, and 1 in "n"/],
    [{ obs: null }, /neither a 10x matrix nor AnnData/],
  ])("refuses a faulty file: %#", async (changes, message) => {
    await expect(load(h5ad(changes))).rejects.toThrow(message);
  });

  it("never garbles text that is not UTF-8", async () => {
    const file = h5ad({ obs: dataFrame(["Muller", "c2"]) });
    writeFileSync(file, readFileSync(file, "latin1").replace("Muller", "Müller"), "latin1");
    await expect(load(file)).rejects.toThrow(/"obs\/_index" cannot be read: its text "M.ller" is not UTF-8/);
  });

  it("refuses a file that is cut short, and one with a damaged chunk", async () => {
    const data = (group, name) =>
      group.create_dataset({ name, data: [2, 1, 3], chunks: [3], compression: 9 });
    const file = h5ad({ X: { ...sparseX, data } });
    const bytes = readFileSync(file);
    writeFileSync(file, bytes.subarray(0, -100));
    await expect(load(file)).rejects.toThrow(/not a whole HDF5 file.*truncated/);
    // zlib's two header bytes can also turn up in the metadata, whose checksums vary with the time.
    const chunk = bytes.findIndex((byte, at) => byte === 0x78 && inflates(bytes.subarray(at)));
    writeFileSync(file, Buffer.from(bytes).fill(0xff, chunk + 2, chunk + 8));
    await expect(load(file)).rejects.toThrow(/"X\/data" cannot be read, and may be damaged/);
    writeFileSync(file, bytes);
    expect(await (await load(file)).sce.assay().toArray()).toEqual(X);
  });
});

describe.skipIf(!hasShared)("public HDF5 files", () => {
  const data = (path: string) => sharedPath("data/singlecell", path);

  it.each(["10x_v2", "10x_v3"])("gives %s.h5 as its Matrix Market twin", async (name) => {
    const { experiment, rowData, ...h5 } = await imported(data(`${name}.h5`));
    const { experiment: twin, rowData: listed, ...text } = await imported(data(`${name}_mtx`));
    expect(h5).toEqual(text);
    expect(rowData.map(({ genome, ...rest }) => rest)).toEqual(listed);
    expect([experiment.mainExpName, experiment.assay().valueType]).toEqual([
      twin.mainExpName,
      twin.assay().valueType,
    ]);
  });

  it("gives the old and the new layout of pbmc68k alike", async () => {
    const contents = async (name: string) => {
      const { sce: source, warnings } = await load(data(`h5ad/${name}.h5ad`));
      const folder = scratch();
      await writeParquet(source, folder);
      const sce = await readParquet(folder);
      return [
        warnings,
        sce.outline(),
        await sce.colData.toRows(),
        await sce.assay().colSums(),
        await sce.altExp("raw").assay().rowSums(),
        await sce.reducedDim("X_umap").toArray(),
        await sce.colPair("distances").edges.toRows(),
      ];
    };
    expect(await contents("pbmc68k_reduced_legacy")).toEqual(await contents("pbmc68k_reduced"));
  });
});

it("gives SeuratDisk's factors their labels, and R's NA no value", async () => {
  const NA = -(2 ** 31);
  const columns = {
    cluster: new Int32Array([1, 0]),
    kind: new Int32Array([NA, 0]),
    genes: new Int32Array([7, NA]),
  };
  const obs = {
    ...dataFrame(["c1", "c2"], columns),
    "@encoding-version": "0.1.0",
    __categories: { cluster: ["5", "12"], kind: ["T cell"] },
  };
  const raw = { X: sparseX, var: { "@_index": "_index", _index: ["a", "b", "c"], mean: [1, 2, 3] } };
  const { sce, warnings } = await load(h5ad({ obs, raw }));
  expect(await sce.colData.toRows()).toEqual([
    { cluster: "12", kind: null, genes: 7 },
    { cluster: "5", kind: "T cell", genes: null },
  ]);
  expect([await sce.altExp("raw").rowData.pull("mean"), warnings]).toEqual([[1, 2, 3], []]);
});
