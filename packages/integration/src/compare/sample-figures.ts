import { type RunOptions, runOptions } from "@duckomics/core";
import { toValues, which } from "@duckomics/duckdb-frame/engine";
import { mean } from "@duckomics/numerics/statistics";
import { calculatePCA } from "@duckomics/single-cell";
import { numberColumns, scaled } from "@duckomics/single-cell/internal";
import { max } from "d3-array";
import * as Plot from "../bundled/plot.js";
import { groupColour } from "../plots/charts/palette.js";
import {
  COLOURS,
  chart,
  countOf,
  figure,
  formatNumber,
  legendMarks,
  type PageElement,
} from "../report/elements.js";
import type { Findings } from "./findings.js";

const PCA_GENES = 500;
/** Added to the counts before their logarithm, so that the noise of low ones does not lead the PCA. */
const PSEUDO_COUNT = 2;
/** With more samples, their names would cover each other. */
const MAX_NAMED_SAMPLES = 24;
const SIZE = { width: 550, height: 340, marginRight: 120 };
const CENTRED = { labelAnchor: "center", labelArrow: "none" } as const;
const ELLIPSIS = { lineWidth: 9, textOverflow: "ellipsis" } as const;

interface Sample {
  readonly name: string;
  readonly position: number;
  readonly colour: string;
}

/** The library sizes, and the samples on their first two principal components. */
export async function sampleFigures(findings: Findings, options: RunOptions): Promise<PageElement[]> {
  const { experiment, test } = findings;
  const run = runOptions(options);
  const conditions = toValues((await experiment.colData.select(test.design.by).toBatch(run)).columns[0]).map(
    String,
  );
  const levels = [...new Set([test.design.baseline, ...test.design.conditions, ...conditions])];
  const colours = new Map(levels.map((level, k) => [level, groupColour(k)]));
  const legend = legendMarks([...colours].map(([label, colour]) => ({ label, colour })));
  const samples = (await experiment.colNames(run))
    .map((name, position) => ({ name, position, colour: colours.get(conditions[position]) as string }))
    .sort((a, b) => levels.indexOf(conditions[a.position]) - levels.indexOf(conditions[b.position]));
  return [libraryFigure(findings, samples, legend), await pcaFigure(findings, samples, legend, run)];
}

function libraryFigure({ test }: Findings, samples: readonly Sample[], legend: Plot.Markish[]): PageElement {
  const { librarySizes, normFactors } = test;
  const y = (_: Sample, place: number): number => place;
  const plot = chart({
    ...SIZE,
    marginLeft: samples.length > MAX_NAMED_SAMPLES ? 20 : 120,
    x: { ...CENTRED, label: "Counts", grid: true, ticks: 5, tickFormat: "~s" },
    y: { type: "band", axis: null },
    marks: [
      Plot.barX(samples, {
        x: ({ position }) => librarySizes[position],
        y,
        fill: "colour",
        title: ({ name, position }) =>
          `${name}: ${formatNumber(librarySizes[position])} counts, factor ${formatNumber(normFactors[position], 2)}`,
      }),
      samples.length > MAX_NAMED_SAMPLES
        ? null
        : Plot.text(samples, {
            ...ELLIPSIS,
            y,
            text: "name",
            frameAnchor: "left",
            textAnchor: "end",
            dx: -6,
          }),
      ...legend,
    ],
  });
  const [low, high] = [Math.min(...normFactors), Math.max(...normFactors)].map((factor) =>
    formatNumber(factor, 2),
  );
  return figure("Library sizes", `The normalisation factors run from ${low} to ${high}.`, plot);
}

async function pcaFigure(
  { experiment, assay, test, changes }: Findings,
  samples: readonly Sample[],
  legend: Plot.Markish[],
  run: RunOptions,
): Promise<PageElement> {
  const [abundances] = await numberColumns(changes[0].rows, ["logCPM"], run);
  const sizes = test.librarySizes.map((size, sample) => size * test.normFactors[sample]);
  const typical = mean(sizes);
  const tested = experiment.assay(assay).subset({ rows: which(abundances, Number.isFinite) });
  const logs = scaled(
    tested,
    sizes.map((size) => (PSEUDO_COUNT * size) / typical),
    {},
  );
  const { scores, percentVar } = await calculatePCA(logs, { ...run, ntop: PCA_GENES, components: 2 });
  const points = await scores.toArray(run);
  const [x, y] = [0, 1].map(
    (k) =>
      ({ position }: Sample): number =>
        points[position][k] ?? 0,
  );
  const label = (k: number): string => `PC${k + 1}, ${formatNumber(percentVar[k] || 0)}%`;
  const spread = [x, y].map((axis) => max(samples, (sample) => Math.abs(axis(sample))) || 1);
  const named: Sample[] = [];
  for (const sample of samples.length > MAX_NAMED_SAMPLES ? [] : samples) {
    const collides = (other: Sample): boolean =>
      Math.abs(x(sample) - x(other)) < 0.45 * spread[0] && Math.abs(y(sample) - y(other)) < 0.09 * spread[1];
    if (!named.some(collides)) named.push(sample);
  }
  const plot = chart({
    ...SIZE,
    insetLeft: 40,
    insetRight: 40,
    insetTop: 20,
    insetBottom: 10,
    x: { ...CENTRED, label: label(0), ticks: 5 },
    y: { ...CENTRED, label: label(1), ticks: 5, grid: true },
    marks: [
      Plot.dot(samples, { x, y, r: 5, fill: "colour", stroke: "white", title: "name" }),
      Plot.text(named, { ...ELLIPSIS, x, y, text: "name", dy: -12, fontSize: 10.5, fill: COLOURS.ink }),
      ...legend,
    ],
  });
  const caption = `Of the log-counts of the ${countOf(Math.min(PCA_GENES, tested.shape[0]), "gene")} that vary most, before allowing for covariates.`;
  return figure("Principal components", caption, plot);
}
