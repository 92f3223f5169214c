import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { hasShared, runProgram, sharedPath, useScratch } from "@duckomics/testing";
import { describe, expect, test } from "vitest";
import { exonsByGene, readRanges, writeRanges } from "../../src/index.js";

const scratch = useScratch();
const path = (name = "") => sharedPath("data", "ranges", name);
const lines = (text: string) => text.split("\n").filter(Boolean);

describe.skipIf(!hasShared)("public files", () => {
  test.each(hasShared ? readdirSync(path()) : [])("%s reads whole, without a warning", async (name) => {
    const bytes = readFileSync(path(name));
    const records = lines(String(name.endsWith(".gz") ? gunzipSync(bytes) : bytes)).filter(
      (line) => !/^(#|track|browser)/.test(line),
    );
    const ranges = await readRanges(path(name), { onWarning: (message) => expect.fail(message) });
    const [column, offset] = /\.g[tf]f/.test(name) ? [3, 0] : [1, 1];
    const rows = await ranges.toFrame().toRows();
    expect(rows.map((row) => row.start)).toEqual(
      records.map((line) => Number(line.split("\t")[column]) + offset),
    );
  });

  test("exons against conserved elements, as bedtools has them", async () => {
    const [a, b] = [path("refseq.chr1.exons.bed.gz"), path("gerp.chr1.bed.gz")];
    const [exons, gerp] = [await readRanges(a), await readRanges(b)];
    expect(await exons.findOverlaps(gerp).nrow()).toBe(52_313);
    for (const [flags, options] of [
      [[], {}],
      [["-f", "0.5", "-r"], { minFraction: 0.5, reciprocal: true }],
    ] as const) {
      const counted = await runProgram("bedtools", ["intersect", "-c", "-a", a, "-b", b, ...flags]);
      expect([...(await exons.countOverlaps(gerp, options))]).toEqual(
        lines(counted).map((line) => Number(line.split("\t")[6])),
      );
    }
    const [sorted, merged] = [scratch("sorted.bed"), scratch("merged.bed")];
    await writeRanges(exons.sort({ ignoreStrand: true }), sorted);
    await writeRanges(exons.reduce({ ignoreStrand: true }), merged);
    expect(lines(readFileSync(merged, "utf8")).map((line) => line.split("\t", 3).join("\t"))).toEqual(
      lines(await runProgram("bedtools", ["merge", "-i", sorted])),
    );
  });

  test("one annotation gives the same genes from GTF and from GFF3", async () => {
    const genes = async (format: string) =>
      exonsByGene(await readRanges(path(`Devosia_geojensis.ASM96941v1.32.${format}.gz`)))
        .toFrame()
        .select("names", "seqnames", "start", "end", "strand")
        .toRows();
    const fromGtf = await genes("gtf");
    expect(fromGtf.length).toBeGreaterThan(3000);
    expect(await genes("gff3")).toEqual(fromGtf);
  });
});
