import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hasShared, REPOSITORY, runProgram, samplePath, sharedPath, useScratch } from "@duckomics/testing";
import { genoToParquet, openGeno } from "@duckomics/vcf-ingest";
import { expect, it } from "vitest";
import { type Frame, readParquet, validatePackage, writeParquet } from "../../src/index.js";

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

it("packed calls are the rows of the long form, as a frame, in SQL and in a copy", async () => {
  const [packed, long, copy] = [scratch(), scratch(), scratch()];
  await genoToParquet(samplePath("ri.geno"), packed);
  await genoToParquet(samplePath("ri.geno"), long, { long: true });
  await writeParquet(await readParquet(packed), copy);
  const calls = async (dir) => (await readParquet<Map<string, Frame>>(dir)).get("genotypes")?.toRows();
  const expected = await calls(long);
  expect(expected?.length).toBeGreaterThan(4);
  expect([await calls(packed), await calls(copy)]).toEqual([expected, expected]);
  expect(await duckomics("sql", packed, "FROM genotypes")).toBe(
    await duckomics("sql", long, "FROM genotypes"),
  );
  expect(await validatePackage(packed)).toEqual([]);
});

it.each([
  ["samples", (samples) => [...samples, ...Array(40).fill("more")], "was written with"],
  ["symbols", (symbols) => symbols.slice(0, 1), "was written with"],
  ["symbols", (symbols) => symbols.map((symbol) => ({ ...symbol, dosage: 1 })), "do not agree"],
  ["markerCount", (count) => count + 1, "was written with"],
])(
  "validation notices that the %s of a panel's descriptor are not those of its calls",
  async (key, edit, message) => {
    const dir = scratch();
    await genoToParquet(samplePath("ri.geno"), dir);
    const file = join(dir, "datapackage.json");
    const descriptor = JSON.parse(readFileSync(file, "utf8"));
    descriptor.annotations.geno[key] = edit(descriptor.annotations.geno[key]);
    writeFileSync(file, JSON.stringify(descriptor));
    expect(JSON.stringify(await validatePackage(dir))).toContain(message);
  },
);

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
