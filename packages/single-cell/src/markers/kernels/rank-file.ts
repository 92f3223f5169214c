// Ranking gives all pairs of groups for a few genes, and a test needs all genes for a few pairs. The statistics grow
// with the square of the groups, so they are turned in a temporary file, which the threads read themselves.
import { closeSync, openSync, readSync, writeSync } from "node:fs";
import { fileError, type KernelScope } from "@duckomics/core";
import { Workspace } from "@duckomics/numerics";
import { createRanker, type SparseRows } from "@duckomics/numerics/statistics";
import type { Strata } from "./strata.js";

/** Where the ranker has each statistic, and whether it is that of the second stratum against the first. */
const STATISTICS = {
  wins: { source: "wins", isReversed: false },
  ties: { source: "ties", isReversed: false },
  losses: { source: "wins", isReversed: true },
  reverseTies: { source: "ties", isReversed: true },
} as const;

export type RankStatistic = keyof typeof STATISTICS;

/** It holds each of the statistics in turn: for each group, for each gene, a number against each stratum. */
export interface RankFile {
  readonly path: string;
  readonly strata: Strata;
  readonly statistics: readonly RankStatistic[];
}

/** Floats hold every multiple of a half up to here. */
const MAX_EXACT_FLOAT = 2 ** 23;
/** The numbers that are read and turned at a time. */
const TILE = 2 ** 15;

type Numbers = Float32Array | Float64Array;

/** Many groups are mostly small ones, whose wins take half the room. */
function kindOf(
  { strata }: RankFile,
  statistic: RankStatistic,
): Float32ArrayConstructor | Float64ArrayConstructor {
  const fits =
    STATISTICS[statistic].source === "wins" && strata.sizes.every((size) => size * size <= MAX_EXACT_FLOAT);
  return fits ? Float32Array : Float64Array;
}

/** Where the numbers of a statistic for one group and gene start. */
function offsetsOf(file: RankFile, statistic: RankStatistic): (group: number, gene: number) => number {
  const { groups, geneCount, sizes } = file.strata;
  const bytesOf = (name: RankStatistic): number => sizes.length * kindOf(file, name).BYTES_PER_ELEMENT;
  const earlier = file.statistics.slice(0, file.statistics.indexOf(statistic));
  const start = earlier.reduce((sum, name) => sum + groups.length * geneCount * bytesOf(name), 0);
  const bytes = bytesOf(statistic);
  return (group, gene) => start + (group * geneCount + gene) * bytes;
}

function withFile(path: string, flags: string, use: (descriptor: number) => void): void {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, flags);
    use(descriptor);
  } catch (error) {
    throw fileError(error, path);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** For each of a file's statistics, the numbers of some genes, one group after another. */
export interface RankedGenes {
  readonly start: number;
  readonly statistics: readonly Numbers[];
}

/** The kernel that ranks the cells in the genes from `start` on. */
export function rankGenes(
  { layout, cellStrata, shift }: { layout: RankFile; cellStrata: Int32Array; shift: number },
  scope: KernelScope,
): (rows: SparseRows & { start: number }) => RankedGenes {
  const {
    sizes,
    groups: { length: groups },
  } = layout.strata;
  const rank = createRanker(Workspace.open(scope), { strata: cellStrata, sizes, groups, shift });
  const places = new Int32Array(sizes.length);
  return (rows) => {
    const sums = rank(rows);
    const perGroup = sizes.length * (rows.pointers.length - 1);
    const statistics = layout.statistics.map((statistic) => {
      const { source, isReversed } = STATISTICS[statistic];
      const numbers = new (kindOf(layout, statistic))(groups * perGroup);
      for (let group = 0; group < groups; group++) {
        for (let b = 0; b < sizes.length; b++)
          places[b] = isReversed ? b * groups + group : (b - (b % groups) + group) * groups + (b % groups);
        pickFromEachGene(numbers.subarray(group * perGroup), sums[source], sizes.length * groups, places);
      }
      return numbers;
    });
    return { start: rows.start, statistics };
  };
}

/** Writes some genes' part of the file, which must exist. */
export function writeRankedGenes(file: RankFile, { start, statistics }: RankedGenes): void {
  const groups = file.strata.groups.length;
  withFile(file.path, "r+", (descriptor) => {
    for (const [i, numbers] of statistics.entries()) {
      const [offsetOf, bytes] = [offsetsOf(file, file.statistics[i]), numbers.byteLength / groups];
      for (let group = 0; group < groups; group++)
        for (let done = 0; done < bytes; )
          done += writeSync(
            descriptor,
            numbers,
            group * bytes + done,
            bytes - done,
            offsetOf(group, start) + done,
          );
    }
  });
}

function pickFromEachGene(out: Numbers, sums: Float64Array, perGene: number, places: Int32Array): void {
  for (let first = 0, at = 0; first < sums.length; first += perGene)
    for (let b = 0; b < places.length; b++) out[at++] = sums[first + places[b]];
}

/** Makes a function that gives every gene's statistic of a group against stratum `b`, within that one's block. */
export function rankSumsOf(
  file: RankFile,
  group: number,
): (statistic: RankStatistic, b: number) => Float64Array {
  const { geneCount } = file.strata;
  const loaded: Partial<Record<RankStatistic, Numbers>> = {};
  return (statistic, b) => {
    loaded[statistic] ??= readByStratum(file, statistic, group);
    const own = loaded[statistic].subarray(b * geneCount, (b + 1) * geneCount);
    return own instanceof Float64Array ? own : new Float64Array(own);
  };
}

function readByStratum(file: RankFile, statistic: RankStatistic, group: number): Numbers {
  const { geneCount, sizes } = file.strata;
  const [Kind, offsetOf] = [kindOf(file, statistic), offsetsOf(file, statistic)];
  const step = Math.ceil(TILE / sizes.length);
  const [all, buffer] = [geneCount, step].map((genes) => new Kind(genes * sizes.length));
  withFile(file.path, "r", (descriptor) => {
    for (let start = 0; start < geneCount; start += step) {
      const tile = buffer.subarray(0, Math.min(step, geneCount - start) * sizes.length);
      if (readSync(descriptor, tile, 0, tile.byteLength, offsetOf(group, start)) < tile.byteLength)
        throw new Error("it ends too soon");
      spreadByStratum(all, geneCount, start, tile, sizes.length);
    }
  });
  return all;
}

function spreadByStratum(
  all: Numbers,
  geneCount: number,
  start: number,
  tile: Numbers,
  strata: number,
): void {
  for (let b = 0; b < strata; b++)
    for (let from = b, at = b * geneCount + start; from < tile.length; from += strata) all[at++] = tile[from];
}
