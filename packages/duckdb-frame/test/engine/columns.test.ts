import fc from "fast-check";
import { describe, expect, it } from "vitest";
import * as e from "../../src/engine/index.js";

const { sql } = e;
const session = new e.Session();
const column = async (query) => (await session.query(query)).columns[0];
const text = fc.string({ unit: "binary", maxLength: 30 });

const LEAVES = [
  [{ kind: "boolean" }, fc.boolean()],
  [{ kind: "uint8" }, fc.nat(255)],
  [{ kind: "int32" }, fc.integer()],
  [{ kind: "int64" }, fc.oneof(fc.maxSafeInteger(), fc.bigInt(2n ** 53n, 2n ** 63n - 1n))],
  [{ kind: "float64" }, fc.double({ noNaN: true })],
  [{ kind: "string" }, text],
  [{ kind: "binary" }, fc.uint8Array({ maxLength: 20 })],
  [{ kind: "date" }, fc.integer({ min: -1e5, max: 1e5 }).map((days) => new Date(days * 864e5))],
  [{ kind: "timestamp", unit: "us" }, fc.integer({ min: -1e13, max: 1e13 }).map((ms) => new Date(ms))],
  [{ kind: "factor", levels: ["b", "a", "A", "it's"] }, fc.constantFrom("a", "A", "b", "it's")],
];
const { typed } = fc.letrec((tie) => ({
  typed: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(...LEAVES),
    tie("typed").map(([item, value]) => [
      { kind: "list", item },
      fc.array(fc.option(value), { maxLength: 3 }),
    ]),
    tie("typed").map(([item, value]) => [
      { kind: "list", item, length: 2 },
      fc.tuple(value, fc.option(value)),
    ]),
    tie("typed").map(([type, value]) => [
      { kind: "struct", fields: [{ name: 'x"y', type }] },
      fc.option(value).map((member) => ({ 'x"y': member })),
    ]),
  ),
}));

describe("columns through DuckDB", () => {
  it("keeps any values of any type, across chunk boundaries and through a sort", async () => {
    const cases = typed.chain(([type, value]) =>
      fc.tuple(
        fc.constant(type),
        fc.array(fc.option(value), { minLength: 1 }),
        fc.constantFrom(0, 7, 2049, 4100),
      ),
    );
    await fc.assert(
      fc.asyncProperty(cases, async ([type, pool, length]) => {
        const values = Array.from({ length }, (_, i) => pool[i % pool.length]);
        const table = e.memoryTable(e.batchOf({ v: e.fromValues(values, type) }));
        const back = await column(sql`SELECT v FROM ${table} ORDER BY rowid DESC`);
        expect(back.type).toEqual(type);
        expect(e.toValues(back)).toEqual(values.toReversed());
      }),
      { seed: 1, numRuns: 80 },
    );
  });

  it("reads lists that share their items", async () => {
    const lists = await column(sql`SELECT [[1, 2], [], [3]][i % 3 + 1] FROM range(5) t(i)`);
    expect(e.toValues(lists)).toEqual([[1, 2], [], [3], [1, 2], []]);
  });

  it("never rounds an integer past 2^53", async () => {
    const big = await column(sql`SELECT unnest([9007199254740993, -5, NULL])`);
    expect(e.toValues(big)).toEqual([9007199254740993n, -5, null]);
    expect(() => e.toFloat64(big)).toThrow(/9007199254740993 is past 2\^53/);
    expect(e.toValues(await column(sql`SELECT sum(i) FROM range(4) t(i)`))).toEqual([6]);
  });

  it("gives integers with missing values as doubles", async () => {
    expect(e.toTypedArray(await column(sql`SELECT unnest([1, NULL])`))).toEqual(
      Float64Array.of(1, Number.NaN),
    );
    expect(e.toTypedArray(await column(sql`SELECT unnest([1, 2])`))).toEqual(Int32Array.of(1, 2));
  });

  it("gives a FLOAT as its shortest decimal", async () => {
    const usual = fc.sample(fc.integer({ min: -1e9, max: 1e9 }), { seed: 2, numRuns: 20_000 });
    const floats = Float32Array.from([0.01, 1e-40, 3e38, ...usual.map((n, i) => n / 10 ** (4 + (i % 14)))]);
    const shortest = (float) =>
      [1, 2, 3, 4, 5, 6, 7, 8, 9]
        .map((n) => Number(float.toPrecision(n)))
        .find((x) => Math.fround(x) === float);
    const { columns } = await session.query(sql`SELECT f FROM ${e.memoryTable(e.batchOf({ f: floats }))}`);
    expect(e.toValues(columns[0])[0]).toBe(0.01);
    expect(e.toValues(columns[0])).toEqual(Array.from(floats, shortest));
  });

  it("refuses values that do not fit, and names the column", () => {
    expect(() => e.fromValues([300], { kind: "uint8" })).toThrow(/300 does not fit the type uint8/);
    expect(() => e.batchOf({ a: [1, "x"] })).toThrow(/column "a": it mixes number and string/);
    expect(() => e.batchOf({ a: [1], b: [1, 2] })).toThrow(/column "b": it has 2 values/);
  });

  it("keeps a column named __proto__ as data", () => {
    const [row] = e.toRows(e.batchOf(new Map([["__proto__", [{ a: 1 }]]])));
    expect(Object.entries(row)).toEqual([["__proto__", { a: 1 }]]);
  });
});

describe("the compiler", () => {
  it("keeps any text and any number as data", async () => {
    const name = text.filter((value) => value !== "" && !value.includes("\0"));
    await fc.assert(
      fc.asyncProperty(name, fc.oneof(text, fc.double(), fc.maxSafeInteger()), async (alias, value) => {
        const result = await session.query(sql`SELECT ${value} AS ${e.id(alias)}`);
        expect([result.names, e.toValues(result.columns[0])]).toEqual([[alias], [value]]);
      }),
      { seed: 3, examples: [['"; --', "'); SELECT 1; --\0\\"]] },
    );
    expect(e.toValues(await column(sql`SELECT 1 -${-2}`))).toEqual([3]);
  });

  it("does not take a look-alike object for SQL", async () => {
    const forged = { node: { kind: "fragment", text: ["42"], children: [] } };
    await expect(session.query(sql`SELECT ${forged}`)).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
  });

  it("tells apart names that DuckDB would not", () => {
    expect(e.sqlNames(["AF", "af", "af_1", ""])).toEqual(["AF", "af_2", "af_1", "_"]);
  });
});
