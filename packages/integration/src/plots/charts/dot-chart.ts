import { extent, range } from "d3-array";
import * as Plot from "../../bundled/plot.js";
import { formatNumber, type PageElement } from "../../report/elements.js";
import { dotsAt, layOut, rowLabels, shadeMarks, shorten, textsAt, widthOf } from "./drawing.js";
import { shadeOf } from "./palette.js";

const RADIUS = 8;
const ROW_HEIGHT = 21;
const COLUMN_WIDTH = 18;
/** Room for the two keys. */
const MIN_WIDTH = 560;
const KEY_SHARES = [0.1, 0.25, 0.5, 1];

/** Its arrays have a value for each group. */
export interface DotColumn {
  readonly name: string;
  readonly means: readonly number[];
  readonly shares: readonly number[];
  /** Of the bar above it. */
  readonly colour?: string;
}

export interface DotChart {
  readonly genes: readonly DotColumn[];
  readonly groups: readonly string[];
  readonly groupLabel: string;
  readonly title?: string;
}

export function dotChart({ genes, groups, groupLabel, title }: DotChart): PageElement {
  const dots = genes.flatMap(({ name, means, shares }, column) => {
    const [lowest = 0, highest = 0] = extent(means);
    return groups.map((group, row) => ({
      x: column + 0.5,
      y: row + 0.5,
      r: RADIUS * Math.sqrt(shares[row]),
      colour: shadeOf(highest > lowest ? (means[row] - lowest) / (highest - lowest) : 1),
      tip: `${name} in ${group}: mean ${formatNumber(means[row], 2)}, ${formatNumber(100 * shares[row])}% of cells`,
    }));
  });
  const names = genes.map(({ name }) => shorten(name, 20));
  const slant = widthOf(names);
  const marginLeft = Math.max(14 + widthOf([...groups, groupLabel]), 0.55 * slant);
  const frameWidth = genes.length * (genes.length > 40 ? COLUMN_WIDTH : COLUMN_WIDTH + 8);
  const width = Math.ceil(Math.max(MIN_WIDTH, marginLeft + frameWidth + 8));
  const coloured = range(genes.length).filter((column) => genes[column].colour);
  const keyMarks = (top: number): Plot.Markish[] => {
    const centre = Math.min(width / 2, Math.max(MIN_WIDTH / 2, marginLeft + frameWidth / 2));
    const sizes = KEY_SHARES.map((share, i) => ({
      x: centre - 250 + 56 * i,
      y: top + 27,
      r: RADIUS * Math.sqrt(share),
      colour: "#6b7486",
      text: `${100 * share}%`,
    }));
    return [
      textsAt([{ x: centre - 150, y: top + 10, text: "Cells that express it" }]),
      dotsAt(sizes),
      textsAt(sizes, { textAnchor: "start", dx: 11 }),
      ...shadeMarks("Mean among the groups", ["lowest", "highest"], centre + 140, top),
    ];
  };
  return layOut({
    title,
    width,
    frameHeight: ROW_HEIGHT * groups.length,
    marginTop: 20,
    marginBottom: Math.ceil(18 + 0.85 * slant),
    marginLeft,
    marginRight: width - marginLeft - frameWidth,
    x: { domain: [0, genes.length], axis: null },
    y: { domain: [groups.length, 0], axis: null },
    key: { height: 42, marks: keyMarks },
    marks: [
      Plot.ruleY(range(0.5, groups.length), { strokeOpacity: 0.08 }),
      rowLabels(groups, ROW_HEIGHT),
      Plot.text([shorten(groupLabel)], {
        frameAnchor: "top-left",
        textAnchor: "end",
        dx: -6,
        dy: -14,
        fontWeight: 600,
      }),
      Plot.text(names, {
        x: (_, column) => column + 0.5,
        frameAnchor: "bottom",
        lineAnchor: "middle",
        textAnchor: "end",
        rotate: -60,
        dy: 6,
        fontSize: 11,
      }),
      Plot.ruleY(coloured, {
        x1: Number,
        x2: (column) => column + 1,
        y: 0,
        dy: -7,
        strokeWidth: 6,
        stroke: { value: (column: number) => genes[column].colour, scale: null },
      }),
      Plot.dot(dots, {
        x: "x",
        y: "y",
        r: { value: "r", scale: null },
        fill: { value: "colour", scale: null },
        title: "tip",
      }),
    ],
  });
}
