// The Python module unpacks both layouts of packed calls by docs/reference/format.md, and shares no code with our readers.
import { writeFileSync } from "node:fs";
import { useScratch } from "@duckomics/testing";
import { genoToParquet, importExperiment, openGeno, readDescriptor, writeParquet } from "duckomics";
import { beforeAll, expect, it } from "vitest";
import { type Printed, runScript } from "./python.js";

const scratch = useScratch();
const SAMPLES = Array.from({ length: 67 }, (_, s) => `s${s}`);
/** A file for each encoding, with the dosages of its three variants. */
const DOSAGES = [
  [0, 1, 2, null],
  [0, 0.25, 2, null, 1.5],
  [0, 4, null, 2.5, 1],
].map((values) => [1, 2, 3].map((v) => SAMPLES.map((_, s) => values[(v * s + (s >> 2)) % values.length])));
const [cohort, panel] = [scratch(), scratch()];
let read: Printed;

function save(name: string, ...rows: unknown[][]): string {
  const file = scratch(name);
  writeFileSync(file, rows.map((row) => `${row.join("\t")}\n`).join(""));
  return file;
}

beforeAll(async () => {
  const files = DOSAGES.map((variants, chromosome) =>
    save(
      "calls.vcf",
      ["##fileformat=VCFv4.3"],
      ['##FORMAT=<ID=DS,Number=A,Type=Float,Description="">'],
      [..."#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT".split(" "), ...SAMPLES],
      ...variants.map((row, v) => [
        chromosome + 1,
        v + 1,
        ...".AC...",
        "DS",
        ...row.map((value) => value ?? "."),
      ]),
    ),
  );
  await writeParquet(await importExperiment(files), cohort);
  // Their calls take 2, 4, 8 and 16 bits.
  const markers = [4, 16, 67, 67, 67, 67, 67].map((kinds, m) => [
    1,
    `m${m}`,
    m,
    ...SAMPLES.map((_, s) => ["B", "D", "H", ""][s % kinds] ?? `${m}x${s % kinds}`),
  ]);
  await genoToParquet(save("a.geno", ["Chr", "Locus", "cM", ...SAMPLES], ...markers), panel, {
    onWarning() {},
  });
  read = await runScript("read_genotypes.py", cohort, panel);
});

it("AnnData has the dosages of every encoding", async () => {
  const { resources } = await readDescriptor(cohort);
  expect(resources.at(-1)).toMatchObject({ layout: "packed_genotypes", parts: { length: 3 } });
  expect(read.anndata).toEqual(DOSAGES.flat());
});

it("Spark has those that are not zero", () => {
  const entries = DOSAGES.flat().flatMap((row, v) => row.map((value, s) => [s + 1, v + 1, value]));
  expect(read.spark).toEqual(entries.filter(([, , value]) => value !== 0));
});

it("Spark has a panel's calls, at every width", async () => {
  expect(read.bits).toEqual([2, 4, 8, 16]);
  expect(read.panel).toEqual(await (await openGeno(panel)).genotypes().toRows());
});
