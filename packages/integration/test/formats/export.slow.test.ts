import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { useScratch } from "@duckomics/testing";
import fc from "fast-check";
import { expect, it } from "vitest";
import {
  exportExperiment,
  importExperiment,
  MultiAssayExperiment,
  SingleCellExperiment,
  SummarizedExperiment,
  writeParquet,
} from "../../src/index.js";
import { duckomics } from "../support/cli.js";
import { useFolders } from "./support.js";

const scratch = useScratch();
const folder = useFolders();
const sce = new SingleCellExperiment({
  assays: {
    counts: [
      [1, 0],
      [0, 3],
    ],
  },
  rowNames: ["g1", "g2"],
  colNames: ["A", "B"],
  rowData: { symbol: ["TP53", null] },
  altExps: {
    "Antibody Capture": new SummarizedExperiment({ assays: { counts: [[7, 8]] }, rowNames: ["CD3"] }),
  },
});

async function viaAnnData(experiment: SummarizedExperiment) {
  const [file, warnings] = [scratch("o ut.h5ad"), [] as string[]];
  await exportExperiment(experiment, file, { onWarning: (text) => warnings.push(text) });
  return { back: await importExperiment<SingleCellExperiment>(file), warnings };
}

it("keeps any matrix and annotations through .h5ad", async () => {
  const value = fc.constantFrom(0, 0, 1, -2, 0.1, 2 ** 40, Number.NaN);
  const cell = fc.record({
    values: fc.tuple(value, value, value),
    text: fc.option(fc.constantFrom("", "NA", "é/β")),
    flag: fc.option(fc.boolean()),
    n: fc.option(fc.integer()),
  });
  const property = fc.asyncProperty(fc.array(cell, { maxLength: 4 }), async (others) => {
    const cells = [{ values: [1, 0, 0], text: "a", flag: true, n: 1 }, ...others];
    const counts = [0, 1, 2].map((row) => cells.map(({ values }) => values[row]));
    const colData = Object.fromEntries(
      ["text", "flag", "n"].map((name) => [name, cells.map((c) => c[name])]),
    );
    const { back } = await viaAnnData(new SummarizedExperiment({ assays: { counts }, colData }));
    expect(await back.assay("X").toArray()).toEqual(counts);
    expect(await back.colData.toRows()).toEqual(cells.map(({ values, ...rest }) => rest));
  });
  await fc.assert(property, { seed: 1, numRuns: 10 });
});

it("writes an experiment without cells", async () => {
  expect((await viaAnnData(sce.subset({ cols: [] }))).back.shape).toEqual([2, 0]);
});

it("uses scanpy's names, and says what it changes or leaves out", async () => {
  const { back, warnings } = await viaAnnData(
    sce.with({
      colData: { "CD4/CD8": [1, 2], lists: [[1], [2]] },
      reducedDims: { PCA: [[1], [2]] },
      metadata: { mixed: [1, "a"], kept: { grid: [[1, 2]], on: true } },
    }),
  );
  expect(await back.colData.names()).toEqual(["CD4_CD8"]);
  expect([back.reducedDimNames, back.metadata.kept]).toEqual([["X_pca"], { grid: [[1, 2]], on: true }]);
  expect(await back.colTable("Antibody Capture").pull("CD3")).toEqual([7, 8]);
  expect(warnings).toEqual([
    expect.stringContaining('"CD4/CD8" is "CD4_CD8"'),
    expect.stringMatching(/"obs\/lists".*"uns\/mixed"/),
  ]);
});

it("writes a 10x folder with the alternative experiments below the genes", async () => {
  const [out, warnings] = [scratch(), [] as string[]];
  await exportExperiment(sce.with({ colData: { age: [1, 2] } }), out, {
    onWarning: (text) => warnings.push(text),
  });
  expect(warnings).toEqual([`${out}: left out "colData" ("age").`]);
  const text = (name: string) => gunzipSync(readFileSync(join(out, `${name}.gz`))).toString();
  expect(text("features.tsv")).toBe(
    "g1\tTP53\tGene Expression\ng2\tg2\tGene Expression\nCD3\tCD3\tAntibody Capture\n",
  );
  expect(text("barcodes.tsv")).toBe("A\nB\n");
  expect(text("matrix.mtx")).toMatch(/\n3 2 4\n1 1 1\n3 1 7\n2 2 3\n3 2 8\n$/);
  await expect(exportExperiment(sce.with({ colNames: ["A", "B\nC"] }), scratch())).rejects.toThrow(
    /cannot hold/,
  );
});

it("tells all that a 10x folder leaves out, and which names a spreadsheet would run", async () => {
  const [out, warnings] = [scratch(), [] as string[]];
  const tags = new SummarizedExperiment({ assays: { counts: [[7, 8]], clr: [[1, 2]] }, rowNames: ["CD3"] });
  const rowData = { type: ["lncRNA", "miRNA"] };
  await exportExperiment(sce.with({ colNames: ["=1+1", "-1"], rowData, altExps: { tags } }), out, {
    onWarning: (text) => warnings.push(text),
  });
  expect(warnings).toEqual([
    expect.stringContaining('would run "=1+1" as a formula'),
    `${out}: left out "rowData" ("type"), "tags/assays" ("clr").`,
  ]);
  expect(await (await importExperiment(out)).colNames()).toEqual(["=1+1", "-1"]);
});

it("refuses a 10x folder that its readers would misread, or that has no matrix", async () => {
  await expect(exportExperiment(sce.with({ rowNames: ['"g1', "g2"] }), scratch())).rejects.toThrow(
    /cannot hold/,
  );
  const bare = new SummarizedExperiment({ assays: {}, rowNames: ["g"], colNames: ["A"] });
  await expect(exportExperiment(bare, scratch())).rejects.toThrow(/has no assay/);
});

it("overwrites only its own folders", async () => {
  const cellRanger = folder({ "matrix.mtx.gz": "", "features.tsv.gz": "", "barcodes.tsv.gz": "" });
  await expect(exportExperiment(sce, cellRanger, { overwrite: true })).rejects.toThrow(/did not write/);
  const out = scratch();
  await exportExperiment(sce, out);
  await expect(exportExperiment(sce, out)).rejects.toMatchObject({ code: "TARGET_EXISTS" });
  await exportExperiment(sce.subset({ cols: [1] }), out, { overwrite: true });
  expect(await (await importExperiment(out)).colNames()).toEqual(["B"]);
  writeFileSync(join(out, "notes.txt"), "");
  await expect(exportExperiment(sce, out, { overwrite: true })).rejects.toThrow(/"notes.txt"/);
});

it("leaves nothing behind when it is stopped", async () => {
  const [file, stop] = [scratch("x.h5ad"), new AbortController()];
  await expect(
    exportExperiment(sce, file, { signal: stop.signal, onProgress: () => stop.abort() }),
  ).rejects.toThrow(/abort/);
  expect(readdirSync(dirname(file))).toEqual([]);
});

it("exports from the command line, and asks which experiment of a study", async () => {
  const [study, file] = [scratch(), scratch("x.h5ad")];
  await writeParquet(
    new MultiAssayExperiment({ experiments: { a: sce.subset({ rows: [0] }), b: sce } }),
    study,
  );
  expect(await duckomics("export", study, file)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("--experiment"),
  });
  expect(existsSync(file)).toBe(false);
  expect(await duckomics("export", study, file, "--experiment", "b")).toMatchObject({
    status: 0,
    stdout: "",
  });
  expect((await importExperiment(file)).shape).toEqual([2, 2]);
});

it("refuses an ending that it cannot honour, and an unknown option", async () => {
  for (const name of ["x.loom", "out.bcf", "out.PGEN", "out.h5ad.gz", "out.bgen"]) {
    const path = scratch(name);
    await expect(exportExperiment(sce, path)).rejects.toMatchObject({ code: "UNSUPPORTED" });
    expect(existsSync(path)).toBe(false);
  }
  const onWarning = () => undefined;
  for (const [name, format] of [["sample.1"], ["sample.ctrl", "10x"]] as const) {
    const path = scratch(name);
    await exportExperiment(sce, path, { format, onWarning });
    expect(existsSync(join(path, "matrix.mtx.gz"))).toBe(true);
  }
  await expect(exportExperiment(sce, scratch(), { asay: "counts" } as never)).rejects.toThrow(/mean "assay"/);
});
