import { fileURLToPath } from "node:url";
import { hasShared, runProgram, sharedPath, useScratch } from "@duckomics/testing";
import { readParquet } from "duckomics";
import { expect, it } from "vitest";

const scratch = useScratch();
const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

it.skipIf(!hasShared)("the eQTL example agrees with R on GEUVADIS", async () => {
  const inputs = [
    sharedPath("data/vcf/1kg_geuvadis_chr22.vcf.gz"),
    sharedPath("data/bulk/geuvadis_chr22_expression.bed.gz"),
  ];
  const output = scratch();
  await runProgram(process.execPath, [
    "--import",
    "tsx",
    beside("../../../examples/cis-eqtl.ts"),
    ...inputs,
    output,
  ]);
  const expected = JSON.parse(await runProgram("Rscript", [beside("cis-eqtl.R"), ...inputs]));

  const genes = [...new Set(expected.map(({ gene }) => gene))];
  const pairs = (await readParquet(output)).get("pairs");
  const ours = await pairs.filter((d, $) => $.genes.includes(d.gene), { genes }).toRows();
  expect(genes).toHaveLength(4);
  expect(genes.flatMap((name) => ours.filter(({ gene }) => gene === name))).toEqual(
    expected.map((pair) => ({ ...pair, r: pair.r === null ? null : expect.closeTo(pair.r, 10) })),
  );
});
