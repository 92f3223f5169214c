import { readdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { DuckomicsError } from "@duckomics/duckdb-frame";
import { readVcfHeader, type VcfToParquetOptions, vcfToParquet } from "@duckomics/vcf-ingest";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { bcfBytes, withTabix } from "./support/binary.js";
import {
  bgzf,
  bgzfBlock,
  bgzfBlocks,
  COHORT_SAMPLES,
  cohortRecords,
  useConverter,
  vcf,
  withInfo,
} from "./support/files.js";

const { convert, convertInput, save, scratch } = useConverter();
const text = vcf(cohortRecords(20), { samples: COHORT_SAMPLES });
const blocks = bgzfBlocks(text, 300);
const firstRecordLine = text.split("\n").findIndex((line) => !line.startsWith("#")) + 1;

describe("the same records come from", () => {
  it.each([
    ["gzip", gzipSync(text)],
    ["several gzip members", Buffer.concat([gzipSync(text.slice(0, 1500)), gzipSync(text.slice(1500))])],
    ["BGZF", bgzf(text, 300)],
    ["BGZF with an empty block inside", Buffer.concat(blocks.toSpliced(5, 0, bgzfBlock(Buffer.alloc(0))))],
    ["BGZF with gzip appended", Buffer.concat([bgzf(text.slice(0, 1500)), gzipSync(text.slice(1500))])],
    ["CRLF", text.replaceAll("\n", "\r\n")],
    ["CRLF without a last line feed", text.replaceAll("\n", "\r\n").slice(0, -1)],
    ["a byte-order mark", `\ufeff${text}`],
    ["blank lines", `\n${text.replaceAll("\n", "\n\n")}\t\t\n`],
    ["trailing tabs", text.replaceAll("\n", "\t\t\n")],
    ["trailing spaces", text.replaceAll("\n", " \n")],
    ["no final newline", bgzf(text.trimEnd())],
    ["Latin-1 in a description", Buffer.from(text.replace("About", "Qualité"), "latin1")],
  ])("%s, whatever the name", async (_, content) => {
    expect((await convert(content)).rows).toEqual((await convert(text)).rows);
  });

  it("a stream", async () => {
    const { rows } = await convertInput(Readable.from([...bgzf(text)].map((byte) => Buffer.of(byte))));
    expect(rows).toEqual((await convert(text)).rows);
  });
});

it("reads Latin-1 and UTF-8 records in one file", async () => {
  const mixed = Buffer.concat([
    Buffer.from(withInfo(["NOTE=é"]), "latin1"),
    Buffer.from("1\t2\t.\tA\tC\t.\t.\tNOTE=é\n"),
  ]);
  expect((await convert(mixed)).column("INFO_NOTE")).toEqual(["é", "é"]);
});

it("reads a header's samples, contigs and fields", async () => {
  const lines = ["##contig=<ID=chr1,length=99>", "##contig=<ID=X>", '##FILTER=<ID=q10,Description="a, b">'];
  expect(
    await readVcfHeader(save(vcf([], { samples: ["a b", "c"], lines, tags: ["INFO AF A Float"] }))),
  ).toMatchObject({
    version: "4.2",
    samples: ["a b", "c"],
    contigs: [{ id: "chr1", length: 99 }, { id: "X" }],
    filters: [{ id: "q10", description: "a, b" }],
    info: [{ id: "AF", number: "A", type: "Float", description: 'About AF, "quoted"' }],
    format: [],
  });
});

it("reads the header of a stream without waiting for its end", async () => {
  async function* endless() {
    yield* blocks;
    for (;;) yield bgzfBlock(Buffer.alloc(60_000, "\n"));
  }
  expect((await readVcfHeader(endless())).samples).toEqual(COHORT_SAMPLES);
  expect((await readVcfHeader(Readable.from([text]))).samples).toEqual(COHORT_SAMPLES);
});

describe("an error names the place, and leaves no output, for", () => {
  const badSum = Buffer.from(blocks[6]);
  badSum[badSum.length - 6] ^= 1;
  const sixth = Buffer.concat(blocks.slice(0, 6)).length;
  const third = (edit: (line: string) => string) => text.replace(/^chr1\t21\t.*/m, edit);
  const atThird = `line ${firstRecordLine + 2}: `;

  it.each([
    [
      "BGZF cut inside a block",
      Buffer.concat(blocks).subarray(0, sixth + 30),
      `block at byte ${sixth} is cut short`,
    ],
    ["BGZF cut between blocks", Buffer.concat(blocks.slice(0, 6)), `stops at byte ${sixth}`],
    ["a bad checksum", Buffer.concat(blocks.with(6, badSum)), `block at byte ${sixth}`],
    ["gzip cut short", gzipSync(text).subarray(0, -20), "cut short or damaged before byte"],
    [
      "zeros between gzip members",
      Buffer.concat([gzipSync(text), Buffer.alloc(9), gzipSync("\n")]),
      "gzip data is damaged",
    ],
    ["a BCF cut short", bcfBytes().subarray(0, -2), "last record is cut short"],
    ["too few samples", third((line) => line.replace(/\t[^\t]*$/, "")), `${atThird}only 11 of the 12`],
    [
      "too few columns",
      bgzf(
        third(() => "chr1\t21\t."),
        300,
      ),
      `${atThird}only 3 of the 12`,
    ],
    ["too many columns", third((line) => `${line}\t0/0`), `${atThird}there are more columns`],
    ["too many values", third((line) => `${line}:1:2:3`), `${atThird}the sample "S3" has more values`],
    ["a position that is no number", third((line) => line.replace("21", "x")), `${atThird}POS`],
    ["zeros in a record", third((line) => `${line}\0\0`), `${atThird}there is a control character`],
    ["two files joined", text + text, "a header line stands among the records"],
    ["the same sample twice", vcf([], { samples: ["A", "B", "A"] }), 'the sample "A" appears twice'],
    ["columns separated by spaces", text.replaceAll("\t", " "), "separated by tabs"],
    ["another kind of file", "gene,count\n", "not a VCF or BCF file"],
    ["UTF-16", Buffer.from(`\ufeff${text}`, "utf16le"), "UTF-16"],
    ["an empty file", "", "it is empty"],
  ])("%s", async (_, content, message) => {
    const [input, output] = [save(content), scratch()];
    const error = await vcfToParquet(input, output).catch((thrown) => thrown);
    expect(error).toMatchObject({
      code: "INVALID_INPUT",
      file: input,
      message: expect.stringContaining(message),
    });
    expect(readdirSync(dirname(output))).toEqual([]);
  });
});

describe("seeded mutations end in a result or a clear error, for", () => {
  const mutations = (original: Uint8Array) =>
    fc
      .array(
        fc.tuple(
          fc.nat(),
          fc.constantFrom(0, 0, 1, 1, 1, 9),
          fc.array(fc.oneof(fc.nat(255), fc.constantFrom(0, 9, 10, 44, 58, 59, 127, 255)), { maxLength: 4 }),
        ),
        { minLength: 1, maxLength: 3 },
      )
      .map((edits) => {
        const bytes = [...original];
        // Counted from the end, where the records are, since small numbers are drawn most.
        for (const [at, removed, added] of edits)
          bytes.splice(
            bytes.length - 1 - (at % bytes.length),
            removed && (added.length || removed),
            ...added,
          );
        return Buffer.from(bytes);
      });
  const survives = async (
    original: Uint8Array,
    prepare: (mutated: Buffer) => string,
    options: VcfToParquetOptions = {},
  ) => {
    const outcomes = new Set<string>();
    const property = fc.asyncProperty(mutations(original), async (mutated) => {
      const outcome = await convertInput(prepare(mutated), options).catch((error) => error);
      if (
        outcome instanceof Error &&
        !(outcome instanceof DuckomicsError && /^(INVALID|UNSUPPORTED)/.test(outcome.code))
      )
        throw outcome;
      expect(String(outcome)).not.toMatch(/Parquet/);
      outcomes.add(outcome instanceof Error || outcome.warnings.length > 0 ? "noticed" : "read");
    });
    await fc.assert(property, { seed: 11, numRuns: Number(process.env.MUTATIONS ?? 60), endOnFailure: true });
    expect(outcomes).toContain("noticed");
  };
  const small = vcf(cohortRecords(4), { samples: COHORT_SAMPLES, version: "4.3" });

  it("VCF", () => survives(Buffer.from(small), save, { tidyFormat: true }));
  it("BGZF", () => survives(bgzf(small, 400), save));
  it("BCF", () => survives(bcfBytes(), save));
  it("an index", () => {
    const indexed = withTabix(small);
    const prepare = (mutated: Buffer) => {
      const path = save(Buffer.concat(indexed.blocks));
      writeFileSync(`${path}.tbi`, bgzf(mutated));
      return path;
    };
    return survives(indexed.rawIndex, prepare, { region: "chr2" });
  });
});
