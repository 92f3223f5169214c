import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { REPOSITORY, useScratch } from "@duckomics/testing";
import { expect, it } from "vitest";
import { readPages } from "../../../docs/src/pages.js";
import { newProject, run } from "../support/projects.js";

const scratch = useScratch();
const VCF = "##fileformat=VCFv4.3\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n1\t7\t.\tA\tC\t.\t.\t.\n";

/** Installs into a new project outside the checkout, and uses it as the README says, workers included. */
async function installAndUse(...sources) {
  const project = await newProject(scratch("a project"), ...sources);
  writeFileSync(join(project, "example.js"), readPages().find(({ path }) => path === "README.md").program);
  await run(project, "node", "example.js");
  const duckomics = (...args) => run(project, "npx", "--no", "--", "duckomics", ...args);
  expect(await duckomics("demo", "study")).toContain("report.html");
  writeFileSync(join(project, "one.vcf"), VCF);
  await duckomics("vcf", "one.vcf", "one.parquet", "--threads", "2");
  expect(await duckomics("sql", "one.parquet", "SELECT POS FROM data", "--format", "csv")).toBe("POS\n7\n");
}

it("installs from packed tarballs", async () => {
  const packed = scratch();
  await run(
    REPOSITORY,
    "node_modules/.bin/pnpm",
    "--filter",
    "./packages/*",
    "pack",
    "--pack-destination",
    packed,
  );
  await installAndUse(...readdirSync(packed).map((name) => join(packed, name)));
});

it("installs from the git repository", () =>
  installAndUse(`git+${pathToFileURL(REPOSITORY).href.replace(/\/$/, "")}`));
