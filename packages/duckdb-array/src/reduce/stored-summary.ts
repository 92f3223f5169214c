import { freeBuffer } from "@duckomics/core";
import type { Execution } from "@duckomics/duckdb-frame/engine";
import {
  type Cells,
  cellCount,
  createTallyBuilder,
  mergeTally,
  newTally,
  type Summary,
  type TallyPart,
  toSummary,
  Workspace,
} from "@duckomics/numerics";
import { scanChunks, soleView, transformOf } from "../entries/chunk-scan.js";
import { entryStream } from "../entries/entry-stream.js";
import { keepsOrder } from "../entries/view-stream.js";
import type { Entries } from "../kernels/entries.js";
import { TALLY_ENTRIES } from "../kernels/names.js";
import { createScanner, type Reduction } from "../kernels/scan.js";
import { type Expression, typeOf } from "../plan/expression.js";
import type { Plan } from "../plan/plan.js";
import { evaluate } from "../plan/program.js";
import { isWhole, limitsOf } from "../plan/value-type.js";
import type { View } from "../plan/view.js";
import { sqlSummary } from "./sql-summary.js";

/** Tasks grow with the array, so that fewer tallies are sent and merged, but stay short enough to interrupt. */
const USUAL_TASKS = 32;
const MIN_TASK_ENTRIES = 2 ** 21;
const MAX_TASK_ENTRIES = 2 ** 25;
/** A task's tally has to be merged, which must cost far less than filling it. */
const MIN_ENTRIES_PER_CELL = 32;
/** Sending it from a cluster costs several times more. That is worth larger tasks, while there are enough to share out. */
const ENTRIES_PER_SENT_CELL = 128;
const FEWEST_TASKS = 12;
/** Along the stored order, a task sends only its own stretch of the cells, and merely looks through the others. */
const MIN_ENTRIES_PER_ORDERED_CELL = 2;

/** Summarises the plan's values, or else an expression without views, over the plan's stored entries. */
export async function storedSummaries(
  execution: Execution,
  plan: Plan,
  reductions: readonly Reduction[],
  instead?: Expression,
): Promise<Summary[]> {
  const inSql = (): Promise<Summary[]> =>
    Promise.all(reductions.map(({ cells, needs }) => sqlSummary(execution, plan, cells, needs)));
  const type = typeOf(plan.expression);
  const isInteger = !instead && isWhole(type);
  const isWide = isInteger && limitsOf(type)[1] >= 2 ** 31;
  if (isWide && !reductions.some(({ needs }) => needs.spread)) return inSql();

  const view = soleView(plan);
  if (view) {
    const size = Math.max(...reductions.map(({ cells }) => taskEntries(view, cells)));
    const transform = transformOf(plan, view, axesOf(reductions), instead);
    const tallies = await scanChunks(execution, view, TALLY_ENTRIES, { transform, reductions }, size);
    if (tallies) return merged(tallies, reductions);
  }
  if (isInteger && !isWide && plan.expression.kind === "input") return inSql();

  async function* measured(): AsyncGenerator<Entries> {
    for await (const { coords, values } of entryStream(execution, plan))
      yield { coords, values: instead ? evaluate(instead, coords) : values };
  }
  return streamSummaries(measured(), plan.shape.length, reductions);
}

function taskEntries(view: View, cells: Cells): number {
  const share = (tasks: number): number => Math.min(MAX_TASK_ENTRIES, view.source.count / tasks);
  const usual = Math.max(MIN_TASK_ENTRIES, share(USUAL_TASKS));
  const count = cellCount(cells);
  if (keepsOrder(view, [cells.axis])) return Math.max(usual, MIN_ENTRIES_PER_ORDERED_CELL * count);
  return Math.max(
    usual,
    MIN_ENTRIES_PER_CELL * count,
    Math.min(ENTRIES_PER_SENT_CELL * count, share(FEWEST_TASKS)),
  );
}

/** Summarises blocks of entries with `rank` axes, on this thread. */
export async function streamSummaries(
  blocks: AsyncIterable<Entries> | Iterable<Entries>,
  rank: number,
  reductions: readonly Reduction[],
): Promise<Summary[]> {
  using workspace = Workspace.open();
  const builders = reductions.map(({ cells, needs }) => createTallyBuilder(workspace, cells, needs));
  const axes = Array.from({ length: rank }, (_, axis) => axis);
  const scan = createScanner(workspace, {
    axes,
    selections: [],
    needed: axes.map((axis) => axesOf(reductions).includes(axis)),
  });
  for await (const entries of blocks) scan(entries, (block) => builders.map((builder) => builder.add(block)));
  return merged([builders.map((builder) => builder.take())], reductions);
}

function axesOf(reductions: readonly Reduction[]): number[] {
  return reductions.flatMap(({ cells }) => [cells.axis, cells.groups?.axis ?? cells.axis]);
}

async function merged(
  parts: AsyncIterable<TallyPart[]> | Iterable<TallyPart[]>,
  reductions: readonly Reduction[],
): Promise<Summary[]> {
  const totals = reductions.map(({ cells, needs }) => newTally(cells, needs));
  for await (const tallies of parts) {
    for (const [i, part] of tallies.entries()) {
      mergeTally(totals[i], part);
      Object.values(part.tally).forEach(freeBuffer);
    }
  }
  const summaries = totals.map(toSummary);
  for (const { sums, moments, ranges, zeros } of totals) [sums, moments, ranges, zeros].forEach(freeBuffer);
  return summaries;
}
