import type { GenotypePCA } from "@duckomics/genetics";
import { min, range } from "d3-array";
import * as Plot from "../bundled/plot.js";
import { COLOURS, chart, figure, formatNumber, type PageElement, sampleOf } from "../report/elements.js";
import type { Findings } from "./pipeline.js";

const MAX_POINTS = 2500;
const SIZE = { width: 360, height: 320, marginLeft: 50 };

function drawnNote(drawn: number, all: number): string {
  return drawn < all ? ` ${formatNumber(drawn)} of ${formatNumber(all)} samples are drawn.` : "";
}

export function qualityFigure({
  samples,
  quality: { callRate, inbreeding, isPanel },
}: Findings): PageElement {
  const isKept = new Set(samples.kept);
  const measured = range(samples.length).filter((sample) =>
    Number.isFinite(callRate[sample] + inbreeding[sample]),
  );
  const [kept, removed] = [true, false].map((wanted) =>
    sampleOf(
      measured.filter((sample) => isKept.has(sample) === wanted),
      MAX_POINTS,
    ),
  );
  const place = { x: (sample: number) => callRate[sample], y: (sample: number) => inbreeding[sample], r: 2 };
  const plot = chart({
    width: 550,
    height: 400,
    marginTop: 44,
    marginLeft: 50,
    inset: 8,
    x: { label: "Call rate", ticks: 6, domain: [Math.min(0.99, min(measured, place.x) ?? 1), 1] },
    y: { label: "Inbreeding coefficient F", grid: true, ticks: 6 },
    marks: [
      Plot.dot(kept, { ...place, fill: COLOURS.main, fillOpacity: 0.6 }),
      Plot.dot(removed, { ...place, fill: COLOURS.alert }),
    ],
  });
  const caption = `Red: removed by a filter. ${isPanel ? "F is 1 in a fully inbred strain." : "A low F suggests a contaminated sample."}`;
  return figure("Sample quality", caption + drawnNote(kept.length + removed.length, measured.length), plot);
}

export async function ancestryFigures({ scores, eigenvalues }: GenotypePCA): Promise<PageElement[]> {
  const rows = await scores.toArray();
  const drawn = sampleOf(range(rows.length), MAX_POINTS).map((sample) => rows[sample]);
  const scatters = [0, 2]
    .filter((first) => first + 1 < eigenvalues.length)
    .map((first) => {
      const plot = chart({
        ...SIZE,
        inset: 6,
        x: { label: `PC${first + 1}`, ticks: 4 },
        y: { label: `PC${first + 2}`, ticks: 4 },
        marks: [
          Plot.dot(drawn, {
            x: (row) => row[first],
            y: (row) => row[first + 1],
            r: 1.8,
            fill: COLOURS.main,
            fillOpacity: 0.6,
          }),
        ],
      });
      return figure(
        `Components ${first + 1} and ${first + 2}`,
        `A point is a sample.${drawnNote(drawn.length, rows.length)}`,
        plot,
      );
    });
  const scree = chart({
    ...SIZE,
    x: { type: "band", label: "Principal component" },
    y: { label: "Eigenvalue", grid: true, ticks: 5 },
    marks: [
      Plot.barY([...eigenvalues], { x: (_, i) => i + 1, y: Number, fill: COLOURS.main }),
      Plot.ruleY([0]),
    ],
  });
  return [
    ...scatters,
    figure("Eigenvalues", "Those that stand above the level of the rest are structure.", scree),
  ];
}
