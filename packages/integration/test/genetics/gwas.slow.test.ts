import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { samplePath, useScratch } from "@duckomics/testing";
import { RELATIVES, simulateCohort } from "@duckomics/testing/simulate-cohort";
import { beforeAll, describe, expect, it } from "vitest";
import { frame, gwas, inflationFactor, plotManhattan, plotQQ, readParquet } from "../../src/index.js";
import { scanOf } from "../../src/view/genome-scan.js";
import { duckomics } from "../support/cli.js";

const scratch = useScratch();
const [SAMPLES, VARIANTS] = [960, 4400];
const STRIDE = SAMPLES / 4;
const prefix = scratch("cohort");
const [bed, phenotypes] = [`${prefix}.bed`, `${prefix}.tsv`];
const quiet = { phenotypes, onWarning: () => undefined };
let planted: string[];

beforeAll(() => {
  const design = { samples: SAMPLES, variants: VARIANTS, planted: { count: 3, share: 0.16 } };
  ({ planted } = simulateCohort(prefix, design));
  const bytes = readFileSync(bed);
  const calls = bytes.subarray(3);
  const set = (variant, sample, code) => {
    const [at, shift] = [variant * STRIDE + (sample >> 2), 2 * (sample & 3)];
    calls[at] = (calls[at] & ~(3 << shift)) | (code << shift);
  };
  const [MISSING, HET, HOM_REF] = [1, 2, 3];
  for (let variant = 0; variant < VARIANTS; variant += 2) {
    set(variant, 100, MISSING);
    set(variant, 200, HET);
  }
  calls.fill(0x55 * MISSING, 0, STRIDE / 2);
  calls.fill(0x55 * HET, STRIDE, 2 * STRIDE);
  calls.fill(0x55 * HOM_REF, 2 * STRIDE, 3 * STRIDE);
  writeFileSync(bed, bytes);
  writeFileSync(phenotypes, readFileSync(phenotypes, "utf8").replace(/^S301\t\S+/m, "S301\tNA"));
});

describe("gwas", () => {
  it("finds the planted variants and no others, and says what it left out", async () => {
    const out = scratch();
    const title = "<script>alert(1)</script>";
    const result = await gwas(bed, out, { ...quiet, trait: "trait", covariates: ["C1"], title });
    const loci = (await result.loci.toRows()).filter(({ P }) => P <= result.threshold);
    expect(loci.map(({ name }) => name).sort()).toEqual(planted.toSorted());
    expect(Math.abs(result.inflation - 1)).toBeLessThan(0.1);

    const tables = await readParquet(out);
    const excluded = async (table) =>
      Object.fromEntries(
        (await tables.get(table).toRows())
          .filter((row) => row.excluded)
          .map((row) => [row.name, row.excluded]),
      );
    const samples = await excluded("sample_qc");
    expect(samples).toMatchObject({ S101: "call rate", S201: "heterozygosity", S301: "no phenotype" });
    for (let parent = 1; parent <= RELATIVES; parent++)
      expect([samples[`S${parent}`], samples[`S${parent + RELATIVES}`]].filter(Boolean)).toEqual(["related"]);
    expect(result.samples).toBe(SAMPLES - RELATIVES - 3);
    const variants = await excluded("variant_qc");
    expect(variants).toMatchObject({ rs1: "call rate", rs2: "Hardy-Weinberg", rs3: "frequency" });

    const lines = gunzipSync(readFileSync(join(out, "associations.tsv.gz")))
      .toString()
      .trimEnd()
      .split("\n");
    expect(lines.length - 1).toBe(VARIANTS - Object.keys(variants).length);
    const report = readFileSync(result.report, "utf8");
    for (const name of planted) expect(report).toContain(`<td>${name}</td>`);
    expect(report).not.toMatch(/<script|NaN|undefined|(src|href)="http/);
  });

  it("is confounded without components", async () => {
    const plain = await gwas(bed, scratch(), { ...quiet, trait: "trait", pcs: 0 });
    expect(plain.inflation).toBeGreaterThan(1.15);
  });

  it("tests cases and controls from the command line", async () => {
    const out = scratch();
    const run = await duckomics(
      "gwas",
      bed,
      out,
      "--phenotypes",
      phenotypes,
      "--trait",
      "status",
      "--pcs",
      "2",
    );
    expect(run).toMatchObject({ status: 0, stdout: `${join(out, "report.html")}\n` });
    expect(run.stderr).toContain("with the logistic model");
    const best = await (await readParquet(out)).get("loci").head(3).pull("name");
    expect(best.toSorted()).toEqual(planted.toSorted());
  });

  it.each([
    [{ trait: "height" }, /"height"/],
    [{ trait: "trait", covariates: ["age"] }, /"age"/],
    [{ trait: "trait", maf: 0.9 }, /No variant passes quality control/],
    [{ trait: "trait", pcs: 1.5 }, /pcs must be a whole number/],
    [{ trait: "trait", mixd: true }, /mixed/],
  ])("refuses %o, and writes nothing", async (options, message) => {
    const out = scratch();
    await expect(gwas(bed, out, { ...quiet, ...options })).rejects.toThrow(message);
    expect(existsSync(out)).toBe(false);
  });
});

describe("plots", () => {
  const uniform = (count) => {
    const rows = Int32Array.from({ length: count }, (_, i) => i);
    const P = Float64Array.from(rows, (i) => (((i * 7919) % count) + 0.5) / count);
    return frame({ CHROM: Array.from(rows, (i) => ["X", "10", "2"][i % 3]), POS: rows, P });
  };

  it("put chromosomes in their usual order, and stay small", async () => {
    const svg = await plotManhattan(uniform(200_000));
    expect([...svg.matchAll(/>(X|10|2)<\/text>/g)].map((match) => match[1]).slice(-3)).toEqual([
      "2",
      "10",
      "X",
    ]);
    expect(svg.length).toBeLessThan(400_000);
  });

  it("show the inflation factor", async () => {
    expect(await plotQQ(uniform(1000))).toContain("λ = 1.000");
    // R: qchisq(0.25, 1, lower.tail = FALSE) / qchisq(0.5, 1)
    expect(inflationFactor([0.1, null, 0.25, 0.9])).toBeCloseTo(1.3233037 / 0.4549364, 5);
  });

  it("draw p-values of 0 and none at all, and refuse what is no p-value", async () => {
    for (const plot of [plotManhattan, plotQQ]) {
      const draw = (P) => plot(frame({ CHROM: ["1", "1"], POS: [1, 2], P: Float64Array.from(P) }));
      expect(await draw([0, 1])).not.toMatch(/NaN|Infinity/);
      expect(await draw([Number.NaN, Number.NaN])).not.toMatch(/NaN|Infinity/);
      await expect(draw([0.5, 7])).rejects.toThrow("from 0 to 1");
    }
  });
});

it("the viewer draws the line of significance where gwas did, which for a panel is not 5e-8", async () => {
  const out = scratch();
  const { threshold, variants } = await gwas(samplePath("people.bed"), out, {
    ...quiet,
    phenotypes: samplePath("people.tsv"),
    trait: "height",
    panel: true,
    mixed: false,
    pcs: 0,
  });
  expect(threshold).toBe(0.05 / variants);
  const { scan } = await scanOf(await readParquet(out), {});
  expect(scan.threshold).toEqual({ score: -Math.log10(threshold), label: "p = 4.5e-5" });
});
