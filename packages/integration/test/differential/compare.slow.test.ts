import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { useScratch } from "@duckomics/testing";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import * as dk from "../../src/index.js";
import { useFolders } from "../formats/support.js";
import { duckomics } from "../support/cli.js";
import { numbered, simulateCounts } from "./simulate.js";

const scratch = useScratch();
const folder = useFolders();
const odd = `</svg><u>&amp; 'é'`;
const colData = { dose: ["none", odd, "high", "none", odd, "high"], donor: [101, 101, 101, 107, 107, 107] };
const counts = simulateCounts(200, 6, (gene, sample) =>
  gene < 20 ? 3 * (sample % 3) * (gene % 2 ? 1 : -0.5) : 0,
);
const names = { rowNames: numbered("g", 200), colNames: numbered("s", 6) };
const design = { by: "dose", baseline: "none", covariates: ["donor"] };
const se = new dk.SummarizedExperiment({ assays: { counts }, ...names, colData });

test("the command takes two CSV files to a package and a report", async () => {
  const [countsFile, samplesFile, out] = [scratch("counts.csv"), scratch("samples.csv"), scratch()];
  const lines = (rows: unknown[][]) => `${rows.map((row) => row.join()).join("\n")}\n`;
  writeFileSync(
    countsFile,
    lines([["gene", ...names.colNames], ...counts.map((row, i) => [`g${i}`, ...row])]),
  );
  const samples = names.colNames.map((name, i) => [name, colData.dose[i], colData.donor[i]]);
  writeFileSync(samplesFile, lines([["id", "dose", "donor"], ...samples.toReversed()]));
  const flags = "--by dose --baseline none --condition high --covariate donor".split(" ");
  const run = await duckomics("compare", countsFile, out, "--samples", samplesFile, ...flags);
  expect(run).toMatchObject({ status: 0, stdout: `${join(out, "report.html")}\n` });

  const expected = await (await dk.testDifferentialExpression(se, { ...design, condition: "high" })).toRows();
  const up = expected.filter(({ FDR, logFC }) => FDR !== null && FDR < 0.05 && Number(logFC) > 0).length;
  expect(up).toBeGreaterThan(5);
  expect(run.stderr).toContain(`high against none: ${up} genes up`);
  expect(await ((await dk.readParquet(out)).metadata.comparison as dk.Frame).toRows()).toEqual(expected);
});

test("the report has a section for each condition, and shows names as the text they are", async () => {
  const symbol = names.rowNames.map((name) => `<u>${name}`);
  const out = scratch();
  await dk.writeParquet(se.with({ rowData: { symbol } }), out);
  await dk.compare(out, out, { ...design, overwrite: true });
  const { genes, changed, report, experiment } = await dk.compare(out, out, {
    ...design,
    overwrite: true,
    title: odd,
  });
  expect(await experiment.colData.names()).toEqual(["dose", "donor", "lib.size", "norm.factors"]);
  expect(await genes.pull("symbol")).toEqual([...symbol, ...symbol]);

  const { document } = parseHTML(readFileSync(report, "utf8"));
  const texts = (selector: string) =>
    [...document.querySelectorAll(selector)].map((node) => node.textContent);
  expect(texts("u, script")).toEqual([]);
  expect(texts("h2")).toEqual(["Samples", `${odd} against none`, "high against none", "Methods"]);
  expect(texts("figure svg")).toHaveLength(6);
  expect(texts("figure svg")[4]).toContain(`${changed[1].up} up`);
  expect(texts("td")[0]).toMatch(/^<u>g1?[13579]$/);
  expect(texts("p").at(-1)).toContain("dose and donor (categorical)");
});

test("refuses single cells, and counts without a table of samples, and leaves no output", async () => {
  const out = scratch();
  const cells = new dk.SingleCellExperiment({
    assays: { counts },
    colData: { ...colData, barcode: names.colNames },
  });
  await expect(dk.compare(cells, out, design)).rejects.toThrow("not replicates");
  await expect(dk.compare(new dk.SummarizedExperiment({ assays: { counts } }), out, design)).rejects.toThrow(
    "--samples",
  );
  expect(existsSync(out)).toBe(false);
});

test("the plots draw one comparison, with a p-value of zero or with no genes", async () => {
  const results = await dk.testDifferentialExpression(se, design);
  await expect(dk.plotVolcano(results)).rejects.toThrow("2 values of condition");
  const table = new dk.SummarizedExperiment({
    rowData: {
      name: ["top", "low", "flat", "untested"],
      logFC: [4, -2, 0.1, null],
      logCPM: [5, 2, 8, null],
      PValue: [0, 1e-9, 0.9, null],
      FDR: [0, 1e-8, 0.9, null],
    },
  }).rowData;
  for (const plot of [dk.plotVolcano, dk.plotMA]) {
    const svg = await plot(table, { title: odd });
    expect(svg).toMatch(/^<svg xmlns=.*>top<.*>1 up<.*>1 down<.*>1 other</s);
    expect(svg).not.toMatch(/NaN|Infinity|<u>|untested/);
    expect(await plot(table.head(0))).toContain(">0 up<");
  }
});

test("allows for the transcript lengths in salmon's output", async () => {
  // Under the drug, genes 0 to 19 switch to a transcript that is four times as long, and so get four times the reads.
  const isLong = (gene: number, sample: number) => gene < 20 && sample >= 3;
  const reads = simulateCounts(300, 6, (gene, sample) => (isLong(gene, sample) ? 2 : 0));
  const names = numbered("s", 6);
  const quant = (sample: number) =>
    reads.map((row, gene) => {
      const length = isLong(gene, sample) ? 4000 : 1000;
      return `t${gene}\t${length + 200}\t${length}\t${row[sample] / length}\t${row[sample]}.25\n`;
    });
  const header = "Name\tLength\tEffectiveLength\tTPM\tNumReads\n";
  const files = names.map((name, sample) => [`${name}/quant.sf`, header + quant(sample).join("")]);
  const salmon = await dk.importExperiment(folder(Object.fromEntries(files)), {
    samples: { sample: names, drug: names.map((_, sample) => (sample < 3 ? "control" : "drug")) },
  });
  const meanChange = async (options: object) => {
    const genes = await (await dk.testDifferentialExpression(salmon, { by: "drug", ...options })).toRows();
    const changes = genes.slice(0, 20).flatMap(({ logFC }) => logFC ?? []);
    return changes.reduce((a, b) => a + b) / changes.length;
  };
  expect(Math.abs(await meanChange({}))).toBeLessThan(0.3);
  expect(await meanChange({ lengths: false })).toBeGreaterThan(1.6);
});
