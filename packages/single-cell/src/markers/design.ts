import {
  asStage,
  checkFits,
  DuckomicsError,
  invalidInput,
  listNames,
  newShared,
  type Pass,
  type RunOptions,
  runOptions,
} from "@duckomics/core";
import type { DuckDBMatrix, GroupLabel, Statistic } from "@duckomics/duckdb-array";
import {
  type BytesColumn,
  type Column,
  fromTypedArray,
  fromValues,
  which,
} from "@duckomics/duckdb-frame/engine";
import {
  type AssayOptions,
  type ExpressionData,
  logCountsOf,
  type NamesOrPositions,
  namesOf,
  selectionOf,
} from "../inputs/assay.js";
import { checkLimit } from "../inputs/checks.js";
import { blocksOf, codeLabels, type Grouping, groupsOf } from "../inputs/groups.js";
import type { Strata } from "./kernels/strata.js";

/** The limit on groups, since each is compared with every other. */
export const MAX_GROUPS = 1000;
/** The memory of a result column, apart from its values. Tables have one for each pair of groups. */
const COLUMN_BYTES = 256;

/** Results that pass the memory limit go to a temporary file, up to this many times the limit. */
const MAX_FILE_RATIO = 10;
/** The genes times strata of one scan. Each takes about 250 bytes on its way from the threads to the result. */
const MAX_SCAN_CELLS = 2 ** 19;
/** This many comparisons of a gene are done before a worker could start. */
const MAX_INLINE_COMPARISONS = 2 ** 20;
/** The share of the memory limit that the statistics and the threads' arrays keep to, if one thread can. */
const THREADS_SHARE = 0.5;

export interface GroupOptions extends AssayOptions {
  /** Each cell's group. Cells without a label are left out. By default the column `label`. */
  groups?: Grouping;
  /** The genes to report. By default all. */
  rows?: NamesOrPositions;
  /** Uses only these groups. */
  restrict?: readonly GroupLabel[];
  /** Leaves these groups out. */
  exclude?: readonly GroupLabel[];
}

export const GROUP_OPTIONS = ["assay", "groups", "rows", "restrict", "exclude"] as const;

export interface ComparisonOptions extends GroupOptions {
  /** Compares groups only within each block of cells, such as a batch, and combines the results. */
  block?: Grouping;
  /** The log-fold change to test or measure against. By default 0. */
  lfc?: number;
}

export const PAIRWISE_OPTIONS = [...GROUP_OPTIONS, "block", "lfc", "direction", "logP"] as const;

/** The columns that every table of markers starts with. */
export interface MarkerGene {
  name: string;
  /** The gene's position in the experiment or matrix. */
  position: number;
}

// biome-ignore lint/suspicious/noExplicitAny: the other columns' names depend on the groups and the options.
export type MarkerRow = MarkerGene & Record<string, any>;

/** The genes of a result. */
export interface Genes {
  readonly geneNames: BytesColumn;
  readonly genePositions: Int32Array;
}

/** The numbers of per-gene arrays that a method needs. */
export interface ColumnCounts {
  /** In memory, for all threads together. */
  readonly held: number;
  /** In memory, for each thread. */
  readonly perThread?: number;
  /** In a temporary file, if need be. */
  readonly stored?: number;
}

/** The chosen genes, and the cells divided by group and block. */
export interface Design extends Strata, Genes {
  readonly values: DuckDBMatrix;
  /** Each cell's stratum, or -1. */
  readonly strata: Int32Array;
  /** How to run a pass over the groups. */
  readonly threading: Pick<Pass<never, never, never>, "inline" | "maxThreads">;
}

export async function designOf(
  data: ExpressionData,
  options: ComparisonOptions,
  columnsFor: (groups: number, strata: number) => ColumnCounts,
): Promise<Design> {
  const matrix = logCountsOf(data, options);
  const rows = await selectionOf(data, 0, options.rows, options);
  const all = await groupsOf(data, 1, "groups", options.groups ?? "label", options);
  const blocks = await blocksOf(data, options);
  const [restrict, exclude] = [options.restrict, options.exclude].map((labels) => labels?.map(String));
  const unknown = [...(restrict ?? []), ...(exclude ?? [])].filter((name) => !all.names.includes(name));
  if (unknown.length > 0)
    throw new DuckomicsError("NOT_FOUND", `No group is named ${listNames(unknown)}.`, {
      remedy: `The groups are ${listNames(all.names)}.`,
    });
  // A group goes with its cells if none of them has a block.
  const inBlocks = new Set(all.codes.filter((_, cell) => blocks.codes[cell] >= 0));
  const kept = which(
    all.names,
    (name, code) => inBlocks.has(code) && (restrict?.includes(name) ?? true) && !exclude?.includes(name),
  );
  if (kept.length < 2)
    throw invalidInput(`Markers need at least two groups, and there ${kept.length ? "is one" : "are none"}.`);
  checkLimit(kept.length, MAX_GROUPS, "groups to compare", "Merge some, or choose among them with restrict.");
  checkFits(
    matrix.session,
    `Comparing ${kept.length} groups in ${blocks.sizes.length} blocks`,
    32 * kept.length ** 2 * blocks.sizes.length,
    "Use fewer groups or blocks.",
  );
  const { held, perThread = 0, stored = 0 } = columnsFor(kept.length, kept.length * blocks.sizes.length);
  checkFits(
    matrix.session,
    `Comparing ${kept.length} groups on ${rows.length} genes`,
    (held + (stored > 0 ? kept.length ** 2 : 0)) * COLUMN_BYTES +
      8 * rows.length * Math.max(held + perThread, stored / MAX_FILE_RATIO),
    "Choose fewer with restrict or rows.",
  );
  const room = (THREADS_SHARE * matrix.session.settings.memoryLimit) / (8 * rows.length) - held;
  const threading = {
    inline: rows.length * kept.length * (kept.length - 1) * blocks.sizes.length <= MAX_INLINE_COMPARISONS,
    maxThreads: Math.max(1, Math.floor(room / perThread)),
  };
  const places = new Map(kept.map((code, place) => [code, place]));
  const sizes = new Float64Array(kept.length * blocks.sizes.length);
  const strata = all.codes.map((code, cell) => {
    const group = places.get(code);
    return group === undefined || blocks.codes[cell] < 0 ? -1 : blocks.codes[cell] * kept.length + group;
  });
  for (const stratum of strata) if (stratum >= 0) sizes[stratum]++;
  return {
    values: matrix.subset({ rows }),
    geneNames: fromValues(rows.pick(await namesOf(data, 0, options)), { kind: "string" }) as BytesColumn,
    genePositions: new Int32Array(rows.toArray()),
    geneCount: rows.length,
    threading,
    groups: kept.map((code) => all.names[code]),
    blockCount: blocks.sizes.length,
    strata,
    sizes,
  };
}

/**
 * Each gene's statistics by stratum, from one scan for as many genes as fit. A stratum without cells has no entry.
 * The arrays are in shared memory. `onMinima` sees the lowest values, which are not kept.
 */
export async function stratumStats<S extends Statistic>(
  { values, strata, sizes }: Design,
  names: readonly S[],
  options: RunOptions,
  onMinima?: (minima: Float64Array) => void,
): Promise<Record<S, Float64Array[]>> {
  const [genes] = values.shape;
  const filled = which(sizes, (size) => size > 0);
  const scans = Math.max(1, Math.ceil((genes * filled.length) / MAX_SCAN_CELLS));
  const labels = codeLabels(strata);
  const wanted: readonly (S | "min")[] = onMinima ? [...names, "min"] : names;
  const stats = Object.fromEntries(names.map((name) => [name, [] as Float64Array[]]));
  for (const name of names) {
    const all = newShared(Float64Array, genes * filled.length);
    for (const [i, stratum] of filled.entries())
      stats[name][stratum] = all.subarray(i * genes, (i + 1) * genes);
  }
  for (let scan = 0; scan < scans; scan++) {
    const [start, end] = [scan, scan + 1].map((part) => Math.floor((genes * part) / scans));
    if (start === end && genes > 0) continue;
    const stage = asStage(runOptions(options), "Scanning an array", scan / scans, (scan + 1) / scans);
    const found = await values.subset({ rows: { start, end } }).rowStatsByGroup(labels, wanted, stage);
    if (onMinima) for (const minima of found.min) onMinima(minima);
    for (const name of names) {
      for (const [i, stratum] of found.groups.entries()) stats[name][stratum].set(found[name][i], start);
    }
  }
  return stats as Record<S, Float64Array[]>;
}

/** The columns `name` and `position`, by default in the genes' own order. */
export function geneColumns(
  { geneNames, genePositions }: Genes,
  order?: Int32Array,
): [string, Column | Int32Array][] {
  return [
    ["name", order ? reordered(geneNames, order) : geneNames],
    ["position", order ? order.map((gene) => genePositions[gene]) : genePositions],
  ];
}

/** Moving the names' bytes is much quicker than encoding them again for each group. */
function reordered(names: BytesColumn, order: Int32Array): BytesColumn {
  const bytes = new Uint8Array(names.bytes.length);
  const offsets = new Uint32Array(order.length + 1);
  for (let row = 0, length = 0; row < order.length; offsets[++row] = length) {
    for (let at = names.offsets[order[row]]; at < names.offsets[order[row] + 1]; at++)
      bytes[length++] = names.bytes[at];
  }
  return { ...names, bytes, offsets };
}

/** Ranks as integers, with NaN as missing. */
export function rankColumn(ranks: Float64Array): Column {
  return { ...fromTypedArray(new Int32Array(ranks)), missing: fromTypedArray(ranks).missing };
}
