import { membersOf } from "@duckomics/single-cell/internal";
import { extent, max, median, range } from "d3-array";
import * as Plot from "../../bundled/plot.js";
import { COLOURS, countOf, formatNumber, type PageElement } from "../../report/elements.js";
import { compact, layOut, logTicks, type Path, paths, rowLabels, shorten, widthOf } from "./drawing.js";

const BINS = 50;

const AXES = new Map([
  ["sum", "Counts in a cell"],
  ["detected", "Genes in a cell"],
  ["subsets_Mito_percent", "Mitochondrial counts (%)"],
  ["doublet_score", "Doublet score"],
]);

export interface QualityChart {
  readonly metric: string;
  readonly values: Float64Array;
  readonly samples: { readonly names: readonly string[]; readonly codes: Int32Array };
  isDropped(cell: number): boolean;
  /** One for each sample, or none. */
  readonly thresholds?: readonly number[];
  readonly isLog: boolean;
  readonly title?: string;
  readonly width: number;
}

/** A histogram in each sample's row, scaled to its height, with the dropped cells at the foot of each bar. */
export function qualityChart({
  metric,
  values,
  samples,
  isDropped,
  thresholds = [],
  isLog,
  title,
  width,
}: QualityChart): PageElement {
  const { names, codes } = samples;
  const [scale, unscale] = isLog ? [Math.log, Math.exp] : [Number, Number];
  const scaled = values.map(scale);
  const finite = (value = Number.NaN): number | undefined => (Number.isFinite(value) ? value : undefined);
  // A threshold that no cell reaches is drawn too.
  const [first = 0, last = 1] = extent([...extent(scaled, finite), ...thresholds.map(scale)], finite);
  const [low, high] = first < last ? [first, last] : [first, first + 1];
  const rowHeight = Math.round(Math.max(12, Math.min(130, 260 / names.length ** 0.9)));

  const rows = membersOf({ codes, sizes: names.map(() => 0) }).map((cells) => {
    const [all, dropped] = [0, 1].map(() => new Float64Array(BINS));
    for (const cell of cells) {
      if (!Number.isFinite(scaled[cell])) continue;
      const bin = Math.min(BINS - 1, Math.floor((BINS * (scaled[cell] - low)) / (high - low)));
      all[bin]++;
      if (isDropped(cell)) dropped[bin]++;
    }
    const middle = median(cells, (cell) => values[cell]);
    const about =
      middle === undefined ? "" : `, median ${formatNumber(middle, Math.abs(middle) < 100 ? 2 : 0)}`;
    return { all, dropped, tip: `${countOf(cells.length, "cell")}${about}` };
  });
  const draw: Parameters<typeof paths>[1] = ({ x, y }) =>
    rows.flatMap(({ all, dropped, tip }, row): Path[] => {
      const [left, right] = [low, high].map((end) => x(unscale(end)));
      const unit = (0.88 * rowHeight) / (max(all) || 1);
      const outline = (counts: Float64Array): string => {
        // A single cell still shows.
        const heights = counts.map((count) => (count > 0 ? Math.max(1.2, count * unit) : 0));
        const steps = range(BINS).map((bin) => `V${Math.round(-10 * heights[bin])}h1`);
        return `M0 0${steps.join("")}V0z`;
      };
      const transform = `translate(${left} ${y(row + 1)}) scale(${((right - left) / BINS).toFixed(3)} 0.1)`;
      return [
        { attributes: { d: outline(all), transform, fill: COLOURS.main }, tip: `${names[row]}: ${tip}` },
        ...(dropped.some(Boolean)
          ? [{ attributes: { d: outline(dropped), transform, fill: COLOURS.alert } }]
          : []),
      ];
    });

  const domain = [low, high].map(unscale);
  const limits = range(thresholds.length).filter((row) => Number.isFinite(scale(thresholds[row])));
  return layOut({
    title,
    width,
    frameHeight: rowHeight * names.length,
    marginTop: names.length > 20 ? 24 : 6,
    marginBottom: 40,
    marginLeft: names.length > 1 ? 12 + widthOf(names) : 16,
    marginRight: 16,
    x: {
      domain,
      type: isLog ? "log" : "linear",
      ticks: isLog ? logTicks(domain[0], domain[1]) : 5,
      tickFormat: compact,
      label: AXES.get(metric) ?? shorten(metric),
      labelAnchor: "center",
      labelArrow: "none",
      labelOffset: 36,
      grid: true,
      axis: names.length > 20 ? "both" : "bottom",
    },
    y: { domain: [names.length, 0], axis: null },
    marks: [
      Plot.ruleY(range(1, names.length + 1), { stroke: COLOURS.muted }),
      paths({}, draw),
      Plot.ruleX(limits, {
        x: (row) => thresholds[row],
        y1: (row) => row + 0.12,
        y2: (row) => row + 1,
        stroke: COLOURS.ink,
        strokeDasharray: "3 2",
      }),
      names.length > 1 ? rowLabels(names, rowHeight) : null,
    ],
  });
}
