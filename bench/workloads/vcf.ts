// Variant files, as BGZF: a cohort with five FORMAT tags, and sites with twenty INFO tags.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { runProgram } from "@duckomics/testing/peers";
import { randomLcg, randomNormal } from "d3-random";
import type { Bench } from "../harness/bench.js";

const SAMPLES = 200;
const COHORT_RECORDS = 50_000;
const SITE_RECORDS = 2_000_000;
const SEED = 5;
const BASES = "ACGT";
const SITE_INTEGERS = ["AN", "DP", "NS", "MQ0", "NHOMALT", "AC_MAX"];
const SITE_FLOATS = ["MQ", "QD", "FS", "SOR", "MQRankSum", "ReadPosRankSum", "InbreedingCoeff", "VQSLOD"];

type Random = () => number;

/** 200 samples x 50,000 records of GT:AD:DP:GQ:PL on one contig. */
export function cohortWorkload(bench: Bench): Promise<string> {
  return generate(bench, "cohort", COHORT_RECORDS, cohortLines);
}

/** 2 million records without samples. */
export function sitesWorkload(bench: Bench): Promise<string> {
  return generate(bench, "sites", SITE_RECORDS, siteLines);
}

/** A workload's records ten times over, joined without inflating them. */
export async function tenTimes(bench: Bench, file: string): Promise<string> {
  const folder = await bench.data(`${basename(dirname(file))}-large`, async (staging) => {
    await runProgram("bcftools", [
      "concat",
      "--naive",
      "-o",
      join(staging, basename(file)),
      ...Array(10).fill(file),
    ]);
  });
  return join(folder, basename(file));
}

async function generate(
  bench: Bench,
  name: string,
  fullSize: number,
  lines: (records: number, random: Random) => Iterable<string>,
): Promise<string> {
  const records = Math.round(fullSize * bench.options.scale);
  const file = `${name}.vcf.gz`;
  const folder = await bench.data(`vcf-${name}-${records}`, async (staging) => {
    const output = openSync(join(staging, file), "w");
    const bgzip = spawn("bgzip", [], { stdio: ["pipe", output, "inherit"] });
    const closed = once(bgzip, "close");
    await pipeline(joined(lines(records, randomLcg(SEED))), bgzip.stdin as NodeJS.WritableStream);
    if ((await closed)[0] !== 0) throw new Error("bgzip failed.");
    closeSync(output);
    await runProgram("tabix", [join(staging, file)]);
  });
  return join(folder, file);
}

function* joined(lines: Iterable<string>): Generator<string> {
  let text = "";
  for (const line of lines) {
    text += `${line}\n`;
    if (text.length < 1 << 16) continue;
    yield text;
    text = "";
  }
  yield text;
}

function* header(
  tags: readonly [group: string, id: string, number: string, type: string][],
  samples = 0,
): Generator<string> {
  yield "##fileformat=VCFv4.2\n##contig=<ID=chr1,length=536000000>";
  yield '##FILTER=<ID=LowQual,Description="Low quality">';
  for (const [group, id, number, type] of tags)
    yield `##${group}=<ID=${id},Number=${number},Type=${type},Description="${id}">`;
  const names = Array.from({ length: samples }, (_, i) => `\tS${String(i).padStart(4, "0")}`).join("");
  yield `#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO${samples > 0 ? `\tFORMAT${names}` : ""}`;
}

/** The first seven columns. */
function site(position: number, random: Random): string {
  const base = Math.floor(4 * random());
  const alleles = `${BASES[base]}\t${BASES[(base + 1 + Math.floor(3 * random())) % 4]}`;
  const id = random() < 0.6 ? `rs${Math.floor(1e8 * random())}` : ".";
  return `chr1\t${position}\t${id}\t${alleles}\t${(5000 * random() ** 3).toFixed(2)}\t${random() < 0.9 ? "PASS" : "LowQual"}`;
}

function* cohortLines(records: number, random: Random): Generator<string> {
  const depthOf = randomNormal.source(random)(30, 7);
  yield* header(
    [
      ["INFO", "AC", "A", "Integer"],
      ["INFO", "AF", "A", "Float"],
      ["INFO", "AN", "1", "Integer"],
      ["INFO", "DP", "1", "Integer"],
      ["FORMAT", "GT", "1", "String"],
      ["FORMAT", "AD", "R", "Integer"],
      ["FORMAT", "DP", "1", "Integer"],
      ["FORMAT", "GQ", "1", "Integer"],
      ["FORMAT", "PL", "G", "Integer"],
    ],
    SAMPLES,
  );
  for (let record = 0, position = 0; record < records; record++) {
    const frequency = 0.5 * random() ** 3;
    let [calls, count, total, totalDepth] = ["", 0, 0, 0];
    for (let sample = 0; sample < SAMPLES; sample++) {
      if (random() < 0.02) {
        calls += "\t./.:.:.:.:.";
        continue;
      }
      const copies = Number(random() < frequency) + Number(random() < frequency);
      const depth = Math.max(1, Math.round(depthOf()));
      calls += `\t${genotype(copies, depth, random)}`;
      count += copies;
      total += 2;
      totalDepth += depth;
    }
    position += 1 + Math.floor(200 * random());
    const info = `AC=${count};AF=${(count / total).toFixed(4)};AN=${total};DP=${totalDepth}`;
    yield `${site(position, random)}\t${info}\tGT:AD:DP:GQ:PL${calls}`;
  }
}

/** Likelihoods grow with the reads against a genotype, with noise for their quality. */
function genotype(copies: number, depth: number, random: Random): string {
  const alt = copies === 1 ? Math.round(depth * (0.35 + 0.3 * random())) : (copies * depth) / 2;
  const against = (reads: number, weight: number): number =>
    Math.round(reads * weight * (0.8 + 0.4 * random()));
  const likelihoods = [against(alt, 30), copies === 1 ? 0 : against(depth, 3), against(depth - alt, 30)];
  likelihoods[copies] = 0;
  const quality = Math.min(99, ...likelihoods.filter((_, i) => i !== copies));
  return `${["0/0", "0/1", "1/1"][copies]}:${depth - alt},${alt}:${depth}:${quality}:${likelihoods.join(",")}`;
}

function* siteLines(records: number, random: Random): Generator<string> {
  const normal = randomNormal.source(random)();
  yield* header([
    ["INFO", "AC", "A", "Integer"],
    ["INFO", "AF", "A", "Float"],
    ...SITE_INTEGERS.map((id): [string, string, string, string] => ["INFO", id, "1", "Integer"]),
    ...SITE_FLOATS.map((id): [string, string, string, string] => ["INFO", id, "1", "Float"]),
    ["INFO", "culprit", "1", "String"],
    ["INFO", "GENE", "1", "String"],
    ["INFO", "DB", "0", "Flag"],
    ["INFO", "LCR", "0", "Flag"],
  ]);
  for (let record = 0, position = 0; record < records; record++) {
    const count = 1 + Math.floor(5000 * random() ** 6);
    let info = `AC=${count};AF=${(count / 10_000).toPrecision(3)}`;
    for (let i = 0; i < SITE_INTEGERS.length; i++)
      info += `;${SITE_INTEGERS[i]}=${Math.floor(10 ** (1 + (i % 4)) * random())}`;
    for (let i = 0; i < SITE_FLOATS.length; i++)
      info += `;${SITE_FLOATS[i]}=${Math.round(100 * (1 + i) * normal()) / 100}`;
    info += `;culprit=${SITE_FLOATS[Math.floor(4 * random())]};GENE=GENE${record >> 9}`;
    if (random() < 0.5) info += ";DB";
    if (random() < 0.05) info += ";LCR";
    position += 1 + Math.floor(40 * random());
    yield `${site(position, random)}\t${info}`;
  }
}
