import { concatArrays, type Execution, sql } from "@duckomics/duckdb-frame/engine";
import { type RangeTable, withValues } from "../table/range-table.js";
import { seqlevels } from "../table/seqinfo.js";
import { type Block, readBlocks } from "./blocks.js";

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
  for await (const block of readBlocks(execution, ordered)) blocks.push(block);
  return {
    seqlevels: seqlevels(table.seqinfo),
    // The empty first part gives the result its type.
    seqnames: concatArrays([new Uint32Array(), ...blocks.map(({ seq }) => seq as Uint32Array)]),
    start: concatArrays([new Float64Array(), ...blocks.map(({ start }) => start)]),
    end: concatArrays([new Float64Array(), ...blocks.map(({ end }) => end)]),
    strand: concatArrays([new Uint8Array(), ...blocks.map(({ strand }) => strand)]),
  };
}
