import { join } from "node:path";
import { hasShared, sharedPath, useScratch } from "@duckomics/testing";
import { describe, expect, it } from "vitest";
import {
  importExperiment,
  type MultiAssaySpatialExperiment,
  readParquet,
  type SingleCellExperiment,
  writeParquet,
} from "../../src/index.js";
import { duckomics } from "../support/cli.js";
import { useFolders } from "./support.js";

const folder = useFolders();
const scratch = useScratch();
const load = (path: string, options = {}) => importExperiment<MultiAssaySpatialExperiment>(path, options);
const counts = (name: string, barcodes: string) => ({
  [`${name}/matrix.mtx`]: "%%MatrixMarket matrix coordinate integer general\n1 2 2\n1 1 5\n1 2 6\n",
  [`${name}/features.tsv`]: "g\tG\tGene Expression\n",
  [`${name}/barcodes.tsv`]: barcodes,
});

describe("Visium", () => {
  const HEADER = "barcode,in_tissue,array_row,array_col,pxl_row_in_fullres,pxl_col_in_fullres\n";
  const ROWS = "C,0,0,0,1,2\nB,1,0,1,30,40\nA,1,1,1,10,20\n";
  const visium = (positions: string, scales = '{"spot_diameter_fullres": 4, "tissue_lowres_scalef": 0.5}') =>
    folder({
      ...counts("filtered_feature_bc_matrix", "A\nB\n"),
      "spatial/tissue_positions.csv": positions,
      "spatial/scalefactors_json.json": scales,
      "spatial/tissue_lowres_image.png": "pixels",
    });

  it.each([HEADER + ROWS, ROWS, (HEADER.toUpperCase() + ROWS).replace(/^(?=.)/gm, ",")])(
    "matches spots by barcode, with or without a header: %#",
    async (positions) => {
      const study = await load(visium(positions), { samples: { name: ["B", "A"], zone: ["edge", "core"] } });
      const rna = study.experiment("rna") as SingleCellExperiment;
      expect(await rna.reducedDim("spatial").toArray()).toEqual([
        [20, 10],
        [40, 30],
      ]);
      expect(await rna.colData.pull("zone")).toEqual(["core", "edge"]);
      expect(await study.shapes("outlines").pull("instance_id")).toEqual(["C", "B", "A"]);
      expect(study.image("lowres").attributes).toEqual({ scale: 0.5 });
      const part = await study.subsetByBoundingBox(
        { xmin: 35, xmax: 45, ymin: 25, ymax: 35 },
        { layers: ["spots"] },
      );
      expect(await part.experiment("rna").assay().toArray()).toEqual([[6]]);
    },
  );

  it("names what is wrong", async () => {
    await expect(load(visium(`${HEADER}A,1,1,1,10,20\n`))).rejects.toThrow(/tissue_positions.csv.*"B"/);
    await expect(load(visium(HEADER.replace("pxl_col", "col") + ROWS))).rejects.toThrow(/no column "pxl_col/);
    await expect(load(visium(ROWS, "{"))).rejects.toThrow(/scalefactors_json.json: it is not a JSON object/);
    await expect(load(visium(ROWS, '{"tissue_lowres_scalef": "0,5"}'))).rejects.toThrow(
      /"0,5", not a number/,
    );
    await expect(load(visium(`${HEADER}A-1,1,1,1,10,20\n`))).rejects.toThrow(/"barcode", has "A-1"/);
  });

  const geoSample = (prefix: string, positions: string) => ({
    ...Object.fromEntries(
      Object.entries(counts("", "A\nB\n")).map(([name, text]) => [`${prefix}${name.slice(1)}.gz`, text]),
    ),
    [`${prefix}tissue_positions_list.csv.gz`]: positions,
    [`${prefix}scalefactors_json.json.gz`]: '{"tissue_lowres_scalef": 0.5}',
    [`${prefix}tissue_lowres_image.png.gz`]: prefix,
  });
  const xs = (study: MultiAssaySpatialExperiment) =>
    study.experiment("rna").colData.pull("pxl_col_in_fullres");

  it("matches files by their prefix, and never takes another sample's", async () => {
    const download = {
      ...counts("V1_Brain_filtered_feature_bc_matrix", "A\nB\n"),
      "spatial/tissue_positions.csv": ROWS,
    };
    expect(await xs(await load(folder(download)))).toEqual([20, 40]);
    const series = folder({
      ...geoSample("GSM1_", ROWS),
      ...geoSample("GSM11_", ROWS.replace("40", "41")),
      "GSM2_tissue_positions.csv": ROWS,
    });
    await expect(load(series)).rejects.toThrow(/several Visium samples: "GSM11_tissue/);
    const study = await load(join(series, "GSM11_tissue_positions_list.csv.gz"));
    expect(await xs(study)).toEqual([20, 41]);
    expect(Buffer.from(await study.image("lowres").bytes()).toString()).toBe("GSM11_");
    await expect(load(join(series, "GSM2_tissue_positions.csv"))).rejects.toThrow(/with the same prefix/);
  });

  it("reads Visium HD's bins of 8 microns, or those whose folder is given", async () => {
    const bins = (size: string, positions: string) => ({
      ...counts(`binned_outputs/square_${size}um/filtered_feature_bc_matrix`, "A\nB\n"),
      [`binned_outputs/square_${size}um/spatial/tissue_positions.csv`]: positions,
    });
    const outs = folder({
      ...bins("002", ROWS.replace("40", "2")),
      ...bins("008", ROWS),
      "spatial/x.jpg": "",
    });
    const warnings: string[] = [];
    expect(await xs(await load(outs, { onWarning: (text) => warnings.push(text) }))).toEqual([20, 40]);
    expect(warnings).toEqual([expect.stringMatching(/square_008um. For "square_002um"/)]);
    expect(await xs(await load(join(outs, "binned_outputs/square_002um")))).toEqual([20, 2]);
  });

  it("is imported by the command", async () => {
    const out = scratch();
    expect(await duckomics("import", visium(ROWS), out)).toMatchObject({ status: 0 });
    const study = await readParquet<MultiAssaySpatialExperiment>(out);
    expect(Buffer.from(await study.image("lowres").bytes()).toString()).toBe("pixels");
  });
});

it("reads Xenium's numbered cells, and keeps a cell's nuclei apart", async () => {
  const nucleus = (label: number) => [`1,${label},0,${label}`, `1,${label},1,${label}`, `1,9,9,${label}`];
  const study = await load(
    folder({
      ...counts("cell_feature_matrix", "1\n2\n"),
      "cells.csv.gz": "cell_id,x_centroid,y_centroid\n2,3,4\n1,1,2\n",
      "nucleus_boundaries.csv": ["cell_id,vertex_x,vertex_y,label_id", ...nucleus(1), ...nucleus(2)].join(
        "\n",
      ),
    }),
  );
  expect(await study.experiment("rna").colData.pull("x_centroid")).toEqual([1, 3]);
  expect(await study.shapes("nucleus_boundaries").pull("instance_id")).toEqual(["1", "1"]);
  expect(await study.spatialMap?.pull("colname")).toEqual(["1", "2", "1"]);
});

describe.skipIf(!hasShared)("public spatial data", () => {
  it.each([
    ["visium_v1", [100, 100], 4992],
    ["visium_v2", [5, 12], 12],
    ["xenium", [27, 526], 526],
  ])("stores %s", async (name, shape, elements) => {
    const out = join(scratch(), name);
    await writeParquet(await load(sharedPath("data/singlecell", name)), out);
    const study = await readParquet<MultiAssaySpatialExperiment>(out);
    expect(study.experiment("rna").shape).toEqual(shape);
    expect([await study.points().nrow(), await study.shapes().nrow()]).toEqual([elements, elements]);
  });
});
