import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { useScratch } from "@duckomics/testing";
import * as dk from "duckomics";
import { describe, expect, test } from "vitest";
import { writeResults } from "../../dist/storage/write-results.js";
import { duckomics } from "../support/cli.js";

const scratch = useScratch();
const cluster = [1, 2, 3, 1, 2, 1];
const study = (colData = {}) =>
  new dk.SingleCellExperiment({ assays: { counts: [cluster] }, colData: { cluster, ...colData } });

function table(text: string): string {
  const file = `${scratch()}.csv`;
  writeFileSync(file, text);
  return file;
}

async function run(input, options, out = scratch()) {
  const warnings: string[] = [];
  const { experiment } = await dk.annotate(input, out, {
    ...options,
    onWarning: (text) => warnings.push(text),
  });
  return { out, warnings, columns: await experiment.colData.toColumns() };
}

describe("a table of names", () => {
  test.each([
    "cluster,cell_type\n1,T cells\n2,B\n3,T cells\n",
    "1,T cells\n2,B\n3,T cells",
    "\ufeffCluster;Name\r\n3; T  cells \r\n\r\n01;T cells\r\n2;B\r\n;\r\n",
    "label\tcluster\nT cells\t1.0\nB\t2.0\nT cells\t3.0\nB\t2.0\n",
    "Cluster 1,T cells\nCluster 2,B\nCluster 3,T cells\n",
    '"","cluster","guess"\n"1",3,"T cells"\n"2",2,"B"\n"3",1,"T cells"\n',
    ",0\n1,T cells\n2,B\n3,T cells\n",
    'cluster,markers,Cell type\n1,"CD3D, IL7R",T cells\n2,MS4A1,B\n3,,T cells\n',
  ])("is read from %j", async (text) => {
    const { columns, warnings } = await run(study(), { labels: table(text) });
    expect([columns.cell_type, warnings]).toEqual([cluster.map((one) => (one === 2 ? "B" : "T cells")), []]);
  });

  test.each([
    ["cluster,name\n0,T\n1,B\n2,NK\n", /line 2.*No cell has the cluster "0".*"1", "2".*"3"/],
    ["0,T\n1,B\n", /line 1.*No cell has the cluster "0"/],
    ["1,T\n2,B\n1,NK\n", /line 3.*already named "T" on line 1/],
    ["cluster,mine,yours\n1,T,B\n", /which of its columns "mine".*"yours"/],
    ["T\nB\nNK\n", /a column of clusters and a column of names/],
    ["cluster,name\n", /No cluster is given a name/],
    ["", /no rows/],
  ])("is refused for %j", async (text, message) => {
    const out = scratch();
    await expect(run(study(), { labels: table(text) }, out)).rejects.toThrow(message);
    expect(existsSync(out)).toBe(false);
  });

  test("may leave clusters out, or be about another column", async () => {
    const some = await run(study(), { labels: table("cluster,name\n1,T\n2,NA\n") });
    expect(some.columns.cell_type).toEqual(["T", null, null, "T", null, "T"]);
    expect(some.warnings).toEqual([expect.stringMatching(/no name for the cluster "2".*"3"/)]);
    const other = await run(study({ leiden: [..."112233"] }), {
      labels: table("leiden,name\n1,a\n2,b\n3,c\n"),
    });
    expect(other.columns.cell_type).toEqual([..."aabbcc"]);
    await expect(run(study(), { labels: { 1: "T" }, by: "leiden" })).rejects.toThrow('no column "leiden"');
  });
});

test("replaces its own column, and keeps anyone else's", async () => {
  const { out, warnings } = await run(study({ cell_type: [..."uvwxyz"] }), {
    labels: { 1: "a", 2: "b", 3: "c" },
  });
  expect(warnings).toEqual([expect.stringContaining('kept as "cell_type_1"')]);
  const again = await run(out, { labels: { 1: "d", 2: "e", 3: "f" }, overwrite: true }, out);
  expect(again.warnings).toEqual([]);
  expect(again.columns).toEqual({
    cluster: expect.anything(),
    cell_type_1: [..."uvwxyz"],
    cell_type: [..."defded"],
  });
});

test("the command keeps the report when it writes in place, and needs none", async () => {
  const folder = scratch();
  const report = join(folder, "report.html");
  mkdirSync(folder);
  writeFileSync(report, "<p>A report</p>");
  await writeResults(study(), folder, ["report.html"], {});
  const labels = table("1,T\n2,B\n3,T\n");
  expect(await duckomics("annotate", folder, folder, "--labels", labels, "--overwrite")).toEqual({
    status: 0,
    stdout: "T: 4 cells\nB: 2 cells\n",
    stderr: "",
  });
  expect(readFileSync(report, "utf8")).toBe("<p>A report</p>");
  rmSync(report);
  expect((await run(folder, { labels })).columns.cell_type).toEqual([..."TBTTBT"]);
});

describe("a reference", () => {
  const ids = Array.from({ length: 30 }, (_, gene) => `ENSG${100 + gene}`);
  const symbols = ids.map((_, gene) => `S${gene}`);
  const counts = ids.map((_, gene) =>
    cluster.map((one, cell) => (gene % 3 === one - 1 ? 30 : 0) + ((gene * cell) % 4)),
  );
  const type = cluster.map((one) => "_abc"[one]);
  const cells = new dk.SingleCellExperiment({
    assays: { counts },
    rowNames: ids,
    rowData: { symbol: symbols },
    colData: { cluster },
  });
  const referenceOf = (rowNames: string[], change = (count: number) => count) =>
    new dk.SingleCellExperiment({
      assays: { X: counts.map((row) => row.map(change)).reverse() },
      rowNames: rowNames.toReversed(),
      colData: { type },
    });
  const scaled = referenceOf(symbols, (count) => 5 - count);

  test.each([
    ["symbols", referenceOf(symbols)],
    ["ids with versions", referenceOf(ids.map((id) => `${id}.7`))],
    ["logarithms", referenceOf(symbols, Math.log1p)],
    ["scaled values beside raw ones", scaled.with({ altExps: { raw: referenceOf(ids, Math.log1p) } })],
  ])("may have %s", async (_, reference) => {
    const { out, columns } = await run(cells, { reference, referenceLabels: "type" });
    expect(columns.cell_type).toEqual(type);
    expect(Math.min(...columns.cell_type_score)).toBeGreaterThan(0.8);
    const renamed = await run(out, { labels: { 1: "x", 2: "y", 3: "z" } });
    expect(Object.keys(renamed.columns)).toEqual(["cluster", "cell_type"]);
  });

  test("is refused if it is scaled, has no labels or comes with a table", async () => {
    await expect(run(cells, { reference: scaled, referenceLabels: "type" })).rejects.toThrow(
      "negative values",
    );
    for (const options of [
      {},
      { reference: cells },
      { reference: cells, referenceLabels: "type", labels: {} },
    ])
      await expect(run(cells, options)).rejects.toThrow(
        "either names for the clusters or a labelled reference",
      );
  });

  test("scoreGeneSets finds genes by id or symbol, and leaves out those that a sample lacks", async () => {
    const rowData = { symbol: symbols.with(3, "S0"), in_all_samples: ids.map((_, gene) => gene !== 6) };
    const sce = await dk.logNormCounts(cells.with({ rowData }));
    const sets = { symbols: ["S0", "S6"], ids: ["ENSG100.2", "ENSG103"] };
    const scores = await (await dk.scoreGeneSets(sce, sets, { onWarning: () => undefined })).toColumns();
    expect(scores.symbols).toEqual(scores.ids);
    expect(Array.from(scores.ids, (score: number) => score > 0)).toEqual(cluster.map((one) => one === 1));
  });
});

test("the report of an analysis gains the types of its clusters, once, and as text", async () => {
  const folder = scratch();
  const report = join(folder, "report.html");
  mkdirSync(folder);
  writeFileSync(report, "<header></header><section>Clusters</section>");
  const UMAP = dk.Embedding.fromRows(cluster.map((one, cell) => [one, cell]));
  await writeResults(study().with({ reducedDims: { UMAP } }), folder, ["report.html"], {});
  await run(folder, { labels: { 1: "Old</section>" }, overwrite: true }, folder);
  await run(folder, { labels: { 1: "T <cells> $&", 2: "B" }, overwrite: true }, folder);
  const page = readFileSync(report, "utf8");
  const rows = [...page.matchAll(/<tr><td>(.*?)<\/td><\/tr>/g)].map(([, row]) => row.split("</td><td>"));
  expect(rows).toEqual([
    ["1", "T &lt;cells&gt; $&amp;", "3", "100%"],
    ["2", "B", "2", "100%"],
    ["3", "(no type)", "1", ""],
  ]);
  expect(page).not.toContain("Old");
  expect(page).toMatch(/<\/section><section>Clusters<\/section>$/);
});
