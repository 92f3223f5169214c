import { readdirSync } from "node:fs";
import { runProgram, useScratch } from "@duckomics/testing";
import { describe, expect, it } from "vitest";
import { batchOf, memoryTable, Session, sql, toRows, toValues } from "../../src/engine/index.js";

const scratch = useScratch();
const session = new Session();
const value = async (query, on = session) => toValues((await on.query(query)).columns[0])[0];
const ROWS = memoryTable(batchOf({ v: new Int32Array(2_000_000) }));
const SLOW = sql`SELECT max(hash(repeat('x', 1000 + v))) FROM ${ROWS}`;

describe("a session", () => {
  it("runs many queries at once, and keeps no table afterwards", async () => {
    const sums = Array.from({ length: 40 }, (_, i) =>
      value(sql`SELECT sum(v) FROM ${memoryTable(batchOf({ v: [i, 1] }))}`),
    );
    expect(await Promise.all(sums)).toEqual(Array.from({ length: 40 }, (_, i) => i + 1));
    expect(await value(sql`SELECT count(*) FROM duckdb_tables()`)).toBe(0);
  });

  it("numbers the rows of a large table in memory by position", async () => {
    const table = memoryTable(batchOf({ v: new Int32Array(1_300_000).map((_, i) => i) }));
    expect(await value(sql`SELECT count(*) FROM ${table} WHERE v = rowid`)).toBe(1_300_000);
  });

  it("reports an error in the middle of a stream, where the bindings would end it quietly", async () => {
    const failing = sql`SELECT CASE WHEN i = 3000000 THEN error('boom') ELSE i END FROM range(4000000) t(i)`;
    const drain = async () => {
      for await (const _ of session.stream(failing));
    };
    await expect(drain()).rejects.toMatchObject({
      code: "QUERY_FAILED",
      message: expect.stringMatching(/boom/),
    });
    await expect(session.query(failing)).rejects.toThrow(/boom/);
  });

  it("lets a reader leave a stream early", async () => {
    for await (const batch of session.stream(sql`FROM range(1000000000000)`, { batchRows: 2048 })) {
      expect(toRows(batch)[5]).toEqual({ range: 5 });
      break;
    }
    expect(await value(sql`SELECT 1`)).toBe(1);
  });

  it("reports progress and stops on abort", async () => {
    const controller = new AbortController();
    const fractions = [];
    const onProgress = ({ fraction }) => fractions.push(fraction) && controller.abort();
    const running = session.query(SLOW, { signal: controller.signal, onProgress });
    await expect(running).rejects.toMatchObject({ name: "AbortError" });
    expect(fractions[0]).toBeGreaterThan(0);
    await expect(session.run(SLOW, { signal: AbortSignal.abort() })).rejects.toMatchObject({
      name: "AbortError",
    });
  });

  it("rolls back a transaction that fails", async () => {
    await session.run(sql`CREATE TABLE kept (a INTEGER)`);
    const failing = session.execute((execution) =>
      execution.transaction(async () => {
        await execution.run(sql`INSERT INTO kept VALUES (1)`);
        await execution.run(sql`INSERT INTO kept VALUES ('x')`);
      }),
    );
    await expect(failing).rejects.toMatchObject({ code: "QUERY_FAILED" });
    expect(await value(sql`SELECT count(*) FROM kept`)).toBe(0);
    await session.run(sql`DROP TABLE kept`);
  });

  it("leaves DuckDB what is not reserved of the memory limit, and never too little", async () => {
    await using own = new Session({ memoryLimit: "1000MiB" });
    const share = () => value(sql`SELECT current_setting('memory_limit')`, own);
    {
      using _some = own.reserve(400 * 2 ** 20);
      expect(await share()).toBe("600.0 MiB");
      using _all = own.reserve(2 ** 30);
      expect(await share()).toBe("256.0 MiB");
    }
    expect(await share()).toBe("1000.0 MiB");
  });

  it("takes new settings while open, and removes its temporary folder on close", async () => {
    const tempDirectory = scratch();
    const own = new Session({ threads: 1, memoryLimit: "100MiB", tempDirectory });
    const setting = (name) => value(sql`SELECT current_setting(${name})`, own);
    expect([await setting("threads"), await setting("memory_limit")]).toEqual([1, "100.0 MiB"]);
    own.configure({ threads: 3 });
    expect([await setting("threads"), await setting("memory_limit")]).toEqual([3, "100.0 MiB"]);
    expect(readdirSync(tempDirectory)).toHaveLength(1);
    await own.close();
    expect(readdirSync(tempDirectory)).toEqual([]);
    await expect(own.query(sql`SELECT 1`)).rejects.toThrow(/closed/);
  });

  it("refuses settings that make no sense", () => {
    expect(() => new Session({ memoryLimit: "lots" })).toThrow(/such as "500MB"/);
    expect(() => new Session({ threads: 0 })).toThrow(/whole number/);
  });

  it("lets the process end, and leaves nothing behind", async () => {
    const temp = scratch();
    const script = `import { configure, defaultSession, sql } from ${JSON.stringify(new URL("../../dist/engine/index.js", import.meta.url))};
      configure({ tempDirectory: process.argv[1] });
      console.log((await defaultSession().query(sql\`FROM range(3)\`, { onProgress() {} })).length);`;
    expect(await runProgram(process.execPath, ["--input-type=module", "-e", script, temp])).toBe("3\n");
    expect(readdirSync(temp)).toEqual([]);
  });
});

it("frees a table that is apart while an older query still runs", async () => {
  const session = new Session();
  const heldBytes = async () =>
    toValues((await session.query(sql`SELECT sum(memory_usage_bytes) FROM duckdb_memory()`)).columns[0])[0];
  await session.execute(async (execution) => {
    const older = execution.stream(
      sql`FROM ${await execution.stage(batchOf({ a: [1] }))}, range(1e9::BIGINT)`,
    );
    await older.next();
    const table = await execution.createTable([{ name: "x", type: { kind: "float64" } }], { apart: true });
    await table.append(batchOf({ x: new Float64Array(2_000_000) }));
    const before = await heldBytes();
    await table.drop();
    expect(before - (await heldBytes())).toBeGreaterThan(15e6);
    await older.return();
  });
  await session.close();
});

it("keeps DuckDB's share of the limit when it gives memory back", async () => {
  await using session = new Session({ memoryLimit: "1GiB" });
  const limit = async () =>
    toValues((await session.query(sql`SELECT current_setting('memory_limit')`)).columns[0])[0];
  const held = session.reserve(2 ** 29);
  expect(await limit()).toBe("512.0 MiB");
  await session.executor.reclaim();
  expect(await limit()).toBe("512.0 MiB");
  const reclaiming = session.executor.reclaim();
  held[Symbol.dispose]();
  await Promise.all([reclaiming, limit()]);
  expect(await limit()).toBe("1.0 GiB");
});
