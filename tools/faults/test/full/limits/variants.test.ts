import { writeFileSync } from "node:fs";
import { deflateSync, gzipSync } from "node:zlib";
import { useScratch } from "@duckomics/testing";
import { describe, expect, test } from "vitest";
import { lmdbBytes, storeTables } from "../../../../../packages/vcf-ingest/test/geno/lmdb-support.js";
import { bcfBytes, withTabix } from "../../../../../packages/vcf-ingest/test/vcf/support/binary.js";
import { vcf } from "../../../../../packages/vcf-ingest/test/vcf/support/files.js";
import { underCap } from "../../../src/capped.js";

const scratch = useScratch();
const MEBIBYTE = 2 ** 20;
const START = "##fileformat=VCFv4.2\n";
const SITE = "1\t1\t.\tA\tC\t.\t.\t";
const many = (length: number, item: (i: number) => string) => Array.from({ length }, (_, i) => item(i));
const samples = (count: number) => many(count, (i) => `S${i}`);
const uint32 = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);

function save(content: string | Buffer, name = "input") {
  const path = scratch(name);
  writeFileSync(path, content);
  return path;
}

/** A small gzip file of `head`, and then of `unit` over and over. */
function bomb(head: string | Buffer, unit: string, mebibytes: number, tail = "") {
  const member = gzipSync(unit.repeat(Math.ceil(MEBIBYTE / unit.length)));
  return Buffer.concat([gzipSync(head), ...Array(mebibytes).fill(member), gzipSync(tail)]);
}

/** Converts each file in turn in one process, and expects "CODE: part of the message" of each. */
async function expectOutcomes(call: string, cases: [path: string, expected: string, options?: object][]) {
  const work = `
    const outcomes = [];
    for (const [path, output, options] of JSON.parse(args[0])) {
      const warnings = [];
      outcomes.push(await duckomics.${call}(path, output, { ...options, onWarning: (text) => warnings.push(text) }).then(
        (result) => \`OK: \${result.records ?? result.markerCount} \${warnings}\`,
        (error) => \`\${error.code ?? error.name}: \${error.message}\`,
      ));
    }
    throw new Error(JSON.stringify(outcomes));`;
  const { message } = await underCap(
    work,
    JSON.stringify(cases.map(([path, , options]) => [path, scratch(), options])),
  );
  const patterns = cases.map(([, expected]) => expect.stringMatching(`^${expected.replace(": ", ": .*")}`));
  expect(JSON.parse(message)).toEqual(patterns);
}

const convert = (...cases: Parameters<typeof expectOutcomes>[1]) => expectOutcomes("vcfToParquet", cases);

describe("a VCF header", () => {
  test("without an end is refused, in one line or in many", () =>
    convert(
      [save(bomb(`${START}##`, "x", 2000)), "LIMIT_EXCEEDED: header has more than 256 MiB"],
      [save(bomb(START, "#\n", 2000)), "LIMIT_EXCEEDED: more than 5,000,000 lines"],
      [save(bomb("", "\0", 2000)), "INVALID_INPUT: not a VCF"],
    ));

  test("of an endless stream is refused", async () => {
    const work = `
      const line = Buffer.from("##" + "x".repeat(2 ** 16) + "\\n");
      await duckomics.readVcfHeader((async function* () { for (;;) yield line; })());`;
    expect(await underCap(work)).toMatchObject({ code: "LIMIT_EXCEEDED" });
  });

  test("with too many samples, tags or parts is refused", () => {
    const annotation = (parts: string) => `##INFO=<ID=CSQ,Number=.,Type=String,Description="${parts}">`;
    return convert(
      [save(bomb(vcf([], { samples: ["S"] }).trimEnd(), "\tS", 60)), "LIMIT_EXCEEDED: 5,000,000 samples"],
      [save(vcf([], { samples: samples(200_000) })), "LIMIT_EXCEEDED: 200,000 samples.*20,000 columns"],
      [save(vcf([], { tags: many(100_001, (i) => `INFO T${i} 1 Float`) })), "LIMIT_EXCEEDED: 100,000 tags"],
      [save(vcf([], { lines: [annotation("x".repeat(MEBIBYTE))] })), "LIMIT_EXCEEDED: line 2.*250,000 char"],
      [
        save(vcf([], { lines: [annotation(`Format: ${many(40_000, String).join("|")}`)] })),
        "LIMIT_EXCEEDED: columns",
      ],
      [save(vcf([], { lines: [annotation("Format:".repeat(35_000))] })), "OK: 0"],
    );
  });

  test("of many samples and tags costs nothing for the columns that are not chosen", () => {
    const header = vcf([], { samples: samples(50_000), tags: many(5000, (i) => `FORMAT T${i} 1 Float`) });
    return convert([save(header), "OK: 0", { columns: ["POS", "FORMAT_T1_S1"] }]);
  });
});

describe("VCF records", () => {
  const header = vcf([]);

  test("without an end are refused", () =>
    convert([save(bomb(header + SITE, "x", 2000)), "LIMIT_EXCEEDED: a record has more than 256 MiB"]));

  test("that invent tags are refused, unless columns are chosen", () => {
    const inventive = save(`${header}${SITE}${many(1_500_000, (i) => `T${i}=1`).join(";")}\n`);
    const format = `${vcf([], { samples: ["S"] })}${SITE}.\t${many(256, (i) => `T${i}`).join(":")}\t.\n`;
    return convert(
      [inventive, "LIMIT_EXCEEDED: 2,000 tags that the header does not declare"],
      [inventive, "OK: 1", { columns: ["POS", "INFO_DP"] }],
      [save(format), "LIMIT_EXCEEDED: FORMAT names more than 255 tags"],
    );
  });

  test("that would swell in the table are refused", () => {
    const parts = `##INFO=<ID=CSQ,Number=.,Type=String,Description="Format: ${many(1000, String).join("|")}">`;
    const calls = `GT${"\t0".repeat(20_000)}`;
    const repeated = vcf([`${SITE}TAGS=${"a,b,".repeat(20_000)}c ${calls}`], { samples: samples(20_000) });
    return convert(
      [
        save(vcf([`${SITE}CSQ=${",".repeat(MEBIBYTE / 2)}`], { lines: [parts] })),
        "LIMIT_EXCEEDED: annotations",
      ],
      [save(repeated), "LIMIT_EXCEEDED: repeated for each sample", { tidyFormat: true }],
    );
  });

  test("that are short, under a header of many tags, convert in bounded memory", () => {
    const sparse = vcf([], { tags: many(5000, (i) => `INFO T${i} 1 Float`) });
    return convert([save(sparse + `${SITE}.\n`.repeat(200_000)), "OK: 200000"]);
  });

  test("are refused too many partitions before any is made", () => {
    const cohort = vcf([`${SITE}. GT${"\t0".repeat(100_001)}`], { samples: samples(100_001) });
    const positions = vcf(many(300_000, (i) => `1 ${i} . A C . . .`));
    return convert(
      [save(cohort), "LIMIT_EXCEEDED: 100,000 partitions", { tidyFormat: true, partitionBy: "SAMPLE_ID" }],
      [save(positions), "LIMIT_EXCEEDED: 100,000 partitions", { partitionBy: "POS" }],
    );
  });
});

test("lengths that lie in BCF and BGZF are refused", () => {
  const bcf = bcfBytes();
  const stating = (bytes: Buffer, at: number, length: number) =>
    save(Buffer.concat([bytes.subarray(0, at), uint32(length), bytes.subarray(at + 4)]));
  const record = 9 + bcf.readUInt32LE(5);
  const { blocks } = withTabix(vcf([`${SITE}.`]));
  const blocked = Buffer.concat(blocks);
  return convert(
    [stating(bcf, 5, 2 ** 31), "INVALID_INPUT: header states an impossible length"],
    [stating(bcf, 5, 2 ** 27), "INVALID_INPUT: header is shorter than it states"],
    [stating(bcf, record, 2 ** 31), "INVALID_INPUT: record states an impossible length"],
    [stating(bcf, record + 4, 2 ** 27), "INVALID_INPUT: last record is cut short"],
    [stating(bcf, record + 28, 2 ** 25 + 2 ** 23), "INVALID_INPUT: does not have the 2 samples"],
    [stating(blocked, blocks[0].length - 4, 2 ** 31), "INVALID_INPUT: block at byte 0"],
  );
});

test("an index that is too large gives way to a scan", () => {
  const indexedBy = (index: Buffer): [string, string, object] => {
    const path = save(Buffer.concat(withTabix(vcf([`${SITE}.`])).blocks));
    writeFileSync(`${path}.csi`, index);
    return [path, "OK: 1 The index .* too large", { region: "1" }];
  };
  const stating = (...counts: number[]) =>
    Buffer.concat([Buffer.from("CSI\x01"), uint32(14, 5, 0, ...counts)]);
  return convert(
    indexedBy(bomb("CSI\x01", "\0", 2000)),
    indexedBy(bomb(stating(2 ** 31), "\0", 120)),
    indexedBy(bomb(stating(1, 2 ** 31), "\0", 120)),
    indexedBy(bomb(stating(1, 1, 0, 0, 0, 2 ** 31), "\0", 120)),
  );
});

test("a .geno file is refused endless comments, cells and symbols", () => {
  const columns = "Chr\tLocus\ts\n";
  const symbols = many(2000, (i) => `1\tm\t${String(i).padEnd(1000, "x")}\n`).join("");
  return expectOutcomes("genoToParquet", [
    [save(bomb("", "#\n", 2000)), "LIMIT_EXCEEDED: above the column names"],
    [save(bomb(columns, "x", 2000)), "LIMIT_EXCEEDED: line 2"],
    [save(bomb("Chr\tLocus", "\ts", 30)), "LIMIT_EXCEEDED: cells"],
    [save(bomb(`${columns}1\tm`, "\tB", 30)), "LIMIT_EXCEEDED: cells"],
    [save(columns + symbols), "LIMIT_EXCEEDED: not genotype calls"],
  ]);
});

test("an LMDB store is refused shapes and payloads that are too large", () => {
  const store = (nrows: number, ncols: number, more = {}) => {
    const payload = `01${uint32(nrows, ncols).swap32().toString("hex")}01`;
    return save(lmdbBytes(storeTables([{ payload, record: { nrows, ncols }, ...more }])), "data.mdb");
  };
  const inflating = {
    payload: deflateSync(Buffer.alloc(64 * MEBIBYTE), { level: 1 }).toString("hex"),
    record: { compression: "zlib", storage_type: "full" },
  };
  return expectOutcomes("genoToParquet", [
    [store(2 ** 31, 0), "LIMIT_EXCEEDED: 10,000,000 markers"],
    [store(0, 2 ** 31), "LIMIT_EXCEEDED: 2,000,000 samples"],
    [store(1e6, 1e6), "LIMIT_EXCEEDED: 4,000,000,000 calls"],
    [store(1e6, 1000), "INVALID_INPUT: not of 1000000 x 1000 cells"],
    [store(2, 2, inflating), "INVALID_INPUT: payload of version 1 cannot be read"],
  ]);
});
