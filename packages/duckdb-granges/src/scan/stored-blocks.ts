// Reads a table's `stored` row groups without DuckDB, which takes several times as long to hand them over.
import { checkpoint } from "@duckomics/core";
import type { Execution } from "@duckomics/duckdb-frame/engine";
import { Workspace } from "@duckomics/numerics";
import { type Block, type RangeTable, STRANDS } from "../table/range-table.js";
import { decodeGroup, type PlaceCodes, type StoredGroup } from "./stored-group.js";

export function placeCodes({ seqinfo }: RangeTable): PlaceCodes {
  return {
    sequences: new Map(seqinfo.map(({ name }, code) => [name, 4 * code])),
    strands: new Map(STRANDS.map((strand, code) => [strand, code])),
  };
}

/** Passes on what was read from a table's files, with the checks that a query of them would make. */
export async function* checkedReads<T>(
  execution: Execution,
  { query }: RangeTable,
  reads: Iterable<T> | AsyncIterable<T>,
): AsyncGenerator<T> {
  // Compiling a scan verifies the files' seals, and has the execution watch them for changes.
  await execution.compile(query);
  try {
    for await (const read of reads) {
      execution.checkSources("quick");
      yield read;
    }
  } finally {
    // After a failure too: a replaced file is the cause to report.
    execution.checkSources("thorough");
  }
}

/** The blocks of a table that has the rows of these groups. Each is borrowed. */
export function storedBlocks(
  execution: Execution,
  table: RangeTable,
  groups: readonly StoredGroup[],
): AsyncGenerator<Block> {
  async function* decode(): AsyncGenerator<Block> {
    using workspace = Workspace.open();
    const { top } = workspace;
    const codes = placeCodes(table);
    let first = 0;
    for (const group of groups) {
      await checkpoint(execution.options);
      workspace.top = top;
      const { place, start, end } = decodeGroup(workspace, group, codes);
      yield {
        length: group.rows,
        place: workspace.view(Uint32Array, place, group.rows),
        start: workspace.view(Int32Array, start, group.rows),
        end: workspace.view(Int32Array, end, group.rows),
        rows: first,
        isBorrowed: true,
      };
      first += group.rows;
    }
  }
  return checkedReads(execution, table, decode());
}
