// The kernels that scan stored entries. Nothing in this folder loads DuckDB, so a worker starts quickly.
import { setImmediate as nextTurn } from "node:timers/promises";
import type { KernelScope } from "@duckomics/core";
import { type GenotypePart, readGenotypes } from "@duckomics/core/genotypes";
import {
  type AxisSelection,
  type Cells,
  createEvaluator,
  createSelector,
  createTallyBuilder,
  type Needs,
  type Program,
  putColumn,
  type TallyPart,
  viewColumn,
  type WasmBlock,
  Workspace,
} from "@duckomics/numerics";
import type { Entries } from "./entries.js";
import { genotypeEntries } from "./genotypes.js";
import { type RowGroup, readRowGroup } from "./row-group.js";

const CHUNKS_PER_TURN = 8;

/** Some of a source's entries: in memory, in a file of entries, or in a file of packed genotypes. */
export type Chunk = Entries | RowGroup | GenotypePart;

/** How a source's entries become a plan's. */
export interface Transform {
  /** For each axis the source's. */
  readonly axes: readonly number[];
  readonly selections: readonly (AxisSelection | undefined)[];
  /** The axes whose positions are needed. The others are not decoded. */
  readonly needed: readonly boolean[];
  readonly program?: Program;
}

/** What one reduction works out, and for which cells. */
export interface Reduction {
  readonly cells: Cells;
  readonly needs: Needs;
}

/** Makes a function that reads and transforms a chunk. Its block lasts until `use` returns. */
export function createScanner(
  workspace: Workspace,
  { axes, selections, needed, program }: Transform,
  checksOrder = false,
): <T>(chunk: Chunk, use: (block: WasmBlock) => T) => T {
  const wanted = axes.map((_, sourceAxis) => needed[axes.indexOf(sourceAxis)]);
  const selectors = selections.flatMap((selection, axis) =>
    selection ? [createSelector(workspace, axis, selection)] : [],
  );
  const evaluate = program && createEvaluator(workspace, program);
  const put = ({ coords, values }: Entries): WasmBlock => ({
    count: values.length,
    coords: wanted.map((isWanted, axis) =>
      isWanted ? putColumn(workspace, coords[axis], "int32").address : 0,
    ),
    values: putColumn(workspace, values),
  });
  const read = (chunk: Chunk): WasmBlock => {
    if ("file" in chunk) return readRowGroup(workspace, chunk, wanted, checksOrder);
    return put("stored" in chunk ? genotypeEntries(readGenotypes(chunk), chunk.start) : chunk);
  };
  return (chunk, use) =>
    workspace.scoped(() => {
      const stored = read(chunk);
      const permuted = { ...stored, coords: axes.map((axis) => stored.coords[axis]) };
      const block = selectors.reduce<WasmBlock>((kept, select) => select(kept), permuted);
      return use(evaluate ? { ...block, values: evaluate(block) } : block);
    });
}

/** A block's entries, until the workspace's next allocation. */
export function viewEntries(workspace: Workspace, { count, coords, values }: WasmBlock): Entries {
  return {
    coords: coords.map((address) => workspace.view(Int32Array, address, address && count)),
    values: viewColumn(workspace, values, count),
  };
}

/** Copies a block out of its workspace. */
export function takeEntries(workspace: Workspace, block: WasmBlock): Entries {
  const { coords, values } = viewEntries(workspace, block);
  return { coords: coords.map((positions) => positions.slice()), values: values.slice() };
}

/** The kernel that gives the entries themselves. Its callers rely on their order. */
export function collectEntries(
  transform: Transform,
  scope: KernelScope,
): (chunks: readonly Chunk[]) => Entries[] {
  const workspace = Workspace.open(scope);
  const scan = createScanner(workspace, transform, true);
  return (chunks) => chunks.map((chunk) => scan(chunk, (block) => takeEntries(workspace, block)));
}

/** The kernel that gives a tally for each of several reductions, from one reading. */
export function tallyEntries(
  { transform, reductions }: { transform: Transform; reductions: readonly Reduction[] },
  scope: KernelScope,
): (chunks: readonly Chunk[]) => Promise<TallyPart[]> {
  const workspace = Workspace.open(scope);
  const builders = reductions.map(({ cells, needs }) => createTallyBuilder(workspace, cells, needs));
  const scan = createScanner(workspace, transform);
  return async (chunks) => {
    for (const [i, chunk] of chunks.entries()) {
      // What was decompressed is only freed between turns of the event loop.
      if (i > 0 && i % CHUNKS_PER_TURN === 0) await nextTurn();
      scan(chunk, (block) => builders.map((builder) => builder.add(block)));
    }
    return builders.map((builder) => builder.take());
  };
}
