import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { createDescriptor, type DataPackage, parquetResource } from "../src/index.js";

export function writeFiles(dir: string, files: Record<string, string | Uint8Array>): string {
  mkdirSync(dir, { recursive: true });
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
  return dir;
}

export function experiment(): DataPackage {
  return createDescriptor({
    model: "single_cell_experiment",
    main_exp_name: "RNA",
    homepage: "https://example.org/study",
    created: "2024-05-01T10:00:00Z",
    keywords: ["blood"],
    licenses: [{ name: "CC0-1.0", path: "LICENSE" }],
    contributors: [{ title: "Core facility", email: "core@example.org", roles: ["creator"] }],
    sources: [{ title: "Run 1", path: "https://example.org/run" }],
    annotations: { depth: [3], note: null },
    resources: [
      parquetResource({
        name: "features",
        path: "features",
        dimension: "feature",
        layout: "genomic_ranges",
        rowCount: 2,
        schema: {
          fields: [
            { name: "__feature__", type: "integer", arrowType: "uint8" },
            { name: "seqnames", type: "string", categories: ["chr1"], categoriesOrdered: false },
            { name: "start", type: "integer", constraints: { required: true, minimum: 1 } },
            { name: "end", type: "integer" },
            { name: "strand", format: "default", constraints: { enum: ["+", "-", "*"] } },
            { name: "pca", type: "array", arrayItem: { type: "number" }, constraints: { minLength: 2 } },
            { name: "seen", type: "date", format: "%d/%m/%Y", missingValues: [{ value: "NA" }] },
          ],
          primaryKey: "__feature__",
          uniqueKeys: [["start", "end"]],
          sortOrder: [{ field: "__feature__", direction: "ascending" }],
          genomicCoords: { seqname: "seqnames", start: "start", end: "end", strand: "strand" },
        },
      }),
      parquetResource({
        name: "counts",
        path: "assay_counts",
        dimension: "crossed",
        layout: "coord_array",
        shape: [1, 2],
        hash: "sha256:00ff",
        dialect: { header: true },
        parts: [{ path: "part-0.parquet", bytes: 4 }],
        schema: {
          fields: [
            { name: "__sample__", type: "integer", categories: [{ value: 1, label: "A" }] },
            { name: "__feature__", type: "integer" },
            { name: "value", type: "number" },
          ],
          foreignKeys: [
            { fields: "__sample__", reference: { fields: "" } },
            { fields: ["__feature__"], reference: { fields: ["__feature__"], resource: "features" } },
          ],
        },
      }),
    ],
  });
}

/** The sample with one property, given as `a.0.b`, replaced. */
export function experimentWith(path: string, value: unknown): DataPackage {
  const descriptor = experiment();
  const steps = path.split(".");
  const last = steps.pop() as string;
  const owner = steps.reduce<Record<string, unknown>>((at, step) => at[step] as typeof at, descriptor);
  owner[last] = value;
  return descriptor;
}

export function failure(code: string, message: RegExp): object {
  return { name: "DatapackageError", code, message: expect.stringMatching(message) };
}
