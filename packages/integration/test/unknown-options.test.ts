// Finds every public function and method that has a parameter called `options`, and gives it an unknown one.

import { sql } from "@duckomics/duckdb-frame/engine";
import { useScratch } from "@duckomics/testing";
import * as duckomics from "duckomics";
import { afterAll, expect, it } from "vitest";

const { DuckDBMatrix, Embedding, Graph, Session, SingleCellExperiment, TableAssay, frame, granges } =
  duckomics;
const scratch = useScratch();
const session = new Session();
afterAll(() => session.close());

const table = frame({ a: [1, 2], b: [3, 4] });
const ranges = granges({ seqnames: ["1", "1"], start: [1, 5], end: [3, 9], gene: ["g", "h"] });
const rows = [
  [1, 2],
  [3, 4],
];
const matrix = DuckDBMatrix.fromRows(rows);
const experiment = new SingleCellExperiment({
  assays: { counts: matrix },
  rowRanges: ranges,
  colNames: ["a", "b"],
});
const study = new duckomics.MultiAssaySpatialExperiment({
  experiments: { experiment },
  points: { table: frame({ x: [1], y: [2] }) },
});
const OBJECTS = [
  table,
  table.groupBy("a"),
  ranges,
  ranges.split("gene"),
  matrix,
  Embedding.fromRows(rows),
  new Graph(frame({ from: [0], to: [1] }), 2),
  new TableAssay(table, "samples"),
  experiment,
  study,
  session,
];

/** Arguments that get a call as far as its check, by the parameter's name. Others are left undefined. */
function argumentFor(name: string, owner: unknown): unknown {
  const samples = {
    other: owner instanceof duckomics.GRangesList ? ranges : owner,
    subject: ranges,
    table: owner === ranges ? ranges : table,
    ranges,
    matrix,
    experiment,
    cohort: experiment,
    pairs: table,
    values: [1],
    shape: [1, 1],
    axes: {},
    layers: { points: "points", shapes: "shapes" },
    descriptor: { resources: [{ name: "a", path: "a" }] },
    dir: scratch(),
    folder: scratch(),
    data: experiment,
    experiments: [experiment],
    rows,
    axis: 0,
    by: "a",
    name: "a",
    names: ["sum"],
    groups: ["a", "b"],
    probabilities: [0.5],
    filter: {},
    path: scratch(),
    query: sql`SELECT 1`,
    statement: sql`SELECT 1`,
    box: { xmin: 0, xmax: 1, ymin: 0, ymax: 1 },
    polygon: "POLYGON ((0 0, 1 0, 1 1, 0 0))",
  };
  return name.startsWith("{")
    ? { shape: [0, 0], pointers: [0], indices: [], values: [], rows: [], cols: [] }
    : samples[name];
}

/** What packages build on. These take their caller's options whole, as docs/extending/package.md shows. */
const FOR_EXTENSIONS = /^(Session\.(begin|execute)|\w+\.(compute|execute|realizeParts)|PackageReader\.use)$/;

const isClass = (value: unknown) => typeof value === "function" && /^class\b/.test(String(value));

function* callsOf(label: string, owner: object): Generator<[string, () => unknown]> {
  const seen = new Set(["constructor"]);
  for (let holder = owner; holder; holder = Object.getPrototypeOf(holder)) {
    for (const [key, { value: member }] of Object.entries(Object.getOwnPropertyDescriptors(holder))) {
      if (seen.has(key) || typeof member !== "function" || isClass(member)) continue;
      seen.add(key);
      const head = /^[^(]*\(([^)]*)\)/.exec(String(member))?.[1] ?? "";
      const parameters = head
        .replace(/\{[^}]*\}|\[[^\]]*\]/g, "{}")
        .split(",")
        .map((text) => text.split("=")[0].trim());
      const before = parameters.slice(0, parameters.indexOf("options"));
      if (!parameters.includes("options") || FOR_EXTENSIONS.test(label + key)) continue;
      yield [
        label + key,
        () => member.call(owner, ...before.map((name) => argumentFor(name, owner)), { nonsense: 1 }),
      ];
    }
  }
}

const CALLS = [
  ...callsOf("", { ...duckomics }),
  ...Object.values(duckomics).flatMap((value) =>
    isClass(value) ? [...callsOf(`${value.name}.`, value)] : [],
  ),
  ...OBJECTS.flatMap((object) => [...callsOf(`${object.constructor.name}.`, object)]),
];

it("every function and method refuses an unknown option", async () => {
  expect(CALLS.length).toBeGreaterThan(250);
  const others: string[] = [];
  for (const [name, call] of CALLS) {
    const outcome = await (async () => {
      const result = await call();
      await result?.next?.();
      return "accepted";
    })().catch((error) => error.message);
    if (!outcome.includes('no option "nonsense"')) others.push(`${name}: ${outcome}`);
  }
  expect(others).toEqual([]);
});
