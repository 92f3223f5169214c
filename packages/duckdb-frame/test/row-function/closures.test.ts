import { execFileSync } from "node:child_process";
import { copyFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { useScratch } from "@duckomics/testing";
import { buildSync } from "esbuild";
import { describe, expect, it } from "vitest";
import { frame, lastRelation, sql } from "../../src/index.js";
import { isDeep, LIMITS } from "./helpers.js";

const scratch = useScratch();
const ROWS = [
  { depth: 5, gene: "A", info: { af: 0.5 }, alt: ["T", "G"] },
  { depth: 20, gene: "B", info: { af: undefined }, alt: [] },
  { depth: undefined, gene: "C", info: { af: 0.25 }, alt: ["C"] },
];
const df = frame(ROWS);
const stingy = df.withPrudence("stingy");
const results = (source, z) => source.mutate({ z }).pull("z");
const direct = (call) => ROWS.map((row) => call(row) ?? null);

describe("what runs in DuckDB", () => {
  const min = 10;
  const column = "gene";
  const options = { range: [1, 10], genes: null, isStrict: false, isLow: (x) => x < min };
  const genes = ["A", "C"];
  const wanted = new Set(genes);
  const lengths = new Map([["B", 1]]);
  const cutoffs = { A: 7, C: 0.5 };
  const fifty = { ...Array.from({ length: 50 }, (_, i) => (i % 2 ? 2 ** 40 : i / 8)) };
  const { max } = Math;
  const above = (least) => (x) => x > least;
  const [aboveOne, aboveTen] = [above(1), above(10)];
  const passes = ({ depth, gene }, least = min) => depth >= least || wanted.has(gene);
  const isG = (base) => base === "G";

  it.each([
    (d) => d.depth > min,
    (d) => d[column],
    (d) => cutoffs[d.gene],
    (d) => d.depth > (cutoffs[d.gene] ?? wanted.size),
    (d) => fifty[d.depth],
    (d) => d.depth >= options.range[0] && d.depth <= options.range[1],
    (d) => genes.includes(d.gene) && wanted.has(d.gene) && !lengths.has(d.gene),
    (d) => options.genes === null || options.genes.has(d.gene),
    (d) => (options.isStrict ? Math.log(d.depth) : max(d.depth ?? 0, min)),
    (d) => options.isLow(d.depth),
    (d) => aboveOne(d.depth) && !aboveTen(d.depth),
    (d) => passes(d),
    (d) => d.alt.some(isG),
    (d) => isDeep(d.depth) && d.depth !== LIMITS.depth,
    ({ depth = min, info: { af = 1 } }) => depth * af,
    ({ alt: [first, second = first] }) => second,
    (d) => {
      const { depth: min } = d;
      const [low] = options.range;
      return min > low && options.isLow(min);
    },
  ])("%s", async (call) => {
    expect(await results(stingy, call)).toEqual(direct(call));
  });
});

describe("what falls back, and why", () => {
  const factorial = (n) => (n > 1 ? n * factorial(n - 1) : 1);
  const logarithm = (x) => Math.log(x ?? 1);
  const hasIndex = (_, index) => index !== undefined;
  const many = new Set("ABDEFGHIJKLMNOPQRSTUVWXYZ");
  const names = { A: "a" };
  const unset = undefined;
  const proxy = new Proxy({}, { get: () => 7 });
  const replaced = Object.assign(new Set(), { has: (gene) => gene.repeat(2) === "AA" });
  const owner = {
    min: 10,
    test() {
      return (d) => d.depth > this.min;
    },
  };

  it.each([
    [(d) => factorial(d.depth), /recursive/],
    [(d) => logarithm(d.depth), /`logarithm\(d.depth\)`: `Math.log\(x \?\? 1\)`/],
    [(d) => d.alt.some(hasIndex), /more arguments/],
    [(d) => d.depth === unset, /`unset`: it is undefined/],
    [(d) => d.depth > proxy.min, /Proxy/],
    [(d) => replaced.has(d.gene), /repeat/],
    [(d) => d.alt.includes(many.has(d.gene) ? "T" : "C"), /among many values/],
    [(d) => names[d.gene === "B" ? "toString" : d.gene] === undefined, /inherits/],
    [owner.test(), /`this`/],
  ])("%s", async (call, reason) => {
    expect(await df.mutate({ z: call }).explain()).toMatch(reason);
    expect(await results(df, call)).toEqual(direct(call));
  });

  it("a variable that is not declared yet, which throws", async () => {
    await expect(results(df, (d) => d.depth > late)).rejects.toThrow(ReferenceError);
    const late = 1;
  });

  it.each([
    [1, "(function name(a) { return (d) => name === a })(1)"],
    [1, "(function name() { return (d) => name === 1 })()"],
    [1, "(function /* a */ name() { return () => (d) => name === 1 })()()"],
    [1, "(function name() { return eval('(d) => name === 1') })()"],
    [1, "function name(d) { return name === 1 }"],
    [() => "outer", "(function name(x) { return x ? 'own' : (d) => name(1) })()"],
    [{ length: 7 }, "(function* name() { yield (d) => name.length })().next().value"],
    [1, "(function Number(x) { return x ? 'own' : (d) => Number('1') })()"],
  ])("a function's own name, which hides %s in %s", async (outer, source) => {
    const call = new Function("name", `return [() => name, ${source}][1]`)(outer);
    expect(await results(df, call)).toEqual(direct(call));
  });

  it("but not a variable that is only named like a function expression elsewhere", async () => {
    const call = new Function("name", "return [function name() {}, (d) => name + 1][1]")(1);
    expect(await results(stingy, call)).toEqual([2, 2, 2]);
  });

  it("a helper with an effect, which reaches the real variables", async () => {
    let count = 0;
    const seen = new Set();
    const bump = () => ++count;
    expect(await results(df, () => bump() + count)).toEqual([2, 4, 6]);
    expect(await results(df, (d) => seen.add(d.gene).size)).toEqual([1, 2, 3]);
    expect([count, seen.size]).toEqual([3, 3]);
  });
});

describe("the moment at which a variable is read", () => {
  it("is each time a result is asked for, whatever its type has become", async () => {
    let extra = 1;
    const wanted = new Set(["A"]);
    const call = (d) => (wanted.has(d.gene) ? extra : undefined);
    const frames = [stingy.mutate({ z: call }), df.mutate({ z: call.bind(undefined) })];
    for (const each of frames) expect(await each.pull("z")).toEqual([1, null, null]);
    wanted.add("C");
    const asked = frames.map((each) => each.pull("z"));
    extra = "text";
    for (const result of asked) expect(await result).toEqual(["text", null, "text"]);
    for (const each of frames) expect((await each.fields()).at(-1).type.kind).toBe("string");
  });

  it("is the same for all rows, on both paths", async () => {
    let tick = 0;
    const state = { ticks: [0] };
    const now = () => tick + state.ticks[0];
    const timer = setInterval(() => state.ticks.unshift(++tick), 1);
    try {
      const numbers = sql`SELECT range::INTEGER AS i FROM range(300000)`;
      for (const [z, fallsBack] of [
        [(d) => now() + (d.i < 0), false],
        [(d) => now() + (Math.log1p(d.i) < 0), true],
      ]) {
        expect(await numbers.transmute({ z }).distinct().toRows()).toHaveLength(1);
        expect(lastRelation().steps.includes("fallback")).toBe(fallsBack);
      }
    } finally {
      clearInterval(timer);
    }
  });

  it("leaves the user's file in the stack of an exception", async () => {
    const field = "af";
    const error = await results(df, (d) => d.info[field].toFixed(1)).catch((thrown) => thrown);
    expect(error.stack.split("\n")[1]).toMatch(/closures\.test\.ts/);
  });
});

describe("code that a tool has rewritten", () => {
  const PROGRAM = `
    import { isDeep, LIMITS } from "./helpers.js";
    enum Level { Low = 1, High = 2 }
    async function main(genes: Set<string>, min: number) {
      const { frame } = await import(process.argv[2]);
      const df = frame({ depth: [5, 20, null], gene: ["A", "B", "MT-1"] }, { prudence: "stingy" });
      function level(depth: number | undefined): Level {
        if (depth === undefined) return Level.Low;
        const half = depth / 2;
        if (half > min) return Level.High;
        return Level.Low;
      }
      const result = df.transmute({
        a: (d: any) => isDeep(d.depth) && d.depth > LIMITS.depth,
        b: ({ gene }: any) => genes.has(gene) || /^mt-/i.test(gene),
        c: (d: any) => level(d.depth),
      });
      console.log(JSON.stringify((await result.toRows()).map(Object.values)));
    }
    main(new Set(["A"]), 3);`;
  const require = createRequire(import.meta.url);
  const library = new URL("../../dist/index.js", import.meta.url).href;
  const tsx = ["--import", pathToFileURL(require.resolve("tsx")).href];

  it.each([
    ["tsx, as a module", "module", false],
    ["tsx, as CommonJS", "commonjs", false],
    ["esbuild's minifier", "module", true],
  ])(
    "%s",
    (_, type, minify) => {
      const program = scratch("program.ts");
      const beside = (name) => join(dirname(program), name);
      const bundle = beside("bundle.mjs");
      writeFileSync(beside("package.json"), JSON.stringify({ type }));
      writeFileSync(program, PROGRAM);
      copyFileSync(new URL("helpers.ts", import.meta.url), beside("helpers.ts"));
      if (minify) buildSync({ entryPoints: [program], outfile: bundle, bundle: true, format: "esm", minify });
      const output = execFileSync(process.execPath, [...(minify ? [bundle] : [...tsx, program]), library]);
      expect(JSON.parse(output.toString())).toEqual([
        [false, true, 1],
        [true, false, 2],
        [false, true, 1],
      ]);
    },
    60_000,
  );
});
