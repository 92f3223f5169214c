import { readFileSync, writeFileSync } from "node:fs";
import { useScratch } from "@duckomics/testing";
import { simulateCohort } from "@duckomics/testing/simulate-cohort";
import { importExperiment, polygenicScores, sampleQC, variantQC } from "duckomics";
import { expect, it } from "vitest";

const scratch = useScratch();

// Among this many samples, a task adds up three batches of variants.
it("QC and scores of 100,000 samples equal plain sums over the .bed file", async () => {
  const [samples, variants, prefix] = [100_000, 700, scratch("many")];
  simulateCohort(prefix, { samples, variants, chromosomes: ["1"] });
  const bed = readFileSync(`${prefix}.bed`).subarray(3);
  const [missing, hets, scores] = [0, 0, 0].map(() => new Float64Array(samples));
  const [frequencies, dosages] = [[], new Int8Array(samples)];
  const DOSAGE_OF_CODE = [2, -1, 1, 0];
  for (let variant = 0; variant < variants; variant++) {
    let [sum, called] = [0, 0];
    for (let i = 0; i < samples; i++) {
      dosages[i] = DOSAGE_OF_CODE[(bed[(variant * samples + i) >> 2] >> (2 * (i & 3))) & 3];
      if (dosages[i] < 0) missing[i]++;
      else {
        sum += dosages[i];
        called++;
      }
      if (dosages[i] === 1) hets[i]++;
    }
    frequencies.push(sum / called / 2);
    for (let i = 0; i < samples; i++)
      scores[i] += (variant + 1) * (dosages[i] < 0 ? sum / called : dosages[i]);
  }
  const sites = readFileSync(`${prefix}.bim`, "utf8").trim().split("\n");
  const weights = sites.map((line, variant) => `rs${variant + 1}\t${line.split("\t")[4]}\t${variant + 1}\n`);
  writeFileSync(`${prefix}.weights`, `ID\tA1\tBETA\n${weights.join("")}`);

  const cohort = await importExperiment(`${prefix}.bed`);
  const largestGap = (found, wanted) =>
    wanted.reduce((gap, value, i) => Math.max(gap, Math.abs(found[i] - value)), 0);
  const { CALL_RATE, N_HET } = await (await sampleQC(cohort)).toColumns();
  expect(largestGap(N_HET, hets)).toBe(0);
  expect(
    largestGap(
      CALL_RATE,
      missing.map((count) => 1 - count / variants),
    ),
  ).toBeLessThan(1e-12);
  expect(largestGap(await (await variantQC(cohort)).pull("AF"), frequencies)).toBeLessThan(1e-12);
  const found = await (await polygenicScores(cohort, `${prefix}.weights`)).scores.pull("score");
  expect(largestGap(found, scores)).toBeLessThan(1e-6);
});
