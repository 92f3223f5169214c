import { sum } from "d3-array";
import * as Plot from "../../bundled/plot.js";
import { COLOURS, countOf, formatNumber, type PageElement } from "../../report/elements.js";
import { box, layOut, legendKey, paths, rowLabels, shorten, widthOf } from "./drawing.js";
import { groupColour, isDark } from "./palette.js";

/** With more parts than this in all, they get no labels of their own. */
const MAX_LABELLED_PARTS = 1500;

interface Coded {
  readonly names: readonly string[];
  readonly codes: Int32Array;
}

export interface ProportionChart {
  readonly samples: readonly string[];
  readonly parts: readonly string[];
  readonly partLabel: string;
  /** For each sample, the cells in each part. */
  readonly counts: readonly (readonly number[])[];
  readonly colours?: readonly string[];
  readonly title?: string;
  readonly width: number;
}

/** For each sample, the cells in each part. Those without either are left out. */
export function crossCount(samples: Coded, parts: Coded): number[][] {
  const counts = samples.names.map(() => parts.names.map(() => 0));
  for (const [cell, sample] of samples.codes.entries())
    if (sample >= 0 && parts.codes[cell] >= 0) counts[sample][parts.codes[cell]]++;
  return counts;
}

export function proportionChart({
  samples,
  parts,
  partLabel,
  counts,
  title,
  width,
  ...rest
}: ProportionChart): PageElement {
  const { colours = parts.map((_, part) => groupColour(part)) } = rest;
  const rowHeight = Math.round(Math.max(12, Math.min(34, 420 / samples.length)));
  const [marginLeft, marginRight] = [12 + widthOf(samples), 24];
  const totals = counts.map((row) => sum(row));
  const pieces = counts.flatMap((cells, row) => {
    let reached = 0;
    return cells.flatMap((count, part) => {
      const [from, share] = [reached, count / totals[row]];
      reached += share;
      return count > 0 ? [{ row, part, count, from, share }] : [];
    });
  });
  const isLabelled = pieces.length <= MAX_LABELLED_PARTS;
  const labelled = pieces.filter(
    ({ part, share }) =>
      isLabelled && share * (width - marginLeft - marginRight) > widthOf([parts[part]]) + 3,
  );
  const entries = parts.map((label, part) => ({ label, colour: colours[part] }));
  return layOut({
    title,
    width,
    frameHeight: rowHeight * samples.length,
    marginTop: 6,
    marginBottom: 40,
    marginLeft,
    marginRight,
    x: {
      domain: [0, 1],
      ticks: 5,
      tickFormat: "%",
      label: "Share of cells",
      labelAnchor: "center",
      labelArrow: "none",
      labelOffset: 36,
    },
    y: { domain: [samples.length, 0], axis: null },
    key: legendKey(entries, partLabel, 4, width),
    marks: [
      paths({ stroke: "white", "stroke-width": 0.5 }, ({ x, y }) =>
        pieces.map(({ row, part, count, from, share }) => ({
          attributes: {
            d: box(x(from), y(row + 0.08), x(share) - x(0), 0.84 * rowHeight),
            fill: colours[part],
          },
          tip: isLabelled
            ? `${parts[part]} in ${samples[row]}: ${countOf(count, "cell")}, ${formatNumber(100 * share, 1)}%`
            : undefined,
        })),
      ),
      Plot.text(labelled, {
        x: ({ from, share }) => from + share / 2,
        y: ({ row }) => row + 0.5,
        text: ({ part }) => shorten(parts[part]),
        fill: { value: ({ part }) => (isDark(colours[part]) ? "white" : COLOURS.ink), scale: null },
        fontSize: Math.min(11, rowHeight - 3),
        pointerEvents: "none",
      }),
      rowLabels(samples, rowHeight),
    ],
  });
}
