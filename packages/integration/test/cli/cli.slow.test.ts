import { execFileSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { samplePath, useScratch } from "@duckomics/testing";
import { exportExperiment } from "duckomics";
import { beforeAll, describe, expect, it } from "vitest";
import {
  frame,
  readFrame,
  SingleCellExperiment,
  SummarizedExperiment,
  writeParquet,
} from "../../src/index.js";
import { experimentOf, simulatedCounts } from "../analyze/support.js";
import { CLI, duckomics } from "../support/cli.js";

const scratch = useScratch();
const dir = scratch("my 'study' [1]");
const sce = new SingleCellExperiment({
  assays: {
    counts: [
      [1, 0, 2],
      [0, 3, 0],
    ],
  },
  rowNames: ["=SUM(A1)", "b"],
  altExps: { ADT: new SummarizedExperiment({ assays: { counts: [[5, 6, 7]] } }) },
});
beforeAll(() => writeParquet(sce, dir));

describe("info", () => {
  it("gives the model and the shape, as text and as JSON", async () => {
    expect((await duckomics("info", dir)).stdout).toMatch(/^SingleCellExperiment 2 x 3\n {2}assays: counts/);
    const json = JSON.parse((await duckomics("info", dir, "--json")).stdout);
    expect(json).toMatchObject({ model: "single_cell_experiment", shape: [2, 3] });
  });

  it.each([
    ["calls.vcf", "vcf"],
    ["ri.geno", "geno"],
    ["filtered_feature_bc_matrix", "import"],
  ])("does not take %s for a plain table, and names the command for it", async (name, command) => {
    const stderr = expect.stringContaining(`Convert it first, with duckomics ${command}.`);
    expect(await duckomics("info", samplePath(name))).toMatchObject({ status: 1, stderr });
    expect(await duckomics("sql", samplePath(name), "FROM data")).toMatchObject({ status: 1, stderr });
  });

  it("fails with a short message on standard error", async () => {
    const { status, stdout, stderr } = await duckomics("info", scratch("absent"));
    expect([status, stdout]).toEqual([1, ""]);
    expect(stderr).toMatch(/^duckomics: .*absent: there is no such file or folder.\n$/);
  });
});

describe("sql", () => {
  const TOTALS = `SELECT __name__ AS gene, sum(value) AS total FROM counts JOIN features USING (__feature__)
    GROUP BY 1 ORDER BY total, gene;`;

  it("prints a table, JSON, and CSV that a spreadsheet will not run", async () => {
    const print = async (format) => (await duckomics("sql", dir, TOTALS, "--format", format)).stdout;
    expect(await print("table")).toBe("gene      total\n=SUM(A1)      3\nb             3\n");
    expect(JSON.parse(await print("json"))).toEqual([
      { gene: "=SUM(A1)", total: 3 },
      { gene: "b", total: 3 },
    ]);
    expect(await print("csv")).toBe("gene,total\n'=SUM(A1),3\nb,3\n");
    expect(await print("tsv")).toBe("gene\ttotal\n'=SUM(A1)\t3\nb\t3\n");
  });

  it("writes Parquet, with the result's order and types", async () => {
    const file = scratch("result.parquet");
    const query = "SELECT __name__ AS gene, [1.5, NULL] AS list FROM features ORDER BY gene DESC";
    writeFileSync(file, execFileSync(process.execPath, [CLI, "sql", dir, query, "--format", "parquet"]));
    expect(await (await readFrame(file)).pull("gene")).toEqual(["b", "=SUM(A1)"]);
    const { stdout } = await duckomics("sql", file, "FROM data LIMIT 1", "--format", "json");
    expect(JSON.parse(stdout)).toEqual([{ gene: "b", list: [1.5, null] }]);
  });

  it("reaches nested packages and lone tables", async () => {
    const nested = await duckomics(
      "sql",
      dir,
      'SELECT sum(value) AS n FROM "ADT/counts" -- all',
      "--format",
      "csv",
    );
    expect(nested.stdout).toBe("n\n18\n");
    const file = scratch("depths.parquet");
    await frame({ a: [4] }).writeParquet(file);
    expect((await duckomics("sql", file, "FROM depths NATURAL JOIN data", "--format", "csv")).stdout).toBe(
      "a\n4\n",
    );
    expect((await duckomics("sql", dir, "SHOW TABLES")).stdout).toMatch(/ADT\/counts[\s\S]*samples/);
  });

  it.each([
    ["peaks.bed", "track name=x\n1\t0\t10\n1\t20\t30\n", "sum(start)", 22],
    ["peaks.txt", "chr1\t0\t10\nchr1\t20\t30\n", "sum(start)", 22],
    ["genes.gtf", '1\tx\texon\t5\t9\t.\t+\t.\tgene_id "a";\n', "sum(start)", 5],
    ["htseq.txt", "G1\t7\nG2\t8\n", "sum(#2)", 15],
    ["years.tsv", "country\t2020\t2021\nPeru\t1\t2\n", 'sum("2021")', 2],
  ])("tells a header from a first record in %s", async (name, text, sum, total) => {
    const file = scratch(name);
    writeFileSync(file, text);
    const result = await duckomics("sql", file, `SELECT ${sum} AS n FROM data`, "--format", "csv");
    expect(result).toMatchObject({ stdout: `n\n${total}\n`, stderr: "" });
  });

  it("names what is wrong with a query", async () => {
    const { status, stderr } = await duckomics("sql", dir, "SELECT valeu FROM counts");
    expect([status, stderr]).toEqual([1, expect.stringMatching(/"valeu" not found/)]);
  });
});

it("validate passes a sound package and names the fault in a damaged one", async () => {
  const copy = scratch();
  await writeParquet(sce, copy);
  expect(await duckomics("validate", copy)).toMatchObject({ status: 0, stderr: "" });
  rmSync(join(copy, "experiment_ADT/assay_counts/part-0.parquet"));
  expect(await duckomics("validate", copy)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/ADT.*lacks the part/),
  });
});

it.each(["import", "analyze"])(
  "%s refuses a target that is taken before it reads its input",
  async (command) => {
    expect((await duckomics(command, scratch("absent"), dir)).stderr).toMatch(/already exists/);
  },
);

it.each([
  ["import", (url) => ["import", url, scratch()]],
  ["an unknown command", (url) => [url]],
  ["a wrong option", (url) => ["lake", "tables", "x", "--threads", url]],
])("%s shows no secret of a URL", async (_, args) => {
  const { status, stderr } = await duckomics(...args("https://ann:hunter2@127.0.0.1:1/a.csv?sig=hunter3"));
  expect([status, stderr]).toEqual([1, expect.stringContaining("127.0.0.1:1/a.csv")]);
  expect(stderr).not.toContain("hunter");
});

it("analyze imports counts that are not a package yet", async () => {
  const [counts, out] = [scratch(), scratch()];
  await exportExperiment(experimentOf(simulatedCounts()), counts);
  expect(await duckomics("analyze", counts, out)).toMatchObject({
    status: 0,
    stdout: `${join(out, "report.html")}\n`,
  });
});

it("demo runs the workflow, and does not overwrite unasked", async () => {
  const out = scratch();
  const { stdout, ...run } = await duckomics("demo", out, "--quiet", "--threads", "1");
  expect(run).toEqual({ status: 0, stderr: "" });
  const report = join(out, "analysis", "report.html");
  expect([stdout.trimEnd().split("\n").at(-1), existsSync(report)]).toEqual([report, true]);
  expect(existsSync(join(out, "raw", "datapackage.json"))).toBe(true);
  expect(await duckomics("demo", out)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/--overwrite/),
  });
});
