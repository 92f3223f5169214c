// The report of `analyze` knows clusters by their numbers. This puts the cell types first, with a key from one to the other.
import type { RunOptions } from "@duckomics/core";
import { groupsOf } from "@duckomics/single-cell/internal";
import type { SingleCellExperiment } from "../experiment/single-cell-experiment.js";
import { umapFigures } from "../report/cluster-figures.js";
import { element, figure, formatNumber } from "../report/elements.js";
import { table } from "../report/page.js";

/** The end of the page's header, and the section of an earlier annotation. */
const PLACE = /<\/header>(<section class="types">.*?<\/section>)?/s;

/** `column` has the cells' types. */
export async function withCellTypes(
  report: string,
  cells: SingleCellExperiment,
  column: string,
  options: RunOptions,
): Promise<string> {
  const [types, clusters] = [
    await groupsOf(cells, 1, column, column, options),
    await groupsOf(cells, 1, "cluster", "cluster", options),
  ];
  const tallies = clusters.names.map(() => new Int32Array(types.names.length));
  for (const [cell, cluster] of clusters.codes.entries())
    if (cluster >= 0 && types.codes[cell] >= 0) tallies[cluster][types.codes[cell]]++;
  const rows = clusters.names.map((name, cluster) => {
    const tally = tallies[cluster];
    const most = Math.max(...tally);
    const share = `${formatNumber((100 * most) / clusters.sizes[cluster])}%`;
    return [
      name,
      most > 0 ? types.names[tally.indexOf(most)] : "(no type)",
      formatNumber(clusters.sizes[cluster]),
      most > 0 ? share : "",
    ];
  });
  const draw = await umapFigures(cells, options);
  const section = element(
    "section.types",
    element("h2", "Cell types"),
    element(
      "p",
      `These are the types in the column ${column}. The sections below name the clusters by their numbers.`,
    ),
    element(
      "div.pairs",
      draw("By cell type", "Each dot is a cell.", { name: "", groups: types }, true),
      figure(
        "The type of each cluster",
        "The most common type among the cluster's cells.",
        table(["Cluster", "Cell type", "Cells", "Of that type"], rows),
      ),
    ),
  );
  return report.replace(PLACE, () => `</header>${section.outerHTML}`);
}
