import { concatArrays, type Execution, sql } from "@duckomics/duckdb-frame/engine";
import { type Block, type RangeTable, withValues } from "../table/range-table.js";
import { seqlevels } from "../table/seqinfo.js";
import { keepBlock, readBlocks } from "./blocks.js";

/** The coordinates of ranges, in order. */
export interface RangeArrays {
  readonly seqlevels: string[];
  /** Positions in `seqlevels`. */
  readonly seqnames: Uint32Array;
  readonly start: Float64Array;
  readonly end: Float64Array;
  /** 0 for `+`, 1 for `-` and 2 for `*`. */
  readonly strand: Uint8Array;
}

export async function toArrays(table: RangeTable, execution: Execution): Promise<RangeArrays> {
  const ordered = table.sorted
    ? table
    : { ...withValues(table, sql`SELECT * FROM (${table.query}) ORDER BY pos`), sorted: true };
  const blocks: Block[] = [];
  for await (const block of readBlocks(execution, ordered)) blocks.push(keepBlock(block));
  // The empty first part gives each result its type.
  const seqnames = concatArrays([new Uint32Array(), ...blocks.map(({ place }) => place as Uint32Array)]);
  const strand = new Uint8Array(seqnames.length);
  for (let i = 0; i < seqnames.length; i++) {
    strand[i] = seqnames[i] & 3;
    seqnames[i] >>= 2;
  }
  return {
    seqlevels: seqlevels(table.seqinfo),
    seqnames,
    start: concatArrays([new Float64Array(), ...blocks.map(({ start }) => start as Float64Array)]),
    end: concatArrays([new Float64Array(), ...blocks.map(({ end }) => end as Float64Array)]),
    strand,
  };
}
