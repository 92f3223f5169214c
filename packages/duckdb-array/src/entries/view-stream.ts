import type { Execution } from "@duckomics/duckdb-frame/engine";
import { Workspace } from "@duckomics/numerics";
import { columnMajor, type Entries } from "../kernels/entries.js";
import { COLLECT_ENTRIES } from "../kernels/names.js";
import { createScanner, takeEntries } from "../kernels/scan.js";
import type { Plan } from "../plan/plan.js";
import { boundsOf, type View } from "../plan/view.js";
import { SCAN_ENTRIES, scanChunks, transformOf } from "./chunk-scan.js";

/** Whether the source gives the view's entries sorted by these axes, slowest first. */
export function keepsOrder({ source, axes, selections }: View, order: readonly number[]): boolean {
  return order.every((axis, i) => source.order?.[i] === axes[axis] && selections[axis].isIncreasing);
}

/** The entries of a plan that has one view, in the order of its source. */
export async function* viewStream(execution: Execution, plan: Plan, view: View): AsyncGenerator<Entries> {
  const transform = transformOf(plan, view, columnMajor(plan.shape.length));
  const isPlain = !transform.program && transform.selections.every((selection) => !selection);
  const results =
    !(isPlain && view.source.inMemory) &&
    // The entries are wanted here, and their files are smaller than what a cluster would send back.
    (await scanChunks(execution, view, COLLECT_ENTRIES, transform, SCAN_ENTRIES, { distributed: false }));
  if (results) {
    for await (const blocks of results) yield* blocks;
    return;
  }
  using workspace = Workspace.open();
  const scan = createScanner(workspace, transform);
  for await (const block of view.source.stream(execution, boundsOf(view))) {
    if (isPlain) yield { coords: view.axes.map((axis) => block.coords[axis]), values: block.values };
    else yield scan(block, (kept) => takeEntries(workspace, kept));
  }
}
