import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { useScratch } from "@duckomics/testing";
import { adjustedRandIndex } from "@duckomics/testing/agreement";
import { analyze, configure, findMarkers, readParquet, SummarizedExperiment, writeParquet } from "duckomics";
import { describe, expect, test } from "vitest";
import { duckomics } from "../support/cli.js";
import { experimentOf, simulatedCounts } from "./support.js";

const scratch = useScratch();
const counts = simulatedCounts();
const page = ({ report }) => readFileSync(report, "utf8");

test("finds the cell types and their markers, and stores them with the graph", async () => {
  const symbols = counts.map((_, gene) => (gene === 59 ? "mt-Co1" : `Sym${gene}`));
  const result = await analyze(experimentOf(counts, { rowData: { gene_symbols: symbols } }), scratch());
  const { experiment, markers } = result;
  const cells = (await experiment.colNames()).map((name) => Number(name.slice(4)));
  const labels = await experiment.colData.pull("cluster");
  expect(
    adjustedRandIndex(
      labels,
      cells.map((cell) => cell % 3),
    ),
  ).toBe(1);
  expect(await experiment.colData.pull("sum")).toEqual(
    cells.map((cell) => counts.reduce((sum, row) => sum + row[cell], 0)),
  );
  expect(await experiment.colPair("KNN").edges.nrow()).toBe(15 * cells.length);
  expect(await (experiment.metadata.analysis as { qc }).qc.head(2).toRows()).toMatchObject([
    { cell: "cell0", low_lib_size: true, discard: true },
    { cell: "cell1", high_subsets_Mito_percent: true, discard: true },
  ]);

  const best = await markers.filter((d) => d.rank <= 5).toRows();
  expect(best).toHaveLength(15);
  for (const { cluster, position, symbol } of best) {
    expect(Math.floor(position / 10)).toBe(cells[labels.indexOf(cluster)] % 3);
    expect(page(result)).toContain(`<td>${symbol}</td>`);
  }
  const tables = await findMarkers(experiment, { groups: "cluster", direction: "up", pvalType: "some" });
  const [direct] = await tables.get("1").head(1).toRows();
  expect(best[0].name).toBe(direct.name);
  expect(Math.log(best[0].FDR)).toBeCloseTo(Math.log(direct.FDR), 6);
});

test("the command's output is a sound package, which only it may overwrite", async () => {
  const [raw, out] = [scratch(), scratch()];
  await writeParquet(experimentOf(counts), raw);
  const report = join(out, "report.html");
  expect(await duckomics("analyze", raw, out, "--quiet", "--threads", "1")).toEqual({
    status: 0,
    stdout: `${report}\n`,
    stderr: "",
  });
  const first = readFileSync(report, "utf8");
  expect(await duckomics("validate", out)).toMatchObject({ status: 0 });
  expect(JSON.parse((await duckomics("info", out, "--json")).stdout).model).toBe("single_cell_experiment");
  await expect(analyze(raw, out)).rejects.toMatchObject({ code: "TARGET_EXISTS" });
  expect(page(await analyze(raw, out, { overwrite: true })) === first).toBe(true);
  writeFileSync(join(out, "notes.txt"), "mine");
  await expect(analyze(raw, out, { overwrite: true })).rejects.toThrow(/notes.txt/);
});

test("a stopped run leaves the earlier result whole", async () => {
  const out = scratch();
  const before = page(await analyze(experimentOf(counts), out));
  const controller = new AbortController();
  const onProgress = ({ stage }) => stage.startsWith("Writing") && controller.abort();
  const options = { overwrite: true, title: "Later", signal: controller.signal, onProgress };
  await expect(analyze(experimentOf(counts), out, options)).rejects.toThrow(/abort/i);
  expect(readdirSync(dirname(out))).toEqual(["out"]);
  expect(page({ report: join(out, "report.html") }) === before).toBe(true);
  expect((await readParquet(out)).reducedDimNames).toEqual(["PCA", "UMAP"]);
});

test("keeps the user's columns, and replaces those of an earlier analysis", async () => {
  const out = scratch();
  const warnings = [];
  const options = { overwrite: true, onWarning: (message) => warnings.push(message) };
  const first = await analyze(
    experimentOf(counts, { colData: { cluster: counts[0].map(() => "mine") } }),
    out,
    options,
  );
  const names = await first.experiment.colData.names();
  const { experiment } = await analyze(out, out, options);
  expect((await experiment.colData.names()).sort()).toEqual(names.sort());
  expect((await experiment.colData.pull("cluster_1"))[0]).toBe("mine");
  expect(warnings).toEqual([expect.stringContaining('"cluster_1"')]);
});

describe("odd inputs", () => {
  test("one cluster, one component, no names and no mitochondrial genes", async () => {
    const plain = new SummarizedExperiment({
      assays: { X: simulatedCounts({ genes: 12, cells: 26, types: 1 }) },
    });
    const result = await analyze(plain, scratch(), { k: 40, components: 1, resolution: 0.01 });
    expect([result.clusterSizes.length, await result.markers.nrow()]).toEqual([1, 0]);
    expect(page(result)).toMatch(/form one cluster.*No mitochondrial genes/s);
    expect(page(result)).not.toMatch(/NaN|undefined/);
  });

  test("a stray mitochondrial count among nuclei discards nothing", async () => {
    const nuclei = [...counts, counts[0].map((_, cell) => (cell === 5 ? 1 : 0))];
    const rowNames = nuclei.map((_, gene) => (gene === 60 ? "MT-ND1" : `G${gene}`));
    const { experiment } = await analyze(experimentOf(nuclei, { rowNames }), scratch());
    expect(await experiment.colNames()).toContain("cell5");
  });

  test("estimated counts pass", async () => {
    const input = experimentOf(counts.map((row) => row.map((count) => count * 0.93)));
    expect((await analyze(input, scratch())).clusterSizes).toHaveLength(3);
  });

  test.each([
    ["bulk samples", counts.map((row) => row.slice(0, 8)), /not bulk samples/],
    ["few genes", counts.slice(0, 3), /at least 10 genes/],
    ["scaled values", counts.map((row) => row.map((count) => count - 2)), /negative values/],
    ["logarithms", counts.map((row) => row.map(Math.log1p)), /as logarithms have/],
    ["missing values", counts.with(3, counts[3].with(4, Number.NaN)), /missing or infinite/],
    ["identical cells", counts.map((row) => row.map(() => row[5])), /Too few genes/],
    [
      "empty droplets",
      counts.map((row) => row.map((count, cell) => (cell < 60 ? 0 : count))),
      /empty droplets/,
    ],
  ])("%s are refused", async (_, rows, message) => {
    const out = scratch();
    await expect(analyze(experimentOf(rows), out)).rejects.toThrow(message);
    expect(existsSync(out)).toBe(false);
  });
});

test("markers are the same under a small memory limit", async () => {
  const input = experimentOf(simulatedCounts({ genes: 3200, cells: 160, types: 20 }));
  const markersIn = async (memoryLimit: string) => {
    configure({ memoryLimit, threads: 1 });
    const { markers, clusterSizes } = await analyze(input, scratch(), { k: 5, hvgs: 200 });
    expect(clusterSizes).toHaveLength(20);
    return markers.select("cluster", "name", "FDR").toRows();
  };
  const limited = await markersIn("80MB");
  expect(limited.length).toBeGreaterThan(100);
  expect(limited).toEqual(await markersIn("1GB"));
});
