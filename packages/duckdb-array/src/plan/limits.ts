// What is refused before any memory or time goes into it.
import { getHeapStatistics } from "node:v8";
import { checkFits, DuckomicsError, formatBytes } from "@duckomics/core";
import type { Session } from "@duckomics/duckdb-frame/engine";

/** The longest typed array that every supported Node can make and index quickly. */
const MAX_ITEMS = 2 ** 31 - 1;
/** V8 ends the process when an ordinary array grows much longer. */
const MAX_NESTED_LENGTH = 100_000_000;
/** Kernels keep four numbers for each row or column, and index them in 32 bits. */
const MAX_LINES = 2 ** 29 - 1;
/** Going through this many elements, stored or not, would take days. */
const MAX_VISITED = 2 ** 45;
/** Expressions are walked by recursion. */
export const MAX_DEPTH = 1000;
/** The SVD solves dense problems of twice its rank, in time that grows with their cube. */
export const MAX_RANK = 1000;

const REMEDY = "Take a subset, go through it in blocks, or raise memoryLimit (--memory-limit).";

export function tooLarge(problem: string, remedy = "Take a subset."): DuckomicsError {
  return new DuckomicsError("LIMIT_EXCEEDED", problem, { remedy });
}

/** How many items of a size a result in typed arrays may have. */
export function maxItems(session: Session, bytesEach: number): number {
  return Math.min(MAX_ITEMS, Math.floor(session.settings.memoryLimit / bytesEach));
}

export function checkItemsFit(session: Session, what: string, items: number, bytesEach: number): void {
  checkFits(session, what, items * bytesEach, REMEDY);
  if (items > MAX_ITEMS)
    throw tooLarge(`${what} has ${items} values, and a typed array holds fewer than 2^31.`);
}

/** Nested arrays lie on JavaScript's heap, whose own limit is usually below `memoryLimit`. */
export function checkNestedFits(shape: readonly number[], fractions: number): void {
  const what = `The ${shape.join(" x ")} array`;
  let items = 1;
  // A number that is not a small integer is an object of its own.
  let bytes = 16 * fractions;
  for (const extent of shape) {
    bytes += items * (64 + 8 * extent);
    items *= extent;
  }
  const free = getHeapStatistics().total_available_size;
  const remedy = "Use toDense(), or take a subset.";
  if (bytes > 0.8 * free)
    throw tooLarge(
      `${what} needs ${formatBytes(bytes)} of JavaScript's heap, and ${formatBytes(free)} is free.`,
      remedy,
    );
  if (Math.max(...shape) > MAX_NESTED_LENGTH)
    throw tooLarge(`${what} is too long for JavaScript's arrays.`, remedy);
}

/** For a product or a summary that holds `bytesEach` for each of some rows or columns. */
export function checkLinesFit(session: Session, what: string, lines: number, bytesEach: number): void {
  checkFits(session, what, lines * bytesEach, REMEDY);
  if (lines > MAX_LINES) throw tooLarge(`${what} needs fewer than 2^29 rows or columns, not ${lines}.`);
}

export function checkVisitable(size: number): void {
  if (size <= MAX_VISITED) return;
  throw tooLarge(
    `The matrix is no longer sparse: its absent elements are not zero, so this would go through ${size} of them, and the limit is 2^45.`,
  );
}
