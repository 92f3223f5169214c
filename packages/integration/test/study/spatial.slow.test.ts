import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hasShared, sharedPath, useScratch } from "@duckomics/testing";
import { describe, expect, it } from "vitest";
import {
  circleShapes,
  configure,
  frame,
  type MultiAssaySpatialExperiment,
  polygonShapes,
  readDescriptor,
  readFrame,
  readParquet,
  SpatialImage,
  sql,
  validatePackage,
  writeParquet,
} from "../../src/index.js";
import { contents, PICTURE, tissue } from "../support/studies.js";

const scratch = useScratch();
// Everything here must work without the spatial extension.
configure({ extensionDirectory: scratch() });

const open = (path) => readParquet<MultiAssaySpatialExperiment>(path);
const asText = (shapes) => sql`SELECT st_astext(st_geomfromwkb(geometry)) AS wkt FROM ${shapes}`.pull("wkt");
async function stored(study = tissue()) {
  const path = scratch();
  await writeParquet(study, path);
  return path;
}

describe("shapes", () => {
  it("come from vertices, closed or not, in the order given", async () => {
    const vertices = { cell: [2, 1, 2, 1, 2, 1, 1], x: [0.1, 5, 1e-7, 6, 1, 6, 5], y: [0, 5, 1, 5, 1, 6, 5] };
    const shapes = polygonShapes(vertices, { id: "cell" });
    expect(await shapes.pull("instance_id")).toEqual([2, 1]);
    expect(await asText(shapes)).toEqual([
      "POLYGON ((0.1 0, 1e-07 1, 1 1, 0.1 0))",
      "POLYGON ((5 5, 6 5, 6 6, 5 5))",
    ]);
    await expect(polygonShapes({ instance_id: ["a", "a"], x: [0, 1], y: [0, 1] }).toRows()).rejects.toThrow(
      /polygon a has fewer than three/,
    );
    await expect(
      polygonShapes({ instance_id: [1, 1, 1], x: [0, 1, null], y: [0, 1, 2] }).toRows(),
    ).rejects.toThrow(/missing or infinite value in "x"/);
  });

  it("come from circles", async () => {
    const [text] = await asText(circleShapes({ x: [10], y: [20], r: [2] }, { radius: "r", segments: 4 }));
    expect(text).toBe("POLYGON ((12 20, 10 22, 8 20, 10 18, 12 20))");
    expect(() => circleShapes({ x: [0], y: [0] }, { radius: -1 })).toThrow(/radius/);
  });

  it("come from text, and bytes that are no geometry are not stored", async () => {
    const path = await stored(tissue({ shapes: { line: { geometry: ["LINESTRING (0 0, 1 1)", null] } } }));
    expect(await asText((await open(path)).shapes())).toEqual(["LINESTRING (0 0, 1 1)", null]);
    await expect(stored(tissue({ shapes: { junk: { geometry: [PICTURE] } } }))).rejects.toThrow(
      /geometry|WKB/i,
    );
  });
});

describe("a spatial study", () => {
  it("round-trips whole, and over itself", async () => {
    const expected = await contents(tissue());
    const path = await stored();
    expect(await validatePackage(path)).toEqual([]);
    const [first, inMemory] = [await open(path), await (await open(path)).realize()];
    await writeParquet(first, path, { overwrite: true });
    expect(await contents(await open(path))).toEqual(expected);
    expect(await contents(inMemory)).toEqual(expected);
    await expect(first.image().bytes()).rejects.toMatchObject({ code: "STALE_SOURCE" });
    expect((await readDescriptor(path)).resources.map((resource) => resource.path)).toEqual(
      expect.arrayContaining([
        "images/H%26E%2F1",
        "labels/nuclei/coord",
        "labels/cells",
        "sample_shapes_zones",
      ]),
    );
  });

  it("subsets points by box, edges included", async () => {
    const box = { xmin: 0, xmax: 2, ymin: 0, ymax: 2 };
    const study = await (await open(await stored())).subsetByBoundingBox(box, {
      layers: ["cells", "molecules"],
    });
    const found = await contents(study);
    expect(found.experiments).toMatchObject({
      rna: { cols: ["a", "b"], values: [[1, 2]] },
      bulk: { cols: ["all"] },
    });
    expect(found.points.molecules).toEqual([{ x: 0.5, y: 0.5, gene: "TP53" }]);
    expect(found.spatialMap.map((row) => row.colname)).toEqual(["a", "b"]);
    expect(await contents(await open(await stored(study)))).toEqual(found);

    const none = await tissue({ shapes: {} }).subsetByBoundingBox({ xmin: 7, xmax: 8, ymin: 7, ymax: 8 });
    expect((await open(await stored(none))).experiment("rna").shape).toEqual([1, 0]);
    await expect(tissue().subsetByBoundingBox(box)).rejects.toThrow(/spatial extension/);
    await expect(tissue().subsetByBoundingBox({ ...box, xmin: 3 })).rejects.toThrow(/xmin <= xmax/);
  });

  it("drops the points of samples that are filtered out", async () => {
    const found = await contents(await tissue().filter({ subjects: ["s2"] }));
    expect(found.points.cells).toEqual([{ x: 5, y: 5, instance_id: 30 }]);
    expect([found.points.molecules.length, found.shapes.zones.length, found.spatialMap.length]).toEqual([
      3, 2, 1,
    ]);
  });

  it.each([
    [{ colname: "z" }, /sample "z" of "rna"/],
    [{ region: "spots" }, /points "spots"/],
    [{ instance_id: "40" }, /"40" in the points "cells"/],
  ])("refuses a spatial map with %j", async (change, message) => {
    const row = { assay: "rna", colname: "a", element_type: "points", region: "cells", instance_id: "10" };
    await expect(stored(tissue({ spatialMap: frame([{ ...row, ...change }]) }))).rejects.toThrow(message);
  });

  it("copies images in, and never reads one from outside the package", async () => {
    const outside = scratch("slide.png");
    writeFileSync(outside, PICTURE);
    const path = await stored(tissue({ images: { slide: SpatialImage.fromFile(outside) } }));
    expect(readFileSync(join(path, "images/slide/slide.png"))).toEqual(Buffer.from(PICTURE));

    const descriptor = await readDescriptor(path);
    const resources = descriptor.resources.map(({ parts, rowCount, ...rest }) => rest);
    writeFileSync(join(path, "datapackage.json"), JSON.stringify({ ...descriptor, resources }));
    const metadata = join(path, "images/slide/metadata.json");
    for (const file_path of [outside, "../../../slide.png"]) {
      writeFileSync(metadata, JSON.stringify({ file_path }));
      await expect(open(path)).rejects.toThrow(/not a file in its folder/);
    }
    writeFileSync(metadata, "{}");
    rmSync(join(path, "imgdata_images/img_0.png"));
    symlinkSync(outside, join(path, "imgdata_images/img_0.png"));
    await expect(open(path)).rejects.toThrow(/leaves the package/);
    const table = frame({ image_id: ["low"], scaleFactor: [1], image_file: [outside] });
    await writeParquet(table, join(path, "img_data"), { overwrite: true });
    await expect(open(path)).rejects.toThrow(/is absolute/);
  });
});

describe.skipIf(!hasShared)("what R wrote", () => {
  it("reads whole, and is written again with the same resources and values", async () => {
    const original = sharedPath("data/biocduckdb/spatial_mase");
    const warnings = [];
    const study = await readParquet<MultiAssaySpatialExperiment>(original, {
      onWarning: (w) => warnings.push(w),
    });
    expect(warnings).toEqual([]);
    expect(await study.experiment().assay().toArray()).toEqual([
      [1, 4, 7],
      [2, 5, 8],
      [3, 6, 9],
    ]);
    const copy = await stored(study);

    const described = async (path) => {
      const { model, annotations, resources } = await readDescriptor(path);
      const summaries = [];
      for (const { parts, rowCount, shape, schema, ...rest } of resources) {
        const fields = schema.fields.map(({ arrowType, ...field }) => field);
        const rows = await (await readFrame(join(path, rest.path))).toRows();
        summaries.push([rest.name, { ...rest, schema: { ...schema, fields }, rows }]);
      }
      return { model, annotations, resources: Object.fromEntries(summaries) };
    };
    expect(await described(copy)).toEqual(await described(original));
  });

  it.each(["point", "linestring", "polygon", "multipoint", "multilinestring", "multipolygon"])(
    "keeps every %s of GeoParquet",
    async (type) => {
      const table = await readFrame(
        sharedPath(`data/biocduckdb/spatial_geoparquet/type=${type}/part-0.parquet`),
      );
      const expected = await sql`SELECT st_astext(geometry) AS wkt FROM ${table}`.pull("wkt");
      expect(await asText((await open(await stored(tissue({ shapes: { table } })))).shapes())).toEqual(
        expected,
      );
    },
  );
});
