// Whole studies on a real standalone cluster, which must write the very bytes that one machine writes.
import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { useScratch } from "@duckomics/testing";
import { simulateCohort } from "@duckomics/testing/simulate-cohort";
import { startSparkCluster } from "@duckomics/testing/spark-cluster";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { generateStudy } from "../../dist/demo/generate-study.js";
import { findMarkers, importExperiment, readParquet, Session, writeParquet } from "../../dist/index.js";
import { CLI, duckomics } from "../support/cli.js";

const scratch = useScratch();
const SABOTAGE = new URL("../support/sabotage-worker.js", import.meta.url).href;
const DESIGN = "--batch sample --compare condition --baseline control --covariate donor".split(" ");
const sheet = await generateStudy(scratch("study"));
const cohort = scratch("cohort");
simulateCohort(cohort, { samples: 600, variants: 40_000, planted: { count: 3, share: 0.05 } });

let cluster = null;
beforeAll(async () => {
  cluster = await startSparkCluster(2);
});
afterAll(() => cluster?.[Symbol.asyncDispose]());

/** The flags for the cluster, with a new shared folder, and with workers that `sabotage` says how to break. */
function onSpark(sabotage) {
  const [shared, marks] = [dirname(scratch()), dirname(scratch())];
  const conf = { ...cluster.conf };
  if (sabotage) {
    conf["spark.executorEnv.NODE_OPTIONS"] = `--import=${SABOTAGE}`;
    conf["spark.executorEnv.SABOTAGE"] = JSON.stringify({ ...sabotage, marks });
  }
  const settings = Object.entries(conf).flatMap(([key, value]) => ["--spark-conf", `${key}=${value}`]);
  return { flags: ["--spark", cluster.master, "--spark-directory", shared, ...settings], shared, marks };
}

/** The hash of every file in the folder that holds `out`, so that anything left beside it shows too. */
function hashesAround(out) {
  const files = readdirSync(dirname(out), { recursive: true }).sort();
  const hash = (path) => createHash("sha256").update(readFileSync(path)).digest("hex");
  return files.map((file) => [
    file,
    statSync(join(dirname(out), file)).isFile() && hash(join(dirname(out), file)),
  ]);
}

async function run(command, inputs, flags) {
  const out = scratch("out");
  const { status, stderr } = await duckomics(command, ...inputs, out, ...flags, "--quiet");
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return hashesAround(out);
}

it("analyze gives the same files, though a worker is lost and tasks run twice", async () => {
  const here = await run("analyze", [sheet], DESIGN);
  const { flags, shared, marks } = onSpark({
    dieAfter: ["importSample", "gramOfShards"],
    loseMachineAfter: "multiplyShard",
  });
  expect(await run("analyze", [sheet], [...DESIGN, ...flags])).toEqual(here);
  expect(here.length).toBeGreaterThan(20);
  expect(readdirSync(marks).sort()).toEqual(["gramOfShards", "importSample", "multiplyShard"]);
  expect(readdirSync(shared)).toEqual([]);

  const { executors, failedTasks, lostExecutors } = cluster.history();
  expect(failedTasks).toBeGreaterThanOrEqual(3);
  expect(lostExecutors).toBe(1);
  expect(Object.keys(executors)).toEqual(
    expect.arrayContaining([
      "tallyEntries",
      "scoreSampleDoublets",
      "gramOfShards",
      "multiplyShard",
      "sortRun",
    ]),
  );
  expect(executors.importSample.size).toBe(2);
  await cluster.addWorker();
});

it("gwas gives the same files", async () => {
  const study = ["--phenotypes", `${cohort}.tsv`, "--trait", "trait", "--covariate", "C1", "--pcs", "3"];
  const here = await run("gwas", [`${cohort}.bed`], study);
  const { flags, shared } = onSpark();
  expect(await run("gwas", [`${cohort}.bed`], [...study, ...flags])).toEqual(here);
  expect(readdirSync(shared)).toEqual([]);
  const { executors, failedTasks } = cluster.history();
  expect(failedTasks).toBe(0);
  expect(Object.keys(executors)).toEqual(
    expect.arrayContaining(["decodePlink", "countGenotypes", "findRelatives", "multiplyGenotypes"]),
  );
  expect(executors.testVariants.size).toBe(2);
});

it("gives the same chromosomes from VCF, products, ranks and errors through the API", async () => {
  const vcfs = ["1", "2"].map((chromosome) => {
    const prefix = scratch(`chr${chromosome}`);
    execFileSync("plink2", [
      "--bfile",
      cohort,
      "--chr",
      chromosome,
      "--export",
      "vcf",
      "bgz",
      "--out",
      prefix,
    ]);
    return `${prefix}.vcf.gz`;
  });
  const broken = scratch("broken.csv");
  writeFileSync(join(dirname(broken), "counts.csv"), "gene,a,b\nx,1,2\ny,3\n");
  writeFileSync(broken, "sample,path\nfirst,counts.csv\n");
  const stored = scratch("stored");
  await writeParquet(await importExperiment(sheet), stored);

  async function work(options) {
    await using session = new Session(options);
    const out = scratch("out");
    await writeParquet(await importExperiment(vcfs, { session }), out);
    const sce = await readParquet(stored, { session });
    const counts = sce.assay("counts");
    const ranked = await findMarkers(sce, { assay: "counts", groups: "donor", testType: "wilcox" });
    return {
      genotypes: hashesAround(out),
      product: await counts
        .log1p()
        .matmul(Float64Array.from({ length: sce.shape[1] }, (_, i) => Math.sin(i))),
      markers: await Promise.all([...ranked.values()].map((table) => table.toColumns())),
      error: await importExperiment(broken, { session }).catch(({ code, message }) => ({ code, message })),
    };
  }
  const here = await work({});
  expect(here.error.message).toMatch(/counts\.csv, line 3/);
  expect(
    await work({ spark: { master: cluster.master, conf: cluster.conf, directory: dirname(scratch()) } }),
  ).toEqual(here);
  expect(Object.keys(cluster.history().executors)).toEqual(
    expect.arrayContaining(["convertPieces", "multiplyShard", "rankGenes"]),
  );
});

it("stops on Ctrl-C in the middle of a pass, and leaves nothing", async () => {
  const { flags, shared, marks } = onSpark({ hangAfter: "importSample" });
  const out = scratch("out");
  const child = spawn(process.execPath, [CLI, "analyze", sheet, out, ...flags]);
  const stderr = child.stderr.toArray();
  await vi.waitUntil(() => existsSync(join(marks, "importSample")), { timeout: 300_000 });
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([130, null]);
  expect((await stderr).join("")).toBe("duckomics: stopped.\n");
  expect([...readdirSync(dirname(out)), ...readdirSync(shared)]).toEqual([]);
});

it("refuses Spark's other flags without a master", async () => {
  const { status, stderr } = await duckomics(
    "analyze",
    sheet,
    scratch(),
    "--spark-conf",
    "spark.cores.max=2",
  );
  expect([status, stderr]).toEqual([
    1,
    "duckomics: --spark-conf and --spark-directory need --spark <master>.\n",
  ]);
});
