// The matrix workload's cells as droplets hold them: among empty ones, or some of them in pairs.
import type { EntryBlock } from "@duckomics/duckdb-array";
import { randomLcg, randomLogNormal } from "d3-random";
import type { Bench } from "../harness/bench.js";
import { countBlocks, GENES, type MatrixWorkload, poolOf, savedForPeers, writeCounts } from "./matrix.js";

/** 25,000 cells then lie among 6.8 million barcodes, as many as 10x's version 3 chemistry has. */
const BARCODES_PER_CELL = 272;
/** The shares of the barcodes that are real droplets with ambient RNA, and that have a stray read or two. */
const AMBIENT_SHARE = 0.012;
const STRAY_SHARE = 0.15;
const AMBIENT_DEPTH = 45;
/** The ambient RNA is that of this many burst cells. */
const BURST_CELLS = 500;
const DOUBLET_EVERY = 16;

export const isPlantedDoublet = (droplet: number): boolean => droplet % DOUBLET_EVERY === 0;

/** Its `cells` are barcodes. Those that are a multiple of `BARCODES_PER_CELL` hold a cell. */
export function dropletWorkload(bench: Bench, cells: number): Promise<MatrixWorkload> {
  return saved(bench, "droplets", cells * BARCODES_PER_CELL, amongEmptyDroplets(cells));
}

export function doubletWorkload(bench: Bench, cells: number): Promise<MatrixWorkload> {
  return saved(bench, "doublets", cells, withDoublets(cells));
}

async function saved(
  bench: Bench,
  name: string,
  cells: number,
  blocks: Iterable<EntryBlock>,
): Promise<MatrixWorkload> {
  const generate = (staging: string): Promise<void> =>
    writeCounts(savedForPeers(blocks, staging), cells, staging);
  return { folder: await bench.data(`${name}-${cells}`, generate), cells };
}

function* amongEmptyDroplets(cells: number): Generator<EntryBlock> {
  const random = randomLcg(4);
  const depth = randomLogNormal.source(random)(Math.log(AMBIENT_DEPTH), 0.5);
  const ambient = new Float64Array(GENES);
  for (const { rows, values } of countBlocks(BURST_CELLS))
    for (let k = 0; k < rows.length; k++) ambient[rows[k]] += values[k];
  const pool = poolOf(ambient);
  const nothing = blockOf(new Map(), 0);
  let barcode = 0;
  for (const { rows, values } of countBlocks(cells)) {
    yield { rows, cols: new Int32Array(rows.length).fill(barcode++), values };
    for (; barcode % BARCODES_PER_CELL !== 0; barcode++) {
      const kind = random();
      if (kind >= AMBIENT_SHARE + STRAY_SHARE) {
        yield nothing;
        continue;
      }
      const counts = new Map<number, number>();
      for (let left = kind < AMBIENT_SHARE ? depth() : 1.5 * random(); left > 0; left--) {
        const gene = pool[Math.floor(random() * pool.length)];
        counts.set(gene, (counts.get(gene) ?? 0) + 1);
      }
      yield blockOf(counts, barcode);
    }
  }
}

function* withDoublets(droplets: number): Generator<EntryBlock> {
  const cells = countBlocks(2 * droplets);
  for (let droplet = 0; droplet < droplets; droplet++) {
    const counts = new Map<number, number>();
    for (let left = isPlantedDoublet(droplet) ? 2 : 1; left > 0; left--) {
      const { rows, values } = cells.next().value as EntryBlock;
      for (let k = 0; k < rows.length; k++) counts.set(rows[k], (counts.get(rows[k]) ?? 0) + values[k]);
    }
    yield blockOf(counts, droplet);
  }
}

function blockOf(counts: ReadonlyMap<number, number>, col: number): EntryBlock {
  const rows = Int32Array.from(counts.keys()).sort();
  return {
    rows,
    cols: new Int32Array(rows.length).fill(col),
    values: rows.map((gene) => counts.get(gene) ?? 0),
  };
}
