import { existsSync, readdirSync } from "node:fs";
import { dirname } from "node:path";
import { Session } from "@duckomics/duckdb-frame/engine";
import { randomLcg } from "d3-random";
import { expect, it, onTestFinished } from "vitest";
import { externalSort } from "../dist/entries/external-sort.js";
import { MERGE_RUNS } from "../dist/kernels/names.js";
import { constant } from "../dist/plan/expression.js";
import { wholeView } from "../dist/plan/view.js";

const VALUES = [
  (random) => Int32Array.of(Math.floor(200 * random()) - 100),
  (random) => Int32Array.of(Math.floor(60_000 * random())),
  (random) => Int32Array.of(2 ** 32 * random()),
  (random) => Float32Array.of(random()),
  (random) => Float64Array.of(random() < 0.1 ? Number.NaN : random()),
];

function newSession() {
  const session = new Session();
  onTestFinished(() => session.close());
  const folder = dirname(session.tempPath(""));
  return {
    session,
    spilled: () => (existsSync(folder) ? readdirSync(folder) : []).filter((name) => name.endsWith(".runs")),
  };
}

/** A source that gives the tuples in their own order, as chunks or only as a stream. */
function planOf(session, shape: number[], tuples: number[][], Values, hasChunks: boolean) {
  const blocks = [];
  for (let start = 0; start < tuples.length; start += 97) {
    const some = tuples.slice(start, start + 97);
    const coords = shape.map((_, axis) => Int32Array.from(some, (tuple) => tuple[axis]));
    const values = some.map((tuple) => tuple[shape.length]);
    // Integers with a missing one among them are decoded as doubles.
    blocks.push({ coords, values: (values.includes(Number.NaN) ? Float64Array : Values).from(values) });
  }
  const bounds = shape.map((end) => ({ start: 0, end }));
  const view = wholeView({
    shape,
    count: tuples.length,
    stream: () => blocks,
    chunks: async () => hasChunks && blocks.map((chunk) => ({ chunk, count: chunk.values.length, bounds })),
  });
  return { view, plan: { session, shape, expression: { kind: "input", view, fill: constant(0) } } };
}

it("sorts as an array's sort does, for any shape, type and size of run", async () => {
  const { session } = newSession();
  for (let seed = 1; seed <= 40; seed++) {
    const random = randomLcg(seed / 41);
    const pick = (items) => items[Math.floor(random() * items.length)];
    const shape = Array.from({ length: pick([1, 2, 2, 3]) }, () => pick([2, 200, 200, 1000, 10 ** 5]));
    const order = pick([[...shape.keys()], [...shape.keys()].reverse()]);
    const value = pick(VALUES);
    const places = Array.from({ length: pick([0, 50, 4000, 4000]) }, () =>
      shape.map((extent) => Math.floor(extent * random() ** 3)).join(),
    );
    const tuples = [...new Set(places)].map((place) => [
      ...place.split(",").map(Number),
      random() < 0.001 ? Number.NaN : value(random)[0],
    ]);
    const sorted = { ...planOf(session, shape, tuples, value(random).constructor, random() < 0.5), order };
    const found: number[][] = [];
    await session.execute(async (execution) => {
      for await (const blocks of externalSort(execution, sorted, MERGE_RUNS, {}, pick([100, 1100])))
        for (const { coords, values } of blocks)
          for (const [k, item] of values.entries()) found.push([...coords.map((axis) => axis[k]), item]);
    });
    const expected = tuples.toSorted((a, b) => order.reduce((sign, axis) => sign || a[axis] - b[axis], 0));
    expect(found.join(";"), `seed ${seed}`).toBe(expected.join(";"));
  }
});

it("removes its temporary file when the reader stops early", async () => {
  const { session, spilled } = newSession();
  const tuples = Array.from({ length: 3000 }, (_, i) => [2999 - i, i]);
  const sorted = { ...planOf(session, [3000], tuples, Int32Array, true), order: [0] };
  await session.execute(async (execution) => {
    for await (const _ of externalSort(execution, sorted, MERGE_RUNS, {}, 500)) {
      expect(spilled()).toHaveLength(1);
      break;
    }
  });
  expect(spilled()).toEqual([]);
});
