import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PYTHON, runProgram, useScratch } from "@duckomics/testing";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  circleShapes,
  DuckDBMatrix,
  frame,
  MultiAssayExperiment,
  MultiAssaySpatialExperiment,
  readParquet,
  SummarizedExperiment,
  validatePackage,
  writeParquet,
} from "../../src/index.js";
import { tissue } from "../support/studies.js";

const scratch = useScratch();

const EXPORT_MINI_ACC = `
suppressMessages({ library(MultiAssayExperiment); library(jsonlite) })
data(miniACC)
columns <- function(table) as.list(as.data.frame(table, optional = TRUE))
members <- lapply(as.list(experiments(miniACC)), function(x) {
  m <- if (is.matrix(x)) x else assay(x)
  list(bare = is.matrix(x), rows = rownames(m), cols = colnames(m), values = unname(m))
})
late <- miniACC[, miniACC$years_to_birth > 60, ]
some <- suppressMessages(miniACC[c("TP53", "EGFR"), , c("RNASeq2GeneNorm", "gistict")])
write_json(list(
  members = members, subjects = rownames(colData(miniACC)), subjectData = columns(colData(miniACC)),
  sampleMap = columns(sampleMap(miniACC)), complete = rownames(colData(miniACC))[complete.cases(miniACC)],
  late = as.list(colnames(late)), long = as.data.frame(longFormat(some)),
  wide = as.data.frame(wideFormat(some), optional = TRUE)
), commandArgs(TRUE)[1], digits = I(17), na = "null")
`;

it("holds miniACC as a five-assay study, and answers as R's MultiAssayExperiment does", async () => {
  const [script, file, path] = [scratch("export.R"), scratch("acc.json"), scratch()];
  writeFileSync(script, EXPORT_MINI_ACC);
  await runProgram("Rscript", [script, file]);
  const r = JSON.parse(readFileSync(file, "utf8"));
  const experiments = Object.entries(r.members).map(([name, { bare, rows, cols, values }]) => {
    const matrix = DuckDBMatrix.fromRows(values);
    const member = bare[0]
      ? matrix.withLabels([rows, cols])
      : new SummarizedExperiment({ assays: { exprs: matrix }, rowNames: rows, colNames: cols });
    return [name, member];
  });
  const { subjects: subjectNames, subjectData, sampleMap } = r;
  await writeParquet(
    new MultiAssayExperiment({ experiments: new Map(experiments), subjectNames, subjectData, sampleMap }),
    path,
  );
  expect(await validatePackage(path)).toEqual([]);

  const study = await readParquet<MultiAssayExperiment>(path);
  expect(study.experimentNames).toHaveLength(5);
  expect(await study.subjectData.toRows()).toEqual(await frame(subjectData).toRows());
  expect(await (await study.completeCases()).subjectNames()).toEqual(r.complete);
  const late = await study.filter({ subjects: (d) => d.years_to_birth > 60 });
  for (const name of study.experimentNames) {
    expect(await study.experiment(name).assay().toArray()).toEqual(r.members[name].values);
    expect(await late.experiment(name).colNames()).toEqual(r.late[name]);
  }
  const some = await study
    .selectExperiments("RNASeq2GeneNorm", "gistict")
    .filter({ features: ["TP53", "EGFR"] });
  const long = await some.longForm().toRows();
  expect(long).toHaveLength(r.long.length);
  expect(long).toEqual(expect.arrayContaining(r.long));
  expect(await (await some.wideForm()).toRows()).toEqual(expect.arrayContaining(r.wide));
});

describe("geometry", () => {
  it("opens in GeoPandas, as planar shapes", async () => {
    const path = scratch();
    const spots = circleShapes({ instance_id: ["s"], x: [300], y: [500] }, { radius: 2, segments: 4 });
    const study = tissue();
    await writeParquet(
      study.with({ shapes: { zones: study.shapes("zones"), spots, none: spots.head(0) } }),
      path,
    );
    const program = `
import geopandas, json, sys
tables = [geopandas.read_parquet(folder) for folder in sys.argv[1:]]
print(json.dumps([[t.crs, list(t.instance_id), list(t.area.round(9)), bool(t.is_valid.all())] for t in tables]))`;
    const folders = ["zones", "spots", "none"].map((name) => join(path, `sample_shapes_${name}`));
    expect(JSON.parse(await runProgram(PYTHON, ["-c", program, ...folders]))).toEqual([
      [null, ["low", "wide"], [4.5, 16], true],
      [null, ["s"], [8], true],
      [null, [], [], true],
    ]);
  });

  it("subsets shapes by what they touch, and not by their extent", async () => {
    const study = await tissue().subsetByBoundingBox({ xmin: 2, xmax: 6, ymin: 2, ymax: 6 });
    expect(await study.shapes("zones").pull("instance_id")).toEqual(["wide"]);
    expect(await study.experiment("rna").colNames()).toEqual(["b", "c"]);
    const corner = await tissue().subsetByPolygon("POLYGON ((4.5 4.5, 9 4.5, 9 9, 4.5 9, 4.5 4.5))");
    expect([await corner.shapes().nrow(), await corner.experiment().assay().toArray()]).toEqual([0, [[3]]]);
  });

  it("annotates points and their samples with the first region that they touch", async () => {
    const path = scratch();
    await writeParquet(await tissue().annotateWithRegions({ points: "cells", shapes: "zones" }), path);
    const study = await readParquet<MultiAssaySpatialExperiment>(path);
    expect(await study.points("cells").pull("zones")).toEqual(["low", "wide", null]);
    expect(await study.spatialMap.pull("zones")).toEqual(["low", "wide", null]);
    const both = await study.annotateWithRegions({ points: "molecules", shapes: "zones" });
    expect(await both.points("molecules").pull("zones")).toEqual(["low", null, null]);
    await expect(study.annotateWithRegions({ points: "cells", shapes: "zones" })).rejects.toThrow(
      /already a column/,
    );
  });

  it("finds the points in any triangle, as plain arithmetic does", async () => {
    const point = fc.tuple(fc.nat(12), fc.nat(12));
    const side = ([ax, ay], [bx, by], [x, y]) => Math.sign((bx - ax) * (y - ay) - (by - ay) * (x - ax));
    const triangle = fc.tuple(point, point, point).filter(([a, b, c]) => side(a, b, c) !== 0);
    const property = fc.asyncProperty(triangle, fc.array(point, { minLength: 40 }), async (ring, points) => {
      const inside = (p) => ring.every((a, i) => side(a, ring[(i + 1) % 3], p) !== -side(...ring));
      const study = new MultiAssaySpatialExperiment({
        points: { dots: frame(points.map(([x, y]) => ({ x, y }))) },
      });
      const found = await (await study.subsetByPolygon(ring)).points().toRows();
      expect(found.map(({ x, y }) => [x, y])).toEqual(points.filter(inside));
    });
    await fc.assert(property, { seed: 2, numRuns: 20 });
  });
});
