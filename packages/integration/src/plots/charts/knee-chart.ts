import type { BarcodeRanks } from "@duckomics/single-cell";
import { bisectLeft, bisectRight, max, min, pairs } from "d3-array";
import * as Plot from "../../bundled/plot.js";
import { COLOURS, formatNumber, type PageElement } from "../../report/elements.js";
import { compact, type Key, layOut, legendKey, logTicks, paths } from "./drawing.js";
import { groupColour } from "./palette.js";

/** A curve's points are about this far apart, as a share of its length. */
const STEP = 1 / 120;
const EMPTY_COLOUR = "#a9b1bf";

interface Frame {
  readonly title?: string;
  readonly width: number;
}

export interface KneeChart extends Frame {
  readonly ranks: BarcodeRanks;
  /** The totals of the barcodes that were called cells. */
  readonly cellTotals?: Float64Array;
}

/** A point of a curve, with the number of barcodes whose total is at least its own. */
interface Point {
  readonly rank: number;
  readonly total: number;
  readonly barcodes: number;
}

export function kneeChart({ ranks, cellTotals, ...frame }: KneeChart): PageElement {
  const points = pointsOf(ranks);
  const sorted = cellTotals?.toSorted();
  const segments = pairs(points).map(([from, to]) => {
    const cells = sorted && bisectLeft(sorted, from.total) - bisectLeft(sorted, to.total);
    const share = !sorted
      ? 1
      : to.barcodes > from.barcodes
        ? (cells as number) / (to.barcodes - from.barcodes)
        : Math.sign(bisectRight(sorted, to.total) - bisectLeft(sorted, to.total));
    return {
      points: [from, to],
      colour: share > 0.9 ? COLOURS.main : share > 0.1 ? groupColour(4) : EMPTY_COLOUR,
    };
  });
  const entries = [
    { label: "Cells", colour: COLOURS.main },
    { label: "Some are cells", colour: groupColour(4) },
    { label: "Empty droplets", colour: EMPTY_COLOUR },
  ];
  const knee = [ranks.knee].filter(Number.isFinite);
  return drawCurves(frame, segments, sorted && legendKey(entries, "", 48, frame.width), 3, [
    Plot.ruleY(knee, { stroke: COLOURS.ink, strokeDasharray: "3 2" }),
    Plot.text(knee, {
      y: Number,
      text: (total) => `Knee: ${formatNumber(total)}`,
      frameAnchor: "right",
      dy: -8,
    }),
  ]);
}

/** Several samples' curves on the same axes. */
export function kneesChart(
  samples: readonly { sample: string; ranks: BarcodeRanks; colour: string }[],
  frame: Frame,
): PageElement {
  const curves = samples.map(({ sample, ranks, colour }) => ({
    points: pointsOf(ranks),
    colour,
    tip: sample,
  }));
  const entries = samples.map(({ sample, colour }) => ({ label: sample, colour }));
  const key = samples.length > 1 ? legendKey(entries, "", 48, frame.width) : undefined;
  return drawCurves(frame, curves, key, samples.length > 20 ? 1 : 2, []);
}

function pointsOf({ rank, total }: BarcodeRanks): Point[] {
  const last = rank.length - 1;
  const along = (i: number): number => Math.log(rank[i] / total[i]);
  const step = STEP * (along(last) - along(0));
  const points: Point[] = [];
  for (let i = 0, barcodes = 0, reached = Number.NEGATIVE_INFINITY; i <= last; i++) {
    // Ties share their average rank, which tells how many they are.
    barcodes = 2 * rank[i] - barcodes - 1;
    if (i === 0) points.push({ rank: 1, total: total[0], barcodes });
    if (i < last && along(i) < reached + step) continue;
    points.push({ rank: rank[i], total: total[i], barcodes });
    reached = along(i);
  }
  return points;
}

function drawCurves(
  { title, width }: Frame,
  curves: readonly { points: readonly Point[]; colour: string; tip?: string }[],
  key: Key | undefined,
  thickness: number,
  marks: Plot.Markish[],
): PageElement {
  const all = curves.flatMap(({ points }) => points);
  const axis = (field: "rank" | "total", label: string): Plot.ScaleOptions => {
    const [low, high] = [min(all, (point) => point[field]) ?? 1, max(all, (point) => point[field]) ?? 1];
    const domain = [low, Math.max(high, 2 * low)];
    return {
      type: "log",
      domain,
      ticks: logTicks(domain[0], domain[1]),
      tickFormat: compact,
      grid: true,
      label,
      labelArrow: "none",
    };
  };
  return layOut({
    title,
    width,
    frameHeight: Math.min(300, Math.round(0.55 * width)),
    marginTop: 28,
    marginBottom: 40,
    marginLeft: 48,
    key,
    x: { ...axis("rank", "Rank of barcode"), labelAnchor: "center", labelOffset: 36 },
    y: axis("total", "Total counts"),
    marks: [
      paths(
        { fill: "none", "stroke-width": thickness, "stroke-linecap": "round", "stroke-linejoin": "round" },
        ({ x, y }) =>
          curves.map(({ points, colour, tip }) => ({
            attributes: {
              d: `M${points.map(({ rank, total }) => `${x(rank).toFixed(1)} ${y(total).toFixed(1)}`).join(" ")}`,
              stroke: colour,
            },
            tip,
          })),
      ),
      ...marks,
    ],
  });
}
