// The kernels that encode entries on the thread that reads them, so that only finished row groups leave it.
import type { KernelScope } from "@duckomics/core";
import type { RowGroup } from "@duckomics/core/parquet";
import { type WasmBlock, Workspace } from "@duckomics/numerics";
import { encodeEntries, type PartColumn } from "./encode.js";
import { lowerBound, withoutZeros } from "./entries.js";
import { createMerger, type SortedRuns, type Stretch } from "./runs.js";
import { type Chunk, createScanner, type Transform, viewEntries } from "./scan.js";

/** A row group, with the positions on the slowest axis at which it starts and ends. */
export interface EncodedLines {
  readonly group: RowGroup;
  readonly firstLine: number;
  readonly lastLine: number;
}

/** The kernel that makes a row group of each chunk. The chunks' entries must be in the order to store. */
export function encodeChunks(
  { transform, columns }: { transform: Transform; columns: readonly PartColumn[] },
  scope: KernelScope,
): (chunks: readonly Chunk[]) => EncodedLines[] {
  const workspace = Workspace.open(scope);
  const scan = createScanner(workspace, transform, true);
  const encode = createEncoder(workspace, columns, scope);
  return (chunks) => chunks.flatMap((chunk) => scan(chunk, encode));
}

/** The kernel that makes row groups of about `groupEntries` from a stretch of the external sort. */
export function encodeStretch(
  { columns, groupEntries, ...sorted }: SortedRuns & { columns: readonly PartColumn[]; groupEntries: number },
  scope: KernelScope,
): (stretch: Stretch) => EncodedLines[] {
  const workspace = Workspace.open(scope);
  const encode = createEncoder(workspace, columns, scope);
  const merge = createMerger(workspace, sorted, (lines) => groupEnds(lines, groupEntries), encode);
  return (stretch) => merge(stretch).flat();
}

/** Gives no row group for a block of nothing but zeros. */
function createEncoder(
  workspace: Workspace,
  columns: readonly PartColumn[],
  scope: KernelScope,
): (block: WasmBlock) => EncodedLines[] {
  const encode = encodeEntries(columns, scope);
  const major = columns.find(({ isMajor }) => isMajor)?.axis as number;
  return (block) => {
    const entries = withoutZeros(viewEntries(workspace, block));
    const lines = entries.coords[major];
    if (lines.length === 0) return [];
    return [{ firstLine: lines[0], lastLine: lines[lines.length - 1], group: encode(entries) }];
  };
}

/** Cuts sorted entries into groups of about `size`, which end between lines unless that would double them. */
function groupEnds(lines: Int32Array, size: number): number[] {
  const ends: number[] = [];
  for (let start = 0; start < lines.length; start = ends[ends.length - 1]) {
    if (lines.length - start < 1.5 * size) ends.push(lines.length);
    else ends.push(Math.min(start + 2 * size, lowerBound(lines, lines[start + size - 1] + 1)));
  }
  return ends;
}
