// Single-cell counts: 28,000 genes x 25,000 cells with about 35 million entries, and ten groups of cells.
import { closeSync, openSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { DuckDBMatrix, type EntryBlock, matrixFromEntries, writeCoordParts } from "@duckomics/duckdb-array";
import type { Session } from "@duckomics/duckdb-frame";
import { randomLcg, randomLogNormal } from "d3-random";
import type { Bench } from "../harness/bench.js";
import { type Measurement, timeProgram } from "../harness/measure.js";

export const GENES = 28_000;
export const GROUPS = 10;
export const CELLS = 25_000;
const SEED = 1;
/** The molecules of a typical cell. */
const DEPTH = 2150;
/** The share of genes whose mean is changed in any one group. */
const MARKER_SHARE = 0.05;
/** The target for the size of stored counts. */
export const MAX_BYTES_PER_ENTRY = 1.4;
export const ASSAY = { keycols: ["__feature__", "__sample__"], datacol: "value" };

export interface MatrixWorkload {
  /**
   * Holds `counts/`, an assay's Parquet parts, and `groups.i32`. Unless the workload is the large one, it also
   * holds the matrix for peers, by column and 0-based, in `pointers.i32`, `indices.i32` and `values.i32`.
   */
  readonly folder: string;
  readonly cells: number;
  /** By default `GENES`. */
  readonly genes?: number;
}

/** Generates the workload once, with `times` as many cells. */
export async function matrixWorkload(bench: Bench, times = 1): Promise<MatrixWorkload> {
  const cells = Math.round(CELLS * times * bench.options.scale);
  const folder = await bench.data(`matrix-${cells}${times > 1 ? "-large" : ""}`, async (staging) => {
    await storeCounts(countBlocks(cells), [GENES, cells], staging, times === 1);
    writeFileSync(join(staging, "groups.i32"), cellGroups(cells));
  });
  return { folder, cells };
}

export async function writeCounts(
  blocks: Iterable<EntryBlock>,
  cells: number,
  folder: string,
): Promise<void> {
  const counts = await matrixFromEntries(blocks, { shape: [GENES, cells] });
  await writeCoordParts(counts, join(folder, "counts"), ASSAY);
}

/** Fills a workload's folder from one block for each cell. */
export async function storeCounts(
  blocks: Iterable<EntryBlock>,
  shape: number[],
  folder: string,
  forPeers: boolean,
): Promise<void> {
  const counts = await matrixFromEntries(forPeers ? savedForPeers(blocks, folder) : blocks, { shape });
  await writeCoordParts(counts, join(folder, "counts"), ASSAY);
}

export function openCounts(
  { folder, cells, genes = GENES }: MatrixWorkload,
  session?: Session,
): Promise<DuckDBMatrix> {
  return DuckDBMatrix.open(join(folder, "counts"), { ...ASSAY, shape: [genes, cells], session });
}

/** Runs a script of `peers/` on a workload. It prints JSON, which is the result. */
export async function runPeer<Result>(
  program: string,
  script: string,
  { folder }: MatrixWorkload,
  ...args: string[]
): Promise<Measurement<Result>> {
  const path = fileURLToPath(new URL(`../peers/${script}`, import.meta.url));
  const run = await timeProgram(program, [path, folder, String(GENES), ...args]);
  return { ...run, result: JSON.parse(run.result) };
}

/** The same, for a script that prints its own `seconds` and `result`. */
export async function timePeer<Result>(...args: Parameters<typeof runPeer>): Promise<Measurement<Result>> {
  const { result, peakBytes } = await runPeer<Measurement<Result>>(...args);
  return { ...result, peakBytes };
}

/** The group of each cell, from 0 to 9. Later groups are smaller. */
export function cellGroups(cells: number): Int32Array {
  const random = randomLcg(SEED + 1);
  return Int32Array.from({ length: cells }, () => Math.floor(GROUPS * random() ** 1.3));
}

/** A seeded half of the cells, in order. */
export function randomHalf(cells: number): number[] {
  const random = randomLcg(SEED + 2);
  return Array.from({ length: cells }, (_, cell) => cell).filter(() => random() < 0.5);
}

/** One block for each cell, whose molecules are drawn one by one from its group's gene means. */
export function* countBlocks(cells: number): Generator<EntryBlock> {
  const random = randomLcg(SEED);
  const logNormal = randomLogNormal.source(random);
  const [geneMean, change, depth] = [logNormal(0, 2), logNormal(0, 1.5), logNormal(Math.log(DEPTH), 0.35)];
  const means = Float64Array.from({ length: GENES }, () => geneMean());
  const pools = Array.from({ length: GROUPS }, () =>
    poolOf(means.map((mean) => (random() < MARKER_SHARE ? mean * change() : mean))),
  );
  const counts = new Int32Array(GENES);
  const [rows, cols, values] = [0, 1, 2].map(() => new Int32Array(GENES));
  for (const [cell, group] of cellGroups(cells).entries()) {
    const pool = pools[group];
    for (let left = Math.ceil(depth()); left > 0; left--) counts[pool[(random() * pool.length) | 0]]++;
    let length = 0;
    for (let gene = 0; gene < GENES; gene++) {
      rows[length] = gene;
      values[length] = counts[gene];
      length += -counts[gene] >>> 31;
    }
    counts.fill(0);
    yield {
      rows: rows.subarray(0, length),
      cols: cols.subarray(0, length).fill(cell),
      values: values.subarray(0, length),
    };
  }
}

/** Each gene as often as its share of the means, so that a draw is one lookup. */
export function poolOf(means: Float64Array): Uint16Array {
  const pool = new Uint16Array(2 ** 19);
  const total = means.reduce((a, b) => a + b);
  let reached = 0;
  for (const [gene, mean] of means.entries()) {
    const start = reached;
    reached += (mean / total) * pool.length;
    pool.fill(gene, Math.round(start), Math.round(reached));
  }
  return pool;
}

/** Passes on the blocks, of which there must be one for each cell, and saves them for the peers. */
export function* savedForPeers(blocks: Iterable<EntryBlock>, folder: string): Generator<EntryBlock> {
  const [indices, values] = ["indices.i32", "values.i32"].map((name) => openSync(join(folder, name), "w"));
  const pointers = [0];
  for (const block of blocks) {
    pointers.push(pointers[pointers.length - 1] + block.values.length);
    if (block.values.length === 0) continue;
    writeSync(indices, block.rows);
    writeSync(values, block.values);
    yield block;
  }
  [indices, values].forEach(closeSync);
  writeFileSync(join(folder, "pointers.i32"), Int32Array.from(pointers));
}
