// Each kernel of a scan, beside its plain version.
import {
  createEvaluator,
  createSelector,
  createTallyBuilder,
  mergeTally,
  newTally,
  putColumn,
  toSummary,
  viewColumn,
  Workspace,
} from "@duckomics/numerics";
import fc from "fast-check";
import { describe, expect, it } from "vitest";

const check = (property) => fc.assert(property, { seed: 1, numRuns: 150 });
const range = (length) => Array.from({ length }, (_, i) => i);

function putBlock(workspace, coords, values) {
  return {
    count: values.length,
    coords: coords.map((positions) => workspace.put(Int32Array.from(positions))),
    values: putColumn(workspace, values),
  };
}

function evaluate(program, coords, values) {
  using workspace = Workspace.open();
  const result = createEvaluator(workspace, program)(putBlock(workspace, coords, values));
  return [...viewColumn(workspace, result, values.length)];
}

function expectClose(found, wanted, tolerance, what = "") {
  const isClose = (x, i) =>
    Object.is(x + 0, wanted[i] + 0) || Math.abs(x - wanted[i]) <= tolerance * Math.abs(wanted[i]);
  expect(
    Array.from(found, (x, i) => (isClose(x, i) ? wanted[i] : x)),
    what,
  ).toEqual(wanted);
}

/** Entries over 12 x 9 positions, whose columns come in runs of any length. */
const entries = (value) =>
  fc
    .array(fc.tuple(fc.nat(8), fc.array(fc.tuple(fc.nat(11), value), { maxLength: 70, size: "max" })), {
      maxLength: 6,
    })
    .map((runs) => runs.flatMap(([col, items]) => items.map(([row, x]) => [row, col, x])));
const columnsOf = (list, Type) => [
  [0, 1].map((axis) => list.map((entry) => entry[axis])),
  Type.from(list, (entry) => entry[2]),
];
const TYPES = fc.constantFrom(Int32Array, Float32Array, Float64Array);

describe("element-wise operations", () => {
  const VALUES = [
    0,
    -0,
    1,
    -1,
    0.5,
    -0.5,
    0.49999999999999994,
    2,
    -2.5,
    3,
    7.25,
    100,
    1e-20,
    2 ** 31,
    1e300,
    Infinity,
    -Infinity,
    NaN,
  ];
  const known = (f) => (a, b) => (Number.isNaN(a) || Number.isNaN(b) ? NaN : +f(a, b));
  const MATH =
    "fround abs sign floor ceil trunc round sqrt exp expm1 log1p log log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh";
  const PLAIN = {
    add: (a, b) => a + b,
    sub: (a, b) => a - b,
    mul: (a, b) => a * b,
    div: (a, b) => a / (b + 0),
    pow: known((a, b) => (Math.abs(a) === 1 && Math.abs(b) === Infinity ? 1 : (a + 0) ** b)),
    mod: (a, b) => a % b,
    pmin: Math.min,
    pmax: Math.max,
    eq: known((a, b) => a === b),
    ne: known((a, b) => a !== b),
    lt: known((a, b) => a < b),
    le: known((a, b) => a <= b),
    gt: known((a, b) => a > b),
    ge: known((a, b) => a >= b),
    and: (a, b) => (a === 0 || b === 0 ? 0 : known(() => 1)(a, b)),
    or: (a, b) => (a || b ? 1 : known(() => 0)(a, b)),
    fillMissing: (a, b) => (Number.isNaN(a) ? b : a),
    isMissing: (a) => +Number.isNaN(a),
    toBoolean: (a) => known(() => a !== 0)(a, a),
    identity: (a) => a,
    choose: (a, b) => (a !== 0 ? b : a),
    ...Object.fromEntries(MATH.split(" ").map((name) => [name, Math[name]])),
  };

  it.each(Object.keys(PLAIN))("%s equals JavaScript's", (operator) => {
    const pairs = VALUES.flatMap((a) => VALUES.map((_, j) => [a, j]));
    const program = [
      { kind: "input" },
      { kind: "vector", axis: 0, values: Float64Array.from(VALUES) },
      { kind: "call", operator, args: [0, 1, 0] },
    ];
    const found = evaluate(
      program,
      [pairs.map(([, j]) => j)],
      Float64Array.from(pairs, ([a]) => a),
    );
    expectClose(
      found,
      pairs.map(([a, j]) => PLAIN[operator](a, VALUES[j])),
      5e-16,
    );
  });

  it("casts to an integer, and names a value that does not fit", () => {
    const program = [
      { kind: "input" },
      { kind: "call", operator: { type: "int8", low: -128, high: 127 }, args: [0] },
    ];
    expect(evaluate(program, [], Float64Array.of(-128.9, 127.9, NaN))).toEqual([-128, 127, NaN]);
    for (const value of [128, -129])
      expect(() => evaluate(program, [], Int32Array.of(1, value))).toThrow(
        `The value ${value} is out of range for int8.`,
      );
  });

  it("gives the same whether or not a step is evaluated once for each distinct count", () => {
    const [byRow, byCol] = [12, 9].map((length) => Float64Array.from({ length }, (_, i) => 1 + i / 7));
    const program = [
      { kind: "input" },
      { kind: "vector", axis: 1, values: byCol },
      { kind: "call", operator: "div", args: [0, 1] },
      { kind: "call", operator: "sqrt", args: [2] },
      { kind: "vector", axis: 0, values: byRow },
      { kind: "call", operator: "sub", args: [3, 4] },
      { kind: "constant", value: 3 },
      { kind: "call", operator: "mul", args: [6, 0] },
      { kind: "call", operator: "add", args: [5, 7] },
    ];
    check(
      fc.property(
        entries(fc.constantFrom(0, 1, 2, 3, 255, 256, 70_000, -1)),
        TYPES,
        fc.constantFrom(1, 40),
        (some, Type, copies) => {
          const list = Array(copies).fill(some).flat();
          const wanted = list.map(([row, col, x]) => Math.sqrt(x / byCol[col]) - byRow[row] + 3 * x);
          expect(evaluate(program, ...columnsOf(list, Type))).toEqual(wanted);
        },
      ),
    );
  });

  it("gives a lone input, constant or vector as it is", () => {
    const run = (step) => evaluate([step], [[1, 0, 1]], Float64Array.of(4, 5, 6));
    expect(run({ kind: "input" })).toEqual([4, 5, 6]);
    expect(run({ kind: "constant", value: 2 })).toEqual([2, 2, 2]);
    expect(run({ kind: "vector", axis: 0, values: Int32Array.of(8, 9) })).toEqual([9, 8, 9]);
  });
});

it("selects and renumbers the entries at chosen positions", () => {
  const choices = fc.oneof(
    fc.array(fc.nat(8), { minLength: 1, maxLength: 12 }),
    fc.shuffledSubarray(range(9), { minLength: 1 }),
    fc.tuple(fc.nat(4), fc.nat(4)).map(([start, more]) => ({ start, end: start + more + 1 })),
  );
  check(
    fc.property(
      entries(fc.nat(1000)),
      TYPES,
      fc.nat(1),
      choices,
      fc.boolean(),
      (list, Type, axis, choice, hasLongRuns) => {
        const chosen = Array.isArray(choice) ? choice : range(choice.end).slice(choice.start);
        const [start, end] = [Math.min(...chosen), Math.max(...chosen) + 1];
        const first = Int32Array.from(range(end - start), (i) => chosen.indexOf(start + i));
        const next = Int32Array.from(chosen, (position, i) => chosen.indexOf(position, i + 1));
        const lookups = Array.isArray(choice)
          ? { first, next: next.some((i) => i >= 0) ? next : undefined }
          : {};
        using workspace = Workspace.open();
        const select = createSelector(workspace, axis, { start, end, hasLongRuns, ...lookups });
        const { count, coords, values } = select(putBlock(workspace, ...columnsOf(list, Type)));
        const columns = [
          ...coords.map((address) => workspace.view(Int32Array, address, count)),
          viewColumn(workspace, values, count),
        ];
        expect(range(count).map((k) => columns.map((items) => items[k]))).toEqual(
          list.flatMap((entry) =>
            chosen.flatMap((position, i) => (position === entry[axis] ? [entry.with(axis, i)] : [])),
          ),
        );
      },
    ),
  );
});

describe("tallies", () => {
  const sum = (values) => values.reduce((a, b) => a + b, 0);

  function summarize(parts, Type, cells, needs) {
    using workspace = Workspace.open();
    const [builder, total] = [createTallyBuilder(workspace, cells, needs), newTally(cells, needs)];
    for (const part of parts) {
      builder.add(putBlock(workspace, ...columnsOf(part, Type)));
      mergeTally(total, builder.take());
    }
    return toSummary(total);
  }

  it("equal plain sums, ranges and counts, by position and group", () => {
    const parts = fc.oneof(
      ...[[], [NaN]].map((more) =>
        fc.array(entries(fc.constantFrom(0, 1, -2, 7, 40, 0.5, ...more)), { maxLength: 3 }),
      ),
    );
    check(
      fc.property(
        parts,
        TYPES,
        fc.nat(1),
        fc.boolean(),
        fc.boolean(),
        fc.constantFrom(1, 15),
        (some, Type, axis, isGrouped, spread, copies) => {
          const lists = some.map((list) => Array(copies).fill(list).flat());
          const groups = isGrouped
            ? { axis: 1 - axis, codes: Int32Array.from(range(12), (i) => i % 3), count: 3 }
            : undefined;
          const found = summarize(
            lists,
            Type,
            { axis, length: 12, groups },
            { spread, range: true, nonZero: true },
          );
          const all = range(isGrouped ? 36 : 12).map(() => []);
          for (const entry of lists.flat())
            all[entry[axis] + (isGrouped ? 12 * (entry[1 - axis] % 3) : 0)].push(Type.of(entry[2])[0]);
          const present = all.map((values) => values.filter((x) => !Number.isNaN(x)));
          const wanted = {
            count: present.map(({ length }) => length),
            missing: all.map((values, cell) => values.length - present[cell].length),
            sum: present.map(sum),
            nonZero: present.map((values) => values.filter(Boolean).length),
            min: present.map((values) => Math.min(...values)),
            max: present.map((values) => Math.max(...values)),
            ...(spread && {
              spread: present.map(
                (values) => sum(values.map((x) => x * x)) - sum(values) ** 2 / (values.length || 1),
              ),
            }),
          };
          for (const name of Object.keys(wanted))
            expectClose(found[name], wanted[name], name === "spread" ? 1e-10 : 0, name);
        },
      ),
    );
  });

  it("find an extreme anywhere in a long run", () => {
    for (const at of range(41)) {
      const run = range(41).map((k) => [0, 0, k === at ? -5 : k === (at + 7) % 41 ? 9 : 1]);
      const { min, max } = summarize([run], Float64Array, { axis: 0, length: 1 }, { range: true });
      expect([...min, ...max]).toEqual([-5, 9]);
    }
  });

  it("give the moments of counts, among which some blocks have other values", () => {
    const blocks = fc.array(
      fc.oneof(
        ...[[], [2 ** 16], [-3]].map((more) => entries(fc.constantFrom(0, 1, 9, 2 ** 16 - 1, ...more))),
      ),
      { maxLength: 4 },
    );
    check(
      fc.property(blocks, fc.boolean(), (lists, isGrouped) => {
        const cells = {
          axis: 0,
          length: 12,
          groups: { axis: 1, codes: Int32Array.from(range(9), (i) => +isGrouped * (i % 2)), count: 2 },
        };
        using workspace = Workspace.open();
        const [builder, total] = [
          createTallyBuilder(workspace, cells, { spread: true }),
          newTally(cells, { spread: true }),
        ];
        for (const some of [lists, lists]) {
          for (const list of some) builder.add(putBlock(workspace, ...columnsOf(list, Int32Array)));
          mergeTally(total, builder.take());
        }
        const [found, wanted] = [
          toSummary(total),
          summarize([...lists, ...lists], Float64Array, cells, { spread: true }),
        ];
        for (const name of ["count", "sum", "spread"])
          expectClose(found[name], [...wanted[name]], 1e-12, name);
      }),
    );
  });

  it("of a long axis leave out the cells that met nothing, and merge to plain sums", () => {
    const cells = { axis: 0, length: 1000, groups: { axis: 1, codes: Int32Array.of(0, 1, 2), count: 3 } };
    const entry = fc.tuple(fc.nat(60), fc.nat(2), fc.constantFrom(0, 1, -1, 7, NaN));
    const part = fc
      .tuple(fc.nat(939), fc.array(entry))
      .map(([from, list]) => list.map((e) => e.with(0, from + e[0])));
    check(
      fc.property(fc.array(part, { maxLength: 4 }), fc.boolean(), (parts, spread) => {
        const needs = { spread, range: true, nonZero: true };
        using workspace = Workspace.open();
        const [builder, total] = [createTallyBuilder(workspace, cells, needs), newTally(cells, needs)];
        for (const list of parts) {
          builder.add(putBlock(workspace, ...columnsOf(list, Float64Array)));
          const taken = builder.take();
          expect(taken.tally.missing.length).toBeLessThanOrEqual(3 * 61);
          mergeTally(total, taken);
        }
        const [sums, missing, nonZero] = range(3).map(() => new Float64Array(3000));
        const max = new Float64Array(3000).fill(-Infinity);
        for (const [position, group, value] of parts.flat()) {
          const cell = 1000 * group + position;
          if (Number.isNaN(value)) missing[cell]++;
          else
            [sums[cell], max[cell], nonZero[cell]] = [
              sums[cell] + value,
              Math.max(max[cell], value),
              nonZero[cell] + (value !== 0),
            ];
        }
        const found = toSummary(total);
        for (const [name, wanted] of Object.entries({ sum: sums, missing, max, nonZero }))
          expect(found[name].join(), name).toBe(wanted.join());
      }),
    );
  });

  it("do not overflow on many large counts in one cell", () => {
    using workspace = Workspace.open();
    const [cells, length] = [{ axis: 0, length: 1 }, 2 ** 20];
    const builder = createTallyBuilder(workspace, cells, { spread: true });
    const block = putBlock(workspace, [new Int32Array(length)], new Int32Array(length).fill(2 ** 16 - 1));
    for (let i = 0; i < 9; i++) builder.add(block);
    expect([...builder.take().tally.moments]).toEqual([9 * length, 2 ** 16 - 1, 0, 0]);
  });

  it("keep their digits beside a large mean, and stay infinite beside an infinity", () => {
    const parts = [
      [1, 2],
      [3, 4, 5],
    ].map((values) => values.map((x) => [0, 0, 2 ** 50 + x]));
    const found = summarize(
      [
        ...parts,
        [
          [1, 0, Infinity],
          [1, 0, 1],
        ],
      ],
      Float64Array,
      { axis: 0, length: 2 },
      { spread: true },
    );
    expect([found.spread[0], found.sum[1]]).toEqual([10, Infinity]);
  });
});

it("finds a position out of range and an entry out of order, wherever it lies", () => {
  using workspace = Workspace.open();
  const { allWithin, risesWithin, isSorted } = workspace.wasm;
  const put = (items) => workspace.put(Int32Array.from(items));
  for (let count = 2; count < 22; count++) {
    const [rising, level] = [range(count).map((i) => 5 + i), Array(count).fill(5)];
    const sorted = (...keys) => isSorted(put(keys.map(put)), keys.length, count);
    const within = (items) =>
      [allWithin, risesWithin].map((test) => test(put([...items, -1]), count, 5, 5 + count));
    expect([
      ...within(rising),
      ...within(level),
      sorted(level, rising),
      sorted(rising, rising.toReversed()),
    ]).toEqual(Array(6).fill(1));
    for (let k = 1; k < count; k++) {
      for (const stray of [4, 5 + count, -(2 ** 31)]) expect(within(rising.with(k, stray))).toEqual([0, 0]);
      expect(within(level.with(k - 1, 6))).toEqual([1, 0]);
      expect([sorted(level, rising.with(k, rising[k - 1])), sorted(rising.with(k, 0), rising)]).toEqual([
        0, 0,
      ]);
    }
  }
});
