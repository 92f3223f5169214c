import { runInNewContext } from "node:vm";
import { afterEach, describe, expect, it, vi } from "vitest";
import { frame } from "../../src/index.js";

const df = frame({
  x: [2.5, -2.5, null],
  n: [2 ** 31 - 1, -7, 0],
  pos: [2 ** 40, 5, 6],
  af: new Float32Array([0.01, 0.1, NaN]),
  s: ["chr1", "chrX", "😀"],
  id: ["rs1", null, "x"],
  alt: [["A", "T"], [], null],
});
const stingy = df.withPrudence("stingy");
const results = (source, call, parameters) => source.mutate({ z: call }, parameters).pull("z");
/** A function made from source, with the given variables around it. */
const inScope = (variables, source) =>
  new Function(...Object.keys(variables), `return ${source}`)(...Object.values(variables));

afterEach(() => vi.restoreAllMocks());

describe("what runs in DuckDB", () => {
  it.each([
    [(d) => d.n + 1, [2 ** 31, -6, 1]],
    [(d) => d.n * d.n, [(2 ** 31 - 1) ** 2, 49, 0]],
    [(d) => 1 / d.n > 1, [false, false, true]],
    [(d) => d.n % 7, [1, -0, 0]],
    [(d) => d.n & 4, [4, 0, 0]],
    [(d) => Math.round(d.x), [3, -2, null]],
    [(d) => Math.floor(d.pos / 4) + Math.PI * 0, [2 ** 38, 1, 1]],
    [(d) => !(d.x < 0), [true, false, true]],
    [(d) => d.af >= 0.01 && d.af <= 0.1, [true, true, false]],
    [(d) => (d.af ?? 0) === 0.1, [false, true, false]],
    [(d) => d.s.length, [4, 4, 2]],
    [(d) => d.id?.toUpperCase() ?? "none", ["RS1", "none", "X"]],
    [(d) => d.id === undefined || d.id.startsWith("rs"), [true, true, false]],
    [(d) => `${d.s.replace("chr", "")}:${d.pos}`, ["1:1099511627776", "X:5", "😀:6"]],
    [(d) => d.alt?.some((a) => a === "T"), [true, false, null]],
    [(d) => ["chr1", "chr2"].includes(d.s), [true, false, false]],
    [({ x, n: count }, { least }) => (x > least ? count : null), [2 ** 31 - 1, null, null]],
    [(d) => d.absent ?? 1, [1, 1, 1]],
    [
      {
        method(d) {
          const half = d.x / 2;
          if (half > 0) return half;
          return 0;
        },
      }.method,
      [1.25, 0, 0],
    ],
    [inScope({}, "function(e,t){return e.x===void 0?!0:e.x>t.least&&!1}"), [false, false, true]],
  ])("%s", async (call, expected) => {
    expect(await results(stingy, call, { least: 0 })).toEqual(expected);
  });

  it("keeps integers as integers", () => {
    const typed = stingy.transmute({
      a: (d) => d.n - 1,
      b: (d) => d.n * 2,
      c: (d) => d.n / 2,
      d: (d) => d.af,
    });
    expect(typed.knownFields.map(({ type }) => type.kind)).toEqual(["int64", "int64", "float64", "float32"]);
  });

  it("looks up among many parameters", async () => {
    const wanted = new Set([...Array.from({ length: 60_000 }, (_, i) => `gene${i}`), "chrX"]);
    expect(await results(stingy, (d, $) => $.wanted.has(d.s), { wanted })).toEqual([false, true, false]);
    const positions = Array.from({ length: 60_000 }, (_, i) => 2 * i);
    expect(await results(stingy, (d, $) => $.positions.includes(d.pos), { positions })).toEqual([
      false,
      false,
      true,
    ]);
  });
});

describe("what only looks as if it could", () => {
  const fakeMath = { abs: () => 42 };
  it.each([
    ["a local Math", inScope({ Math: fakeMath }, "(d) => Math.abs(d.n)"), [42, 42, 42]],
    ["a local undefined", inScope({ undefined: -7 }, "(d) => d.n === undefined"), [false, true, false]],
    ["a local String", inScope({ String: () => "s" }, "(d) => String(d.n)"), ["s", "s", "s"]],
    [
      "a with block",
      new Function("o", "with (o) return (d) => Math.abs(d.n)")({ Math: fakeMath }),
      [42, 42, 42],
    ],
    ["another realm", runInNewContext("(d) => Math.abs(d.n)", { Math: fakeMath }), [42, 42, 42]],
    ["a hoisted var", inScope({}, "(d) => { return NaN === d.x; var NaN; }"), [false, false, true]],
    ["a false toString", Object.assign((_) => 1, { toString: () => "(d) => 2" }), [1, 1, 1]],
    ["a proxy", new Proxy((d) => d.n, { apply: () => 3 }), [3, 3, 3]],
    ["a native function", Boolean, [true, true, true]],
    [
      "coverage counters",
      inScope({ cov: () => ({ s: [0] }) }, "(d) => (cov().s[0]++, d.n > 0)"),
      [true, false, false],
    ],
    ["arguments", inScope({}, "function () { return arguments[0].pos }"), [2 ** 40, 5, 6]],
    ["a method of the row", inScope({}, "(d) => d.hasOwnProperty('pos')"), [true, true, true]],
    [
      "a shadowed row",
      inScope({}, "(d) => [{ q: null }].some((d) => d.q === null) && d.n < 0"),
      [false, true, false],
    ],
    ["a logarithm", (d) => Math.log(d.pos), [2 ** 40, 5, 6].map(Math.log)],
    ["FLOAT arithmetic", (d) => d.af * 100, [0.01 * 100, 0.1 * 100, null]],
    ["half a character", (d) => d.s.slice(0, 2), ["ch", "ch", "😀"]],
  ])("%s", async (_, call, expected) => {
    expect(await results(df, call)).toEqual(expected);
  });

  it("a patched built-in", async () => {
    vi.spyOn(Math, "sign").mockReturnValue(9);
    vi.spyOn(String.prototype, "trimStart").mockReturnValue("patched");
    expect(await results(df, (d) => Math.sign(d.n))).toEqual([9, 9, 9]);
    expect(await results(df, (d) => d.s.trimStart())).toEqual(["patched", "patched", "patched"]);
  });

  it("a parameter that is a getter, or inherited", async () => {
    let count = 0;
    const counter = {
      get next() {
        return count++;
      },
    };
    expect(await results(df, (_, $) => $.counter.next, { counter })).toEqual([0, 1, 2]);
    expect(await results(df, (_, $) => $.next, counter)).toEqual([3, 4, 5]);
    expect(await results(df, (_, $) => $.least, Object.create({ least: 7 }))).toEqual([7, 7, 7]);
  });

  it("an integer past 2^53", async () => {
    const huge = frame({ a: [2n ** 53n + 1n], b: [2n ** 53n + 3n] });
    expect(await results(huge, (d) => d.b - d.a)).toEqual([2]);
    await expect(results(huge, (d) => d.a + 1)).rejects.toThrow(/Cannot mix BigInt/);
  });

  it("SQL that would double at every step", async () => {
    const call = inScope({}, `(d) => ${"Math.round(".repeat(30)}d.x${")".repeat(30)}`);
    expect(await results(df, call)).toEqual([3, -2, null]);
  });
});

describe("what is refused", () => {
  it("a strict comparison with null, with what to write", () => {
    expect(() => df.filter((d) => d.x === null)).toThrow(/Write `d.x === undefined` or `d.x == null`/);
    expect(() => df.filter(({ x }) => JSON.stringify(x) && x !== null)).toThrow(/`x !== undefined`/);
  });

  it("an async function", () => {
    expect(() => df.filter(async (d) => d.x > 0)).toThrow(/cannot be async/);
  });
});
