// Bundles a program into a folder from which no installed package can be found, and compares it with the program itself.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY, samplePath, useScratch } from "@duckomics/testing";
import { build } from "esbuild";
import { beforeAll, expect, it } from "vitest";
import { duckomicsPlugin } from "../../../../packages/integration/dist/esbuild/index.js";
import { runWith } from "../support/projects.js";

const PROGRAM = `
import { DuckomicsError } from "@duckomics/core";
import * as omics from "duckomics";

async function main([folder, vcf]) {
  const counts = [[1, 0, 2], [0, 3, 4]];
  await omics.writeParquet(new omics.SingleCellExperiment({ assays: { counts }, rowNames: ["a", "b"] }), folder + "/study");
  // HDF5 has a thread and WebAssembly of its own.
  await omics.exportExperiment(await omics.readParquet(folder + "/study"), folder + "/cells.h5ad");
  const cells = await omics.importExperiment(folder + "/cells.h5ad");
  const sums = [...(await cells.assay().rowSums())];

  const records = [];
  for (const threads of [1, 2])
    records.push((await omics.vcfToParquet(vcf, folder + "/calls" + threads + ".parquet", { threads })).rows);
  const broken = folder + "/broken.vcf";
  const fs = await import("node:fs");
  fs.writeFileSync(broken, fs.readFileSync(vcf, "utf8") + "1\\tten\\n");
  const failure = await omics.vcfToParquet(broken, folder + "/none.parquet", { threads: 1 }).catch((error) => error);

  const viewer = await omics.view(folder + "/study");
  const page = await (await fetch(viewer.url)).text();
  await viewer.close();
  console.log(JSON.stringify({ sums, records, isOurError: failure instanceof DuckomicsError, page }));
}
main(process.argv.slice(2));`;

const scratch = useScratch();
const FOLDER = join(REPOSITORY, "packages", "integration");
const answerOf = async (folder, ...args) =>
  JSON.parse(await runWith({}, folder, process.execPath, ...args, scratch("work"), samplePath("calls.vcf")));
let expected: object;

beforeAll(async () => {
  expected = await answerOf(FOLDER, "--input-type=module", "-e", PROGRAM, "program");
  expect(expected).toMatchObject({
    sums: [3, 7],
    isOurError: true,
    page: expect.stringContaining("<script"),
  });
});

it.each([
  ["esm", "app.mjs", false],
  ["cjs", "app.cjs", true],
] as const)("a program works as a bundle in the format %s", async (format, name, minify) => {
  const folder = scratch("my app #1");
  const { warnings } = await build({
    stdin: { contents: PROGRAM, resolveDir: FOLDER },
    bundle: true,
    platform: "node",
    format,
    minify,
    outfile: join(folder, name),
    plugins: [duckomicsPlugin()],
  });
  expect(warnings).toEqual([]);
  expect(await answerOf(folder, name)).toEqual(expected);
});

it.each(["esm", "cjs"] as const)(
  "without the plugin, a bundle in the format %s names the remedy",
  async (format) => {
    const [folder, name] = [scratch("app"), format === "esm" ? "app.mjs" : "app.cjs"];
    await build({
      stdin: { contents: PROGRAM, resolveDir: FOLDER },
      bundle: true,
      platform: "node",
      format,
      external: ["@duckdb/node-bindings", "@napi-rs/xattr"],
      outfile: join(folder, name),
      logLevel: "silent",
    });
    symlinkSync(join(REPOSITORY, "node_modules"), join(folder, "node_modules"));
    await expect(answerOf(folder, name)).rejects.toThrow(
      /Error: duckomics was bundled .* Add duckomicsPlugin\(\)/,
    );
  },
);
