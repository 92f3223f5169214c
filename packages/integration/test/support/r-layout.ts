// A package laid out as R's BiocDuckDB lays it out, written with plain SQL and none of our writers.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { defaultSession, rawSql, sql } from "@duckomics/duckdb-frame/engine";

/** The last two features and the last sample have no entries. */
export const R_COUNTS = [
  [1, 0, 200, 0],
  [0, 2, 0, 0],
  [3, 0, 4, 0],
  [0, 0, 0, 0],
  [0, 0, 0, 0],
];

export async function copyTo(dir, folder, query, file = "part-0.parquet") {
  mkdirSync(join(dir, folder), { recursive: true });
  await defaultSession().run(sql`COPY (${rawSql(query)}) TO ${join(dir, folder, file)} (FORMAT parquet)`);
}

export async function writeRPackage(dir, edit = (_descriptor) => {}) {
  const features = (range) =>
    `SELECT i::UTINYINT __feature__, 'G' || i __name__, (1 + i // 3)::INTEGER __feature__group__, i / 2 gc
     FROM range(${range}) t(i) ORDER BY i DESC`;
  await copyTo(dir, "features", features("4, 6"), "part-00.parquet");
  await copyTo(dir, "features", features("1, 4"), "part-01.parquet");
  await copyTo(
    dir,
    "samples",
    `SELECT i::UTINYINT __sample__, 'S' || i __name__, 1 __sample__group__, ['trt', 'ctl', NULL, 'trt'][i] dex
     FROM range(1, 5) t(i)`,
  );
  const block = (sampleGroup, featureGroup, type, values) =>
    copyTo(
      dir,
      `assay_counts/__sample__group__=${sampleGroup}/__feature__group__=${featureGroup}`,
      `SELECT s::${type} __sample__, f::${type} __feature__, v::UTINYINT "value" FROM (VALUES ${values}) t(s, f, v)`,
    );
  await block(1, 1, "UTINYINT", "(2, 2, 2), (1, 1, 1)");
  await block(1, 2, "UTINYINT", "(1, 3, 3)");
  await block(2, 1, "USMALLINT", "(3, 1, 200)");
  await block(2, 2, "USMALLINT", "(3, 3, 4)");

  const parquet = { format: "parquet", mediatype: "application/vnd.apache.parquet" };
  const axis = (dimension, field) => ({
    ...{ name: `${dimension}s`, path: `${dimension}s`, dimension, layout: "data_frame", ...parquet },
    schema: {
      fields: [
        { name: `__${dimension}__`, type: "integer", arrowType: "uint8" },
        { name: "__name__", type: "string" },
        { name: `__${dimension}__group__`, type: "integer" },
        field,
      ],
      sortOrder: [{ field: `__${dimension}__`, direction: "ascending" }],
      primaryKey: "__name__",
      partitioning: `__${dimension}__group__`,
    },
  });
  const keys = ["sample", "feature"];
  const descriptor = {
    $schema: "https://datapackage.org/profiles/2.0/datapackage.json",
    model: "summarized_experiment",
    resources: [
      axis("feature", { name: "gc", type: "number" }),
      axis("sample", { name: "dex", type: "string", categories: ["trt", "ctl"], categoriesOrdered: false }),
      {
        ...{ name: "counts", path: "assay_counts", dimension: "crossed", layout: "coord_array", ...parquet },
        schema: {
          fields: ["__sample__", "__feature__", "value"].map((name) => ({ name, type: "integer" })),
          foreignKeys: keys.map((key) => ({
            fields: `__${key}__`,
            reference: { fields: `__${key}__`, resource: `${key}s` },
          })),
        },
      },
    ],
    annotations: { study: "toy" },
  };
  edit(descriptor);
  writeFileSync(join(dir, "datapackage.json"), JSON.stringify(descriptor));
  return dir;
}
