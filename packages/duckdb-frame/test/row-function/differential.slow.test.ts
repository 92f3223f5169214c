// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are source code.
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { batchOf, fromValues, toValues } from "../../src/engine/index.js";
import { Frame, fallbackSitrep } from "../../src/index.js";

const SEED = Number(process.env.SEED ?? 20240607);
const RUNS = Number(process.env.RUNS ?? 150);

const DOUBLES = [
  0,
  -0,
  1,
  -1,
  0.5,
  -0.5,
  1.5,
  -1.5,
  2.5,
  -2.5,
  0.1,
  0.49999999999999994,
  -7,
  3,
  1e308,
  -1e308,
  5e-324,
  2 ** 53,
  2 ** 52 + 0.5,
  Infinity,
  -Infinity,
  NaN,
  null,
];
const INTEGERS = [0, 1, -1, 2, -4, 7, -7, 100, 2 ** 31 - 1, -(2 ** 31), 46341, null];
const FLOATS = [0.01, 0.1, 0.5, -0, 1, 53907.06, 16777216, 3e38, 1e-45, -2.5, Infinity, NaN, null];
const ASCII = ["", "a", "A", "ab", "abab", "a,b,,c", " a\t", "10", "9", "it's", "%_\\", "a\0b", "undefined"];
const UNICODE = ["é", "ß", "İ", "😀", "a😀b", "\uffff", "\u00a0a\u2003", "\u0085a", "e\u0301", null];
const ROWS = 120;

function pick(values, seed) {
  return fc.sample(fc.constantFrom(...values), { seed, numRuns: ROWS, unbiased: true });
}

/** With NaN as a stored value, as a file can have it. */
function floats(Storage, kind, values) {
  const missing = Uint8Array.from(values, (value) => (value === null ? 1 : 0));
  return { layout: "fixed", type: { kind }, length: ROWS, values: Storage.from(values), missing };
}

const batch = batchOf({
  id: Int32Array.from({ length: ROWS }, (_, i) => i),
  x: floats(Float64Array, "float64", pick(DOUBLES, 1)),
  y: floats(Float64Array, "float64", pick(DOUBLES, 2)),
  i: pick(INTEGERS, 3),
  j: pick(INTEGERS, 4),
  u: fromValues(pick([0, 1, 2 ** 32 - 1, 2 ** 31, null], 5), { kind: "uint32" }),
  big: pick([0, -3, 2 ** 40, -(2 ** 51), 2 ** 32 + 5, null], 6),
  huge: pick([1n, 2n ** 53n + 1n, -(2n ** 62n), 7n, null], 7),
  f: floats(Float32Array, "float32", pick(FLOATS, 8)),
  g: floats(Float32Array, "float32", pick(FLOATS, 9)),
  s: pick(ASCII, 10),
  t: pick([...ASCII, ...UNICODE], 11),
  m: pick([...ASCII, null], 12),
  k: fromValues(pick(["b", "a", null], 13), { kind: "factor", levels: ["b", "a"] }),
  p: pick([true, false, null], 14),
  ns: pick([[], [1], [3, null, -2], [0, 0, 7], null], 15),
  ds: pick([[], [0.5], [-0, null, 2]], 16),
  ss: pick([[], ["a"], ["b", null, ""], ["ab", "a"]], 17),
  o: pick([{ n: 1, s: "a" }, { n: null, s: "" }, null], 18),
  when: pick([new Date(0), new Date(-1), new Date(1e12), null], 19),
});
const data = Frame.fromBatch(batch);
const columns = batch.columns.map((column) => toValues(column, { missing: undefined }));
const rows = Array.from({ length: ROWS }, (_, row) =>
  Object.fromEntries(batch.names.map((name, k) => [name, columns[k][row]])),
);
const parameters = {
  n: 2,
  half: 0.5,
  text: "a",
  none: undefined,
  few: [1, 0.5, "a", NaN, undefined],
  many: [...Array(30).keys(), -2.5],
  names: new Set([..."abcdefghijklmnopqrstuvwxyz", "é"]),
  date: new Date(0),
};

/** Variables around every function. */
const outside = {
  least: 1.5,
  none: null,
  isOn: true,
  word: "ab",
  limits: { low: -2, deep: { high: 7 }, pair: [0.1, 3] },
  words: ["a", "", "é"],
  numbers: new Set([0, 7, 2.5, NaN]),
  twice: (x) => x * 2,
  between: (x, low = 0, high = low + 2) => x >= low && x <= high,
  orElse: (x = -1) => x,
  isShort(text) {
    if (text === undefined) return false;
    return text.length < 2;
  },
  gap: ({ x, i: whole = 1 }) => x - whole,
  inner: ({ n = 5 }) => n,
  second: ([, item = 9]) => item,
};

const oneOf = (text) => fc.constantFrom(...text.split(" "));
const template = (forms, parts) =>
  fc.constantFrom(...forms).chain((form) => {
    const holes = form.match(/#\w/g) ?? [];
    return fc
      .tuple(...holes.map((hole) => parts(hole[1])))
      .map((filled) => `(${form.replace(/#\w/g, () => filled.shift())})`);
  });

// N is a number, S text, B a test, L a list, A anything, and C a small constant.
const grammar = fc.letrec((tie) => {
  const grow = (leaves, forms) =>
    fc.oneof({ maxDepth: 3, depthIdentifier: "code" }, oneOf(leaves), {
      arbitrary: template(forms, tie),
      weight: 3,
    });
  return {
    C: oneOf("0 1 2 -1 -2 5"),
    N: grow(
      "d.x d.y d.x d.i d.j d.i d.u d.big d.huge d.f d.g d.o?.n (0) (1) (-2) (3) (0.01) (0.1) (2.5) (1e300) (4294967296) NaN Infinity $.n $.half $.none least limits.low limits.deep.high limits.pair[0] gap(d)",
      [
        ...["+", "-", "*", "/", "%", "&", "|", "^", "??", "||", "&&"].map((operator) => `#N ${operator} #N`),
        ...["abs", "floor", "ceil", "round", "trunc", "sign", "sqrt"].map((name) => `Math.${name}(#N)`),
        ...[
          "-#N",
          "+#B",
          "~#N",
          "Math.min(#N, #N)",
          "Math.max(#N, #N, #C)",
          "#B ? #N : #N",
          "#B ? #N : undefined",
          "#B ? null : #N",
        ],
        ...[
          "#N % #C",
          "#N * #C",
          "#N / #C",
          "#S.length",
          "#S?.length",
          "#S.indexOf(#S)",
          "#L?.length",
          "d.ns?.[1]",
          "d.ds.at(#C)",
        ],
        ...[
          "d.ns?.indexOf(#N)",
          "d.ds.find((v) => v > #N)",
          "Number(#B)",
          "twice(#N)",
          "orElse(#N)",
          "inner(d.o)",
          "second(d.ds)",
          "isOn ? #N : #N",
          "none ?? #N",
          "d.when?.getTime()",
        ],
      ],
    ),
    S: grow("d.s d.s d.t d.m d.k d.o?.s '' 'a' 'ab' '😀' $.text word", [
      ...[
        "#S + #S",
        "#S + #N",
        "#B + #S",
        "`<${#A}>`",
        "String(#A)",
        "#S ?? #S",
        "#S || #S",
        "#S && #S",
        "#B ? #S : #S",
        "#S?.[1]",
      ],
      ...[
        "toUpperCase()",
        "toLowerCase()",
        "trim()",
        "trimStart()",
        "trimEnd()",
        "slice(#C)",
        "slice(#C, #C)",
        "substring(#C, #C)",
      ]
        .concat([
          "charAt(#C)",
          "at(#C)",
          "replace('a', 'xy')",
          "replaceAll('ab', '')",
          "concat(#A)",
          "split(',')[1]",
        ])
        .flatMap((call) => [`#S.${call}`, `#S?.${call}`]),
      ...["#L?.join('|')", "#L.join()", "d.ss[0]"],
    ]),
    B: grow("d.p true false isOn", [
      ...["<", "<=", ">", ">=", "===", "!==", "==", "!="].flatMap((operator) => [
        `#N ${operator} #N`,
        `#N ${operator} #N`,
        `#S ${operator} #S`,
      ]),
      ...[
        "#A === #A",
        "#A == null",
        "#A !== undefined",
        "!#A",
        "#B && #B",
        "#B || #B",
        "#B ?? #B",
        "#A && #A",
        "#B === #B",
        "Boolean(#A)",
      ],
      ...[
        "isNaN(#N)",
        "isFinite(#N)",
        "Number.isNaN(#N)",
        "Number.isFinite(#N)",
        "Number.isInteger(#N)",
        "d.when > $.date",
      ],
      ...[
        "#S.includes(#S)",
        "#S?.startsWith(#S)",
        "#S?.endsWith(#S)",
        "#L?.includes(#A)",
        "$.few.includes(#A)",
        "$.many.includes(#N)",
      ],
      ...[
        "$.names.has(#S)",
        "words.includes(#S)",
        "numbers.has(#N)",
        "between(#N)",
        "between(#N, #N, #N)",
        "isShort(#S)",
        "d.ss.some(isShort)",
        "none === null && #B",
        "/^a.?$/i.test(#S)",
        "['a', 'b'].includes(#S)",
        "#L?.some((v) => v === #A)",
        "d.ns?.every((v) => v < #N)",
        "d.ss.some((v) => v.length > 1)",
      ],
    ]),
    L: grow("d.ns d.ds d.ss", [
      "#S?.split(',')",
      "#S.split('ab')",
      "#L?.slice(#C)",
      "#L?.slice(#C, #C)",
      "#L?.filter((v) => v)",
      "d.ns?.map((v) => v / #N)",
      "d.ss.map((v) => `${v}!`)",
      "#L ?? #L",
    ]),
    A: fc.oneof(tie("N"), tie("S"), tie("B")),
  };
});

const bodies = fc.oneof(
  { arbitrary: grammar.N.map((code) => `return ${code}`), weight: 4 },
  {
    arbitrary: fc.oneof(grammar.S, grammar.B, grammar.B, grammar.L).map((code) => `return ${code}`),
    weight: 6,
  },
  fc
    .tuple(grammar.N, grammar.B, grammar.N)
    .map(([a, test, b]) => `const a = ${a}; if (${test}) { return a; } if (a > 1) return ${b};`),
);

/** What a column would give back for a result. */
function asStored(value) {
  if (Array.isArray(value)) return value.map(asStored);
  if (typeof value === "bigint" && Number.isSafeInteger(Number(value))) return Number(value);
  return value === undefined || Number.isNaN(value) ? null : value;
}

const outcome = async (work) => {
  try {
    return await work();
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
};
const fallbacks = () => fallbackSitrep().fallbacks.reduce((sum, { count }) => sum + count, 0);

/** Results that no one column can hold. */
function isUnstorable(results) {
  const present = results.flat().filter((value) => value !== null);
  const kinds = new Set(present.map((value) => (typeof value === "bigint" ? "number" : typeof value)));
  const hasBigint = present.some((value) => typeof value === "bigint");
  const isOdd = (value) =>
    (typeof value === "string" && !value.isWellFormed()) ||
    (hasBigint &&
      (typeof value === "bigint"
        ? BigInt.asIntN(64, value) !== value
        : !Number.isSafeInteger(value) || Object.is(value, -0)));
  return kinds.size > 1 || present.some(isOdd);
}

describe("random row functions over awkward values", () => {
  it("give the same result translated, forced to fall back, and called directly", async () => {
    let translated = 0;
    const property = fc.asyncProperty(bodies, async (body) => {
      const call = new Function(...Object.keys(outside), `return (d, $) => { ${body} }`)(
        ...Object.values(outside),
      );
      const kept = await outcome(() => rows.filter((row) => call(row, parameters)).map((row) => row.id));
      const results = await outcome(() => rows.map((row) => asStored(call(row, parameters))));
      for (const form of [call, call.bind(undefined)]) {
        const before = fallbacks();
        expect(await outcome(() => data.filter(form, parameters).pull("id"))).toEqual(kept);
        if (fallbacks() === before) translated++;
        if (Array.isArray(results) && isUnstorable(results)) continue;
        expect(await outcome(() => data.mutate({ z: form }, parameters).pull("z"))).toEqual(results);
      }
    });
    await fc.assert(property, { seed: SEED, numRuns: RUNS });
    expect(translated).toBeGreaterThan(RUNS * 0.35);
  }, 230_000);
});
