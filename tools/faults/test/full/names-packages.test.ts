// Hostile names in every part of a package, through writing, reading, validating, describing and querying.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY, runProgram, useScratch } from "@duckomics/testing";
import * as d from "duckomics";
import { expect, test } from "vitest";
import { contents } from "../support/contents.js";
import { seeded } from "../support/damage.js";
import { expectSurvival, NAMES, NUL } from "../support/names.js";

const scratch = useScratch();
const duckomics = (...args) =>
  runProgram(process.execPath, [join(REPOSITORY, "packages/integration/bin/duckomics.js"), ...args]);

const each = (names, make) => new Map(names.map((name, i) => [name, make(i + 1, name)]));
const columns = (names) => Object.fromEntries(each(names, (i) => [i]));
const numbered = (names) => names.map((_, i) => i + 1);
const cell = (init) => new d.SingleCellExperiment({ assays: { counts: [[1]] }, colNames: ["c"], ...init });
const labelled = (i) => d.DuckDBMatrix.fromRows([[i]]).withLabels([["g"], ["s"]]);
const slide = (init) => new d.MultiAssaySpatialExperiment({ experiments: { m: labelled(1) }, ...init });
const picture = (i, name = "a.png") => d.SpatialImage.fromBytes(name, Uint8Array.of(i));
const along = (names, init) =>
  new d.SingleCellExperiment({ assays: { counts: names.map((_, i) => [i]) }, ...init });

/** For each position, how to make a container with the names there, and the names that it refuses. */
const POSITIONS = {
  assays: [(names) => cell({ assays: each(names, (i) => [[i]]) }), [""]],
  "rows and columns": [
    (names) =>
      new d.SummarizedExperiment({
        assays: { x: names.map(() => numbered(names)) },
        rowNames: names,
        colNames: names,
      }),
  ],
  "annotation columns": [
    (names) => cell({ rowData: columns(names), colData: columns(names), colTables: { t: columns(names) } }),
  ],
  "columns of a table assay": [
    (names) => new d.SummarizedExperiment({ assays: { t: new d.TableAssay(columns(names)) } }),
  ],
  levels: [(names) => along(names, { rowData: { group: d.factor(names) } }), [NUL]],
  embeddings: [(names) => cell({ reducedDims: each(names, (i) => [[i, 0.5]]) })],
  graphs: [
    (names) => cell({ colPairs: each(names, (i) => new d.Graph({ from: [0], to: [0], weight: [i] }, 1)) }),
    [""],
  ],
  "columns of a graph": [
    (names) => cell({ colPairs: { g: new d.Graph({ from: [0], to: [0], ...columns(names) }, 1) } }),
  ],
  "alternative experiments": [
    (names) => cell({ altExps: each(names, (i) => cell({ assays: { x: [[i]] } })) }),
    [""],
  ],
  "metadata keys": [(names) => cell({ metadata: { ...columns(names), inner: columns(names) } })],
  "tables in metadata": [
    (names) => cell({ metadata: Object.fromEntries(each(names, (i) => d.frame({ i: [i] }))) }),
    [""],
  ],
  "tables in nested metadata": [
    (names) => cell({ metadata: { inner: Object.fromEntries(each(names, (i) => d.frame({ i: [i] }))) } }),
  ],
  sequences: [
    (names) =>
      along(names, {
        rowRanges: d.granges({ seqnames: names, start: numbered(names), end: numbered(names) }),
      }),
    [NUL],
  ],
  "columns beside ranges": [
    (names) =>
      cell({
        rowRanges: d.granges({ seqnames: ["1"], start: [1], end: [2] }),
        rowData: columns([...names, "start", "END"]),
      }),
  ],
  "experiments of a study": [
    (names) => new d.MultiAssayExperiment({ experiments: each(names, labelled) }),
    [""],
  ],
  "subjects, and a matrix's labels": [
    (names) =>
      new d.MultiAssayExperiment({
        experiments: { m: d.DuckDBMatrix.fromRows([numbered(names)]).withLabels([["g"], names]) },
      }),
  ],
  "layers of points": [(names) => slide({ points: each(names, (i) => ({ x: [i], y: [0] })) }), [""]],
  "columns of points": [(names) => slide({ points: { p: { x: [1], y: [0], ...columns(names) } } })],
  "images and their files": [(names) => slide({ images: each(names, picture) })],
  "tables of a collection": [(names) => each(names, (i) => d.frame({ i: [i] })), [""]],
};

test.each(Object.entries(POSITIONS))("as %s", (_, [make, refused]) =>
  expectSurvival(scratch, {
    refused,
    write: (names, path) => d.writeParquet(make(names), path),
    async check(names, path) {
      expect(await contents(await d.readParquet(path))).toEqual(await contents(make(names)));
    },
  }),
);

test("in the report", async () => {
  const random = seeded();
  const count = (gene, cell) => random(4 + gene) * (gene % 3 === cell % 3 ? 5 : 1);
  const counts = NAMES.map((_, gene) => NAMES.map((_, cell) => count(gene, cell)));
  const markup = NAMES.filter((name) => /[<'"]/.test(name));
  const symbol = NAMES.map((_, i) => markup[i % markup.length]);
  const raw = new d.SingleCellExperiment({
    assays: { counts },
    rowNames: NAMES,
    colNames: NAMES,
    rowData: { symbol },
  });
  const options = { title: markup.join(), components: 3, k: 5, onWarning() {} };
  const { experiment, report } = await d.analyze(raw, scratch(), options);
  expect(await experiment.rowNames()).toEqual(NAMES);
  const html = readFileSync(report, "utf8");
  expect(html).toContain("&lt;img src=x");
  expect(html).not.toContain("<img");
});

test("in validate, info and sql", async () => {
  const names = NAMES.filter((name) => name !== "");
  const path = scratch();
  const tables = each(names, (i) => d.frame({ i: [i] }));
  await d.writeParquet(
    new Map([...tables, ["wide", d.frame(columns(NAMES))], ["tall", d.frame({ name: NAMES })]]),
    path,
  );
  expect(await d.validatePackage(path)).toEqual([]);

  const { resources } = JSON.parse(await duckomics("info", path, "--json"));
  const lines = (await duckomics("info", path)).trimEnd().split("\n");
  expect(lines.slice(lines.indexOf("Resources") + 1)).toHaveLength(names.length + 2);
  expect(lines.join("")).not.toMatch(/\p{Cc}/u);

  // A command line cannot hold a NUL, and neither can a name in SQL.
  const views = resources
    .slice(0, names.length)
    .map(({ name }) => `"${name.replaceAll('"', '""').replace("\0", "_")}"`);
  const query = `SELECT [${views.map((view) => `(SELECT i FROM ${view})`)}] AS found, (SELECT list(name ORDER BY __index__) FROM tall) AS names`;
  expect(JSON.parse(await duckomics("sql", path, query, "--format", "json"))).toEqual([
    { found: numbered(names), names: NAMES },
  ]);
});
