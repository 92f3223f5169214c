import * as arrow from "apache-arrow";
import { describe, expect, it } from "vitest";
import { frame, frameFromBatches, sql } from "../../src/index.js";
import { everyType } from "./samples.js";

describe("Arrow", () => {
  it("keeps every type through a table, IPC and slices", async () => {
    const rows = await everyType.toRows();
    const table = arrow.tableFromIPC(arrow.tableToIPC(await everyType.toArrow()));
    expect([...table.getChild("level")]).toEqual(["low", null, "high"]);
    expect([...table.getChild("big")]).toEqual([2n ** 60n + 1n, null, -5n]);
    expect(frame(table).knownFields).toEqual(everyType.knownFields);
    expect(await frame(table).toRows()).toEqual(rows);
    expect(await frame(table.slice(1)).toRows()).toEqual(rows.slice(1));
    expect(await frame(table.concat(table.slice(2))).toRows()).toEqual([...rows, rows[2]]);
    expect(frame(await everyType.head(0).toArrow()).knownFields.length).toBe(13);
  });

  it("streams batches both ways", async () => {
    const source = sql`SELECT range AS i, CASE WHEN i % 3 > 0 THEN ['a', 'b'][i % 3] END::ENUM('b', 'a') AS f FROM range(10000)`;
    const batches = [];
    for await (const batch of source.arrowBatches({ batchRows: 2048 })) batches.push(batch);
    expect(batches.length).toBe(5);
    const reader = arrow.RecordBatchReader.from(arrow.tableToIPC(new arrow.Table(batches)));
    expect(await (await frameFromBatches(reader)).toRows()).toEqual(await source.toRows());
  });

  it("joins the levels of chunks with different dictionaries", async () => {
    const [a, b] = [
      ["x", "y"],
      ["z", null, "x"],
    ].map((f) => arrow.tableFromArrays({ f }));
    const loaded = await frameFromBatches([a, b]);
    expect(await loaded.pull("f")).toEqual(["x", "y", "z", null, "x"]);
    expect(loaded.knownFields[0].type.levels).toEqual(["x", "y", "z"]);
  });

  it("reads the other layouts, and refuses what it cannot hold", async () => {
    const vector = arrow.vectorFromArray;
    const decimal = (...words) =>
      arrow.makeVector(arrow.makeData({ type: new arrow.Decimal(2, 30), data: Uint32Array.from(words) }));
    const table = new arrow.Table({
      half: vector([0.5], new arrow.Float16()),
      large: vector(["é"], new arrow.LargeUtf8()),
      day: vector([new Date("2020-01-02")], new arrow.DateMillisecond()),
      nothing: vector([null], new arrow.Null()),
      codes: vector([7], new arrow.Dictionary(new arrow.Int32(), new arrow.Int8())),
      price: decimal(-125, -1, -1, -1),
    });
    expect(await frame(table).toRows()).toEqual([
      { half: 0.5, large: "é", day: new Date("2020-01-02"), nothing: null, codes: 7, price: -1.25 },
    ]);
    expect(() => frame(new arrow.Table({ price: decimal(1, 1, 1, 0) }))).toThrow(/"price".*would be rounded/);
    expect(() => frame(new arrow.Table({ t: vector([1], new arrow.TimeSecond()) }))).toThrow(
      /"t".*cannot be loaded/,
    );
  });

  it("gives wide decimals as text", async () => {
    const table = await sql`SELECT 1.25 AS a, 12345678901234567890.5 AS b`.toArrow();
    expect(table.get(0).toJSON()).toEqual({ a: 1.25, b: "12345678901234567890.5" });
  });
});
