import type { SingleCellExperiment } from "../experiment/single-cell-experiment.js";

/**
 * Keeps the genes as the main experiment, and makes an alternative experiment of each other type of feature.
 * Without genes, the first type is the main one.
 */
export function splitByFeatureType(
  whole: SingleCellExperiment,
  types: readonly string[],
): SingleCellExperiment {
  const groups = new Map<string, number[]>();
  types.forEach((type, row) => {
    if (!groups.get(type)?.push(row)) groups.set(type, [row]);
  });
  const names = [...groups.keys()];
  const mainExpName = names.find((name) => /^gene expression$/i.test(name)) ?? names[0];
  if (groups.size <= 1) return whole.with({ mainExpName });
  const part = (name: string): SingleCellExperiment => whole.subset({ rows: groups.get(name) });
  const others = names.filter((name) => name !== mainExpName);
  return part(mainExpName).with({ mainExpName, altExps: new Map(others.map((name) => [name, part(name)])) });
}
