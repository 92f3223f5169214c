import type { Frame } from "@duckomics/duckdb-frame";
import { inflationFactor } from "@duckomics/genetics";
import { readSignificance } from "@duckomics/genetics/internal";
import { logBetaCdf } from "@duckomics/numerics/statistics";
import { range } from "d3-array";
import * as Plot from "../bundled/plot.js";
import { COLOURS, chart, formatNumber, type PageElement } from "../report/elements.js";
import type { QQPlotOptions } from "./plot-options.js";

const SIZE = { width: 550, height: 400, marginTop: 44 };
/** A point is left out if it is nearer than this to the last one drawn, as a share of each axis. */
const RESOLUTION = 1 / 400;
const BAND_STEPS = 40;

export async function qqChart(results: Frame, options: QQPlotOptions): Promise<PageElement> {
  const heights = await readSignificance("plotQQ", results, options);
  const observed = heights
    .filter((height) => !Number.isNaN(height))
    .sort()
    .reverse();
  const count = observed.length;
  const expectedAt = (rank: number): number => -Math.log10(rank / (count + 1));
  const [right, top] = [Math.max(1, expectedAt(1)), Math.max(1, observed[0] ?? 0, expectedAt(1) + 1.6)];
  const points: number[][] = [];
  for (let i = 0; i < count; i++) {
    const [x, last] = [expectedAt(i + 1), points[points.length - 1]];
    if (!last || last[0] - x > RESOLUTION * right || last[1] - observed[i] > RESOLUTION * top)
      points.push([x, observed[i]]);
  }
  const ranks =
    count > 0
      ? [...new Set(range(BAND_STEPS + 1).map((step) => Math.round(count ** (step / BAND_STEPS))))]
      : [];
  const middle = observed.subarray((count - 1) >> 1, (count >> 1) + 1).map((height) => 10 ** -height);
  return chart({
    ...SIZE,
    x: { label: "Expected −log₁₀ p", domain: [0, 1.03 * right] },
    y: { label: "Observed −log₁₀ p", domain: [0, 1.03 * top], grid: true, ticks: 6 },
    marks: [
      Plot.areaY(ranks, {
        x: expectedAt,
        y1: (rank) => quantileOfRank(rank, count, 0.025),
        y2: (rank) => quantileOfRank(rank, count, 0.975),
        fill: COLOURS.muted,
        fillOpacity: 0.5,
      }),
      Plot.line([0, right], { x: Number, y: Number, stroke: COLOURS.alert, strokeWidth: 1 }),
      Plot.dot(points, { r: 2, fill: COLOURS.main }),
      Plot.text(count > 0 ? [`λ = ${formatNumber(inflationFactor(middle), 3)}`] : [], {
        frameAnchor: "top-left",
        dx: 12,
        dy: 8,
        fontSize: 14,
        fill: COLOURS.ink,
        stroke: "white",
      }),
      options.title
        ? Plot.text([options.title], { frameAnchor: "top", dy: -38, fontSize: 15, fontWeight: 600 })
        : null,
    ],
  });
}

/** By chance, the p-value of a rank has a beta distribution. This is one of its quantiles, as -log10. */
function quantileOfRank(rank: number, count: number, probability: number): number {
  let [low, high] = [0, Math.log10(count) + 3];
  while (high - low > 1e-3) {
    const middle = (low + high) / 2;
    if (logBetaCdf(10 ** -middle, rank, count + 1 - rank) > Math.log(probability)) low = middle;
    else high = middle;
  }
  return low;
}
