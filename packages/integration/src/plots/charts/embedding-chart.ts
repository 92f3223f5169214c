import { which } from "@duckomics/duckdb-frame/engine";
import { type Groups, membersOf } from "@duckomics/single-cell/internal";
import { extent, group, least, median, quantile, range, sum } from "d3-array";
import { randomLcg } from "d3-random";
import type * as Plot from "../../bundled/plot.js";
import { COLOURS, type PageElement } from "../../report/elements.js";
import {
  compact,
  type Key,
  layOut,
  legendKey,
  type Path,
  paths,
  shadeMarks,
  shorten,
  TITLE_HEIGHT,
  textsAt,
} from "./drawing.js";
import { groupColour, MISSING_COLOUR, shadeOf } from "./palette.js";
import { type Dots, dotPath, type Grid, thin, UNITS_PER_PIXEL } from "./scatter.js";

const MARGIN = 22;
const SHADES = 24;
/** Groups are painted in this many turns each, so that none covers the others. */
const LAYERS = 8;
const MAX_LABELS = 100;
/** A label's place is found among at most this many of its cells. */
const MAX_LABEL_CELLS = 300;

export type Categories = Pick<Groups, "names" | "codes" | "sizes">;

/** What the colours show. A code of -1, or NaN, is missing. */
export type Colouring = { readonly name: string } & (
  | { readonly groups: Categories }
  | { readonly values: Float64Array; readonly isLog?: boolean }
);

export interface EmbeddingChart {
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly axes: readonly string[];
  readonly colouring?: Colouring;
  /** By default, groups are labelled if they lie apart. */
  readonly labels?: boolean;
  readonly title?: string;
  readonly width: number;
}

interface Painting {
  readonly paths: readonly Path[];
  readonly key?: Key;
  readonly labels?: readonly { x: number; y: number; text: string }[];
}

export function embeddingChart({ x, y, axes, colouring, labels, title, width }: EmbeddingChart): PageElement {
  const cells = which(x, (value, cell) => Number.isFinite(value) && Number.isFinite(y[cell]));
  const [frameWidth, frameHeight] = [width - 2 * MARGIN, Math.round(0.8 * (width - 2 * MARGIN))];
  const grid = toGrid(x, y, cells, UNITS_PER_PIXEL * frameWidth, UNITS_PER_PIXEL * frameHeight);
  const dots = thin(grid);
  const natural = Math.min(7, Math.max(1.5, 0.36 * (frameWidth / Math.sqrt(cells.length)) ** 0.9 + 0.6));
  const diameter = Math.max(UNITS_PER_PIXEL * natural, 1.6 * dots.side);
  let painting: Painting = {
    paths: [{ attributes: { d: dotPath(grid, dots.drawn), stroke: groupColour(0) } }],
  };
  if (colouring && "groups" in colouring) {
    const codes = Int32Array.from(cells, (cell) => colouring.groups.codes[cell]);
    painting = paintGroups(grid, dots, colouring.name, { ...colouring.groups, codes }, labels, width);
  } else if (colouring)
    painting = paintValues(
      grid,
      dots,
      colouring,
      Float64Array.from(cells, (cell) => (colouring.isLog ? Math.log : Number)(colouring.values[cell])),
      width,
    );

  const top = 10 + (title ? TITLE_HEIGHT : 0);
  const [left, bottom] = [MARGIN - 4, top + frameHeight + 4];
  const transform = `translate(${MARGIN} ${top}) scale(${1 / UNITS_PER_PIXEL})`;
  const placed = (painting.labels ?? []).map((label) => ({
    ...label,
    x: MARGIN + label.x,
    y: top + label.y,
  }));
  const axis: Plot.TextOptions = { textAnchor: "start", fontSize: 11, fill: "#515b6e" };
  return layOut({
    title,
    width,
    frameHeight,
    marginTop: 10,
    marginBottom: MARGIN,
    key: painting.key,
    marks: [
      paths(
        { transform, fill: "none", "stroke-width": diameter.toFixed(1), "stroke-linecap": "round" },
        () => painting.paths,
      ),
      paths({ fill: "none", stroke: COLOURS.muted }, () => [
        { attributes: { d: `M${left} ${bottom - 56}v56h56` } },
      ]),
      textsAt([{ x: left, y: bottom + 9, text: shorten(axes[0]) }], axis),
      textsAt([{ x: left - 9, y: bottom, text: shorten(axes[1]) }], { ...axis, rotate: -90 }),
      textsAt(placed, {
        fontSize: 13,
        fontWeight: 700,
        stroke: "white",
        strokeWidth: 3.5,
        strokeOpacity: 0.9,
      }),
    ],
  });
}

/** Centres the cells, with the same scale on both axes. */
function toGrid(
  x: Float64Array,
  y: Float64Array,
  cells: readonly number[],
  width: number,
  height: number,
): Grid {
  const [[left = 0, right = 0], [low = 0, high = 0]] = [x, y].map((values) =>
    extent(cells, (cell) => values[cell]),
  );
  const scale = 1 / (Math.max((right - left) / width, (high - low) / height) || 1);
  return {
    x: Int32Array.from(cells, (cell) => Math.round(width / 2 + scale * (x[cell] - (left + right) / 2))),
    y: Int32Array.from(cells, (cell) => Math.round(height / 2 - scale * (y[cell] - (low + high) / 2))),
    width,
    height,
  };
}

function paintGroups(
  grid: Grid,
  { drawn }: Dots,
  heading: string,
  groups: Categories,
  labels: boolean | undefined,
  width: number,
): Painting {
  const { names, codes } = groups;
  const random = randomLcg(2);
  const layerOf = (point: number): number => (codes[point] < 0 ? -1 : Math.floor(random() * LAYERS));
  const layers = [...group(drawn, layerOf, (point) => codes[point])].sort(([a], [b]) => a - b);
  const entries = names.map((label, code) => ({ label, colour: groupColour(code) }));
  const missing = { label: "missing", colour: MISSING_COLOUR };
  return {
    paths: layers.flatMap(([, layer]) =>
      [...layer]
        .map(([code, points]) => {
          const { label, colour } = entries[code] ?? missing;
          return { attributes: { d: dotPath(grid, points), stroke: colour }, tip: label, turn: random() };
        })
        .sort((a, b) => a.turn - b.turn),
    ),
    key: legendKey(codes.includes(-1) ? [...entries, missing] : entries, heading, MARGIN - 4, width),
    labels:
      labels === false || (!labels && names.length > MAX_LABELS) ? [] : placeLabels(grid, groups, labels),
  };
}

/** In pixels. A label starts on the cell nearest to its group's median, and moves up or down until it is clear. */
function placeLabels({ x, y, width }: Grid, groups: Categories, isForced = false): Painting["labels"] {
  const spreadOf = (all: readonly number[]): { middle: number; spread: number } => {
    const points = range(0, all.length, Math.ceil(all.length / MAX_LABEL_CELLS)).map((i) => all[i]);
    const [midX = 0, midY = 0] = [x, y].map((values) => median(points, (point) => values[point]));
    const distance = (point: number): number => Math.hypot(x[point] - midX, y[point] - midY);
    return { middle: least(points, distance) as number, spread: median(points, distance) ?? 0 };
  };
  const found = membersOf(groups).flatMap((points, code) =>
    points.length > 0
      ? [{ ...spreadOf(points), size: points.length, text: shorten(groups.names[code], 24) }]
      : [],
  );
  const liesApart =
    sum(found, ({ size, spread }) => size * spread) < 0.5 * x.length * spreadOf(range(x.length)).spread;
  if (!isForced && !liesApart) return [];
  const placed: { x: number; y: number; text: string }[] = [];
  for (const { middle, text } of found.sort((a, b) => b.size - a.size)) {
    const reach = Math.max(0, 4 * text.length - MARGIN);
    const across = Math.max(reach, Math.min(width / UNITS_PER_PIXEL - reach, x[middle] / UNITS_PER_PIXEL));
    const heights = [0, -7, 7, -14, 14, -21, 21, -28, 28].map((shift) => y[middle] / UNITS_PER_PIXEL + shift);
    const isClear = (height: number): boolean =>
      placed.every(
        (other) =>
          Math.abs(other.y - height) >= 13 ||
          Math.abs(other.x - across) >= 4.4 * (text.length + other.text.length) + 2,
      );
    placed.push({ x: across, y: heights.find(isClear) ?? heights[0], text });
  }
  return placed;
}

/** A dot has the mean of its cells. The highest are painted last, and the top hundredth all get the darkest shade. */
function paintValues(
  grid: Grid,
  { drawn, places }: Dots,
  { name, isLog }: { name: string; isLog?: boolean },
  values: Float64Array,
  width: number,
): Painting {
  const [means, counts] = [0, 1].map(() => new Float64Array(drawn.length));
  for (let point = 0; point < values.length; point++)
    if (Number.isFinite(values[point]))
      means[places[point]] += (values[point] - means[places[point]]) / ++counts[places[point]];
  const present = means.filter((_, dot) => counts[dot] > 0);
  const [low = 0, highest = 0] = extent(present);
  const high =
    quantile(
      present.filter((mean) => mean > low),
      0.99,
    ) ?? highest;
  const shadeAt = (dot: number): number =>
    counts[dot] > 0 ? Math.round(SHADES * Math.min(1, (means[dot] - low) / (high - low || 1))) : -1;
  const [from, to] = [low, high].map((end) => compact(isLog ? Math.exp(end) : end));
  const ends = [from, `${high < highest ? "≥ " : ""}${to}`];
  return {
    paths: [...group(range(drawn.length), shadeAt)]
      .sort(([a], [b]) => a - b)
      .map(([shade, dots]) => ({
        attributes: {
          d: dotPath(
            grid,
            dots.map((dot) => drawn[dot]),
          ),
          stroke: shade < 0 ? "#f0e3c8" : shadeOf(shade / SHADES),
        },
        tip: shade < 0 ? "missing" : undefined,
      })),
    key: { height: 40, marks: (top) => shadeMarks(shorten(name), ends, width / 2, top) },
  };
}
