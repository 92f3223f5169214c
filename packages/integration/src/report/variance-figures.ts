import { which } from "@duckomics/duckdb-frame/engine";
import { max, range, sum } from "d3-array";
import type { Findings } from "../analyze/pipeline.js";
import * as Plot from "../bundled/plot.js";
import { COLOURS, chart, countOf, figure, formatNumber, type PageElement, sampleOf } from "./elements.js";

const MAX_CHOSEN = 2000;
const MAX_OTHERS = 2000;
const MAX_LABELS = 12;
const SIZE = { width: 550, height: 320 };

export function trendFigure({ variance, genes }: Findings): PageElement {
  const { columns, trend, chosen } = variance;
  const isChosen = new Set(chosen);
  const others = which(columns.mean, (mean, gene) => mean > 0 && !isChosen.has(gene));
  // Genes of high mean are few, and they alone show whether the trend fits there.
  const byMean = others.toSorted((a, b) => columns.mean[b] - columns.mean[a]);
  const grey = [
    ...byMean.slice(0, MAX_OTHERS / 2),
    ...sampleOf(byMean.slice(MAX_OTHERS / 2), MAX_OTHERS / 2),
  ];
  const blue = chosen.slice(0, MAX_CHOSEN);
  const x = (gene: number): number => columns.mean[gene];
  const y = (gene: number): number => columns.total[gene];
  const symbol = (gene: number): string => genes.symbols[gene];
  const [right, top] = [max(columns.mean) ?? 1, max(columns.total) ?? 1];

  const labelled: number[] = [];
  for (const gene of blue.slice(0, 3 * MAX_LABELS)) {
    const collides = (other: number): boolean =>
      Math.abs(x(gene) - x(other)) < 0.13 * right && Math.abs(y(gene) - y(other)) < 0.055 * top;
    if (labelled.length < MAX_LABELS && !labelled.some(collides)) labelled.push(gene);
  }
  const curve = range(101).map((i) => right * (i / 100) ** 2);
  const plot = chart({
    ...SIZE,
    marginRight: 40,
    x: { label: "Mean log-expression" },
    y: { label: "Variance", grid: true, ticks: 5 },
    marks: [
      Plot.dot(grey, { x, y, r: 1.6, fill: COLOURS.muted, title: symbol }),
      Plot.dot(blue, { x, y, r: 1.9, fill: COLOURS.main, fillOpacity: 0.75, title: symbol }),
      Plot.line(curve, { x: Number, y: (mean) => trend(mean), stroke: COLOURS.alert, strokeWidth: 2 }),
      Plot.text(labelled, {
        x,
        y,
        text: symbol,
        textAnchor: "start",
        dx: 5,
        fontSize: 10.5,
        lineWidth: 10,
        textOverflow: "ellipsis",
        fill: COLOURS.ink,
        stroke: "white",
      }),
    ],
  });
  const [drawn, expressed] = [grey.length + blue.length, others.length + chosen.length];
  const note =
    drawn < expressed
      ? ` A sample is drawn: ${formatNumber(drawn)} of ${formatNumber(expressed)} expressed genes.`
      : "";
  return figure(
    "Mean and variance",
    `Blue: the ${countOf(chosen.length, "gene")} used for PCA. Red: the trend.${note}`,
    plot,
  );
}

export function screeFigure(percentages: readonly number[]): PageElement {
  const components = range(1, percentages.length + 1);
  const every = Math.ceil(components.length / 30) * (components.length > 12 ? 5 : 1);
  const plot = chart({
    ...SIZE,
    x: {
      type: "band",
      label: "Principal component",
      ticks: components.filter((i) => i === 1 || i % every === 0),
    },
    y: { label: "Percent of variance", grid: true, ticks: 5 },
    marks: [
      Plot.barY(components, {
        x: Number,
        y: (i) => percentages[i - 1],
        fill: COLOURS.main,
        title: (i) => `PC${i}: ${formatNumber(percentages[i - 1], 2)}%`,
      }),
      Plot.ruleY([0]),
    ],
  });
  const caption = `${formatNumber(sum(percentages), 1)}% of the chosen genes' variance, in ${countOf(components.length, "component")}.`;
  return figure("Variance explained", caption, plot);
}
