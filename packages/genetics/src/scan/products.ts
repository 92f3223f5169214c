import { namedKernel, type RunOptions } from "@duckomics/core";
import { addScaled, type Block, fromPanels, PANEL, toPanels } from "@duckomics/numerics";
import type { Genotypes } from "./genotypes.js";
import type { multiplyGenotypes, ProductTask } from "./product-kernel.js";

const MULTIPLY = namedKernel<typeof multiplyGenotypes>(
  new URL("./product-kernel.js", import.meta.url),
  "multiplyGenotypes",
);

/** The sum of the tasks' products, as `width` vectors along the samples: with `vectors` if given, or else with their weights. */
export async function sumProducts(
  genotypes: Genotypes,
  tasks: readonly ProductTask[],
  { width, vectors = [] }: { width: number; vectors?: Block },
  options: RunOptions,
): Promise<Block> {
  const sums = Array.from(
    { length: Math.ceil(width / PANEL) },
    () => new Float64Array(PANEL * genotypes.samples),
  );
  const runs = genotypes.inRuns(tasks, ({ batch }) => batch);
  for await (const panels of genotypes.run(MULTIPLY, { panels: toPanels(vectors) }, runs, options))
    for (const [i, panel] of panels.entries()) addScaled(sums[i], 1, panel);
  return fromPanels(sums, width);
}
