import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Session } from "@duckomics/duckdb-frame";
import * as dk from "@duckomics/single-cell";
import { nameFinder, prepareClusterTests } from "@duckomics/single-cell/internal";
import { randomLcg } from "d3-random";
import { expect, onTestFinished, test } from "vitest";
import { expectClose, expectTable } from "./compare.js";

const [GENES, CELLS, GROUPS] = [1500, 240, 20];
// The last cell is a group of its own, which has no t-tests.
const groups = Int32Array.from({ length: CELLS }, (_, cell) => (cell === CELLS - 1 ? GROUPS : cell % GROUPS));
const quiet = { groups, onWarning: () => {} };
const random = randomLcg(1);
const values = new Float64Array(GENES * CELLS).map((_, i) => {
  const [gene, cell] = [i % GENES, Math.floor(i / GENES)];
  if (i === 3) return Number.NaN;
  return random() < (gene % 50 === groups[cell] ? 1 : 0.2) ? Math.ceil(8 * random()) / 2 : 0;
});
const matrixIn = (session?: Session) => dk.DuckDBMatrix.fromDense(values, [GENES, CELLS], { session });

test.each<[string, (matrix: dk.DuckDBMatrix) => ReturnType<typeof dk.findMarkers>]>([
  ["t-tests", (matrix) => dk.findMarkers(matrix, quiet)],
  ["rank tests", (matrix) => dk.findMarkers(matrix, { ...quiet, testType: "wilcox", lfc: 0.5 })],
  ["scores", (matrix) => dk.scoreMarkers(matrix, { ...quiet, fullStats: true })],
])("%s that pass through a temporary file are those of memory", async (_, method) => {
  const tempDirectory = mkdtempSync(join(tmpdir(), "markers-"));
  const session = new Session({ memoryLimit: "10MB", tempDirectory });
  onTestFinished(() => session.close().then(() => rmSync(tempDirectory, { recursive: true })));
  const [small, roomy] = [await method(matrixIn(session)), await method(matrixIn())];
  const files = readdirSync(tempDirectory, { recursive: true, encoding: "utf8" });
  expect(files.filter((name) => name.endsWith(".markers"))).toHaveLength(1);
  for (const group of ["0", "19", "20"])
    expectTable(await small.get(group).toColumns(), await roomy.get(group).toColumns(), 0);
});

test.each<[string, (matrix: dk.DuckDBMatrix) => ReturnType<typeof dk.findMarkers>, number]>([
  ["t-tests", (matrix) => dk.findMarkers(matrix, quiet), 0],
  ["rank tests", (matrix) => dk.findMarkers(matrix, { ...quiet, testType: "wilcox" }), 1],
  ["scores", (matrix) => dk.scoreMarkers(matrix, quiet), 0],
])(
  "%s on threads are those of each gene alone, and keep only the files that they read",
  async (_, method, files) => {
    const tempDirectory = mkdtempSync(join(tmpdir(), "markers-"));
    const session = new Session({ threads: 2, tempDirectory });
    onTestFinished(() => session.close().then(() => rmSync(tempDirectory, { recursive: true })));
    // Twice the genes are enough comparisons for threads, and for several tasks of ranking.
    const rows = Array.from({ length: 2 * GENES }, (_, row) => row % GENES);
    const [twice, once] = [await method(matrixIn(session).subset({ rows })), await method(matrixIn())];
    const names = readdirSync(tempDirectory, { recursive: true, encoding: "utf8" });
    expect(names.filter((name) => name.endsWith(".ranks"))).toHaveLength(files);
    const [found, expected] = await Promise.all(
      [twice, once].map((tables) => tables.get("7").arrange("position").toColumns()),
    );
    // Ranks and false discovery rates depend on the other genes.
    for (const name of Object.keys(expected).filter((name) => !/^(name|position|Top|FDR|rank\.)/.test(name)))
      expectClose(name, found[name].slice(GENES), expected[name], 1e-12);
  },
);

test("the statistics of genes that need several scans are those of each gene", async () => {
  const [genes, rows] = [300_000, [0, 149_999, 150_000, 299_999]];
  const matrix = dk.DuckDBMatrix.fromCoo({
    shape: [genes, 4],
    rows,
    cols: [0, 1, 2, 3],
    values: [2, 4, 6, 8],
  });
  const tables = await dk.summaryMarkerStats(matrix, { groups: [..."aabb"] });
  const means = await Promise.all([...tables.values()].map((table) => table.pull("self.average")));
  expect(means.map((each) => rows.map((row) => each[row]))).toEqual([
    [1, 2, 0, 0],
    [0, 0, 3, 4],
  ]);
});

test("the tests of clusters are those of findMarkers, and screening loses no gene below its p-value", async () => {
  const tables = await dk.findMarkers(matrixIn(), {
    ...quiet,
    direction: "up",
    pvalType: "some",
    logP: true,
    sorted: false,
  });
  const { test: testCluster } = await prepareClusterTests(matrixIn(), groups, { onWarning: () => {} });
  for (const cluster of [0, 3, 19, 20]) {
    const expected = await tables.get(String(cluster)).toColumns();
    const [all, screened] = [await testCluster(cluster), await testCluster(cluster, 0.05)];
    expectClose("log p", all.logP, expected["log.p.value"], 1e-12);
    expectClose("logFC", all.logFC, expected["summary.logFC"], 1e-12);
    const passing = ({ logP, logFC }: typeof all) =>
      [...logP.keys()]
        .filter((gene) => logP[gene] <= Math.log(0.05))
        .map((gene) => [gene, logP[gene], logFC[gene]]);
    expect(passing(screened)).toEqual(passing(all));
    expect(passing(all).length > 5).toBe(cluster !== 20);
    expect(screened.logFC.filter(Number.isNaN).length).toBeGreaterThan(GENES / 2);
  }
});

test("the first search for names finds what later ones do", () => {
  const names = ["ENSG1.2", "b", "b", "ENSG2"];
  const find = nameFinder(names, "gene", [["x", "y", null, "ENSG1"]]);
  const query = ["b", "ENSG2.7", "x", "ENSG1", "ENSG1.2"];
  expect([find(query), find(query)]).toEqual([
    [1, 2, 3, 0, 3, 0],
    [1, 2, 3, 0, 3, 0],
  ]);
});
