import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hasShared, REPOSITORY, sharedPath, useScratch } from "@duckomics/testing";
import { INSTALL_SOURCES } from "@duckomics/testing/install-sources";
import { beforeAll, describe, expect, it } from "vitest";
import { readPages } from "../../../docs/src/pages.js";
import { compile, NODE_TYPES, newProject, run } from "../support/projects.js";

const scratch = useScratch();
const VCF = "##fileformat=VCFv4.3\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n1\t7\t.\tA\tC\t.\t.\t.\n";

const CLI = join(REPOSITORY, "packages", "integration", "bin", "duckomics.js");
/** Compiles only if the types of one package reach those of another, and have not become `any`. */
const WRONG_TYPE = `
// @ts-expect-error
export const sums: ReturnType<import("duckomics").DuckDBMatrix["rowSums"]> = "text";
`;

const VIEW = `
import { view } from "duckomics";
const { url, close } = await view("study/analysis");
const files = await Promise.all(["", "main.js", "main.css"].map((name) => fetch(url + name)));
const found = await fetch(url + "api/searchGenes", { method: "POST", body: '{"text":"resp301"}' });
console.log(JSON.stringify([...files.map(({ status }) => status), (await found.json()).map(({ key }) => key)]));
await close();
`;

describe.each(Object.keys(INSTALL_SOURCES))("installed from %s, outside the checkout", (source) => {
  const project = scratch("a project");
  const duckomics = (...args) => run(project, "npx", "--no", "--", "duckomics", ...args);
  beforeAll(
    async () => void (await newProject(project, NODE_TYPES, ...(await INSTALL_SOURCES[source](scratch())))),
    900_000,
  );

  it("has the compiled kernels, and the driver for Spark", () => {
    const files = readdirSync(join(project, "node_modules"), { recursive: true, encoding: "utf8" });
    expect(files.filter((file) => /numerics.dist.kernels\.wasm$/.test(file))).toHaveLength(1);
    expect(files.filter((file) => file.endsWith(join("core", "spark", "Driver.scala")))).toHaveLength(1);
  });

  describe.skipIf(!hasShared)("analyze on pbmc3k", () => {
    const analyze = (out, ...flags) =>
      duckomics("analyze", sharedPath("data/singlecell/pbmc3k/mtx"), out, "--keep-doublets", ...flags);
    const reference = (name) => `read_csv('${sharedPath("expected/pbmc3k", `${name}.tsv.gz`)}')`;
    const numbers = async (out, query) =>
      (await duckomics("sql", out, query, "--format", "csv")).split("\n")[1].split(",").map(parseFloat);

    it("has scuttle's metrics, and discards the same cells", async () => {
      await analyze("pbmc-qc");
      const query = `
        SELECT count(*) FILTER (a.sum = b.sum AND a.detected = b.detected AND a.discard = b.discard),
          max(abs(a.subsets_Mito_percent - b.subsets_Mito_percent))
        FROM analysis__qc a JOIN ${reference("cells")} b ON cell = name`;
      expect(await numbers("pbmc-qc", query)).toEqual([2700, expect.closeTo(0, 7)]);
    });

    it("has scran's variances and irlba's first component, when it keeps every cell as they did", async () => {
      await analyze("pbmc-all", "--nmads", "1000");
      const [genes, error] = await numbers(
        "pbmc-all",
        `SELECT count(*), max(abs(a.total - b.total)) FROM features a JOIN ${reference("modelGeneVar")} b ON __name__ = name`,
      );
      expect([genes]).toEqual(await numbers("pbmc-all", `SELECT count(*) FROM ${reference("modelGeneVar")}`));
      expect(error).toBeLessThan(1e-8);
      const [cells, correlation, ratio] = await numbers(
        "pbmc-all",
        `SELECT count(*), abs(corr(PCA[1], PC1)), var_samp(PCA[1]) / var_samp(PC1)
        FROM sample_embeddings JOIN samples USING (__sample__) JOIN ${reference("pcaScores")} ON samples.__name__ = name`,
      );
      expect(cells).toBe(2700);
      expect(correlation).toBeGreaterThan(1 - 1e-3);
      expect(Math.abs(ratio - 1)).toBeLessThan(1e-3);
    });
  });

  it("runs gwas, and finds what the checkout finds", async () => {
    const flags = ["--phenotypes", "people.tsv", "--trait", "height", "--covariate", "age"];
    const inCheckout = (...args) => run(project, process.execPath, CLI, ...args);
    const scan = async (command, out) => {
      await command("gwas", "people.bed", out, ...flags);
      return command("sql", out, "SELECT name, P FROM associations ORDER BY P, name", "--format", "csv");
    };
    const found = await scan(duckomics, "height");
    expect(found.split("\n").length).toBeGreaterThan(100);
    expect(found).toBe(await scan(inCheckout, "expected"));
    expect(readFileSync(join(project, "height", "report.html"), "utf8")).toContain("<svg");
  });

  it("works as the README says, types and workers included", async () => {
    const { program } = readPages().find(({ path }) => path === "README.md");
    writeFileSync(join(project, "example.ts"), program + WRONG_TYPE);
    await compile(project, "example.ts");
    await run(project, "node", "example.js");
    expect(await duckomics("demo", "study")).toContain("report.html");
    writeFileSync(join(project, "view.js"), VIEW);
    expect(JSON.parse(await run(project, "node", "view.js"))).toEqual([200, 200, 200, ["RESP301"]]);
    writeFileSync(join(project, "one.vcf"), VCF);
    await duckomics("vcf", "one.vcf", "one.parquet", "--threads", "2");
    expect(await duckomics("sql", "one.parquet", "SELECT POS FROM data", "--format", "csv")).toBe("POS\n7\n");
  });
});
