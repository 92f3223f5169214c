// Packages for the other tools to read.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fromValues } from "@duckomics/duckdb-frame/engine";
import {
  type DataPackage,
  DuckDBMatrix,
  Embedding,
  factor,
  frame,
  Graph,
  SingleCellExperiment,
  SummarizedExperiment,
  TableAssay,
  writeParquet,
} from "duckomics";

export const COUNTS = [
  [0, 4, 9],
  [1, 0, 2],
];

export const plain = () =>
  new SummarizedExperiment({ assays: { counts: COUNTS }, rowNames: ["g1", "g2"], colNames: ["a", "b", "c"] });

/** Every kind of part, with names and types that are easy to get wrong. */
export function awkward() {
  const counts = DuckDBMatrix.fromRows(COUNTS);
  return new SingleCellExperiment({
    assays: {
      counts,
      features: DuckDBMatrix.fromRows([
        [0.5, Number.NaN, 0],
        [0, -1e300, 0],
      ]),
      "CD4/CD8 *?": counts.gt(1),
      none: counts.mul(0),
      calls: new TableAssay({ g: ["u", "v", "w"], h: [1, 2, 3] }),
    },
    rowNames: ["g_1", "g_1"],
    colNames: ["é😀", "é😀_1", "é😀"],
    rowData: { "a.b `c`": [1.5, null] },
    colData: {
      Dose: [1, null, 3],
      dose: ["x", null, ""],
      __name__: [true, null, false],
      level: fromValues(["low", null, "high"], {
        kind: "factor",
        levels: ["low", "mid", "high"],
        ordered: true,
      }),
      batch: factor(["2", "1", "2"]),
      big: fromValues([2n ** 63n + 1n, null, 0n], { kind: "uint64" }),
      small: Uint8Array.of(0, 200, 255),
      list: [[1, null], [], null],
      struct: [{ a: 1 }, { a: 2 }, null],
      time: [new Date(1_700_000_000_123), null, new Date(0)],
    },
    altExps: {
      raw: new SingleCellExperiment({ assays: { counts: [[7, 0, 8]] }, rowNames: ["r"] }),
      ADT: new SingleCellExperiment({ assays: { counts: [[1, 2, 3]] }, rowNames: ["CD3"] }),
    },
    reducedDims: {
      PCA: Embedding.fromRows(
        [
          [1, 2],
          [3, 4],
          [5, 6],
        ],
        { attributes: { percentVar: [60, 40] } },
      ),
      pca: [[7], [8], [9]],
    },
    rowLoadings: { PCA: [[0.25], [0.75]] },
    colTables: { qc: frame({ sum: [1, 4, 11] }) },
    colPairs: {
      knn: new Graph({ from: [0, 2], to: [1, 0], rank: [1, 2], weight: [0.5, 2] }, 3),
      twice: new Graph({ from: [0, 0], to: [1, 1] }, 3),
    },
    rowPairs: { links: new Graph({ from: [1], to: [0] }, 2) },
    metadata: {
      tissue: "blood",
      own: { __type__: "mine" },
      nested: { table: frame({ z: [3, 1] }), numbers: [1, null] },
      list: [counts, "text"],
    },
  });
}

export function editDescriptor(dir: string, edit: (descriptor: DataPackage) => void) {
  const file = join(dir, "datapackage.json");
  const descriptor = JSON.parse(readFileSync(file, "utf8"));
  edit(descriptor);
  writeFileSync(file, JSON.stringify(descriptor));
}

/** `plain`, with its assay as R lays it out: a grid of folders, unsigned indices of differing widths, and no `parts`. */
export async function writeGrid(dir: string) {
  await writeParquet(plain(), dir);
  rmSync(join(dir, "assay_counts"), { recursive: true });
  const cells = [
    [1, { __sample__: Uint8Array.of(2, 1), __feature__: Uint8Array.of(1, 2), value: Uint8Array.of(4, 1) }],
    [
      2,
      {
        __sample__: fromValues([3n, 3n], { kind: "uint64" }),
        __feature__: Uint32Array.of(2, 1),
        value: Uint16Array.of(2, 9),
      },
    ],
  ] as const;
  for (const [group, columns] of cells) {
    const folder = join(dir, "assay_counts", `__sample__group__=${group}`, "__feature__group__=1");
    mkdirSync(folder, { recursive: true });
    await frame(columns).writeParquet(join(folder, "part-0.parquet"));
  }
  editDescriptor(dir, (descriptor) => {
    const assay = descriptor.resources[2];
    const partitioning = ["__sample__group__", "__feature__group__"];
    const groups = partitioning.map((name) => ({ name, type: "integer" as const }));
    assay.parts = undefined;
    assay.schema = { ...assay.schema, partitioning, fields: [...(assay.schema?.fields ?? []), ...groups] };
  });
}
