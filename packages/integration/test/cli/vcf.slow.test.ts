import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readFrame } from "@duckomics/duckdb-frame";
import { REPOSITORY, samplePath, useScratch } from "@duckomics/testing";
import { expect, it } from "vitest";
import { duckomics } from "../support/cli.js";

const scratch = useScratch();
const CALLS = samplePath("calls.vcf");
const rowsOf = async (path: string) =>
  (await (await readFrame(path)).toRows()).map((row) => Object.values(row).join(" "));

it("converts with its flags", async () => {
  const output = scratch();
  const flags =
    "--tidy --region chr1:1,000-1,500 --region chr2 --samples S2 --columns POS,FORMAT_GT --partition-by CHROM";
  const { stdout, stderr } = await duckomics("vcf", CALLS, output, ...flags.split(" "));
  expect([stdout, stderr]).toEqual(["", `Wrote 2 rows of 3 columns to ${output}.\n`]);
  expect(await rowsOf(output)).toEqual(["1200 1/1 chr1", "400 0|1 chr2"]);
});

it("reads standard input, and writes VCF again", async () => {
  const [table, back] = [scratch(), scratch("back.vcf")];
  const command = [join(REPOSITORY, "packages/integration/bin/duckomics.js"), "vcf", "-", table, "--quiet"];
  execFileSync(process.execPath, command, { input: readFileSync(CALLS) });
  await duckomics("vcf", "--to-vcf", table, back);
  expect(readFileSync(back, "utf8")).toBe(readFileSync(CALLS, "utf8").replace("./.", "./.:."));
});

it("converts a shard with a scanned schema", async () => {
  const [schema, part] = [scratch("schema.json"), scratch()];
  await duckomics("vcf", CALLS, schema, "--scan");
  await duckomics("vcf", CALLS, part, "--shard", "1/2", "--schema", schema, "--columns", "POS");
  expect(await rowsOf(part)).toEqual(["400"]);
});

it("does not take the last input for a forgotten output", async () => {
  const { status, stderr } = await duckomics("vcf", CALLS, scratch("second.vcf.gz"), "--overwrite");
  expect([status, stderr]).toEqual([1, expect.stringContaining("is named like an input")]);
});
