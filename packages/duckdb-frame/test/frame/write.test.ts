import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { inspect } from "node:util";
import { useScratch } from "@duckomics/testing";
import { describe, expect, it } from "vitest";
import { formatTable, frame, readFrame, sql } from "../../src/index.js";
import { everyType } from "./samples.js";

const scratch = useScratch();
const written = async (source, writer, name, options) => {
  const path = scratch(name);
  await source[writer](path, options);
  return path;
};
const text = async (...args) => readFileSync(await written(...args), "utf8");

describe("Parquet", () => {
  it.each([[undefined], [["level", "day", "af", "text"]]])(
    "keeps names, types and values (partitionBy %s)",
    async (partitionBy) => {
      const back = await readFrame(
        await written(everyType, "writeParquet", "it's [1]*.parquet", { partitionBy }),
      );
      expect(back.knownFields).toEqual(everyType.knownFields);
      expect(await back.arrange("small").toRows()).toEqual(await everyType.toRows());
    },
  );

  it("keeps 128-bit integers", async () => {
    const source = sql`SELECT 123456789012345678901234567::HUGEINT AS h`;
    const back = await readFrame(await written(source, "writeParquet", "a.parquet"));
    expect(await back.transmute({ h: sql.expr`h::VARCHAR` }).head(1).pull("h")).toEqual([
      "123456789012345678901234567",
    ]);
  });

  it("names Hive folders safely, and keeps the order within each", async () => {
    const keys = ["../up", "a/b", "", "NULL", "__HIVE_DEFAULT_PARTITION__", "007", "50%", "*", null];
    const source = frame({ i: Int32Array.from({ length: 900 }, (_, i) => i) }).mutate({
      k: (d) => keys[d.i % 9],
    });
    const path = await written(source, "writeParquet", "hive", { partitionBy: "k" });
    expect(readdirSync(dirname(path))).toEqual(["hive"]);
    expect(readdirSync(path).length).toBe(9);
    expect(await (await readFrame(path)).arrange("k").toRows()).toEqual(await source.arrange("k").toRows());
    const empty = await readFrame(
      await written(source.head(0), "writeParquet", "hive", { partitionBy: "k" }),
    );
    expect([await empty.names(), await empty.nrow()]).toEqual([["i", "k"], 0]);
  });

  it("replaces its own source, but no folder with anything else in it", async () => {
    for (const partitionBy of [undefined, "k"]) {
      const path = await written(frame({ k: [1, 2], v: [3, 4] }), "writeParquet", "out", { partitionBy });
      const doubled = (await readFrame(path)).mutate({ v: (d) => d.v * 2 });
      await expect(doubled.writeParquet(path, { partitionBy })).rejects.toMatchObject({
        code: "TARGET_EXISTS",
      });
      await doubled.writeParquet(path, { partitionBy, overwrite: true });
      expect(await (await readFrame(path)).pull("v")).toEqual([6, 8]);
    }
    const folder = scratch();
    mkdirSync(folder);
    writeFileSync(join(folder, "notes.txt"), "mine");
    await expect(
      frame({ k: [1], v: [1] }).writeParquet(folder, { partitionBy: "k", overwrite: true }),
    ).rejects.toThrow(/notes.txt/);
  });
});

describe("CSV and TSV", () => {
  it("writes every type", async () => {
    expect((await text(everyType, "writeCSV", "a.csv")).split("\n")).toEqual([
      "flag,small,big,af,AF,text,level,day,time,bytes,list,pair,struct",
      'true,-1,1152921504606846977,0.01,-0.0,"é😀, ""long enough to be apart""",low,1969-12-31,,AP8=,"[1.5,null]","[1,2]","{""a"":1,""b"":[""x""]}"',
      ',2,,,0.0,"",,,2023-11-14 22:13:20.123,,,"[3,null]",',
      'false,,-5,1.0,,,high,2024-02-29,1970-01-01 00:00:00,"",[],,"{""a"":null,""b"":[]}"',
      "",
    ]);
  });

  it.each(["writeCSV", "writeTSV"])("%s is read back as it was", async (writer) => {
    for (const source of [
      frame({ "a\tb": ["x", " y ", "a\nb", "c;d", "it's"], n: [0.1, null, 1e-300, Infinity, 3] }),
      frame({ only: [1, null, 3] }),
      frame({ "#id": ["#a", "b"], n: [1, 2] }),
      frame({ "#id": ["#a", "#b\nc"], n: [null, 2] }),
      frame({ "# of reads": ["few", "many"], "##": ["x", "y"] }),
      frame({ "##id": ["a"], n: [1] }),
      frame({ "#colour": ["#fff", "red"] }),
      frame({ "# reads": [1, 2] }),
    ])
      expect(await (await readFrame(await written(source, writer, "a.txt.gz"))).toRows()).toEqual(
        await source.toRows(),
      );
  });

  it("keeps formulas as text, and strands and numbers as they are", async () => {
    const source = frame({ "=name": ["=1+1", "@SUM(A1)", "-2+3", " +cmd", "-", "+/-", "-1.5", "a=b"] });
    const warnings = [];
    const lines = await text(source, "writeCSV", "a.csv", { onWarning: (message) => warnings.push(message) });
    expect(lines).toBe(`'=name\n'=1+1\n'@SUM(A1)\n'-2+3\n"' +cmd"\n-\n+/-\n-1.5\na=b\n`);
    expect(warnings.length).toBe(1);
    expect(await text(source.head(1), "writeTSV", "a.tsv", { escapeFormulas: false, header: false })).toBe(
      "=1+1\n",
    );
  });

  it("writes thousands of columns", async () => {
    const wide = frame(Object.fromEntries(Array.from({ length: 1500 }, (_, i) => [`s${i}`, ["0|1"]])));
    expect((await text(wide, "writeTSV", "a.tsv", { header: false })).length).toBe(6000);
  });

  it("leaves nothing behind when it fails, and the user's error is itself", async () => {
    const path = scratch("a.csv");
    const error = new RangeError("mine");
    const failing = frame({ a: [1] }).mutate({
      b: () => {
        throw error;
      },
    });
    await expect(failing.writeCSV(path)).rejects.toBe(error);
    expect(readdirSync(dirname(path))).toEqual([]);
  });
});

describe("JSON", () => {
  it("writes what JSON.parse reads", async () => {
    const rows = JSON.parse(await text(everyType.drop("big"), "writeJSON", "a.json"));
    expect(rows[0]).toEqual({
      ...(await everyType.drop("big").toRows())[0],
      day: "1969-12-31",
      bytes: "AP8=",
    });
    expect(rows[1]).toMatchObject({ time: "2023-11-14T22:13:20.123Z", list: null, struct: null });
    expect(JSON.parse(await text(everyType.head(0), "writeJSON", "a.json"))).toEqual([]);
    const odd = sql`SELECT ['NaN', '-inf']::DOUBLE[] AS "a""b", [[{x: [1]}], []] AS n FROM range(2)`;
    expect(await text(odd, "writeJSON", "a.ndjson")).toBe(
      '{"a\\"b":[null,-1e999],"n":[[{"x":[1]}],[]]}\n'.repeat(2),
    );
  });
});

describe("printing", () => {
  const genes = frame({
    gene: ["TP53", "基因", null, "NA"],
    depth: [1 / 3, 1234567.8, null, 2],
    note: ["a\n\u001b[31m", "x".repeat(50), "", "y"],
  });

  it("aligns a table, and spells out control characters", async () => {
    expect((await genes.format({ rows: 3, cellWidth: 14, width: 80 })).split("\n")).toEqual([
      "# Frame: 4 rows × 3 columns",
      "gene          depth  note",
      "<string>  <float64>  <string>",
      "TP53       0.333333  a\\n\\u001b[31m",
      "基因        1234568  xxxxxxxxxxxxx…",
      'NA               NA  ""',
      "# 1 more row",
    ]);
    expect(formatTable(await genes.tail(1).toBatch(), { width: 12, types: false })).toBe(
      'gene  depth\n"NA"      2\n# 1 more column: note <string>',
    );
  });

  it("shows what is known without running anything", () => {
    const lazy = genes.drop("note").mutate({ z: () => expect.unreachable() });
    expect(inspect(lazy)).toBe("Frame (lazy, 4 rows × 3 columns) { gene <string>, depth <float64>, z <?> }");
    expect(inspect(sql`SELECT 1`)).toBe("Frame (lazy, ? rows × ? columns)");
  });
});
