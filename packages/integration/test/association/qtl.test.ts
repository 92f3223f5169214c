import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { useScratch } from "@duckomics/testing";
import { importExperiment, mapCisQTL, qtl, readFrame, readParquet } from "duckomics";
import { expect, it } from "vitest";
import { cohortOf, randomData, sampleNames } from "../support/association.js";

const scratch = useScratch();
const SAMPLES = 80;
const { normal, column, variants: draw } = randomData(4, SAMPLES);
const variants = draw("1", 60, 0);
variants[3].dosages = column((i) => (i < 20 ? Number.NaN : i % 3));
variants[4].dosages = column(() => 2);
const cohort = await cohortOf(variants);
const batch = column((i) => ["north", "south"][i % 2]);

function write(name: string, rows: unknown[][]): string {
  const file = scratch(name);
  writeFileSync(file, rows.map((cells) => `${cells.join("\t")}\n`).join(""));
  return file;
}

// The first sample has no phenotypes, the second no covariate, and one more has no genotypes.
const measured = <T>(values: T[], stranger: T): T[] => [stranger, ...values.slice(1).reverse()];
const gene = (name: string, chromosome: string, value: (sample: number) => number): unknown[] => [
  ...[chromosome, 29_999, 30_000, name],
  ...measured(column(value), 1),
];
const bed = write("genes.bed", [
  ["#chr", "start", "end", "gene", ...measured(sampleNames(SAMPLES), "stranger")],
  gene("<b>driven", "chr1", (i) => 2 * variants[20].dosages[i] + 9 * (i % 2) + normal()),
  gene("noise", "chr1", () => normal()),
  gene("flat", "chr1", () => 1),
  gene("far", "chr2", () => normal()),
]);
const covariates = write("batches.tsv", [
  ["IID", "batch"],
  ...sampleNames(SAMPLES).map((name, i) => [name, i === 1 ? "NA" : batch[i]]),
  ["stranger", "north"],
]);
const quiet = { onWarning: () => undefined };

it("filters, maps every phenotype, and says what was left out", async () => {
  const [out, warnings] = [scratch(), []];
  const onWarning = (text: string) => warnings.push(text);
  const result = await qtl(cohort, bed, out, { covariates, permutations: 200, nominal: 1e-4, onWarning });
  expect(result).toMatchObject({ samples: SAMPLES - 2, tested: 2, significant: 1 });
  expect(warnings.join("\n")).toMatch(/no genotypes: "stranger".*no phenotypes: "s0".*lack a covariate/s);

  const rows = await result.qtls.toRows();
  const clean = cohort
    .with({ colData: { batch } })
    .subset({ rows: variants.map((_, i) => i !== 3 && i !== 4), cols: column((i) => i > 1) });
  const direct = await mapCisQTL(clean, await importExperiment(bed), {
    covariates: ["batch"],
    permutations: 200,
    ...quiet,
  });
  expect(rows).toEqual(await direct.toRows());
  expect(rows[0]).toMatchObject({ variant: "v20", variants: 58, distance: -9000 });
  expect([...(await result.pairs.pull("variant"))]).toEqual(["v20"]);
  expect(await (await readFrame(join(out, "qtls.tsv.gz"))).toRows()).toEqual(
    rows.map((row) => ({ ...row, variant: row.variant ?? "NA", note: row.note ?? "NA" })),
  );

  const tables = await readParquet<Map<string, unknown>>(out);
  const excluded = async (name: string) =>
    (await tables.get(name).toRows())
      .filter((row) => row.excluded)
      .map((row) => `${row.name}: ${row.excluded}`);
  expect(await excluded("sample_qc")).toEqual(["s0: no phenotypes", "s1: no covariate"]);
  expect(await excluded("variant_qc")).toEqual(["v3: call rate", "v4: frequency"]);
  const report = readFileSync(result.report, "utf8");
  for (const text of ["&lt;b&gt;driven", "QQ plot", "Another 1 sample had phenotypes", "Eigenvalues"])
    expect(report).toContain(text);
  expect(report).not.toMatch(/<b>driven|NaN|undefined/);
});

it("adjusts for the components that it saves", async () => {
  const out = scratch();
  const { qtls, report } = await qtl(cohort, bed, out, { pcs: 2, permutations: 0, callRate: 0, ...quiet });
  const samples = await (await readParquet<Map<string, unknown>>(out)).get("sample_qc").toRows();
  const colData = { a: samples.map(({ PC1 }) => PC1), b: samples.map(({ PC2 }) => PC2) };
  const options = { covariates: ["a", "b"], permutations: 0, ...quiet };
  const [wanted] = await (
    await mapCisQTL(cohort.with({ colData }), await importExperiment(bed), options)
  ).toRows();
  expect((await qtls.toRows())[0].slope).toBeCloseTo(wanted.slope, 10);
  expect(readFileSync(report, "utf8")).not.toMatch(/QQ plot|NaN|undefined/);
});

it("writes a report when no phenotype can be tested", async () => {
  const flat = (await importExperiment(bed)).subset({ rows: [2, 3] });
  const { tested, report } = await qtl(cohort, flat, scratch(), quiet);
  expect(tested).toBe(0);
  expect(readFileSync(report, "utf8")).not.toMatch(/NaN|undefined/);
});

it.each([
  [cohort, {}, /phenotypes have no genomic positions/],
  [bed, { maf: 0.6 }, /No variant passes/],
  [bed, { pcs: 500 }, /pcs is 500/],
  [bed, { permutation: 10 }, /Did you mean "permutations"/],
])("refuses case %#, and writes nothing", async (phenotypes, options, message) => {
  const out = scratch();
  await expect(qtl(cohort, phenotypes, out, { ...options, ...quiet })).rejects.toThrow(message);
  expect(existsSync(out)).toBe(false);
});

it("phenotypes are imported with covariates as QTLtools writes them, in columns and between spaces", async () => {
  const [bed, table] = [scratch("genes.bed"), scratch("covariates.txt")];
  writeFileSync(bed, "#chr\tstart\tend\tid\tA\tB\tC\n1\t9\t10\tg\t1\t2\t3\n");
  writeFileSync(table, "id C A B\nPC1 0.3 0.1 0.2\n");
  const phenotypes = await importExperiment(bed, { samples: table });
  expect(await phenotypes.colData.pull("PC1")).toEqual([0.1, 0.2, 0.3]);
});
