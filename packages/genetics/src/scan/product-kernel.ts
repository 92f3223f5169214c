import type { KernelScope } from "@duckomics/core";
import { addScaled, PANEL, Workspace } from "@duckomics/numerics";
import { BatchReader, type SampleSource, type VariantBatch } from "./batch-reader.js";

export interface ProductTask {
  readonly batch: VariantBatch;
  /** Four values for each variant: those of 0, 1 and 2 ALT alleles, which lie on a line, and of a missing call. */
  readonly coding: Float64Array;
  /** Panels with a row for each variant. */
  readonly weights?: readonly Float64Array[];
}

/**
 * With G a batch's coded genotypes, variants by samples, gives GᵀT for each panel T of a task's `weights`, and then
 * GᵀGX for each panel X of `panels`. It adds these up over a run of batches.
 */
export function multiplyGenotypes(
  { source, panels }: { source: SampleSource; panels: readonly Float64Array[] },
  scope: KernelScope,
): (run: readonly ProductTask[]) => Float64Array[] {
  const workspace = Workspace.open(scope);
  const reader = new BatchReader(source, workspace);
  const inputs = panels.map((panel) => workspace.put(panel));
  const { wasm } = workspace;
  const multiply = ({ batch, coding, weights = [] }: ProductTask): Float64Array[] =>
    workspace.scoped(() => {
      const { encoding, address, variants, samples, stride } = reader.read(batch);
      const [dot, add] =
        encoding === "calls" ? [wasm.dotCalls, wasm.addCalls] : [wasm.dotDosages, wasm.addDosages];
      const block = [
        address,
        variants,
        samples,
        stride,
        workspace.put(coding),
        workspace.allocate(16 * stride),
      ] as const;
      const products = inputs.map((x) => {
        const t = workspace.zeros(8 * PANEL * variants);
        dot(t, x, ...block);
        return t;
      });
      return [...weights.map((panel) => workspace.put(panel)), ...products].map((t) =>
        workspace.scoped(() => {
          const y = workspace.zeros(8 * PANEL * samples);
          add(y, t, ...block);
          return workspace.view(Float64Array, y, PANEL * samples).slice();
        }),
      );
    });
  return ([first, ...others]) => {
    const sums = multiply(first);
    for (const task of others)
      for (const [i, panel] of multiply(task).entries()) addScaled(sums[i], 1, panel);
    return sums;
  };
}
