// Reads samples into memory one at a time, each reduced to its own variable genes.

import { type RunOptions, runOptions } from "@duckomics/core";
import type { DuckDBMatrix, MatrixBlock } from "@duckomics/duckdb-array";
import type { SampleCounts } from "@duckomics/numerics/cells";
import { mean, orderOf, pick } from "@duckomics/numerics/statistics";

const VARIABLE_GENES = 1500;
/** Neighbours are found among all pairs, so a larger sample is scored in parts. */
const MAX_PART_CELLS = 8000;
/** Parts are dealt runs of cells: each part then has cells from all over the sample, and need not read all of it. */
const RUNS_PER_PART = 16;
/** Parts share scans. Their genes' statistics and their counts are in memory together. */
const MAX_SCAN_PARTS = 16;
const MAX_SCAN_PAIRS = 4;
/** Variable genes have many times their share of the entries, so the default blocks would be far too large. */
const BLOCK_CELLS = 128;
/** A scan has two whole parts for this much of the memory target. Their counts take a tenth, and are copied to workers. */
const LIMIT_BYTES_PER_PAIR = 7e8;

/** The ascending positions of cells that are scored together. */
export type Part = readonly number[];

export function splitSample(cells: Part): Part[] {
  const parts = Array.from({ length: Math.ceil(cells.length / MAX_PART_CELLS) }, (): number[] => []);
  // Every part gets as many runs, so that all are of one size.
  const runs = parts.length * RUNS_PER_PART;
  for (const [i, cell] of cells.entries())
    parts[Math.floor((i * runs) / cells.length) % parts.length].push(cell);
  return parts;
}

/** The parts with their counts, a scan at a time. */
export async function* readParts(
  counts: DuckDBMatrix,
  totals: Float64Array,
  parts: readonly Part[],
  options: RunOptions,
): AsyncGenerator<{ parts: readonly Part[]; samples: SampleCounts[] }> {
  const pairs = Math.floor(counts.session.executor.memoryTarget / LIMIT_BYTES_PER_PAIR);
  const maxCells = 2 * MAX_PART_CELLS * Math.min(MAX_SCAN_PAIRS, Math.max(1, pairs));
  let [together, cells]: [Part[], number] = [[], 0];
  for (const part of parts.toSorted((a, b) => a[0] - b[0])) {
    if (together.length === MAX_SCAN_PARTS || (cells > 0 && cells + part.length > maxCells)) {
      yield { parts: together, samples: await scanParts(counts, totals, together, options) };
      [together, cells] = [[], 0];
    }
    together.push(part);
    cells += part.length;
  }
  if (cells > 0) yield { parts: together, samples: await scanParts(counts, totals, together, options) };
}

async function scanParts(
  all: DuckDBMatrix,
  totals: Float64Array,
  parts: readonly Part[],
  options: RunOptions,
): Promise<SampleCounts[]> {
  const partOf = new Map(parts.flatMap((part, code) => part.map((cell) => [cell, code])));
  const cols = Int32Array.from(partOf.keys()).sort();
  const codes = cols.map((cell) => partOf.get(cell) as number);
  const counts = all.subset({ cols });
  const partTotals = parts.map((part) => pick(totals, part));
  const typical = partTotals.map(mean);
  const { variance, nonZero } = await counts
    .div({ cols: pick(totals, cols).map((total, i) => total / typical[codes[i]]) })
    .log1p()
    .rowStatsByGroup(codes, ["variance", "nonZero"], runOptions(options));
  const chosen = variance.map((values) =>
    orderOf(values.map((value) => -value))
      .slice(0, VARIABLE_GENES)
      .sort(),
  );
  const rows = Int32Array.from(new Set(chosen.flatMap((genes) => [...genes]))).sort();

  const collectors = parts.map((_, code): Collector => {
    const places = new Map(Array.from(chosen[code], (gene, place) => [gene, place]));
    const entries = chosen[code].reduce((sum, gene) => sum + nonZero[code][gene], 0);
    const sample = {
      geneCount: places.size,
      pointers: new Int32Array(parts[code].length + 1),
      genes: new Uint16Array(entries),
      counts: new Float32Array(entries),
      totals: partTotals[code],
    };
    return { sample, places: rows.map((gene) => places.get(gene) ?? -1), cells: 0 };
  });
  for await (const block of counts.subset({ rows }).colBlocks({ ...runOptions(options), size: BLOCK_CELLS }))
    for (let col = 0; col < block.shape[1]; col++) addCell(collectors[codes[block.start + col]], block, col);
  return collectors.map(({ sample }) => sample);
}

/** A part whose first `cells` have been read. */
interface Collector {
  readonly sample: SampleCounts;
  /** Each scanned row's place among the part's genes, or -1. */
  readonly places: Int32Array;
  cells: number;
}

function addCell(collector: Collector, { pointers, indices, values }: MatrixBlock, col: number): void {
  const { places, sample } = collector;
  let length = sample.pointers[collector.cells];
  for (let k = pointers[col]; k < pointers[col + 1]; k++) {
    if (places[indices[k]] < 0) continue;
    sample.genes[length] = places[indices[k]];
    sample.counts[length++] = values[k];
  }
  sample.pointers[++collector.cells] = length;
}
