import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { useTextReader } from "./files.js";

const read = useTextReader("rows.json");

it("reads arrays and lines alike, with keys as written", async () => {
  const rows = ['{"id":"007","2024":1,"AF":0.5,"af":"2024-01-02","a/b~":true}', '{"id":null,"AF":2,"":-3}'];
  for (const [content, name] of [
    [`\ufeff[${rows.join(",\n")}]`, "t.json"],
    [rows.join("\n"), "t.json"],
    [gzipSync(`${rows.join("\r\n\r\n")}\n`), "t.jsonl.gz"],
  ] as const) {
    const { names, columns } = await read(content, {}, name);
    expect(names).toEqual(["id", "2024", "AF", "af", "a/b~", ""]);
    expect(columns).toEqual({
      "id:string": ["007", null],
      "2024:int32": [1, null],
      "AF:float64": [0.5, 2],
      "af:string": ["2024-01-02", null],
      "a/b~:boolean": [true, null],
      ":int32": [null, -3],
    });
  }
});

it("keeps lists and objects", async () => {
  const rows = [
    { s: { x: [[1, null], []], y: "a" }, l: [{ k: 1.5 }, null] },
    { s: null, l: null },
  ];
  expect(await (await read(JSON.stringify(rows))).frame.toRows()).toEqual(rows);
});

it("fits empty objects to the others", async () => {
  const { frame } = await read('[{"s":{}},{},{"s":{"k":-1}}]');
  expect(await frame.pull("s")).toEqual([{ k: null }, null, { k: -1 }]);
});

it("rounds no integer, and keeps mixed values as text", async () => {
  const { columns, warnings } = await read(`[
    {"a":9007199254740993,"b":123456789012345678901234567890,"c":[9007199254740993],"d":1,"e":18446744073709551615,"f":{"k":1,"K":2}},
    {"a":-1,"b":1,"c":[0.5],"d":"x","e":-1}]`);
  expect(columns).toEqual({
    "a:int64": [9007199254740993n, -1],
    "b:string": ["123456789012345678901234567890", "1"],
    "c:list<string>": [["9007199254740993"], ["0.5"]],
    "d:string": ["1", "x"],
    "e:string": ["18446744073709551615", "-1"],
    "f:string": ['{"k":1,"K":2}', null],
  });
  expect(warnings).toEqual([expect.stringContaining('"b", "c", "d", "e", "f"')]);
});

it("sees a key and a type that only the last row has", async () => {
  const { frame } = await read(`${'{"a":1}\n'.repeat(50_000)}{"a":1.5,"b":"x"}\n`, {}, "t.ndjson");
  expect((await frame.toRows()).at(-1)).toEqual({ a: 1.5, b: "x" });
});

it("takes declared types", async () => {
  expect((await read('[{"d":"2024-01-02"}]', { types: { d: "date" } })).columns["d:date"]).toEqual([
    new Date("2024-01-02"),
  ]);
  await expect(read('[{"n":1.5}]', { types: { n: "int32" } })).rejects.toThrow(/"1.5" in column "n"/);
});

it("refuses what is not a table", async () => {
  expect(await (await read("[]")).frame.nrow()).toBe(0);
  await expect(read("[1,2]")).rejects.toThrow(/not an object/);
  await expect(read('[{"a":1},{"a":1,"a":"x"}]')).rejects.toThrow(/key twice/);
  await expect(read('[{"a":1,"a":2}]')).rejects.toThrow(/key twice/);
  await expect(read('[{"a":[{"b":1},{"b":1,"b":2}]}]')).rejects.toThrow(/key twice/);
  await expect(read('[{"a":1},{"a":2}')).rejects.toThrow(/rows.json: /);
  await expect(read('[{"a":1},')).rejects.toThrow(/rows.json: /);
  await expect(read('[{"a":1}]\n[{"a":2}]')).rejects.toThrow(/rows.json: /);
  await expect(read('{"a":1}\n{"a":\n', {}, "t.ndjson")).rejects.toThrow(
    /t.ndjson.* line 2: it is malformed/,
  );
  await expect(read('# note\n{"a":1}\n', {}, "t.ndjson")).rejects.toThrow(/line 1: it is malformed/);
  await expect(read('{"a":1}\n\n \n{"a":1}\nbad\n{}\n', {}, "t.ndjson")).rejects.toThrow(/line 5: /);
  await expect(read('[{"a":1},{"a":2},{"a":x}]')).rejects.toThrow(/row 3 is malformed/);
});

it("says that a comma is left over", async () => {
  await expect(read('[{"a":1},]')).rejects.toThrow(/nothing follows a comma/);
});

it("sizes the numbers in each place by themselves", async () => {
  const { columns } = await read('[{"a":[[1],null,[12345678901]],"b":[1],"c":0.12345678901234},{"a":null}]');
  expect(Object.keys(columns)).toEqual(["a:list<list<int64>>", "b:list<int32>", "c:float64"]);
});

it("counts no bracket in a string as nesting, even across pieces of the file", async () => {
  const text = `${"x".repeat(2 ** 20 - 8)}"${"[".repeat(100)}`;
  expect(await (await read(JSON.stringify([{ a: text }]))).frame.pull("a")).toEqual([text]);
});

it("keeps lists that are nested very deep as text", async () => {
  const { frame, warnings } = await read(`[{"a":${"[".repeat(8)}1${"]".repeat(8)}}]`);
  expect((await frame.pull("a")).flat(7)).toEqual(["[[1]]"]);
  expect(warnings).toHaveLength(1);
});

it("keeps odd keys, mixed values and long numbers inside objects", async () => {
  const { frame } = await read(String.raw`[
    {"s":{"a.b":9007199254740993,"2":[{"q\"":1e400}],"m":true,"big":123456789012345678901234567890,"d":0.1}},
    {"s":{"m":{"k":[1]},"big":"x","d":1}}]`);
  expect(await frame.pull("s")).toEqual([
    {
      "a.b": 9007199254740993n,
      2: [{ 'q"': "1e400" }],
      m: "true",
      big: "123456789012345678901234567890",
      d: 0.1,
    },
    { "a.b": null, 2: null, m: '{"k":[1]}', big: "x", d: 1 },
  ]);
});
