import type { Workspace } from "../wasm/workspace.js";
import { PANEL } from "./vectors.js";

/** Sparse columns in a workspace, in compressed form. Their values are doubles. */
export interface WasmColumns {
  readonly cols: number;
  readonly count: number;
  readonly pointers: number;
  readonly indices: number;
  readonly values: number;
}

/**
 * With A the columns, adds Aᵀ·X to the panel `t` if the address of a panel `x` is given, and then gives A·T if the
 * number of `rows` is.
 */
export function multiplyColumns(
  workspace: Workspace,
  { cols, pointers, indices, values }: WasmColumns,
  t: Float64Array,
  x?: number,
  rows = 0,
): Float64Array {
  return workspace.scoped(() => {
    const [weights, y] = [workspace.put(t), workspace.zeros(8 * PANEL * rows)];
    if (x) workspace.wasm.dotLines(weights, x, pointers, indices, values, cols);
    if (rows > 0) workspace.wasm.addLines(y, weights, pointers, indices, values, cols);
    t.set(workspace.view(Float64Array, weights, t.length));
    return workspace.view(Float64Array, y, PANEL * rows).slice();
  });
}
