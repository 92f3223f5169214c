import { writeFileSync } from "node:fs";
import { isHaploid, readGenotypes } from "@duckomics/core/genotypes";
import { useScratch } from "@duckomics/testing";
import { randomLcg } from "d3-random";
import { describe, expect, it } from "vitest";
import {
  bindSamples,
  type ImportOptions,
  importExperiment,
  packedGenotypes,
  readParquet,
  type SummarizedExperiment,
  validatePackage,
  vcfToParquet,
  writeParquet,
} from "../../src/index.js";

const scratch = useScratch();
const NA = Number.NaN;
const declare = (group: string, ...tags: string[]) =>
  tags
    .map((tag) => tag.split(" "))
    .map(([id, number, type]) => `##${group}=<ID=${id},Number=${number},Type=${type},Description="">`);
const HEADER = [
  "##fileformat=VCFv4.3",
  ...declare(
    "INFO",
    "AC A Integer",
    "AN 1 Integer",
    "AF . Float",
    "RD R Integer",
    "GC G Integer",
    "CIPOS 2 Integer",
  ),
  ...declare("FORMAT", "GT 1 String", "DS A Float", "GP G Float", "GQ 1 Integer", "DP 1 Integer"),
];

function saveVcf(samples: string, ...records: string[]): string {
  const file = scratch("calls.vcf");
  const lines = [...HEADER, `#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT ${samples}`, ...records];
  writeFileSync(file, `${lines.join("\n").replaceAll(" ", "\t")}\n`);
  return file;
}

const dosages = async (file: string, options?: ImportOptions) =>
  (await importExperiment(file, options)).assay("dosage").toArray();

async function haploidCalls(cohort: SummarizedExperiment): Promise<boolean[][]> {
  const { parts, samples } = await packedGenotypes(cohort.assay("dosage"), { polyploid: true });
  return parts.flatMap((part) => {
    const block = readGenotypes(part, { samples });
    return Array.from({ length: part.count }, (_, v) =>
      Array.from({ length: block.samples }, (_, s) => isHaploid(block, v, s)),
    );
  });
}

const contents = async (cohort: SummarizedExperiment) => ({
  dosage: await cohort.assay("dosage").toArray(),
  haploid: await haploidCalls(cohort),
  samples: await cohort.colNames(),
  ranges: await cohort.rowRanges?.toFrame().toRows(),
});

/** Records of every kind, with the dosages and ploidies that their text spells. */
function randomRecords(seed: number, width: number) {
  const random = randomLcg(seed);
  const below = (end: number) => Math.floor(random() * end);
  const [lines, dosage, haploid]: [string[], number[][], boolean[][]] = [[], [], []];
  for (let record = 0; record < 60; record++) {
    const alts = [1, 1, 1, 2, 3, 11][below(6)];
    const [oddShare, suffix] = [[0, 0.05, 0.5][below(3)], ["", ":12"][below(2)]];
    const calls = Array.from({ length: width }, () =>
      Array.from({ length: random() < oddShare ? [1, 1, record > 50 ? 4 : 1][below(3)] : 2 }, () =>
        random() < oddShare / 2 ? NA : below(alts + 1),
      ),
    );
    const cells = calls.map((call) => call.join("/|"[below(2)]).replaceAll("NaN", ".") + suffix);
    const alleles = Array.from({ length: alts }, (_, i) => "C".repeat(i + 1));
    lines.push(`1 ${record + 1} . A ${alleles} . . . ${suffix ? "GT:DP" : "GT"} ${cells.join(" ")}`);
    for (let allele = 1; allele <= alts; allele++) {
      dosage.push(
        calls.map((call) => (call.includes(NA) ? NA : call.filter((one) => one === allele).length)),
      );
      haploid.push(calls.map((call) => call.length === 1));
    }
  }
  return {
    file: saveVcf(Array.from({ length: width }, (_, i) => `s${i}`).join(" "), ...lines),
    dosage,
    haploid,
  };
}

describe("a VCF's calls", () => {
  it.each([1, 4, 5, 70])("of %i samples are counted by allele, at any ploidy", async (width) => {
    const { file, dosage, haploid } = randomRecords(width, width);
    expect(await contents(await importExperiment(file))).toMatchObject({ dosage, haploid });
  });

  const MULTIALLELIC =
    "1 9 rs1 A C,GT . . AC=1,3;AN=6;AF=0.25,0.5;RD=7,8,9;GC=0,1,2,3,4,5;CIPOS=1,2 GT 1/2 2|2 0/0";

  it("are split with their sites' values for each allele, or else merged", async () => {
    const file = saveVcf("a b c", MULTIALLELIC, "1 10 . A . . . AN=6 GT 0/0 0/0 ./.");
    const split = await importExperiment(file);
    expect(await split.rowNames()).toEqual(["rs1_C", "rs1_GT", "1:10_A/"]);
    expect(await split.rowData.toRows()).toMatchObject([
      {
        ID: "rs1",
        ALT: ["C"],
        INFO_AC: [1],
        INFO_AF: [0.25],
        INFO_RD: [7, 8],
        INFO_GC: [0, 1, 2],
        INFO_CIPOS: [1, 2],
      },
      {
        ID: "rs1",
        ALT: ["GT"],
        INFO_AC: [3],
        INFO_AF: [0.5],
        INFO_RD: [7, 9],
        INFO_GC: [0, 3, 5],
        INFO_AN: 6,
      },
      { ALT: [], INFO_AC: null },
    ]);
    const merged = await importExperiment(file, { multiallelic: "merge" });
    expect([await merged.rowNames(), await merged.assay().toArray()]).toEqual([
      ["rs1", "1:10_A/"],
      [
        [2, 2, 0],
        [0, 0, NA],
      ],
    ]);
  });

  it("are masked by GQ and DP, unless they lack the value, and their alleles are then counted again", async () => {
    const file = saveVcf("a b c d", "1 1 . A C . . AC=5;AN=8 GT:DP:GQ 0/1:9:99 1/1:10:19 0/1:10:20 0/1:.");
    expect(await dosages(file, { minGQ: 20 })).toEqual([[1, NA, 1, 1]]);
    const masked = await importExperiment(file, { minGQ: 20, minDP: 10 });
    expect(await masked.assay().toArray()).toEqual([[NA, NA, 1, 1]]);
    expect(await masked.rowData.toRows()).toMatchObject([{ INFO_AC: [2], INFO_AN: 4, INFO_AF: [0.5] }]);
    const warnings: string[] = [];
    await dosages(saveVcf("a", MULTIALLELIC.slice(0, -8)), {
      minDP: 5,
      onWarning: (text) => warnings.push(text),
    });
    expect(warnings).toEqual([expect.stringContaining("none of its records has DP")]);
  });

  it("come from GP, as probabilities or on the Phred scale, where there is no GT or if it is chosen", async () => {
    const file = saveVcf(
      "a b c",
      "1 1 . A C . . . GP 0.25,0.5,0.25 0,0,0 0.25,0.75",
      "1 2 . A C,G . . . GP 0,0.5,0,0,0.25,0.25 0,0.5,0.5 .",
      "1 3 . A C . . . GT:DS:GP 0/0:1:0.5,0.5,0 1/1:2.001:99,99,0 0/1/1/1:2.5:0,0,0,1,0",
    );
    const fromGp = [
      [1, NA, 0.75],
      [0.75, 0.5, NA],
      [0.75, 0.5, NA],
    ];
    expect(await dosages(file)).toEqual([...fromGp, [1, 2, 2.5]]);
    expect(await dosages(file, { dosageField: "GP" })).toEqual([...fromGp, [0.5, 2, 3]]);
    expect((await dosages(file, { dosageField: "GT" })).at(-1)).toEqual([0, 2, 3]);
    expect((await haploidCalls(await importExperiment(file)))[0]).toEqual([false, false, true]);
  });

  it.each([
    ["GT 0/0 0/2", /line 14.*GT has the allele 2, and ALT has only 1, for the sample "b"/],
    ["GT 0/0 A/C", /the GT "A\/C" is not a genotype/],
    ["GT 0/0", /only 10 of the 11/],
    ["GT 0/0 0/0 0/0", /more columns than the 11/],
    ["DS 0 high", /the DS "high" is not a number/],
    ["DS 0 -1", /-1 is not a dosage/],
    ["DS 0 1,1", /DS has 2 values for 1 ALT/],
  ])("are refused as %s", async (calls, message) => {
    await expect(importExperiment(saveVcf("a b", `1 1 . A C . . . ${calls}`))).rejects.toThrow(message);
  });
});

describe("converted Parquet", () => {
  it.each([
    {},
    { tidyFormat: true },
    { tidyFormat: true, partitionBy: "SAMPLE_ID" },
    { partitionBy: "CHROM" },
  ])("gives its VCF's cohort, as %j", async (form) => {
    const [{ file }, table] = [randomRecords(7, 5), scratch("converted")];
    await vcfToParquet(file, table, form);
    expect(await contents(await importExperiment(table))).toEqual(
      await contents(await importExperiment(file)),
    );
  });

  it.each([true, false])("joins the samples of several inputs by site (tidy: %s)", async (tidyFormat) => {
    const first = saveVcf("a", "2 5 . A C . . AC=1;AN=2 GT:GQ 0/1:30", "1 7 . A C . . . GT:GQ 1/1:3");
    const second = saveVcf("b c", "2 3 . A C . . . GT 0/0 1", "2 5 . A C . . AC=2;AN=4 GT 1/1 0/0");
    const table = scratch("both.parquet");
    await vcfToParquet([first, second], table, { tidyFormat });
    const cohort = await importExperiment(table, { minGQ: 10 });
    expect([
      await cohort.rowNames(),
      await cohort.assay().toArray(),
      await cohort.rowData.pull("INFO_AN"),
    ]).toEqual([
      ["2:3_A/C", "2:5_A/C", "1:7_A/C"],
      [
        [NA, 0, 1],
        [1, 2, 0],
        [NA, NA, NA],
      ],
      [3, 6, 0],
    ]);
  });
});

describe("a stored cohort", () => {
  const store = async () => {
    const file = saveVcf(
      "a b c",
      "1 1 . A C . . AC=3;AN=6;AF=0.5 GT 0/0 0/1 1/1",
      "X 2 . A C . . AC=2;AN=3;AF=0.67 GT 1 ./. 0/1",
    );
    const folder = scratch();
    await writeParquet(await importExperiment(file), folder);
    return folder;
  };
  const counts = async ({ rowData }: SummarizedExperiment) =>
    (await rowData.toRows()).map((row) => [row.INFO_AC?.[0], row.INFO_AN, row.INFO_AF?.[0]]);

  it("is valid, and keeps its haploid calls", async () => {
    const folder = await store();
    expect(await validatePackage(folder)).toEqual([]);
    expect((await haploidCalls(await readParquet(folder)))[1]).toEqual([true, false, false]);
  });

  it("counts its alleles again when its samples change", async () => {
    const cohort = await readParquet<SummarizedExperiment>(await store());
    const [left, right] = [cohort.subset({ cols: [0, 2] }), cohort.subset({ cols: [1] })];
    expect(await counts(left)).toEqual(
      [
        [2, 4, 0.5],
        [2, 3, Math.fround(2 / 3)],
      ].map(([ac, an, af]) => [ac, an, expect.closeTo(af, 6)]),
    );
    expect(await counts(right)).toEqual([
      [1, 2, 0.5],
      [0, 0, undefined],
    ]);
    expect(await counts(cohort.subset({ rows: [0], cols: [2, 2, 0, 0] }))).toEqual([[4, 8, 0.5]]);
    expect(await counts(cohort.subset({ rows: [0] }).subset({ cols: [2] }))).toEqual([[2, 2, 1]]);
    expect((await counts(await bindSamples([left, right])))[0]).toEqual([3, 6, 0.5]);
    expect((await counts((await cohort.realize()).subset({ cols: [0] })))[0]).toEqual([
      undefined,
      null,
      undefined,
    ]);
  });
});

it("imports more samples than a wide table could have columns", async () => {
  const samples = Array.from({ length: 25_000 }, (_, sample) => sample);
  const line = (fixed: string, cell: (sample: number) => string) =>
    [...fixed.split(" "), ...samples.map(cell)].join("\t");
  const lines = [
    "##fileformat=VCFv4.3",
    ...declare("FORMAT", "GT 1 String", "DP 1 Integer"),
    line("#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT", (sample) => `s${sample}`),
    line("1 5 . A C . . . GT:DP", (sample) => `${["0/0", "0/1", "1/1"][sample % 3]}:9`),
  ];
  const file = scratch("biobank.vcf");
  writeFileSync(file, `${lines.join("\n")}\n`);
  const cohort = await importExperiment<SummarizedExperiment>(file);
  expect(await cohort.assay("dosage").toArray()).toEqual([samples.map((sample) => sample % 3)]);
});
