import { DuckDBArray, DuckDBMatrix, type MathFunction, writeCoordArray } from "@duckomics/duckdb-array";
import { Session, toFloat64 } from "@duckomics/duckdb-frame/engine";
import { useScratch } from "@duckomics/testing";
import fc from "fast-check";
import { expect, it } from "vitest";
import {
  type Dense,
  dense,
  expectClose,
  flat,
  linesOf,
  positionsOf,
  quantile,
  STATISTICS,
  withMissing,
} from "./dense.js";

const scratch = useScratch();
const session = new Session({ threads: 1 });
const { NaN: NA, POSITIVE_INFINITY: INF, isNaN: isNA } = Number;
const RUNS = Number(process.env.PROPERTY_RUNS ?? 120);

const compare = (f: (a: number, b: number) => boolean) => (a: number, b: number) =>
  isNA(a) || isNA(b) ? NA : +f(a, b);
// Only exactly rounded operations, so that a later comparison cannot hinge on a last bit.
const BINARY = {
  add: (a: number, b: number) => a + b,
  sub: (a: number, b: number) => a - b,
  mul: (a: number, b: number) => a * b,
  div: (a: number, b: number) => a / (b + 0),
  mod: (a: number, b: number) => a % b,
  pmin: Math.min,
  pmax: Math.max,
  gt: compare((a, b) => a > b),
  le: compare((a, b) => a <= b),
  eq: compare((a, b) => a === b),
  and: (a: number, b: number) => (a === 0 || b === 0 ? 0 : isNA(a) || isNA(b) ? NA : 1),
  or: (a: number, b: number) => (a || b ? 1 : isNA(a) || isNA(b) ? NA : 0),
  fillMissing: (a: number, b: number) => (isNA(a) ? b : a),
};
const EXACT = ["abs", "sign", "floor", "ceil", "trunc", "round", "sqrt"] as const;

type Pair = [DuckDBArray, Dense];
type Draw = fc.GeneratorValue;
const oneOf = <T>(g: Draw, items: readonly T[]): T => items[g(fc.nat, items.length - 1)];

async function leaf(g: Draw, shape: number[]): Promise<Pair> {
  const pool = oneOf(g, [
    [0, 0, 0, 1, 2, 7],
    [0, 0, -3, 5, NA],
    [0, 0, 0.5, -2.25, 3],
    [0, 0, 0, 1.5, NA, INF],
    [0, 1, 2 ** 31],
  ]);
  const d = dense(shape, () => oneOf(g, pool));
  const array = DuckDBArray.fromDense(flat(d), shape, { order: "row-major", session });
  return [g(fc.boolean) ? array : await stored(g, array), d];
}

async function stored(g: Draw, array: DuckDBArray): Promise<DuckDBArray> {
  const dir = scratch();
  await writeCoordArray(array, dir, { grid: oneOf(g, [undefined, undefined, array.shape.map(() => 3)]) });
  return DuckDBArray.open(dir, { session });
}

async function step(g: Draw, [x, d]: Pair): Promise<Pair> {
  const { shape } = d;
  const axis = g(fc.nat, shape.length - 1);
  const name = oneOf(g, Object.keys(BINARY) as (keyof typeof BINARY)[]);
  const f = BINARY[name];
  switch (
    oneOf(g, [
      "subset",
      "run",
      "aperm",
      "scalar",
      "vector",
      "vector",
      "array",
      "self",
      "math",
      "bind",
      "realize",
      "store",
      "cast",
    ])
  ) {
    case "subset": {
      const picks =
        shape[axis] === 0 ? [] : Array.from({ length: g(fc.nat, 4) }, () => g(fc.nat, shape[axis] - 1));
      const selectors = shape.map((_, i) => (i === axis ? picks : undefined));
      return [
        x.subset(selectors),
        dense(shape.with(axis, picks.length), (p) => d.at(p.with(axis, picks[p[axis]]))),
      ];
    }
    case "run": {
      const start = Math.min(1, shape[axis]);
      const selectors = shape.map((_, i) => (i === axis ? { start } : undefined));
      return [
        x.subset(selectors),
        dense(shape.with(axis, shape[axis] - start), (p) => d.at(p.with(axis, p[axis] + start))),
      ];
    }
    case "aperm": {
      const order = shape.map((_, i) => (i + 1) % shape.length);
      return [
        x.aperm(order),
        dense(
          order.map((i) => shape[i]),
          (p) => d.at(shape.map((_, i) => p[order.indexOf(i)])),
        ),
      ];
    }
    case "scalar": {
      const value = oneOf(g, [0, 1, -2, 0.5, NA]);
      return [x[name](value), dense(shape, (p) => f(d.at(p), value))];
    }
    case "vector": {
      const values = Array.from({ length: shape[axis] }, () => oneOf(g, [1, 2, -4, 0.5, 0, 3, NA]));
      return [x[name]({ axis, values }), dense(shape, (p) => f(d.at(p), values[p[axis]]))];
    }
    case "array": {
      const [y, e] = await leaf(g, shape);
      return [x[name](y.add(1)), dense(shape, (p) => f(d.at(p), e.at(p) + 1))];
    }
    case "self":
      return [x[name](x.sub(1)), dense(shape, (p) => f(d.at(p), d.at(p) - 1))];
    case "math": {
      const which = oneOf(g, EXACT);
      return [x.math(which), dense(shape, (p) => Math[which](d.at(p)))];
    }
    case "bind": {
      const [y, e] = await leaf(g, shape.with(axis, g(fc.nat, 2)));
      const joined = dense(shape.with(axis, shape[axis] + e.shape[axis]), (p) =>
        p[axis] < shape[axis] ? d.at(p) : e.at(p.with(axis, p[axis] - shape[axis])),
      );
      return [x.bind(axis, y), joined];
    }
    case "cast":
      return [
        x.pmin(100).pmax(-100).cast("int8"),
        dense(shape, (p) => Math.trunc(Math.max(-100, Math.min(100, d.at(p))))),
      ];
    case "realize":
      return [await x.realize(), d];
    default:
      return [await stored(g, x), d];
  }
}

it("gives what a dense array gives, after any chain of operations", async () => {
  const property = fc.asyncProperty(fc.gen(), async (g) => {
    const shape = Array.from({ length: oneOf(g, [2, 2, 2, 1, 3]) }, () => oneOf(g, [3, 4, 2, 5, 1, 3, 4, 0]));
    let pair = await leaf(g, shape);
    for (let left = g(fc.nat, 6); left > 0; left--) pair = await step(g, pair);
    const [x, d] = pair;
    expect(x.shape).toEqual(d.shape);
    expectClose(await x.toDense({ order: "row-major" }), flat(d), 0, "toDense");

    const { columns } = await x.toFrame().toBatch();
    const reversed = positionsOf(d.shape.toReversed()).map((p) => d.at(p.toReversed()));
    expectClose(
      toFloat64(columns[shape.length]),
      reversed.filter((value) => value !== 0),
      0,
      "toFrame",
    );

    const axis = g(fc.nat, shape.length - 1);
    const skipMissing = g(fc.boolean);
    const lines = linesOf(d, axis);
    const names = g(fc.subarray<keyof typeof STATISTICS>, Object.keys(STATISTICS) as never[], {
      minLength: 1,
    });
    const found = await x.stats(axis, names, { skipMissing });
    for (const name of names)
      expectClose(found[name], lines.map(withMissing(STATISTICS[name], skipMissing)), 1e-6, name);
    const p = oneOf(g, [0, 0.3, 0.5, 1]);
    expectClose(
      (await x.quantiles(axis, [p], { skipMissing }))[0],
      lines.map(withMissing(quantile(p), skipMissing)),
      1e-12,
      "quantile",
    );

    if (shape.length !== 2) return;
    const labels = Array.from({ length: d.shape[1] }, () => oneOf(g, ["b", "a", null]));
    const grouped = await new DuckDBMatrix(x.plan).rowStatsByGroup(labels, names, { skipMissing });
    for (const [i, group] of grouped.groups.entries()) {
      const members = linesOf(d, 0).map((row) => row.filter((_, j) => labels[j] === group));
      for (const name of names)
        expectClose(
          grouped[name][i],
          members.map(withMissing(STATISTICS[name], skipMissing)),
          1e-6,
          `${name} of ${group}`,
        );
    }
  });
  await fc.assert(property, { seed: 4, numRuns: RUNS, endOnFailure: true });
});

const EDGES = [
  -INF,
  -800,
  -2.5,
  -1,
  -0.5,
  -1e-12,
  1e-300,
  1e-12,
  0.49999999999999994,
  0.5,
  1,
  2.5,
  710,
  1e300,
  INF,
  NA,
];

async function bothWays(x: DuckDBArray, wanted: number[], what: string): Promise<void> {
  const { columns } = await session.query(x.entriesSql());
  const inSql = [...wanted].fill(0);
  for (const [k, index] of toFloat64(columns[0]).entries()) inSql[index - 1] = toFloat64(columns[1])[k];
  // As ratios, so that results near zero are held to all their digits.
  const relative = (values: ArrayLike<number>) =>
    wanted.map((w, i) => (w !== 0 && Number.isFinite(w) ? values[i] / w : values[i]));
  expectClose(relative(await x.toDense()), relative(wanted), 1e-14, `${what} in JavaScript`);
  expectClose(relative(inSql), relative(wanted), 1e-14, `${what} in SQL`);
}

it("agrees with Math on edge values, in JavaScript and in SQL", async () => {
  const x = DuckDBArray.fromDense(EDGES, [EDGES.length], { session });
  const inexact = "exp expm1 log log1p log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh".split(
    " ",
  ) as MathFunction[];
  for (const name of [...EXACT, ...inexact])
    await bothWays(
      x.math(name),
      EDGES.map((value) => Math[name](value)),
      name,
    );
  await bothWays(x.cast("float32"), EDGES.map(Math.fround), "float32");

  const pairs = EDGES.flatMap((a) => [0, ...EDGES].map((b) => [a, b]));
  const left = DuckDBArray.fromDense(
    pairs.map(([a]) => a),
    [pairs.length],
    { session },
  );
  const pow = (a: number, b: number) =>
    isNA(a) ? NA : Math.abs(a) === 1 && Math.abs(b) === INF ? 1 : a ** b;
  for (const [name, f] of Object.entries({ ...BINARY, pow })) {
    await bothWays(
      left[name as "pow"]({ axis: 0, values: pairs.map(([, b]) => b) }),
      pairs.map(([a, b]) => f(a, b)),
      name,
    );
  }
});
