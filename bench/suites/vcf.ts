// VCF to Parquet, beside bcftools (to BCF), bio2zarr (to Zarr) and polars-bio (to Parquet).

import { mkdtempSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { crc32 } from "node:zlib";
import { defaultSession, id, joinSql, sql, toValues } from "@duckomics/duckdb-frame/engine";
import { PYTHON, runProgram } from "@duckomics/testing/peers";
import { hasShared, sharedPath } from "@duckomics/testing/shared-data";
import { vcfToParquet } from "duckomics";
import { type Bench, checkAnswers } from "../harness/bench.js";
import { CLI, type Measurement, timeIsolated, timeProgram } from "../harness/measure.js";
import { cohortWorkload, sitesWorkload, tenTimes } from "../workloads/vcf.js";

interface Workload {
  readonly name: string;
  readonly file: string;
  readonly tidy: boolean;
  /** An INFO tag of one integer, which is summed to check the answer. */
  readonly tag: string;
  readonly hasTargets: boolean;
}

const peer = (name: string): string => fileURLToPath(new URL(`../peers/${name}`, import.meta.url));

export default async function vcf(bench: Bench): Promise<void> {
  const generated: Workload[] = [
    { name: "cohort", file: await cohortWorkload(bench), tidy: true, tag: "DP", hasTargets: true },
    { name: "sites", file: await sitesWorkload(bench), tidy: false, tag: "DP", hasTargets: true },
  ];
  const workloads = [...generated];
  if (hasShared) {
    const file = sharedPath("data/vcf/1kg_geuvadis_chr22.vcf.gz");
    workloads.push({ name: "GEUVADIS", file, tidy: true, tag: "AN", hasTargets: false });
  } else console.log("- GEUVADIS: skipped, since the shared data is not here");

  for (const workload of workloads) {
    for (const [name, compare] of Object.entries(COMPARISONS)) {
      await bench.section(`${workload.name} ${name}`, () =>
        bench.scratch((folder) => compare(bench, workload, folder)),
      );
    }
  }
  for (const small of bench.options.large ? generated : []) {
    const workload = { ...small, file: await tenTimes(bench, small.file) };
    await bench.section(`${workload.name} large`, () =>
      bench.scratch(async (folder) => {
        const { peakBytes = 0, result } = await convert(workload, folder, 2, 1);
        const once = await answers(
          small,
          (await convert(small, mkdtempSync(join(folder, "once-")), 2, 1)).result,
        );
        checkAnswers(
          workload.name,
          await answers(workload, result),
          once.map((answer) => 10 * answer),
          0,
        );
        bench.figure(`${workload.name} at ten times the records, peak memory`, peakBytes / 1e9, "GB", 1.5);
      }),
    );
  }
}

const COMPARISONS: Record<string, (bench: Bench, workload: Workload, folder: string) => Promise<void>> = {
  async bcftools(bench, workload, folder) {
    const { name, file, tidy, tag, hasTargets } = workload;
    const bcf = join(folder, "peer.bcf");
    const ours = await convert(workload, folder, 2);
    const theirs = await median(3, () =>
      timeProgram("bcftools", ["view", "--threads", "2", "-Ob", "-o", bcf, file]),
    );
    const lines = (await runProgram("bcftools", ["query", "-f", `%POS %${tag}\\n`, bcf]))
      .trimEnd()
      .split("\n");
    const sum = (i: number): number =>
      lines.reduce((total, line) => total + (Number(line.split(" ")[i]) || 0), 0);
    checkAnswers(name, await answers(workload, ours.result), [lines.length, sum(0), sum(1)], 0);
    if (tidy)
      checkAnswers(`${name}, genotypes`, await genotypeCounts(ours.result), await peerGenotypeCounts(bcf), 0);
    bench.compare(name, ours, "bcftools", theirs, hasTargets ? 0.5 : undefined);
    const [size, peerSize] = [ours.result, bcf].map((path) => statSync(path).size);
    bench.figure(
      `${name}, ${(size / 1e6).toFixed(1)} MB of Parquet`,
      size / peerSize,
      "times the BCF",
      tidy ? 1 : undefined,
    );
  },

  async threads(bench, workload, folder) {
    const on = (threads: number): Promise<Measurement<number>> =>
      median(3, () => timeIsolated(new URL(import.meta.url), "convertOn", threads, workload, folder));
    const [two, one] = [await on(2), await on(1)];
    checkAnswers(workload.name, [two.result], [one.result], 0);
    bench.compare(
      `${workload.name} on two threads`,
      two,
      "one thread",
      one,
      workload.hasTargets ? 1 / 1.8 : undefined,
    );
    // Above, V8's compiler and collector have the second core to themselves.
    const confined = await median(3, () =>
      timeIsolated<number>(new URL(import.meta.url), "convertOnOneCore", workload, folder),
    );
    checkAnswers(workload.name, [two.result], [confined.result], 0);
    bench.compare(`${workload.name} on two cores`, two, "confined to one core", confined);
  },

  async bio2zarr(bench, workload, folder) {
    const store = join(folder, "peer.vcz");
    const ours = await convert(workload, folder, 2, 1);
    const theirs = await timeProgram(join(dirname(PYTHON), "vcf2zarr"), [
      "convert",
      "-Q",
      "-p",
      "2",
      workload.file,
      store,
    ]);
    const found = JSON.parse(await runProgram(PYTHON, [peer("vcf-zarr-answers.py"), store]));
    checkAnswers(workload.name, (await answers(workload, ours.result)).slice(0, 2), found, 0);
    bench.compare(workload.name, ours, "bio2zarr", theirs, workload.name === "cohort" ? 1 / 3 : undefined);
  },

  async "polars-bio"(bench, workload, folder) {
    const ours = await convert(workload, folder, 2, 1);
    const run = await timeProgram(PYTHON, [
      peer("vcf-polars-bio.py"),
      workload.file,
      join(folder, "peer.parquet"),
    ]);
    const { seconds, answers: found } = JSON.parse(run.result);
    checkAnswers(workload.name, (await answers(workload, ours.result)).slice(0, 2), found, 0);
    bench.compare(workload.name, ours, "polars-bio", { ...run, seconds });
  },
};

/** The library call alone, for `timeIsolated`. The result is a checksum of the Parquet file. */
export async function convertOn(threads: number, { file, tidy }: Workload, folder: string): Promise<number> {
  const { path } = await vcfToParquet(file, join(mkdtempSync(join(folder, "run-")), "ours.parquet"), {
    tidyFormat: tidy,
    threads,
  });
  return crc32(readFileSync(path));
}

/** The same on one thread, with all of the process on the core that it is on now. */
export async function convertOnOneCore(workload: Workload, folder: string): Promise<number> {
  const core = (await runProgram("ps", ["-o", "psr=", "-p", String(process.pid)])).trim();
  await runProgram("taskset", ["--all-tasks", "--cpu-list", "--pid", core, String(process.pid)]);
  return convertOn(1, workload, folder);
}

/** Runs the command, start-up included. The result is the Parquet file. */
async function convert(
  { file, tidy }: Workload,
  folder: string,
  threads: number,
  runs = 3,
): Promise<Measurement<string>> {
  let made = 0;
  return median(runs, async () => {
    const output = join(folder, `ours-${threads}-${made++}.parquet`);
    const flags = ["--quiet", "--threads", String(threads), ...(tidy ? ["--tidy"] : [])];
    return { ...(await timeProgram(process.execPath, [CLI, "vcf", file, output, ...flags])), result: output };
  });
}

async function median<T>(runs: number, run: () => Promise<Measurement<T>>): Promise<Measurement<T>> {
  const measured: Measurement<T>[] = [];
  while (measured.length < runs) measured.push(await run());
  return measured.sort((a, b) => a.seconds - b.seconds)[runs >> 1];
}

/** The number of records, and the sums of their positions and of the workload's tag. */
async function answers({ tidy, tag }: Workload, parquet: string): Promise<number[]> {
  const firstSample = tidy
    ? sql`WHERE SAMPLE_ID = (SELECT SAMPLE_ID FROM read_parquet(${parquet}) LIMIT 1)`
    : sql``;
  const sums = ["POS", `INFO_${tag}`].map((name) => sql`sum(${id(name)})::BIGINT`);
  const { columns } = await defaultSession().query(
    sql`SELECT count(*), ${joinSql(sums)} FROM read_parquet(${parquet}) ${firstSample}`,
  );
  return columns.map((column) => toValues<number>(column)[0]);
}

/** How many calls have no alternative allele, and how many have one. */
async function genotypeCounts(parquet: string): Promise<number[]> {
  const { columns } = await defaultSession().query(sql`
    SELECT count(*) FILTER (FORMAT_GT IN ('0/0', '0|0')), count(*) FILTER (FORMAT_GT IN ('0/1', '0|1'))
    FROM read_parquet(${parquet})`);
  return columns.map((column) => toValues<number>(column)[0]);
}

async function peerGenotypeCounts(bcf: string): Promise<number[]> {
  const calls = await runProgram("bcftools", ["query", "-f", "[%GT ]", bcf]);
  return [/0[/|]0 /g, /0[/|]1 /g].map((pattern) => {
    let count = 0;
    while (pattern.test(calls)) count++;
    return count;
  });
}
