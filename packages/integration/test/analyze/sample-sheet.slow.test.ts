import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { useScratch } from "@duckomics/testing";
import { exportExperiment, importExperiment, SingleCellExperiment, writeParquet } from "duckomics";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { FeatureUnion } from "../../src/formats/sample-sheet/feature-union.js";

const scratch = useScratch();
const folder = scratch();
const quiet = { onWarning: () => {} };
const IDS = { A: "ENSG01", B: "ENSG02", C: "ENSG03", D: "ENSG04" };

/** Two cells. Gene A has `base` and `base + 1`, gene B ten times that, and so on. */
function sample(symbols: string[], base: number, parts = {}): SingleCellExperiment {
  const counts = symbols.map((symbol) => [base, base + 1].map((n) => n * 10 ** "ABCD".indexOf(symbol)));
  const rowNames = symbols.map((symbol) => IDS[symbol]);
  return new SingleCellExperiment({
    assays: { counts },
    rowNames,
    rowData: { symbol: symbols },
    colNames: ["AAA-1", "CCC-1"],
    ...parts,
  });
}

let sheets = 0;
function sheet(text: string | Buffer): string {
  const path = join(folder, `sheet${sheets++}.csv`);
  writeFileSync(path, text);
  return path;
}

beforeAll(async () => {
  mkdirSync(folder);
  const antibodies = new SingleCellExperiment({ assays: { counts: [[7, 8]] }, rowNames: ["CD3"] });
  await exportExperiment(sample(["A", "B", "C"], 1), join(folder, "tenx"), quiet);
  const bySymbol = { rowNames: ["C", "A", "B", "D"], rowData: {}, colData: { lane: [1, 2] } };
  await exportExperiment(sample(["C", "A", "B", "D"], 3, bySymbol), join(folder, "by symbol.h5ad"), quiet);
  const versioned = {
    rowNames: ["ENSG02.7", "ENSG01.2"],
    rowData: {},
    colData: { lane: ["x", "y"] },
    altExps: { ADT: antibodies },
  };
  await writeParquet(sample(["B", "A"], 5, versioned), join(folder, "package"));
  writeFileSync(join(folder, "table.csv"), "gene,AAA-1,CCC-1\nB,70,80\nA,7,8\n");
  writeFileSync(join(folder, "mouse.csv"), "gene,AAA-1,CCC-1\nActb,70,80\nGapdh,7,8\n");
  writeFileSync(join(folder, "logs.csv"), "gene,AAA-1,CCC-1\nA,1.5,2.25\nB,0.75,3.5\n");
  writeFileSync(join(folder, "notes.json"), "{}");
});

test("samples in any formats meet by id or symbol, and keep their repeated barcodes", async () => {
  const warnings: string[] = [];
  const sce = await importExperiment<SingleCellExperiment>(
    sheet("sample,path,dose\n01,tenx,0.5\nb,by symbol.h5ad,1\nc,package,NA\nd,table.csv,2\n"),
    { onWarning: (message) => warnings.push(message) },
  );
  expect(await sce.assay("counts").toArray()).toEqual([
    [1, 2, 3, 4, 5, 6, 7, 8],
    [10, 20, 30, 40, 50, 60, 70, 80],
    [100, 200, 300, 400, 0, 0, 0, 0],
    [0, 0, 3000, 4000, 0, 0, 0, 0],
  ]);
  expect(await sce.rowNames()).toEqual(["ENSG01", "ENSG02", "ENSG03", "D"]);
  expect(await sce.rowData.pull("in_all_samples")).toEqual([true, true, false, false]);
  expect((await sce.colNames()).slice(0, 3)).toEqual(["01_AAA-1", "01_CCC-1", "b_AAA-1"]);
  expect(await sce.colData.subset({ rows: [0, 3, 4] }).toRows()).toEqual([
    { sample: "01", barcode: "AAA-1", dose: 0.5, lane: null },
    { sample: "b", barcode: "CCC-1", dose: 1, lane: "2" },
    { sample: "c", barcode: "AAA-1", dose: null, lane: "x" },
  ]);
  expect(await sce.altExp("ADT").assay("counts").toArray()).toEqual([[0, 0, 0, 0, 7, 8, 0, 0]]);
  expect(warnings.join()).toContain("2 of the 4 genes are not listed by every sample");
});

test("a sheet as a spreadsheet saves it reads the same", async () => {
  const text = `\ufeffCondition;Sample;Path;;\r\nctrl; a ;"${join(folder, "tenx")}";;\r\n;;;;\r\nstim;b; ./table.csv ;;\r\n`;
  const sce = await importExperiment(sheet(Buffer.from(text, "utf16le")), quiet);
  expect(await sce.colData.subset({ rows: [0, 2] }).toRows()).toEqual([
    { sample: "a", barcode: "AAA-1", Condition: "ctrl" },
    { sample: "b", barcode: "AAA-1", Condition: "stim" },
  ]);
});

test.each([
  ["a,tenx\nb,tenks", /line 3: the path "tenks" of the sample "b" does not exist/],
  ["a,tenx\n\nb,package\na,table.csv", /line 5: the sample "a" is already on line 2/],
  ["a,tenx\nb,./tenx/", /line 3: the path ".\/tenx\/" is already used on line 2/],
  [",tenx\nb,\nc,notes.json", /line 2: the sample has no name.*line 3, .* no path.*line 4, .* no counts/],
  ["a,tenx\nb,sheet0.csv", /line 3: "sheet0.csv" holds no counts/],
  [Array.from({ length: 201 }, (_, i) => `s${i},tenx`).join("\n"), /line 202: .*200 samples/],
])("bad rows are reported by line before any work (%#)", async (rows, message) => {
  sheet("sample,path\n");
  const stages: string[] = [];
  const onProgress = ({ stage }) => stages.push(stage);
  await expect(importExperiment(sheet(`sample,path\n${rows}\n`), { onProgress })).rejects.toThrow(message);
  expect(stages).toEqual([]);
});

test.each([
  ["mouse.csv", /line 3: in the sample "b": Only 0 of its 2 features/],
  ["logs.csv", /line 3: in the sample "b": .*logarithms/],
])("%s is refused with its sample", async (path, message) => {
  await expect(importExperiment(sheet(`sample,path\na,tenx\nb,${path}\n`))).rejects.toThrow(message);
});

test("every feature has one place, whatever the lists and their orders", () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.shuffledSubarray([..."ABCDEFGH"], { minLength: 1 }), { minLength: 1, maxLength: 4 }),
      async (lists) => {
        const union = new FeatureUnion();
        const places = [];
        for (const rowNames of lists)
          places.push(
            await union.add(
              new SingleCellExperiment({ assays: { counts: rowNames.map(() => [1]) }, rowNames }),
              {},
            ),
          );
        const { rowNames } = union.describe(lists.length);
        expect(rowNames).toEqual([...new Set(lists.flat())]);
        expect(places.map((positions) => [...positions].map((at) => rowNames[at]))).toEqual(lists);
      },
    ),
    { seed: 1, numRuns: 30 },
  ));
