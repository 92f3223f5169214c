import { writeFileSync } from "node:fs";
import { factor, frame } from "@duckomics/duckdb-frame";
import { useScratch } from "@duckomics/testing";
import { describe, expect, test, vi } from "vitest";
import { granges, readRanges, writeRanges } from "../src/index.js";

const scratch = useScratch();
const two = (columns = {}) => granges({ seqnames: "chr1", start: [1, 10], end: [5, 20], ...columns });
const big = 2n ** 53n + 1n;

describe("ranges from columns", () => {
  test("one number serves for all, and floats name sequences and strands", async () => {
    const ranges = granges({
      seqnames: Float64Array.of(1, 2),
      start: 5,
      width: 3,
      strand: Float64Array.of(1, -1),
    });
    expect(await ranges.toFrame().toRows()).toEqual([
      { seqnames: "1", start: 5, end: 7, strand: "+" },
      { seqnames: "2", start: 5, end: 7, strand: "-" },
    ]);
    expect(
      await two({ k: Float64Array.of(1, 2.5) })
        .split("k")
        .names(),
    ).toEqual(["1", "2.5"]);
  });

  test("a coordinate that a double would round is refused", async () => {
    const ranges = granges({ seqnames: "c", start: [1n, big], end: [2n, big] });
    await expect(ranges.reduce().length()).rejects.toThrow(/position 1 .* below 2\^53/);
  });

  test("metadata called width keeps its name", async () => {
    const changed = two({ width: [7, 7] }).mutate({ own: (d) => d.width });
    expect(await changed.mcols().toRows()).toEqual([
      { width: 7, own: 5 },
      { width: 7, own: 11 },
    ]);
  });

  test("concat combines metadata as bindRows does", async () => {
    const joined = (a, b) =>
      two({ x: a })
        .concat(two({ x: b }))
        .mcols();
    expect(await joined(Float32Array.of(0.01, 1), [0.5, 1]).pull("x")).toEqual([0.01, 1, 0.5, 1]);
    expect(await joined([null, null], ["a", "b"]).pull("x")).toEqual([null, null, "a", "b"]);
    const [{ type }] = await joined(factor(["b", "b"]), factor(["a", "b"])).fields();
    expect(type).toEqual({ kind: "factor", levels: ["b", "a"] });
    await expect(joined([big, 1n], [0.5, 1]).toRows()).rejects.toThrow(/would be rounded/);
  });
});

describe("Parquet", () => {
  test("keeps factors", async () => {
    const file = scratch("ranges.parquet");
    await writeRanges(two({ x: factor(["b", "a"], ["b", "a", "c"]) }), file);
    const [{ type }] = await (await readRanges(file)).mcols().fields();
    expect(type).toEqual({ kind: "factor", levels: ["b", "a", "c"] });
  });

  test("takes the sequence from Hive folders, and exact names from a frame's footer", async () => {
    const folder = scratch();
    const table = two({ AF: [1, 2], af: [3, 4] }).toFrame();
    await table.writeParquet(folder, { partitionBy: "seqnames" });
    expect(await (await readRanges(folder)).toFrame().toRows()).toEqual(await table.toRows());
  });

  test("takes names from the renamed list of its own footer", async () => {
    const file = scratch("ranges.parquet");
    const footer = { seqinfo: [{ name: "c" }], renamed: [["af_1", "af"]] };
    const table = frame({ seqnames: ["c"], start: [1], end: [2], strand: ["*"], AF: [1], af_1: [2] });
    await table.writeParquet(file, { metadata: { "duckomics.ranges": JSON.stringify(footer) } });
    expect(await (await readRanges(file)).mcols().toRows()).toEqual([{ AF: 1, af: 2 }]);
  });
});

describe("text", () => {
  function read(name: string, content: string, options = {}) {
    const file = scratch(name);
    writeFileSync(file, content);
    return readRanges(file, options);
  }

  test("1.000 is no coordinate, and 1000.0 is one", async () => {
    await expect(read("a.bed", "c\t1.000\t25.000\n")).rejects.toThrow(/line 1: .* may mean a thousand/);
    await expect(read("a.gtf", "c\t.\tg\t1.000\t25.000\t.\t+\t.\t.\n")).rejects.toThrow(
      /may mean a thousand/,
    );
    expect([...(await (await read("a.bed", "c\t0.000\t1000.0\n")).toArrays()).end]).toEqual([1000]);
  });

  test("a signal that is no number gives a warning", async () => {
    const onWarning = vi.fn();
    await read("a.bedGraph", "c\t0\t5\t1\nc\t5\t9\t0,5\n", { onWarning });
    expect(onWarning.mock.calls).toEqual([[expect.stringMatching(/line 2: "0,5" is not a number/)]]);
  });

  test("NA is a missing score and phase", async () => {
    const ranges = await read("a.gff3", "c\t.\tg\t1\t2\tNA\t+\tNA\tID=a\n");
    expect(await ranges.mcols().toRows()).toMatchObject([{ score: null, phase: null }]);
  });

  test("two lengths for one sequence are refused with the line", async () => {
    const text = "##sequence-region a 1 5\n##sequence-region a 1 6\n";
    await expect(read("a.gff3", text)).rejects.toThrow(/line 2: "a" has the length 6 here, and 5 above/);
  });

  test("a sequence that would be a comment is not written", async () => {
    await expect(writeRanges(two({ seqnames: "#1" }), scratch("a.bed"))).rejects.toThrow(/called "#1"/);
  });
});
