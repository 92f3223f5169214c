import {
  DuckDBMatrix,
  MultiAssayExperiment,
  MultiAssaySpatialExperiment,
  polygonShapes,
  SpatialImage,
  SummarizedExperiment,
} from "../../src/index.js";

/** Four subjects. Ann has two RNA samples, Di has none at all, and r4 is nobody's. */
export function cohort(changes = {}) {
  return new MultiAssayExperiment({
    experiments: {
      rna: new SummarizedExperiment({
        assays: {
          counts: [
            [1, 0, 3, 7],
            [4, 5, 0, 8],
          ],
        },
        rowNames: ["TP53", "MYC"],
        colNames: ["r1", "r2", "r3", "r4"],
        colData: { batch: [1, 1, 2, 2] },
      }),
      protein: DuckDBMatrix.fromRows([[0.5, Number.NaN]]).withLabels([["TP53"], ["p1", "p2"]]),
    },
    subjectNames: ["Ann", "Bo", "Cy", "Di"],
    subjectData: { age: [30, 40, 50, 60] },
    sampleMap: {
      assay: ["rna", "rna", "rna", "protein", "protein"],
      primary: ["Bo", "Ann", "Ann", "Cy", "Bo"],
      colname: ["r1", "r2", "r3", "p1", "p2"],
    },
    metadata: { site: "north" },
    ...changes,
  });
}

export const PICTURE = Uint8Array.from([137, 80, 78, 71, 0, 255]);

/** Three cells along the diagonal, two zones, and a bulk sample that has no place. */
export function tissue(changes = {}) {
  const cells = ["a", "b", "c"];
  return new MultiAssaySpatialExperiment({
    experiments: {
      rna: DuckDBMatrix.fromRows([[1, 2, 3]]).withLabels([["TP53"], cells]),
      bulk: DuckDBMatrix.fromRows([[9]]).withLabels([["TP53"], ["all"]]),
    },
    sampleMap: {
      assay: ["rna", "rna", "rna", "bulk"],
      primary: ["s1", "s1", "s2", "s1"],
      colname: [...cells, "all"],
    },
    points: {
      cells: { x: [1, 2, 5], y: [1, 2, 5], instance_id: [10, 20, 30] },
      molecules: { x: [0.5, 9, null], y: [0.5, 9, 1], gene: ["TP53", "MYC", "MYC"] },
    },
    shapes: {
      zones: polygonShapes({
        instance_id: ["low", "low", "low", "wide", "wide", "wide", "wide"],
        x: [0, 3, 0, 0, 4, 4, 0],
        y: [0, 0, 3, 0, 0, 4, 4],
      }),
    },
    spatialMap: {
      assay: ["rna", "rna", "rna"],
      colname: cells,
      element_type: ["points", "points", "points"],
      region: ["cells", "cells", "cells"],
      instance_id: ["10", "20", "30"],
    },
    images: { "H&E/1": SpatialImage.fromBytes("slide.png", PICTURE, { scale: 0.5 }) },
    labels: {
      nuclei: DuckDBMatrix.fromRows([
        [0, 1, 0],
        [0, 0, 0],
      ]),
      cells: SpatialImage.fromBytes("metadata.json", PICTURE),
    },
    imgData: { image_id: ["low", "none"], scaleFactor: [0.1, 1], image_file: ["lowres", null] },
    imgFiles: { lowres: SpatialImage.fromBytes("low.png", PICTURE) },
    ...changes,
  });
}

/** All that a study holds, as plain values. */
export async function contents(study) {
  const each = async (named, read) =>
    Object.fromEntries(
      await Promise.all([...(named ?? [])].map(async ([name, value]) => [name, await read(value)])),
    );
  const raster = async (value) =>
    value instanceof SpatialImage ? [[...(await value.bytes())], value.attributes] : value.toArray();
  const { points, shapes, images, labels, spatialMap, imgData } = study.parts;
  const picture = async ({ image_file, ...row }) => [
    row,
    image_file && (await raster(study.imgFile(image_file))),
  ];
  return {
    model: study.model,
    experiments: await each(study.experiments, async (one) => ({
      rows: await one.rowNames(),
      cols: await one.colNames(),
      values: await one.assay().toArray(),
    })),
    subjects: await study.subjectNames(),
    subjectData: await study.subjectData.toRows(),
    sampleMap: await study.sampleMap.toRows(),
    metadata: study.metadata,
    points: await each(points, (layer) => layer.toRows()),
    shapes: await each(shapes, (layer) => layer.toRows()),
    images: await each(images, raster),
    labels: await each(labels, raster),
    spatialMap: await spatialMap?.toRows(),
    imgData: await Promise.all(((await imgData?.toRows()) ?? []).map(picture)),
  };
}
