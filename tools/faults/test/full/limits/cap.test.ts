import { samplePath, useScratch } from "@duckomics/testing";
import { expect, test } from "vitest";
import { underCap } from "../../../src/capped.js";

const scratch = useScratch();

test("ordinary work fits under the cap", async () => {
  const work = `
    await duckomics.writeParquet(await duckomics.importExperiment(args[0]), args[1]);
    await (await duckomics.readParquet(args[1])).assay("counts").colSums();
    await duckomics.vcfToParquet(args[2], args[3]);`;
  const paths = [
    samplePath("filtered_feature_bc_matrix"),
    scratch(),
    samplePath("calls.vcf"),
    scratch("v.parquet"),
  ];
  expect(await underCap(work, ...paths)).toEqual({ code: "OK", message: "" });
});

test("the cap holds", async () => {
  expect(await underCap("new Uint8Array(2 ** 31).fill(1)")).toMatchObject({ code: "RangeError" });
});
