import { writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { useScratch } from "@duckomics/testing";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { NumberReader, openTextTable, readLines, type TextTableOptions } from "../src/text/index.js";

const scratch = useScratch();
function save(content: string | Uint8Array) {
  const file = scratch("table.txt");
  writeFileSync(file, content);
  return file;
}
async function lines(content: string | Uint8Array, encoding?: string) {
  const all: string[] = [];
  for await (const batch of readLines(save(content), { encoding })) {
    expect(batch.firstLine).toBe(all.length + 1);
    for (const line of batch.lines) all.push(line);
  }
  return all;
}
async function table(content: string, options: TextTableOptions = {}) {
  const opened = await openTextTable(save(content), { onWarning: () => {}, ...options });
  const rows = [opened.header];
  for await (const batch of opened.records()) for (const { cells } of batch) rows.push(cells);
  return rows;
}
const grid = (text: string) => text.split("/").map((row) => row.split("|"));

describe("readLines", () => {
  it("reads every line end, gzip and byte-order marks", async () => {
    const text = "\ufeffé\r\nb\rc\n\nd";
    for (const bytes of [
      text,
      gzipSync(text),
      Buffer.from(text, "utf16le"),
      Buffer.from(text, "utf16le").swap16(),
    ]) {
      expect(await lines(bytes)).toEqual(["é", "b", "c", "", "d"]);
    }
    expect(await lines("")).toEqual([]);
  });

  it("joins a CRLF or a character that straddles two chunks", async () => {
    const long = "x".repeat(2 ** 20 - 1);
    expect((await lines(`${long}\r\nb\n`)).slice(1)).toEqual(["b"]);
    expect((await lines(`${long}é\n`))[0].slice(-2)).toBe("xé");
  });

  it("refuses bytes that are not text in the encoding", async () => {
    const bytes = Buffer.of(0x80, 0xe9);
    await expect(lines(bytes)).rejects.toThrow(/not valid in the encoding UTF-8.*windows-1252/);
    expect(await lines(bytes, "windows-1252")).toEqual(["€é"]);
    await expect(lines("a\nb\0")).rejects.toThrow(/line 2: it has a NUL/);
    await expect(lines("a", "nope")).rejects.toThrow(/not a known encoding/);
  });
});

describe("openTextTable", () => {
  it.each([
    "id,x,y\na,1,2\nb,3,4\n",
    "id\tx\ty\r\na\t1\t2\r\nb\t3\t4",
    "sep=|\nid|x|y\na|1|2\nb|3|4\n",
    '"id", "x" , "y" \n a , 1,2\n"b", "3",4\n',
    "Counts of 2024\nid;x;y\na;1;2\nb;3;4\n",
    "Counts,,\n,,\nid,x,y\na,1,2\n,,\n  \nb,3,4\n,,\n",
    "Exported by,me\nDate,2024-01-01\n\nid,x,y\na,1,2\nb,3,4\n",
    '# made "so", then, saved\n#\nid,x,y\na,1,2\nb,3,4\n',
    '"# made, then saved",,\nid,x,y\na,1,2\nb,3,4\n',
    '"# made, then saved"\nid,x,y\na,1,2\nb,3,4\n',
    "id,x,y,,\na,1,2,,\nb,3,4,,\n",
    "id,x,y\na,1,2,\nb,3,4,\n",
  ])("reads %j as the clean table", async (text) => {
    expect(await table(text)).toEqual(grid("id|x|y/a|1|2/b|3|4"));
  });

  it.each([
    ["x\ty\na\t1\t2\nb\t3\t4\n", "|x|y/a|1|2/b|3|4"],
    ["x\na\t1\nb\t3\n", "|x/a|1/b|3"],
    ["##v1\n#chr\tpos\n1\t5\n#2\t6\n", "#chr|pos/1|5/#2|6"],
    ["#id\na\nb\n", "#id/a/b"],
    ["# saved today\n#read count\n1\n2\n", "#read count/1/2"],
    ["#version=2\n#made by the lab today\nid\na\n", "id/a"],
    ['a,b,c\n"x ",x ,"y ""z"" "\n', 'a|b|c/x |x|y "z" '],
    ['a,b\n"x\n", "\ny"\n', "a|b/x\n|\ny"],
    ["id;x\na;1,5\nb;2,5\n", "id|x/a|1,5/b|2,5"],
    ["id,x\na,1;2\nb,3;4\n", "id|x/a|1;2/b|3;4"],
    ["name\nAl\nSmith, J\nBo\nCy\n", "name/Al/Smith, J/Bo/Cy"],
    ["a,b,\nx,1,note\ny,2,more\n", "a|b|/x|1|note/y|2|more"],
    ['size,what\n5,3\' end "x"\n', 'size|what/5|3\' end "x"'],
  ])("keeps every cell of %j", async (text, expected) => {
    expect(await table(text)).toEqual(grid(expected));
  });

  it("names the line of a fault", async () => {
    await expect(table('a,b\n"x\ny",1\nz\nw,2\n')).rejects.toThrow(
      /line 4: it has 1 cell, and the header on line 1 has 2/,
    );
    await expect(table("a,b\n1,2\n1,2,3\n")).rejects.toThrow(/line 3: it has 3 cells/);
    await expect(table('a,b\n1,2\n"x,2\n3,4\n')).rejects.toThrow(/line 3: a quote opens/);
    await expect(table('"a,b\n1,2\n')).rejects.toThrow(/line 1: a quote opens/);
    await expect(table("x\n1,5\n2,5\n")).rejects.toThrow(/decimal mark/);
    expect(await table('a\tb\n"x\t2\n', { quote: false })).toEqual(grid('a|b/"x|2'));
  });

  it("reads back any quoted cells", async () => {
    const cell = fc.string({ unit: fc.constantFrom(...'a1 ,;\t"\n#é'), maxLength: 6 });
    const rows = fc.array(fc.tuple(fc.constant("k"), cell, cell), { maxLength: 6 });
    const property = fc.asyncProperty(rows, fc.constantFrom(",", ";", "\t"), async (body, delimiter) => {
      const all = [["id", "x", "y"], ...body];
      const text = all.map((row) => row.map((value) => `"${value.replaceAll('"', '""')}"`).join(delimiter));
      expect(await table(text.join("\n"))).toEqual(all);
    });
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });
});

describe("NumberReader", () => {
  const read = (cells: string[], options = {}) => {
    const reader = new NumberReader("f", options);
    const values = cells.map((cell, i) => reader.read(cell, i + 1));
    reader.finish();
    return values;
  };

  it("lets the file settle its decimal mark", () => {
    expect(read(["1,234", "0,5", "7"], { delimiter: ";" })).toEqual([1.234, 0.5, 7]);
    expect(read(["1.234", "1e3", "-Inf", "0x10", ""])).toEqual([
      1.234,
      1000,
      -Infinity,
      undefined,
      undefined,
    ]);
    expect(read(["1.234", "1.234,5", "1.5"], { decimal: "," })).toEqual([1234, 1234.5, undefined]);
  });

  it("never guesses", () => {
    expect(() => read(["5", "1.234"], { delimiter: ";" })).toThrow(/line 2: "1.234" is ambiguous/);
    expect(() => read(["1,234"])).toThrow(/ambiguous/);
    expect(() => read(["0.5", "1,234"])).toThrow(/different marks/);
    expect(() => read(["1,234.5"])).toThrow(/thousands/);
  });
});

it("does not guess whether a # line with the table's shape is a comment", async () => {
  const spaced = "# id,name\na,b\nc,d\n";
  await expect(table(spaced)).rejects.toThrow(
    /line 1: .* Set skip to 1 to leave the line out, or to 0 to read it/,
  );
  await expect(table("#1,x\n2,y\n", { header: false })).rejects.toThrow(
    /may be a comment or part of the table/,
  );
  await expect(table("#sample id\na\nb\n")).rejects.toThrow(/may be a comment or part of the table/);
  expect(await table(spaced, { skip: 0 })).toEqual(grid("# id|name/a|b/c|d"));
  expect(await table(spaced, { skip: 1 })).toEqual(grid("a|b/c|d"));
});

it.each(["#id,x\n#a,1\nb,2\n", "#id,x\n#a,\nb,2\n", '"# made, then saved"\n#\nid\na\n'])(
  "asks which of the # lines of %j belong to the table",
  async (text) => {
    await expect(table(text)).rejects.toThrow(
      /line 1: .* Set skip to 2 to leave the line out, or to 0 to read it/,
    );
  },
);
