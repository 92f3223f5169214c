import { type RunOptions, runOptions } from "@duckomics/core";
import type { Frame } from "@duckomics/duckdb-frame";
import { toFloat64, toValues } from "@duckomics/duckdb-frame/engine";
import { readSignificance } from "@duckomics/genetics/internal";
import { max, sum } from "d3-array";
import * as Plot from "../bundled/plot.js";
import { COLOURS, chart, type PageElement } from "../report/elements.js";
import type { ManhattanPlotOptions } from "./plot-options.js";
import { GENOME_WIDE } from "./plot-options.js";

const SIZE = { width: 1130, height: 380, marginLeft: 44, marginRight: 16, marginTop: 44 };
/** Points are rounded to a grid of about a pixel. */
const [COLUMNS, ROWS] = [1070, 296];
const DIAMETER = 4;
const SHADES = ["#1b3a75", "#7fa3e3"];
/** Between chromosomes, as a share of the genome. */
const GAP = 0.004;
/** About the width of a character, in pixels. */
const CHARACTER = 7;

interface Chromosome {
  readonly name: string;
  low: number;
  high: number;
  /** Where `low` lies on the axis. */
  offset: number;
}

export async function manhattanChart(results: Frame, options: ManhattanPlotOptions): Promise<PageElement> {
  const { title, threshold = GENOME_WIDE, labels = [] } = options;
  const heights = await readSignificance("plotManhattan", results, options);
  const { chromosomes, of, positions } = await readPlaces(results, heights, options);
  const sorted = chromosomes.toSorted((a, b) => rankOf(a.name) - rankOf(b.name));
  const gap = GAP * sum(sorted, ({ low, high }) => high - low) * Math.min(1, 30 / sorted.length) || 1;
  let length = gap;
  for (const chromosome of sorted) {
    chromosome.offset = length;
    length += chromosome.high - chromosome.low + gap;
  }
  const xOf = ({ offset, low }: Chromosome, position: number): number =>
    (COLUMNS * (offset + position - low)) / length;
  const line = -Math.log10(threshold);
  const top = 1.08 * Math.max(1, max(heights) ?? 0, Number.isFinite(line) ? line : 0);

  // Each cell has the number of the colour that covers it: a shade, or last the colour of significance.
  const colours = [...SHADES, COLOURS.alert];
  const shadeOf = new Map(sorted.map((chromosome, i) => [chromosome, i % 2]));
  const shades = chromosomes.map((chromosome) => shadeOf.get(chromosome) as number);
  const grid = new Uint8Array((COLUMNS + 1) * ROWS);
  const named = labels.map((label) => ({ ...label, x: 0, y: -1 }));
  const namedAt = new Map<number | null, typeof named>();
  for (const label of named) namedAt.set(label.POS, [...(namedAt.get(label.POS) ?? []), label]);
  for (let i = 0; i < heights.length; i++) {
    if (Number.isNaN(heights[i])) continue;
    const chromosome = chromosomes[of[i]];
    const x = Math.round(xOf(chromosome, positions[i]));
    grid[x * ROWS + Math.round((ROWS * heights[i]) / top)] = 1 + (heights[i] >= line ? 2 : shades[of[i]]);
    for (const label of namedAt.get(positions[i]) ?? [])
      if (String(label.CHROM) === chromosome.name && heights[i] > label.y)
        Object.assign(label, { x, y: heights[i] });
  }

  const shown: typeof named = [];
  for (const label of named.filter(({ y }) => y >= 0)) {
    const text = label.text.length > 24 ? `${label.text.slice(0, 23)}…` : label.text;
    const half = (CHARACTER * text.length) / 2;
    const x = Math.max(half - SIZE.marginLeft / 4, Math.min(COLUMNS - half, label.x));
    const overlaps = (other: typeof label): boolean =>
      Math.abs(other.x - x) < half + (CHARACTER * other.text.length) / 2 &&
      (ROWS * Math.abs(other.y - label.y)) / top < 13;
    if (!shown.some(overlaps)) shown.push({ ...label, text, x });
  }
  const ticks = new Map<number, string>();
  let free = Number.NEGATIVE_INFINITY;
  for (const chromosome of sorted) {
    const [x, text] = [
      xOf(chromosome, (chromosome.low + chromosome.high) / 2),
      chromosome.name.replace(/^chr/i, ""),
    ];
    if (x - (CHARACTER * text.length) / 2 < free) continue;
    ticks.set(x, text);
    free = x + (CHARACTER * text.length) / 2 + 2;
  }
  const [only] = sorted;
  const span =
    sorted.length === 1
      ? `, ${[only.low, only.high].map((end) => end.toLocaleString("en")).join(" to ")}`
      : "";
  return chart({
    ...SIZE,
    x: {
      domain: [0, COLUMNS],
      label: `Chromosome${span}`,
      labelAnchor: "center",
      labelArrow: "none",
      ticks: [...ticks.keys()],
      tickFormat: (x) => ticks.get(x),
      tickSize: 0,
    },
    y: { domain: [0, top], label: "−log₁₀ p", grid: true, ticks: 6 },
    marks: [
      ...colours.map((stroke, i) =>
        Plot.line(strokesOf(grid, i + 1, top), { stroke, strokeWidth: DIAMETER }),
      ),
      Number.isFinite(line) ? Plot.ruleY([line], { stroke: COLOURS.alert, strokeDasharray: "4 3" }) : null,
      Plot.text(shown, { x: "x", y: "y", text: "text", dy: -10, fill: COLOURS.ink, stroke: "white" }),
      title ? Plot.text([title], { frameAnchor: "top", dy: -38, fontSize: 15, fontWeight: 600 }) : null,
    ],
  });
}

/** Numbered chromosomes come first, then X, Y and the mitochondrion, and then any others as they came. */
function rankOf(name: string): number {
  const bare = name.replace(/^chr/i, "").toUpperCase();
  const named = ["X", "XY", "Y", "M", "MT"].indexOf(bare);
  return /^\d+$/.test(bare) ? Number(bare) : 1e9 + (named < 0 ? 9 : named);
}

/** The places of the rows that have a height. A row without a position is placed by its order. */
async function readPlaces(
  results: Frame,
  heights: Float64Array,
  options: RunOptions,
): Promise<{ chromosomes: Chromosome[]; of: Uint32Array; positions: Float64Array }> {
  const chromosomes: Chromosome[] = [];
  const codes = new Map<unknown, number>();
  const [of, positions] = [new Uint32Array(heights.length), new Float64Array(heights.length)];
  let row = 0;
  for await (const { columns, length } of results.select("CHROM", "POS").batches(runOptions(options))) {
    const [names, places] = [toValues(columns[0]), toFloat64(columns[1])];
    for (let i = 0; i < length; i++, row++) {
      if (Number.isNaN(heights[row])) continue;
      const position = Number.isNaN(places[i]) ? row : places[i];
      if (!codes.has(names[i]))
        codes.set(
          names[i],
          chromosomes.push({ name: String(names[i] ?? ""), low: position, high: position, offset: 0 }) - 1,
        );
      [of[row], positions[row]] = [codes.get(names[i]) as number, position];
      const chromosome = chromosomes[of[row]];
      chromosome.low = Math.min(chromosome.low, position);
      chromosome.high = Math.max(chromosome.high, position);
    }
  }
  return { chromosomes, of, positions };
}

/** The cells of one colour, as vertical strokes with a gap after each. Round caps make a short stroke a dot. */
function strokesOf(grid: Uint8Array, colour: number, top: number): number[][] {
  const points: number[][] = [];
  for (let x = 0; x <= COLUMNS; x++) {
    const cells = grid.subarray(x * ROWS, (x + 1) * ROWS);
    for (let low = cells.indexOf(colour), high = low; low >= 0; low = cells.indexOf(colour, high + 1)) {
      high = low;
      while (cells.subarray(high + 1, high + DIAMETER).includes(colour))
        high = cells.indexOf(colour, high + 1);
      points.push([x, (top * low) / ROWS], [x, (top * high) / ROWS], [x, Number.NaN]);
    }
  }
  return points;
}
