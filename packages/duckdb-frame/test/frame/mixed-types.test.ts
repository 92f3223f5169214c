import { describe, expect, it } from "vitest";
import { frame, sql, win } from "../../src/index.js";

const big = 2n ** 53n + 1n;

describe("where types meet", () => {
  it("keeps every digit of decimals without a fraction, and of 128-bit integers", async () => {
    const decimal = sql`SELECT ${big}::DECIMAL(38, 0) AS x`;
    expect(await decimal.bindRows(frame({ x: [1] })).pull("x")).toEqual([big, 1]);
    expect(await decimal.innerJoin(frame({ x: [big - 1n] })).nrow()).toBe(0);
    await expect(decimal.bindRows(frame({ x: [0.5] })).toRows()).rejects.toThrow(/would be rounded/);
    const total = sql`SELECT sum(${big}) AS x`;
    expect(await total.bindRows(frame({ x: [1] })).pull("x")).toEqual([big, 1]);
    expect(await total.mutate({ x: win.cumsum("x") }).pull("x")).toEqual([big]);
  });

  it("widens the members of structs as it does columns", async () => {
    const half = frame({ s: [{ a: 0.5, b: "x" }, null] });
    expect(await sql`SELECT { a: 0.01::FLOAT } AS s`.bindRows(half).pull("s")).toEqual([
      { a: 0.01, b: null },
      { a: 0.5, b: "x" },
      null,
    ]);
    await expect(
      frame({ s: [{ a: big }] })
        .bindRows(half)
        .toRows(),
    ).rejects.toThrow(/would be rounded/);
  });

  it("takes NaN as a missing fill", async () => {
    expect(
      await frame({ x: [1, 2] })
        .mutate({ x: win.lag("x", 1, Number.NaN) })
        .pull("x"),
    ).toEqual([null, 1]);
  });
});

it("takes one name or a repeated one where it takes a list", async () => {
  const table = frame({ a: [1], b: [2] });
  const long = [{ b: 2, name: "a", value: 1 }];
  expect(await table.pivotLonger("a").toRows()).toEqual(long);
  expect(await table.pivotLonger(["a", "a"]).toRows()).toEqual(long);
  expect(await table.relocate(["b", "b"]).names()).toEqual(["b", "a"]);
});
