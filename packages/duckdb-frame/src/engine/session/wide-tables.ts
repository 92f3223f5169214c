import { type Budget, DuckomicsError, formatBytes } from "@duckomics/core";

/** DuckDB keeps a block of each column's values in memory, and one of its missing marks, however short the table. */
const COLUMN_BYTES = 2 * 256 * 1024;

/** Adds the amount that is needed to a lack of memory that a table's width explains. Any other error is returned as it is. */
export function explainWidth(error: unknown, columns: number, { threads, memoryLimit }: Budget): unknown {
  // One set of blocks for each thread, and one for the table that they add to.
  const needed = columns * COLUMN_BYTES * (threads + 1);
  const isLackOfMemory =
    error instanceof DuckomicsError &&
    error.code === "LIMIT_EXCEEDED" &&
    /^(Out of Memory|Failed to append)/.test(error.message);
  if (!isLackOfMemory || needed <= memoryLimit) return error;
  const problem = `Work on a table of ${columns} columns needs up to ${formatBytes(needed)}, and memoryLimit is ${formatBytes(memoryLimit)}.`;
  return new DuckomicsError("LIMIT_EXCEEDED", problem, {
    remedy: "Raise memoryLimit (--memory-limit), select fewer columns, or use fewer threads.",
    cause: error,
  });
}
