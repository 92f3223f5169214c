import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { readVcfHeader, vcfToParquet } from "@duckomics/vcf-ingest";
import { describe, expect, it } from "vitest";
import { bcfBytes } from "./support/binary.js";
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
    ["a byte-order mark across blocks", bgzf(`\ufeff${text}`, 2)],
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
      "zeros interrupt it",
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
    [
      "a header that a spreadsheet quoted",
      text.replace(/^##INFO.*/m, '"$&"'),
      "line 2: this line is in quotes",
    ],
    [
      "a record that R quoted",
      third((line) => line.replace("\tA\t", '\t"A"\t')),
      `${atThird}an allele is in quotes`,
    ],
    ["alleles that a spreadsheet quoted", third((line) => line.replace("\tC\t", '\t"C,G"\t')), "in quotes"],
    ["a title in the header", text.replace("#CHROM", "My calls\n$&"), '"My calls" does not start with #'],
    ["a NUL after a sample's name", text.replace("S3", "S3\0"), "there is a NUL character"],
    ["carriage returns alone", text.replaceAll("\n", "\r"), "bare carriage return"],
    ["a BCF cut in its header", bcfBytes().subarray(0, 99), "header is shorter than it states"],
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
