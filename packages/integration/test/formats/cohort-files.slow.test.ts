import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { deflateSync } from "node:zlib";
import { compressZstd } from "@duckomics/core/parquet";
import { useScratch } from "@duckomics/testing";
import { describe, expect, it } from "vitest";
import { openCohort } from "../../src/formats/open-cohort.js";
import { exportExperiment, importExperiment, writeParquet } from "../../src/index.js";
import { callText, plain, readCohort, uniform } from "./cohort-support.js";

const scratch = useScratch();
const quiet = { onWarning: () => undefined };

/** Writes a .bed fileset. Each variant is its .bim line and a character for each call. */
function bed(fam: string[], variants: [string, string][], prefix = scratch("in")): string {
  const bytes = variants.flatMap(([, calls]) =>
    (calls.match(/.{1,4}/g) as string[]).map((four) =>
      [...four].reduce((byte, call, i) => byte | ("2.10".indexOf(call) << (2 * i)), 0),
    ),
  );
  writeFileSync(`${prefix}.bed`, Uint8Array.of(0x6c, 0x1b, 1, ...bytes));
  writeFileSync(`${prefix}.bim`, variants.map(([line]) => `${line}\n`).join(""));
  writeFileSync(`${prefix}.fam`, fam.map((line) => `${line}\r\n`).join(""));
  return `${prefix}.bed`;
}

const FAM = ["f a 0 0 1 2", "f b 0 0 2 1", "f c a b 1 0", "g d 0 0 0 -9", "g e 0 0 2 2"];
const VARIANTS: [string, string][] = [
  ["1 rs1 0 100 G A", "012.2"],
  ["1\t.\t0.5\t200\t0\tCT", "00.00"],
  ["23 rs3 0 5 T C", "22121"],
  ["26 rs4 0 7 T C", "2.102"],
];
const famOf = (names: string) => [...names].map((name) => `0 ${name} 0 0 0 -9`);

describe("PLINK's files", () => {
  it("gives calls, sites, sex and status", async () => {
    const read = await readCohort(bed(FAM, VARIANTS));
    expect(read.calls).toEqual(["0 1 2 . 2", "0 0 . 0 0", "1h 2 1 2 1", "1h . 1 0h 1h"]);
    expect(read.sites).toEqual(["1:100 A G", "1:200 CT ", "X:5 C T", "MT:7 C T"]);
    expect(await read.cohort.rowNames()).toEqual(["rs1", "1:200_CT/", "rs3", "rs4"]);
    expect(read.rowData[1]).toEqual({ ID: null, REF: "CT", ALT: [], cM: 0.5 });
    expect(read.colData[2]).toEqual({ SEX: 1, FID: "f", PAT: "a", MAT: "b", PHENO1: null });
    expect(read.colData.map((row) => row.PHENO1)).toEqual([2, 1, null, null, 2]);
    expect(read.warnings).toEqual([expect.stringContaining("23 as X, 26 as MT")]);
  });

  it("numbers the chromosomes of other species as told, and leaves out negative positions", async () => {
    const path = bed(FAM.slice(0, 1), [
      ["23 a 0 1 G A", "2"],
      ["1 gone 0 -5 G A", "1"],
      ["30 b 0 1 G A", "2"],
    ]);
    await expect(readCohort(path)).rejects.toThrow(
      /line 3: there is no chromosome 30 in humans.*--autosomes/,
    );
    expect(await readCohort(path, { autosomes: 29 })).toMatchObject({
      sites: ["23:1 A G", "X:1 A G"],
      calls: ["2", "1h"],
    });
  });

  it("names samples FID_IID where IID is not unique, and matches a table to them", async () => {
    const path = bed(["f 1 0 0 0 -9", "g 1 0 0 0 -9"], [["1 a 0 1 G A", "02"]]);
    writeFileSync(`${path}.txt`, "FID IID y\ng 1 20\nf 1 10\n");
    const { samples, colData } = await readCohort(path, { samples: `${path}.txt` });
    expect([samples, colData.map((row) => row.y)]).toEqual([
      ["f_1", "g_1"],
      [10, 20],
    ]);
  });

  it.each([
    ["IID SEX\na F\nd male\n", [2, 2, 1, 1, 2], /changes the SEX of 1 of the samples: "a"/],
    ["IID SEX\na 0\nb 1\n", [1, 2, 1, null, 2], /only 0 and 1/],
    ["IID sex\na 0\nb 1\n", [1, 2, 1, null, 2], /no row for 3/],
  ])("keeps the sex that a table does not give: %j", async (table, sex, warning) => {
    const [path, dir] = [bed(FAM, VARIANTS), scratch("package")];
    writeFileSync(`${path}.txt`, table);
    const { cohort, colData, warnings } = await readCohort(path, { samples: `${path}.txt` });
    expect(colData.map((row) => row.SEX)).toEqual(sex);
    expect(warnings.at(-1)).toMatch(warning);
    await writeParquet(cohort, dir);
    expect(await (await openCohort(dir)).colData.toRows()).toEqual(colData);
  });

  it("never takes a header for a sample, and reads sex as pandas writes it", async () => {
    const path = bed(FAM, VARIANTS);
    const { samples, calls, colData } = await readCohort(path);
    const withHeader = (header: string) => {
      const rows = FAM.map((line) => line.replace(/( \S+)$/, ".0$1"));
      writeFileSync(path.replace(/bed$/, "fam"), [header, ...rows].join("\n"));
      return readCohort(path);
    };
    for (const header of ["FID IID PAT MAT SEX PHENO1", "#fid iid pat mat sex PHENO1"]) {
      expect(await withHeader(header)).toMatchObject({
        samples,
        calls,
        colData: colData.map(({ SEX, PAT }) => ({ SEX, PAT })),
      });
    }
    for (const header of ["V1 V2 V3 V4 V5 V6", "family id father mother Sex status"])
      await expect(withHeader(header)).rejects.toThrow(/line 1: it has a header/);
  });

  it("takes a space in a .pvar file for a separator, except in a line of tabs with INFO", async () => {
    const prefix = scratch("in");
    writeFileSync(`${prefix}.psam`, "#IID\na\n");
    writeFileSync(`${prefix}.pgen`, Uint8Array.of(0x6c, 0x1b, 2, 1, 0, 0, 0, 1, 0, 0, 0, 0x40, 1));
    writeFileSync(`${prefix}.pvar`, "#CHROM POS ID REF ALT\n1 5 my snp A G\n");
    await expect(readCohort(prefix)).rejects.toThrow(/line 2: it has 6 cells, and 5/);
    const declared = '##INFO=<ID=N,Number=1,Type=String,Description="">';
    writeFileSync(`${prefix}.pvar`, `${declared}\n#CHROM POS ID REF ALT INFO\n1\t5\tv\tA\tG\tN=a b\n`);
    expect((await readCohort(prefix)).rowData).toEqual([{ ID: "v", REF: "A", ALT: ["G"], INFO_N: "a b" }]);
  });

  it("refuses files that are cut short, missing or of another set", async () => {
    const broken = (
      ending: string,
      change: (bytes: Buffer) => Uint8Array | string,
      fam = FAM,
      variants = VARIANTS,
    ) => {
      const path = bed(fam, variants);
      const file = path.replace(/bed$/, ending);
      writeFileSync(file, change(readFileSync(file)));
      return importExperiment(path, quiet);
    };
    await expect(broken("bed", (bytes) => bytes.subarray(0, -1))).rejects.toThrow(
      /has 10 bytes, and 4 variants .* by 5 samples .* take 11/,
    );
    await expect(broken("bed", () => "chr1\t1\t2\n")).rejects.toThrow(/does not start as PLINK's/);
    await expect(broken("bed", (bytes) => bytes.fill(0, 2, 3))).rejects.toThrow(/sample by sample/);
    await expect(broken("bim", (bytes) => bytes.subarray(0, -4))).rejects.toThrow(
      /bim, line 4: it has 4 cells/,
    );
    await expect(broken("fam", () => "f a b 0 0 1 2\nf c 0 0 1 2\n")).rejects.toThrow(
      /fam, line 2: it has 6 cells/,
    );
    await expect(broken("fam", () => famOf("aabcd").join("\n"))).rejects.toThrow(
      /more than one sample named "0_a"/,
    );
    const four: [string, string][] = [
      ["1 a 0 1 G A", "0120"],
      ["1 b 0 2 G A", "0121"],
    ];
    await expect(broken("fam", () => famOf("bcd").join("\n"), famOf("abcd"), four)).rejects.toThrow(
      /more samples than the 3/,
    );
    const path = bed(FAM, VARIANTS);
    await expect(importExperiment(path, { minGQ: 20 })).rejects.toThrow(/minGQ is for VCF/);
    rmSync(path.replace(/bed$/, "fam"));
    await expect(importExperiment(path)).rejects.toThrow(/the .fam file that lists its samples is missing/);
  });

  it("reads .pgen's modes of fixed width and its separate index", async () => {
    const prefix = scratch("in");
    writeFileSync(`${prefix}.pvar.zst`, compressZstd(Buffer.from("#CHROM POS ID REF ALT\n1 5 v A G\n")));
    writeFileSync(`${prefix}.psam`, "#IID\na\nb\n");
    const counts = [1, 0, 0, 0, 2, 0, 0, 0];
    writeFileSync(
      `${prefix}.pgen.pgi`,
      Uint8Array.of(0x6c, 0x1b, 0x30, ...counts, 0x40, 3, 0, 0, 0, 0, 0, 0, 0, 0, 1),
    );
    for (const [bytes, calls] of [
      [[2, ...counts, 0x40, 0b1110], "2 ."],
      [[3, ...counts, 0xc0, 0, 0b1111, 0, 0x20, 255, 255], "0.5 ."],
      [[4, ...counts, 0x40, 0b0111, 0, 0x60, 0, 0x40, 0, 0, 0, 0], "1.5 1"],
      [[0x20, 0b0001], "1 0"],
    ] as const) {
      writeFileSync(`${prefix}.pgen`, Uint8Array.of(0x6c, 0x1b, ...bytes));
      expect((await readCohort(prefix)).calls).toEqual([calls]);
    }
    writeFileSync(`${prefix}.psam`, "#IID\na\n");
    await expect(readCohort(prefix)).rejects.toThrow(/it has 2 samples, and .*psam lists 1/);
    writeFileSync(`${prefix}.pvar.zst`, readFileSync(`${prefix}.pvar.zst`).subarray(0, -9));
    await expect(readCohort(prefix)).rejects.toThrow(/zstd data is cut short/);
  });
});

describe("BGEN", () => {
  const uint = (value: number, bytes: number) => Buffer.from(Uint32Array.of(value).buffer, 0, bytes);
  const text = (value: string, bytes = 2) => Buffer.concat([uint(value.length, bytes), Buffer.from(value)]);

  /** The counts of each allele in every genotype, in the order that the specification defines. */
  function genotypes(ploidy: number, alleles: number): number[][] {
    if (alleles === 1) return [[ploidy]];
    return Array.from({ length: ploidy + 1 }, (_, last) =>
      genotypes(ploidy - last, alleles - 1).map((counts) => [...counts, last]),
    ).flat();
  }

  /** A file with a variant of each bit depth, and its dosages. */
  function simulate(compression: number, names?: string[]) {
    const random = uniform(compression);
    const [blocks, calls]: [Buffer[], string[]] = [[], []];
    const dosages: number[] = [];
    for (let bits = 1; bits <= 32; bits++) {
      const [alleles, isPhased, max] = [bits % 5 === 0 ? 4 : 2, bits % 3 === 0, 2 ** bits - 1];
      const ploidies = bits % 2 ? [2, 1, 3, 2] : [2, 2, 2, 2];
      const missing = bits % 4;
      let [packed, width] = [0n, 0n];
      const expected = ploidies.map((ploidy, i) => {
        const sums = Array(alleles).fill(i === missing ? Number.NaN : 0);
        for (let set = 0; set < (isPhased ? ploidy : 1); set++) {
          let rest = max;
          for (const [k, counts] of genotypes(isPhased ? 1 : ploidy, alleles).entries()) {
            const isLast = counts[alleles - 1] === (isPhased ? 1 : ploidy);
            const share = isLast ? rest : i === missing ? 0 : Math.round(random() ** (k ? 1 : 2) * rest);
            rest -= share;
            for (const [allele, count] of counts.entries()) sums[allele] += (count * share) / max;
            if (!isLast) [packed, width] = [packed | (BigInt(share) << width), width + BigInt(bits)];
          }
        }
        return sums;
      });
      for (let allele = 1; allele < alleles; allele++) {
        dosages.push(...expected.map((sums) => sums[allele]));
        calls.push(expected.map((sums, i) => callText(sums[allele] * 0, ploidies[i] === 1)).join(" "));
      }
      const data = Array.from({ length: Math.ceil(Number(width) / 8) }, (_, i) =>
        Number((packed >> BigInt(8 * i)) & 255n),
      );
      const flags = ploidies.map((ploidy, i) => ploidy | (i === missing ? 128 : 0));
      const raw = Buffer.concat([
        uint(4, 4),
        uint(alleles, 2),
        Buffer.of(1, 3, ...flags, +isPhased, bits, ...data),
      ]);
      const stored =
        compression === 0
          ? raw
          : Buffer.concat([uint(raw.length, 4), compression === 1 ? deflateSync(raw) : compressZstd(raw)]);
      const letters = [..."ACGT".slice(0, alleles)].map((letter) => text(letter, 4));
      blocks.push(
        text("id"),
        text(`rs${bits}`),
        text("01"),
        uint(bits, 4),
        uint(alleles, 2),
        ...letters,
        uint(stored.length, 4),
        stored,
      );
    }
    const ids = names
      ? Buffer.concat([uint(0, 4), uint(4, 4), ...names.map((name) => text(name))])
      : Buffer.of();
    const flags = compression + 8 + (names ? 2 ** 31 : 0);
    const path = `${scratch("in")}.bgen`;
    writeFileSync(
      path,
      Buffer.concat([
        uint(20 + ids.length, 4),
        uint(20, 4),
        uint(32, 4),
        uint(4, 4),
        Buffer.from("bgen"),
        uint(flags, 4),
        ids,
        ...blocks,
      ]),
    );
    return { path, dosages, calls };
  }

  it.each([0, 1, 2])("reads every bit depth, phase and ploidy with compression %i", async (compression) => {
    const { path, dosages, calls } = simulate(compression, [..."abcd"]);
    const read = await readCohort(path);
    expect([read.samples, read.sites.slice(3, 7)]).toEqual([
      [..."abcd"],
      ["1:4 A C", "1:5 A C", "1:5 A G", "1:5 A T"],
    ]);
    expect(read.calls.map((line) => line.replace(/\d[\d.]*/g, "0"))).toEqual(calls);
    const errors = read.dosages.flat().map((value, i) => Math.abs((value ?? 0) - dosages[i]) || 0);
    expect(Math.max(...errors)).toBeLessThanOrEqual(0.5 / 16384);
  });

  it("takes its samples from a .sample file, by name where it has names too", async () => {
    const table =
      "ID_1 ID_2 missing sex batch y\n0 0 0 D D P\n0 d 0 1 1 4\n0 c 0 2 2 3\n0 b 0 NA 1 NA\n0 a 0 1 NA 1\n";
    const [named, anonymous] = [simulate(1, [..."abcd"]).path, simulate(1).path];
    const sampleFile = named.replace(/bgen$/, "sample");
    writeFileSync(sampleFile, table);
    const { samples, colData } = await readCohort(named);
    expect([samples, colData[1], colData[3]]).toEqual([
      [..."abcd"],
      { SEX: null, batch: "1", y: null },
      { SEX: 1, batch: "1", y: 4 },
    ]);
    await expect(readCohort(anonymous)).rejects.toThrow(/.sample file that lists its samples is missing/);
    expect((await readCohort(anonymous, { sampleFile })).samples).toEqual([..."dcba"]);
    writeFileSync(sampleFile, table.replace(/0 a.*\n/, ""));
    await expect(readCohort(named)).rejects.toThrow(/it has 4 samples, and .* lists 3/);
  });

  it("refuses a file that is cut short or damaged", async () => {
    const { path } = simulate(1, [..."abcd"]);
    const bytes = readFileSync(path);
    for (const length of [10, 30, 60, bytes.length - 1]) {
      writeFileSync(path, bytes.subarray(0, length));
      await expect(readCohort(path)).rejects.toThrow(/in.bgen: it is cut short/);
    }
    writeFileSync(path, bytes.fill(7, bytes.length - 6));
    await expect(readCohort(path)).rejects.toThrow(/at variant 32: its probabilities cannot be inflated/);
  });
});

describe("several files", () => {
  const vcf = (names: string, ...records: string[]) => {
    const path = `${scratch("in")}.vcf`;
    const lines = [`#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT ${names}`, ...records].map((line) =>
      line.replaceAll(" ", "\t"),
    );
    writeFileSync(
      path,
      `##fileformat=VCFv4.2\n##FORMAT=<ID=GT,Number=1,Type=String,Description="">\n${lines.join("\n")}\n`,
    );
    return path;
  };

  it("make the same cohort in any order, with samples matched by name", async () => {
    const files = [
      bed(["0 c 0 0 1 -9"], [["Y y 0 1 G A", "2"]]),
      bed(famOf("cab"), [["10 t 0 1 G A", "012"]]),
      vcf("a b c", "2 1 p A G . . . GT 0/0 0/1 1/1", "2 9 r A G . . . GT ./. 0/0 0/0"),
      bed(famOf("bac"), [["2 q 0 5 GT A", "21."]]),
    ];
    for (const order of [files, files.toReversed()]) {
      const read = await readCohort(order);
      expect(await read.cohort.rowNames()).toEqual([..."pqrty"]);
      expect(read).toMatchObject({
        samples: [..."abc"],
        sites: ["2:1 A G", "2:5 A GT", "2:9 A G", "10:1 A G", "Y:1 A G"],
        calls: ["0 1 2", "1 2 .", ". 0 0", "1 2 0", ". . 1h"],
        colData: [{ SEX: null }, { SEX: null }, { SEX: 1 }],
        warnings: [
          expect.stringContaining(
            'lacks 2 of the 3 samples, whose calls are missing for its variants: "a", "b"',
          ),
        ],
      });
    }
    const [joined, dir] = [await readCohort(files), scratch("package")];
    await writeParquet(joined.cohort, dir);
    expect((await plain(await openCohort(dir))).calls).toEqual(joined.calls);
  });

  it("may include the files that accompany the genotypes", async () => {
    const path = bed(FAM, VARIANTS);
    const all = readdirSync(dirname(path)).map((name) => `${dirname(path)}/${name}`);
    expect((await readCohort(all)).calls).toHaveLength(4);
  });

  it("are refused if they repeat a variant, share no sample or disagree about one", async () => {
    const one = bed(["0 a 0 0 1 -9"], [["1 p 0 1 G A", "2"]]);
    const join = (other: string) => importExperiment([one, other], quiet);
    await expect(join(vcf("a", "1 1 . A G . . . GT 0/1"))).rejects.toThrow(/also has its variant .* at 1:1/);
    expect((await join(vcf("a", "1 1 . A T . . . GT 0/1"))).shape).toEqual([2, 1]);
    await expect(join(vcf("b", "2 1 . A G . . . GT 0/1"))).rejects.toThrow(
      /its samples \("b"\) are not those of/,
    );
    await expect(join(bed(["0 a 0 0 2 -9"], [["2 p 0 1 G A", "2"]]))).rejects.toThrow(
      /the SEX of "a" is 2, and 1 with/,
    );
  });
});

describe("exports of a cohort", () => {
  it.each([".bed", ".pgen", ".vcf", ".vcf.gz"])(
    "are read back equal, in the genome's order: %s",
    async (ending) => {
      const { cohort, sites, dosages, colData } = await readCohort(bed(FAM, VARIANTS));
      const path = scratch("out") + ending;
      await exportExperiment(cohort.subset({ rows: [1, 3, 2, 0] }), path, quiet);
      expect(await readCohort(path)).toMatchObject({
        sites,
        dosages,
        ...(ending.startsWith(".vcf") ? {} : { colData }),
      });
    },
  );

  it("write more than one block of .pgen's index", async () => {
    const random = uniform(1);
    const calls = Array.from({ length: 66_000 }, () => "012."[Math.floor(random() * 4)].repeat(2));
    const prefix = scratch("in");
    writeFileSync(
      `${prefix}.bed`,
      Uint8Array.from([0x6c, 0x1b, 1, ...calls.map(([call]) => 5 * "2.10".indexOf(call))]),
    );
    writeFileSync(`${prefix}.bim`, calls.map((_, i) => `1 . 0 ${i + 1} G A\n`).join(""));
    writeFileSync(`${prefix}.fam`, famOf("ab").join("\n"));
    const path = `${scratch("out")}.pgen`;
    await exportExperiment(await importExperiment(prefix), path);
    const dosages = await (await importExperiment(path)).assay().toArray();
    expect(
      dosages.map((row) => Array.from(row, (value) => callText(value ?? Number.NaN)).join("")).join(),
    ).toBe(calls.join());
  });

  it("leave the old set whole if any file is in the way or the write fails", async () => {
    const { cohort } = await readCohort(bed(FAM, VARIANTS));
    const path = bed(famOf("z"), [["1 old 0 1 G A", "1"]]);
    const contents = () =>
      readdirSync(dirname(path)).map((name) => [name, readFileSync(`${dirname(path)}/${name}`)]);
    const before = contents();
    const replace = { ...quiet, overwrite: true };
    await expect(exportExperiment(cohort, path)).rejects.toThrow(/already exists/);
    const spaced = cohort.with({ rowData: cohort.rowData.mutate({ ID: () => "a b" }) });
    await expect(exportExperiment(spaced, path, replace)).rejects.toThrow(/PLINK cannot hold .* "a b"/);
    await expect(
      exportExperiment(cohort.with({ colNames: [..."abcd", "e f"] }), path, replace),
    ).rejects.toThrow(/sample name "e f"/);
    expect(contents()).toEqual(before);
    rmSync(path);
    await expect(exportExperiment(cohort, path)).rejects.toThrow(/in.bim: it already exists/);
    await exportExperiment(cohort, path, replace);
    expect([readdirSync(dirname(path)), (await readCohort(path)).samples]).toEqual([
      ["in.bed", "in.bim", "in.fam"],
      [..."abcde"],
    ]);
  });
});
