import { associate, describeTrait, Embedding, MAX_MIXED_SAMPLES } from "duckomics";
import { describe, expect, it } from "vitest";
import { cohortOf, maxDifference, randomData } from "../support/association.js";

const SAMPLES = 150;
const { random, normal, column, variants: draw } = randomData(2, SAMPLES);
const variants = [...draw("1", 40, 0), ...draw("2", 40), ...draw("X", 3), ...draw("Y", 3)];
const age = column(() => 50 + 10 * normal());
const status = column(() => Number(random() < 0.4));
const colData = {
  height: column((i) => 2 * variants[0].dosages[i] + age[i] / 10 + normal()),
  exact: column((i) => variants[1].dosages[i] + 1e-3 * normal()),
  age,
  months: age.map((years) => 12 * years + 6),
  seconds: age.map((years) => 1e12 + 3e7 * years),
  site: column(() => "here"),
  batch: column((i) => `b${i % 4}`),
  centre: column((i) => `c${i % 2}`),
  stray: column((i) => (i === 7 ? "unknown" : String(i))),
  SEX: column((i) => 1 + (i % 2)),
  status,
  plink: status.map((code) => code + 1),
  flag: status.map(Boolean),
  word: status.map((code) => (code ? "Case" : "control")),
  gaps: status.map((code, i) => [0, -9][i] ?? code + 1),
};
const cohort = await cohortOf(variants, colData);
const test = async (options, data = cohort) => (await associate(data, options)).toRows();
const differenceOf = (ours, theirs): number =>
  maxDifference(
    ours.map(({ BETA }, i) => [BETA, theirs[i].BETA]),
    1e-3,
  );

describe("associate", () => {
  it("gives the effect of ALT, in a row for each variant", async () => {
    const rows = await test({ phenotype: "height" });
    const x = variants[0].dosages;
    const mean = x.reduce((sum, value) => sum + value) / SAMPLES;
    const sum = (y: number[]): number => x.reduce((total, value, i) => total + (value - mean) * y[i], 0);
    expect(rows.map(({ name }) => name)).toEqual(await cohort.rowNames());
    expect(rows[0]).toMatchObject({ CHROM: "1", POS: 1000, N: SAMPLES, TEST: "linear", NOTE: null });
    expect([rows[0].AF, rows[0].BETA]).toEqual([
      expect.closeTo(mean / 2, 12),
      expect.closeTo(sum(colData.height) / sum(x), 12),
    ]);
    expect(rows[85].N).toBe(variants[85].dosages.filter((call, i) => i % 2 === 0 && call >= 0).length);
  });

  it("keeps the logarithm of a p-value that underflows", async () => {
    const { P, NEG_LOG10_P, STAT } = (await test({ phenotype: "exact" }))[1];
    expect(P).toBe(0);
    // Far out, the tail is that of (1 + t² / df)^(-df / 2).
    expect(Math.abs(NEG_LOG10_P - 74 * Math.log10(1 + STAT ** 2 / 148))).toBeLessThan(2);
  });

  it("reads each way of coding cases", async () => {
    const wanted = await test({ phenotype: "status" });
    expect(wanted[0].TEST).toBe("logistic");
    for (const phenotype of ["plink", "flag", "word"]) expect(await test({ phenotype })).toEqual(wanted);
    const warnings = [];
    const rows = await test({ phenotype: "gaps", onWarning: (text) => warnings.push(text) });
    const cols = [...status.keys()].slice(2);
    expect(rows).toEqual(await test({ phenotype: "status" }, cohort.subset({ cols })));
    expect(warnings).toEqual([expect.stringContaining("as in PLINK")]);
    const cases = status.slice(2).filter(Boolean).length;
    expect(await describeTrait(cohort, { phenotype: "gaps" })).toEqual({
      model: "logistic",
      samples: Int32Array.from(cols),
      cases,
      controls: SAMPLES - 2 - cases,
    });
  });

  it.each(["linear", "logistic", "mixed"])(
    "fits a %s model whatever the units and the order",
    async (model) => {
      const options = { model, phenotype: model === "logistic" ? "status" : "height" };
      const wanted = await test({ ...options, covariates: ["age", "batch"] });
      const components = Embedding.fromRows(age.map((years) => [years]));
      expect(
        differenceOf(await test({ ...options, covariates: ["centre", "batch", "seconds"] }), wanted),
      ).toBeLessThan(1e-4);
      expect(
        differenceOf(await test({ ...options, covariates: ["batch"], components }), wanted),
      ).toBeLessThan(1e-4);
      const reversed = cohort.subset({
        rows: [...variants.keys()].reverse(),
        cols: [...age.keys()].reverse(),
      });
      expect(
        differenceOf((await test({ ...options, covariates: ["age", "batch"] }, reversed)).reverse(), wanted),
      ).toBeLessThan(1e-4);
    },
  );

  it("leaves a variant's own chromosome out of the kinship", async () => {
    const options = { phenotype: "height", model: "mixed" };
    const own = await test({ ...options, kinshipRows: [0, 1, 2, 40, 41, 42] });
    const other = await test({ ...options, kinshipRows: [7, 40, 41, 42] });
    expect(differenceOf(own.slice(0, 40), other)).toBeLessThan(1e-4);
    expect(differenceOf(own.slice(40), other.slice(40))).toBeGreaterThan(0.1);
  });

  it("tests Y in a mixed model as if the males were all", async () => {
    const options = { phenotype: "height", model: "mixed", kinshipRows: [0, 1, 2, 3, 83] };
    const males = cohort.subset({ cols: colData.SEX.map((sex) => sex === 1) });
    expect(
      differenceOf((await test(options)).slice(83), (await test(options, males)).slice(83)),
    ).toBeLessThan(1e-4);
  });

  it.each([
    [{ covariates: ["age", "months"] }, /"months" is collinear with those before it \("age"\)/],
    [{ covariates: ["batch", "centre"] }, /"centre" is collinear/],
    [{ covariates: ["site"] }, /"site" is constant/],
    [{ covariates: ["stray"] }, /"unknown" among its numbers/],
    [{ covariates: ["height"] }, /both the phenotype and a covariate/],
    [{ covariates: "age" }, /must be an array/],
    [{ covariate: ["age"] }, /Did you mean "covariates"/],
    [{ phenotype: "age", covariates: ["months"] }, /wholly explained/],
    [{ phenotype: "stray" }, /is text, such as "unknown"/],
    [{ phenotype: "weight" }, /no column "weight"/],
    [{ model: "logistic" }, /not a case-control trait/],
    [{ firth: "always" }, /for the logistic model/],
    [{ model: "mixed", kinshipRows: [0, 1] }, /other chromosomes/],
    [{ components: Embedding.fromRows([[1], [2]]) }, /has 2 rows/],
  ])("refuses %j", async (options, message) => {
    await expect(test({ phenotype: "height", ...options })).rejects.toThrow(message);
  });

  it("refuses too few samples, and too many for a mixed model", async () => {
    await expect(test({ phenotype: "height" }, cohort.subset({ cols: [0, 1] }))).rejects.toThrow(
      /Only 2 samples/,
    );
    const cols = Array.from({ length: MAX_MIXED_SAMPLES + 1 }, (_, i) => i % SAMPLES);
    const large = test({ phenotype: "height", model: "mixed" }, cohort.subset({ cols }));
    await expect(large).rejects.toMatchObject({ code: "LIMIT_EXCEEDED" });
  });
});
