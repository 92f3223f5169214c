// Files of several megabytes, which are converted while they are still being checked.
import { describe, expect, it } from "vitest";
import { useTextReader } from "./files.js";

const read = useTextReader("long.csv");
const ROWS = 30_000;
const PADDING = "x".repeat(70);

describe("a long CSV file", () => {
  const row = (i: number): string => `${i},${i / 8},"a, ""${PADDING}""",${i % 2 === 0}`;
  const withRow = (late: string, end = "\n"): string =>
    ["n,x,s,b", ...Array.from({ length: ROWS }, (_, i) => row(i)), late, row(1), ""].join(end);

  it.each(["\n", "\r\n"])("has every value, with lines that end in %j", async (end) => {
    const { columns } = await read(withRow(row(ROWS), end));
    const numbers = [...Array(ROWS + 1).keys(), 1];
    expect(columns).toEqual({
      "n:int32": numbers,
      "x:float64": numbers.map((i) => i / 8),
      "s:string": numbers.map(() => `a, "${PADDING}"`),
      "b:boolean": numbers.map((i) => i % 2 === 0),
    });
  });

  it.each([
    ["1.5,1,a,true", "n:float64", 1.5],
    ["007,1,a,true", "n:string", "007"],
    ["9007199254740993,1,a,true", "n:int64", 9007199254740993n],
    ["1,NA,a,true", "x:float64", null],
    ["1,1, a ,true", "s:string", "a"],
    ['1,1,"a\nb",true', "s:string", "a\nb"],
    ["1,1,a,yes", "b:string", "yes"],
    [",,,", "n:int32", 1],
  ])("is read by the late row %j too", async (late, column, value) => {
    expect((await read(withRow(late))).columns[column][ROWS]).toBe(value);
  });

  it("names the line of a late fault", async () => {
    await expect(read(withRow("1,2"))).rejects.toThrow(`line ${ROWS + 2}: it has 2 cells`);
  });

  it("sees R's missing word and a row of totals at the end", async () => {
    const rows = `"${PADDING}",1\n`.repeat(ROWS);
    const { columns } = await read(`"s","n"\n${rows}NA,1\n"Total",${ROWS + 1}\n`);
    expect(columns["s:string"].slice(ROWS - 1)).toEqual([PADDING, null]);
  });
});

describe("flat NDJSON", () => {
  const outcome = (text: string, encoding?: string) =>
    read(text, { encoding }, "t.ndjson").then(
      ({ columns, names, warnings }) => ({ columns, names, warnings: warnings.length }),
      (error) => error.message.split("t.ndjson")[1],
    );
  const VALUES =
    String.raw`1 -123456789 2147483648 9007199254740993 -0 -0.0 0.1 1E5 1e400 0.30000000000000004 01
    true null "2024-01-02" "1" "\u00e9\n\"" "\ud83d\ude00" "\ud83d" "\u0000" [1] 1,"v":2 1,"V":2 1,`.split(
      /\s+/,
    );

  // Naming an encoding takes the general reader.
  it.each(VALUES)("gives what the general reader does for %s", async (value) => {
    for (const other of ["null", "2", "2.5"]) {
      const text = `{"v": ${other}, "a.b": "x"}\r\n\n{"a.b":null}\n{"v":${value}}`;
      expect(await outcome(text)).toEqual(await outcome(text, "utf-8"));
    }
  });

  it("reads keys and text beyond ASCII", async () => {
    const { columns } = await read('{"é漢":"ü😀","É":1}\n{"é漢":"\u00a0"}\n', {}, "t.ndjson");
    expect(columns).toEqual({ "é漢:string": ["ü😀", "\u00a0"], "É:int32": [1, null] });
  });

  it.each([
    '{"a":"\xe9"}',
    '{"\xe9":1}',
    '{"a":"\xed\xa0\x80"}',
    '{"a":"\xc0\xaf"}',
    '{"a":"\xf4\x90\x80\x80"}',
  ])("refuses bytes that are not UTF-8: %j", async (line) => {
    await expect(read(Buffer.from(`${line}\n`, "latin1"), {}, "t.ndjson")).rejects.toThrow(
      /not valid in the encoding UTF-8/,
    );
  });

  const rows = `{"n":1,"s":"${PADDING}"}\n`.repeat(ROWS);

  it.each([
    ["1.5", "n:float64", 1.5],
    ['"2"', "n:string", "2"],
    ["12345678901", "n:int64", 12345678901],
  ])("is typed by a late %s too", async (late, column, value) => {
    const { columns } = await read(`${rows}{"n":${late}}\n`, {}, "t.ndjson");
    expect(columns[column].slice(ROWS)).toEqual([value]);
  });

  it("refuses a late value that is nested without end", async () => {
    const deep = `${"[".repeat(200_000)}${"]".repeat(200_000)}`;
    expect(await outcome(`${rows.repeat(4)}{"s":${deep},"n":${deep}}\n`)).toMatch(/nested more than 32/);
  });
});
