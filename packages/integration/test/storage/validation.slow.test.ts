// Each case changes the data of one resource, and lists its parts again, so that only its meaning is wrong.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { useScratch } from "@duckomics/testing";
import { expect, test } from "vitest";
import { listParts, validatePackage } from "../../src/index.js";
import { duckomics } from "../support/cli.js";
import { copyTo } from "../support/r-layout.js";

const scratch = useScratch();
const SOUND = fileURLToPath(new URL("../fixtures/format-1", import.meta.url));
const RNA = "experiment_rna";
const PEAKS = `${RNA}/experiment_peaks`;

function copyOf(nested) {
  const dir = scratch();
  cpSync(join(SOUND, nested), dir, { recursive: true });
  return dir;
}

/** `query` gives the new rows from the table `old`, which replace it unless `file` is another part's name. */
async function rewrite(dir, path, query, file = "part-0.parquet") {
  const old = scratch("old.parquet");
  cpSync(join(dir, path, "part-0.parquet"), old);
  await copyTo(dir, path, `WITH old AS (FROM '${old}') ${query}`, file);
  const descriptor = JSON.parse(readFileSync(join(dir, "datapackage.json"), "utf8"));
  descriptor.resources.find((resource) => resource.path === path).parts = await listParts(join(dir, path));
  writeFileSync(join(dir, "datapackage.json"), JSON.stringify(descriptor));
}

const set = (change) => `SELECT * REPLACE (${change}) FROM old`;
const TWICE = "FROM old UNION ALL FROM old";

// biome-ignore format: a table.
test.each([
  ["coord_array", PEAKS, "assay_counts", set("value::VARCHAR AS value"), /stores "value" as string/],
  ["coord_array", PEAKS, "assay_counts", set("__sample__ + 1 AS __sample__"), /index 4 is out of range/],
  ["coord_array", PEAKS, "assay_counts", set("__feature__ - 1 AS __feature__"), /zero-based/],
  ["coord_array", PEAKS, "assay_counts", set("NULL::INT AS __feature__"), /indices are missing/],
  ["coord_array", PEAKS, "assay_counts", TWICE, /duplicate coordinates/],
  ["coord_array", RNA, "unbound_weights", set("3 AS index1"), /index 3 is out of range/],
  ["coord_array", "", "experiment_protein", TWICE, /duplicate coordinates/],
  ["data_frame", PEAKS, "samples", set("1 AS __sample__"), /does not number its 3 rows/],
  ["data_frame", PEAKS, "samples", set("'c' AS __name__"), /repeated values in its key "__name__"/],
  ["data_frame", PEAKS, "samples", "FROM old LIMIT 2", /has 2 rows, and was written with 3/],
  ["data_frame", RNA, "samples", set("'o' AS donor"), /"donor" that is not among its categories/],
  ["data_frame", RNA, "samples", set("[1] AS tags"), /"tags" as .*, and its schema says array of string/],
  ["data_frame", RNA, "assay_calls", "SELECT * EXCLUDE (g2) FROM old", /no column "g2"/],
  ["data_frame", "", "sample_map", set("'nobody' AS \"primary\""), /names the subject "nobody"/],
  ["data_frame", "", "spatial_map", set("'k' AS instance_id"), /names "k" in the points/],
  ["data_frame", "", "img_data", set("'gone.png' AS image_file"), /gone.png: there is no such file/],
  ["transposed_data_frame", RNA, "assay_flags", set("1 AS a"), /"a" as int32/],
  ["nested_data_frame", RNA, "sample_table_qc", set("__sample__ + 1 AS __sample__"), /does not number/],
  ["embedding_table", RNA, "sample_embeddings", set("PCA[:1] AS PCA"), /"PCA" whose length is not 2/],
  ["graph_edges", RNA, "sample_graph_counts", set('4 AS "to"'), /not one of its 3 nodes/],
  ["genomic_ranges", PEAKS, "features", set('7 AS "end"'), /end/],
  ["genomic_ranges", PEAKS, "features", set("'up' AS strand"), /"strand" that is not among/],
  ["genomic_ranges_list", RNA, "features", set("start[:1] AS start"), /length|as many/],
  ["spatial_points", "", "sample_points_centres", set("'west' AS x"), /"x" as string/],
  ["spatial_shapes", "", "sample_shapes_zones", set("'no shape'::BLOB AS geometry"), /not well-known binary/],
  ["spatial_label_coord", "", "labels/mask/coord", set('3 AS "row"'), /index 3 is out of range/],
])("%s in %j, %s: %s", async (_, nested, path, query, message) => {
  const dir = copyOf(nested);
  await rewrite(dir, path, query);
  const faults = await validatePackage(dir);
  expect(faults).toContainEqual(expect.stringMatching(message));
  for (const fault of faults) expect(fault).toContain(dir);
});

test("a later part must have the columns and types of the schema too", async () => {
  const dir = copyOf(PEAKS);
  await rewrite(
    dir,
    "assay_counts",
    "SELECT 2 AS __sample__, 1 AS __feature__, true AS value",
    "part-1.parquet",
  );
  expect(await validatePackage(dir)).toEqual([
    expect.stringMatching(/"value" as boolean in .*part-1.parquet/),
  ]);
});

test("the command reports a fault in each resource, at any depth", async () => {
  const dir = copyOf("");
  await rewrite(join(dir, PEAKS), "assay_counts", TWICE);
  rmSync(join(dir, RNA, "sample_embeddings/part-0.parquet"));
  rmSync(join(dir, "images/H%26E/slide.raw"));
  writeFileSync(join(dir, "imgdata_images/img_0.raw"), Uint8Array.of(4, 6));
  const { status, stderr } = await duckomics("validate", dir);
  expect(status).toBe(1);
  expect(stderr.trim().split("\n").slice(1)).toEqual([
    expect.stringMatching(/img_0.raw is damaged/),
    expect.stringMatching(/lacks the part "slide.raw"/),
    expect.stringMatching(/sample_embeddings lacks the part "part-0.parquet"/),
    expect.stringMatching(/experiment_peaks.*duplicate coordinates/),
  ]);
});
