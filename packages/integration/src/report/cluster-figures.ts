import { type RunOptions, runOptions } from "@duckomics/core";
import { groupsOf, numberColumns } from "@duckomics/single-cell/internal";
import type { Findings } from "../analyze/pipeline.js";
import type { SingleCellExperiment } from "../experiment/single-cell-experiment.js";
import { type Categories, type Colouring, embeddingChart } from "../plots/charts/embedding-chart.js";
import { PALETTE_SIZE } from "../plots/charts/palette.js";
import { MAX_DOTS } from "../plots/charts/scatter.js";
import { countOf, element, figure, formatNumber, type PageElement } from "./elements.js";
import { section } from "./page.js";

/** A column with more values than this gets no UMAP. */
const MAX_LEVELS = 500;

export function clustersOf({ clusters: { labels, sizes } }: Findings): Categories {
  return { names: sizes.map((_, i) => String(i + 1)), codes: labels.map((label) => label - 1), sizes };
}

/** Reads the UMAP once, and gives a function that draws it in any colouring. */
export async function umapFigures(
  experiment: SingleCellExperiment,
  options: RunOptions,
): Promise<(title: string, caption: string, colouring: Colouring, labels: boolean) => PageElement> {
  const embedding = experiment.reducedDim("UMAP");
  const layout = await embedding.toDense(options);
  const [x, y] = [0, 1].map((axis) => layout.filter((_, at) => at % embedding.shape[1] === axis));
  return (title, caption, colouring, labels) =>
    figure(
      title,
      caption,
      embeddingChart({ x, y, axes: ["UMAP 1", "UMAP 2"], colouring, labels, width: 550 }),
    );
}

/** The UMAP by cluster, by sample, by condition and by batch. The depth fills a place that is left. */
export async function clusterSection(findings: Findings, options: RunOptions): Promise<PageElement> {
  const { experiment, settings, clusters } = findings;
  const run = runOptions(options);
  const draw = await umapFigures(experiment, run);

  const sizes = `${formatNumber(Math.min(...clusters.sizes))} to ${countOf(clusters.sizes[0], "cell")}`;
  const about =
    clusters.sizes.length > 1
      ? `Clusters are numbered from the largest, and have ${sizes}.`
      : "All cells form one cluster.";
  const figures = [draw("By cluster", about, { name: "", groups: clustersOf(findings) }, true)];
  const present = await experiment.colData.names(run);
  const condition = settings.compare ?? present.find((name) => /^conditions?$/i.test(name));
  for (const column of new Set([settings.sample, condition, ...settings.batch])) {
    if (column === undefined || (await isAllMissing(findings, column, run))) continue;
    const groups = await groupsOf(experiment, 1, column, column, run);
    if (groups.names.length < 2 || groups.names.length > MAX_LEVELS) continue;
    const notes = [
      settings.batch.includes(column)
        ? "Harmony corrected for these, so they should overlap within a cell type."
        : "Cells are drawn in a random order, so that no colour covers the others.",
      ...(groups.names.length > PALETTE_SIZE ? [`Colours repeat after ${PALETTE_SIZE}.`] : []),
    ];
    figures.push(draw(`By ${column}`, notes.join(" "), { name: "", groups }, false));
  }
  if (figures.length % 2 === 1) {
    const [totals] = await numberColumns(experiment.colData, ["sum"], run);
    const colouring = { name: "Counts in a cell", values: totals, isLog: true };
    figures.push(
      draw(
        "By depth",
        "A cluster that stands out for its few counts may be of damaged cells.",
        colouring,
        false,
      ),
    );
  }
  const notes = [
    "Each dot is a cell, placed by UMAP so that similar cells lie together. The distances between islands mean little.",
    ...(experiment.shape[1] > MAX_DOTS ? ["Cells that would cover each other are drawn as one dot."] : []),
  ];
  return section("Clusters", notes.join(" "), element("div.pairs", ...figures));
}

async function isAllMissing({ experiment }: Findings, column: string, run: RunOptions): Promise<boolean> {
  return (await experiment.colData.select(column).distinct().pull(column, run)).every(
    (value) => value === null,
  );
}
