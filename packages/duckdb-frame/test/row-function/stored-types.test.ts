import { describe, expect, it } from "vitest";
import { rawSql } from "../../src/engine/index.js";
import { fallbackSitrep, sql } from "../../src/index.js";

const TIMES = [
  "1970-01-01 00:00:00",
  "1969-12-31 23:59:59.9999995",
  "1969-12-31 23:59:59.9985",
  "1970-01-01 00:00:00.0015",
  "1900-03-01 12:00:00.000499",
  "2024-03-31 01:30:00.999999",
  "infinity",
  "-infinity",
];
const FAR = ["290000-01-01", "0044-03-15 (BC)"];
const UINT64 = ["0", "1", "255", "4294967296", "9007199254740991"];

const fallbacks = () => fallbackSitrep().fallbacks.reduce((sum, { count }) => sum + count, 0);
const outcome = (work) => work.catch((error) => `${error.name}: ${error.message}`);

/** Runs each body on every pair of the values, as written and forced to fall back. Gives how many were translated. */
async function compare(type, values, bodies) {
  const column = sql.expr`unnest(${[...values, null]}::VARCHAR[])::${rawSql(type)}`;
  const data = await sql`FROM (SELECT ${column} AS a), (SELECT ${column} AS b)`.compute();
  const parameters = { date: new Date(-1) };
  let translated = 0;
  for (const body of bodies) {
    const call = new Function("d", "$", `return ${body}`);
    const run = (z) => outcome(data.mutate({ z }, parameters).pull("z"));
    const before = fallbacks();
    const result = await run(call);
    if (fallbacks() === before && Array.isArray(result)) translated++;
    expect.soft(result, body).toEqual(await run(call.bind(undefined)));
  }
  return translated;
}

describe("translated and in JavaScript, a row function gives the same on", () => {
  it.each([
    ["TIMESTAMP", [...TIMES, ...FAR]],
    ["TIMESTAMPTZ", [...TIMES, ...FAR, "1969-12-31 23:59:59.9995+05:30"]],
    ["TIMESTAMP_NS", TIMES],
    ["TIMESTAMP_MS", [...TIMES, ...FAR]],
    ["TIMESTAMP_S", [...TIMES, ...FAR]],
    ["DATE", [...TIMES, ...FAR, "5000000-01-01"]],
  ])("%s", async (type, values) => {
    const bodies = [
      "d.a?.getTime()",
      "d.a?.getTime() ?? 7",
      "d.a?.getTime() % 1000",
      "d.a < d.b",
      "d.a >= d.b",
      "d.a <= $.date",
      "Number.isNaN(d.a?.getTime())",
      "d.a?.getTime() === d.b?.getTime()",
      "d.a ? 1 : 0",
    ];
    expect(await compare(type, values, bodies)).toBeGreaterThan(5);
  });

  it.each([
    ["TINYINT", ["-128", "-1", "0", "3", "127"]],
    ["UTINYINT", ["0", "1", "3", "128", "255"]],
    ["UBIGINT", UINT64],
    ["UBIGINT", [...UINT64, "9007199254740993", "9223372036854775808", "18446744073709551615"]],
  ])("%s %j", async (type, values) => {
    const bodies = [
      ..."+ - * / % & | ^ < === ?? ||".split(" ").map((operator) => `d.a ${operator} d.b`),
      ..."abs sign round sqrt".split(" ").map((name) => `Math.${name}(d.a)`),
      "-d.a",
      "~d.a",
      "d.a - 1",
      "d.a % -1",
      "d.a ?? -1",
      "d.a > -1",
      "d.a === 256",
      "d.a < 0.5",
      "Math.min(d.a, -1)",
      "d.a ? d.b : -200",
      "String(d.a)",
      "[-1, 255, 0.5].includes(d.a)",
      "Number.isInteger(d.a)",
      "d.a > 9007199254740992",
    ];
    expect(await compare(type, values, bodies)).toBeGreaterThan(0);
  });
});
