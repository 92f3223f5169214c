import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hasShared, REPOSITORY, runProgram, sharedPath, useScratch } from "@duckomics/testing";
import { openGeno } from "@duckomics/vcf-ingest";
import { expect, it } from "vitest";

const scratch = useScratch();
const duckomics = (...args: string[]) =>
  runProgram(process.execPath, [join(REPOSITORY, "packages/integration/bin/duckomics.js"), ...args]);

it("duckomics geno writes a valid package from a .geno file", async () => {
  const [file, dir, database] = [scratch("hs.geno"), scratch(), scratch("hs.duckdb")];
  writeFileSync(file, "Chr\tLocus\tcM\ta\tb\n1\tm\t0\t1\t-1\n");
  await duckomics("geno", file, dir, "--long", "--mat", "1", "--pat", "-1", "--database", database);
  expect(await (await openGeno(dir)).genotypes().pull("dosage")).toEqual([0, 2]);
  expect(await duckomics("validate", dir)).toContain("is valid");
  expect(await duckomics("info", dir)).toContain("genotypes_long");
  expect(existsSync(database)).toBe(true);
});

it.skipIf(!hasShared)("duckomics geno exports a version of a store", async () => {
  const dir = scratch();
  await duckomics(
    "geno",
    sharedPath("data/geno/lmdb/store"),
    dir,
    "--dataset",
    "B6D2F2",
    "--store-version",
    "4",
  );
  expect((await openGeno(dir)).info[0].store?.version).toBe(4);
});
