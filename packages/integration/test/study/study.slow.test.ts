import { useScratch } from "@duckomics/testing";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  DuckDBMatrix,
  MultiAssayExperiment,
  readDescriptor,
  readParquet,
  SummarizedExperiment,
  validatePackage,
  writeParquet,
} from "../../src/index.js";
import { cohort, contents } from "../support/studies.js";

const scratch = useScratch();
const samplesOf = async (study) =>
  Promise.all(study.experimentNames.map((name) => study.experiment(name).colNames()));

describe("a study", () => {
  it("prints its parts", () => {
    expect(String(cohort())).toBe(
      "MultiAssayExperiment\n  experiments: rna (2 x 4), protein (1 x 2)\n  subjectData: age\n  metadata: site",
    );
  });

  it("round-trips, with a bare matrix stored under its own labels", async () => {
    const path = scratch();
    await writeParquet(cohort(), path);
    const stored = await readParquet<MultiAssayExperiment>(path);
    expect(await contents(stored)).toEqual(await contents(cohort()));
    expect(await contents(await stored.realize())).toEqual(await contents(cohort()));
    expect(await validatePackage(path)).toEqual([]);
    const protein = (await readDescriptor(path)).resources.find(({ name }) => name === "protein");
    expect(protein).toMatchObject({
      path: "experiment_protein",
      layout: "coord_array",
      dimension: "crossed",
    });
    expect(protein.schema.fields.map(({ name }) => name)).toEqual(["__feature__", "__sample__", "value"]);

    const nobody = await stored.filter({ subjects: [] });
    const expected = await contents(nobody);
    await writeParquet(nobody, path, { overwrite: true });
    expect(await contents(await readParquet(path))).toEqual(expected);
  });

  it("takes samples for subjects when there is no map", async () => {
    const matrix = (names) => DuckDBMatrix.fromRows([names.map(() => 1)]).withLabels([undefined, names]);
    const study = new MultiAssayExperiment({
      experiments: { subjects: matrix(["y", "x"]), b: matrix(["z", "x"]) },
    });
    expect(await study.subjectNames()).toEqual(["y", "x", "z"]);
    expect(await samplesOf(await study.completeCases())).toEqual([["x"], ["x"]]);
    const path = scratch();
    await writeParquet(study, path);
    expect(await contents(await readParquet(path))).toEqual(await contents(study));
  });

  it("finds genes by symbol, and by an id without its version", async () => {
    const rna = new SummarizedExperiment({
      assays: { counts: [[1], [2]] },
      rowNames: ["ENSG01.4", "ENSG02.1"],
      colNames: ["s"],
      rowData: { symbol: ["TP53", "MYC"] },
    });
    const protein = DuckDBMatrix.fromRows([[3]]).withLabels([["MYC"], ["s"]]);
    const study = new MultiAssayExperiment({ experiments: { rna, protein } });
    const chosen = await study.filter({ features: ["MYC", "ENSG01"] });
    expect(await chosen.experiment("rna").rowNames()).toEqual(["ENSG02.1", "ENSG01.4"]);
    expect(await chosen.experiment("protein").rowNames()).toEqual(["MYC"]);
  });

  it("filters by subject, feature and sample", async () => {
    const older = await cohort().filter(
      { subjects: (d, $) => d.age >= $.min, features: ["MYC"] },
      { min: 40 },
    );
    expect(await contents(older)).toMatchObject({
      subjects: ["Bo", "Cy", "Di"],
      subjectData: [{ age: 40 }, { age: 50 }, { age: 60 }],
      experiments: { rna: { cols: ["r1"], values: [[4]] }, protein: { rows: [], cols: ["p2", "p1"] } },
    });
    const batch = await cohort().filter({ samples: { rna: (d) => d.batch === 2 } });
    expect(await batch.sampleMap.pull("colname")).toEqual(["r3", "p1", "p2"]);
    await expect(cohort().filter({ features: ["KRAS"] })).rejects.toThrow(/No experiment has .*KRAS/);
    await expect(cohort().filter({ samples: { dna: [] } })).rejects.toThrow(/no experiment "dna"/);
  });

  it("keeps samples with their subjects under any choice of subjects", async () => {
    const map = await cohort().sampleMap.toRows();
    const subjects = fc.shuffledSubarray(["Ann", "Bo", "Cy", "Di"]);
    const property = fc.asyncProperty(subjects, async (chosen) => {
      const study = await cohort().filter({ subjects: chosen });
      const expected = (assay) =>
        chosen.flatMap((name) =>
          map.filter((r) => r.assay === assay && r.primary === name).map((r) => r.colname),
        );
      expect(await samplesOf(study)).toEqual([expected("rna"), expected("protein")]);
      expect(await study.sampleMap.toRows()).toEqual(map.filter((row) => chosen.includes(row.primary)));
    });
    await fc.assert(property, { seed: 9, numRuns: 10 });
  });

  it("selects, replaces and adds experiments", async () => {
    const study = cohort();
    expect(await (await study.completeCases()).subjectNames()).toEqual(["Bo"]);
    expect(await (await study.selectExperiments("protein").completeCases()).subjectNames()).toEqual([
      "Bo",
      "Cy",
    ]);
    const fewer = study.experiment("rna").subset({ cols: [2] });
    expect(await study.withExperiment("rna", fewer).sampleMap.pull("colname")).toEqual(["r3", "p1", "p2"]);
    expect([...(await study.withExperiment("new", fewer, ["Di"]).links()).subjectOf.get("new")]).toEqual([3]);
    expect(() => study.withExperiment("new", fewer)).toThrow(/subjects/);
  });

  it("has a long and a wide form", async () => {
    const study = await cohort().filter({ features: ["TP53"] });
    expect((await study.longForm({ subjectColumns: ["age"] }).toRows()).map(Object.values)).toEqual([
      ["rna", "Bo", "TP53", "r1", 1, 40],
      ["rna", "Ann", "TP53", "r2", 0, 30],
      ["rna", "Ann", "TP53", "r3", 3, 30],
      ["rna", null, "TP53", "r4", 7, null],
      ["protein", "Cy", "TP53", "p1", 0.5, 50],
      ["protein", "Bo", "TP53", "p2", null, 40],
    ]);
    await expect(study.wideForm()).rejects.toThrow(/"Ann" has several samples in "rna"/);
    const single = await study.filter({ samples: { rna: ["r1", "r3", "r4"] } });
    expect(await (await single.wideForm({ subjectColumns: ["age"] })).toRows()).toEqual([
      { primary: "Ann", age: 30, rna_TP53: 3, protein_TP53: null },
      { primary: "Bo", age: 40, rna_TP53: 1, protein_TP53: null },
      { primary: "Cy", age: 50, rna_TP53: null, protein_TP53: 0.5 },
      { primary: "Di", age: 60, rna_TP53: null, protein_TP53: null },
    ]);
  });

  it.each([
    [["dna", "Ann", "r2"], /experiment "dna"/],
    [["rna", "Ed", "r2"], /subject "Ed"/],
    [["rna", "Ann", "r9"], /"r9" of "rna", which does not exist/],
    [["rna", "Ann", "r1"], /"r1" of "rna" twice/],
    [["rna", null, "r2"], /missing value/],
  ])("refuses to write a map with the row %j", async ([assay, primary, colname], message) => {
    const sampleMap = { assay: ["rna", assay], primary: ["Bo", primary], colname: ["r1", colname] };
    await expect(writeParquet(cohort({ sampleMap }), scratch())).rejects.toThrow(message);
  });

  it("refuses parts that could only be paired by position", () => {
    const unnamed = new SummarizedExperiment({ assays: { counts: [[1]] } });
    expect(() => cohort({ experiments: { unnamed } })).toThrow(/no sample names/);
    expect(() => cohort({ subjectNames: undefined })).toThrow(/needs subjectNames/);
    expect(() => cohort({ subjectData: { age: [1] } })).toThrow(/subjectData has 1 rows/);
  });
});
