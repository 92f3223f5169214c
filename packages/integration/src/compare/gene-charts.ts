// The volcano and the MA plot, which draw the same genes on different axes.
import { checkNumber, invalid, type RunOptions, runOptions, typeError } from "@duckomics/core";
import { Frame } from "@duckomics/duckdb-frame";
import { toValues, which } from "@duckomics/duckdb-frame/engine";
import type { AnyFrame } from "@duckomics/single-cell";
import { numberColumns } from "@duckomics/single-cell/internal";
import { max, min } from "d3-array";
import * as Plot from "../bundled/plot.js";
import { COLOURS, chart, formatNumber, legendMarks, type PageElement } from "../report/elements.js";
import type { GenePlotOptions } from "./plot-options.js";

const MARGINS = { marginLeft: 52, marginRight: 104, marginTop: 28, marginBottom: 40 };
const TITLE_HEIGHT = 22;
/** Of the genes of one colour in a square of this many pixels, only the strongest is drawn. */
const CELL_PIXELS = 2;
/** So many of the strongest genes show their name under the pointer. */
const MAX_TIPS = 300;
const MAX_LABEL_LENGTH = 18;
const LABEL = { fontSize: 10.5, characterWidth: 7, height: 12, gap: 5 };

interface Genes {
  /** The positions of the tested genes, strongest first. */
  readonly order: readonly number[];
  readonly names: readonly string[];
  readonly logFC: Float64Array;
  readonly pValues: Float64Array;
  /** 1 for a gene that is significantly up, -1 for down, and otherwise 0. */
  readonly directions: Float64Array;
}

interface Axis {
  readonly label: string;
  readonly values: Float64Array;
  readonly domain: readonly [number, number];
}

export async function volcanoChart(results: AnyFrame, options: GenePlotOptions = {}): Promise<PageElement> {
  const genes = await readGenes(results, options);
  const values = genes.pValues.map((p) => -Math.log10(Math.max(p, Number.MIN_VALUE)));
  const top = Math.max(2, max(genes.order, (gene) => values[gene]) ?? 0);
  const y = { label: "−log10 p-value", values, domain: [0, 1.04 * top] } as const;
  return geneChart(genes, foldChangeAxis(genes), y, Plot.ruleX([0], { stroke: COLOURS.muted }), options);
}

export async function maChart(results: AnyFrame, options: GenePlotOptions = {}): Promise<PageElement> {
  const genes = await readGenes(results, options);
  const [values] = await numberColumns(results, ["logCPM"], options);
  const domain = [(min(values) ?? 0) - 0.3, (max(values) ?? 1) + 0.3] as const;
  const x = { label: "Mean log2 counts per million", values, domain };
  return geneChart(genes, x, foldChangeAxis(genes), Plot.ruleY([0], { stroke: COLOURS.muted }), options);
}

function foldChangeAxis({ order, logFC }: Genes): Axis {
  const reach = 1.05 * Math.max(1, max(order, (gene) => Math.abs(logFC[gene])) ?? 0);
  return { label: "log2 fold change", values: logFC, domain: [-reach, reach] };
}

async function readGenes(results: AnyFrame, options: GenePlotOptions): Promise<Genes> {
  if (!(results instanceof Frame)) throw typeError("This plot takes the frame of a test's results.", results);
  const fdr = checkNumber("fdr", options.fdr ?? 0.05, "from 0 to 1");
  const columns = await results.names(runOptions(options));
  for (const name of ["label", "condition"]) {
    const values = columns.includes(name) ? [...new Set(await textColumn(results, name, options))] : [];
    if (values.length > 1)
      throw invalid(
        `A plot shows one comparison, and these results have ${values.length} values of ${name}.`,
        `Choose one, as in results.filter((row) => row.${name} === ${JSON.stringify(values[0])}).`,
      );
  }
  const [logFC, pValues, rates] = await numberColumns(results, ["logFC", "PValue", "FDR"], options);
  const ids = await textColumn(results, options.nameColumn ?? "name", options);
  const hasSymbols = options.nameColumn === undefined && columns.includes("symbol");
  const symbols = hasSymbols ? await textColumn(results, "symbol", options) : [];
  const tested = which(pValues, (p, gene) => p >= 0 && Number.isFinite(logFC[gene]));
  return {
    order: tested.sort((a, b) => pValues[a] - pValues[b]),
    names: ids.map((id, gene) => symbols[gene] || id),
    logFC,
    pValues,
    directions: rates.map((rate, gene) => (rate < fdr ? Math.sign(logFC[gene]) : 0)),
  };
}

async function textColumn(results: AnyFrame, name: string, options: RunOptions): Promise<string[]> {
  const [column] = (await results.select(name).toBatch(runOptions(options))).columns;
  return toValues(column).map((value) => String(value ?? ""));
}

function geneChart(
  genes: Genes,
  xAxis: Axis,
  yAxis: Axis,
  zero: Plot.Markish,
  options: GenePlotOptions,
): PageElement {
  const { order, names, directions } = genes;
  const { title, fdr = 0.05 } = options;
  const width = checkNumber("width", options.width ?? 550, "a positive number");
  const height = checkNumber("height", options.height ?? 400, "a positive number");
  const labels = checkNumber("labels", options.labels ?? 10, "zero or more");
  const marginTop = MARGINS.marginTop + (title ? TITLE_HEIGHT : 0);
  const frame = [width - MARGINS.marginLeft - MARGINS.marginRight, height - marginTop - MARGINS.marginBottom];
  const pixelsOf = (gene: number): number[] =>
    [xAxis, yAxis].map(
      ({ values, domain: [low, high] }, k) => (frame[k] * (values[gene] - low)) / (high - low),
    );
  const place = {
    x: (gene: number): number => xAxis.values[gene],
    y: (gene: number): number => yAxis.values[gene],
  };

  const taken = new Set<string>();
  const drawn = order.filter((gene) => {
    const cell = [
      directions[gene],
      ...pixelsOf(gene).map((pixels) => Math.round(pixels / CELL_PIXELS)),
    ].join();
    return !taken.has(cell) && taken.add(cell);
  });
  const withTips = new Set(drawn.slice(0, MAX_TIPS));
  const kinds = [
    { direction: 1, label: "up", colour: COLOURS.alert },
    { direction: -1, label: "down", colour: COLOURS.main },
    { direction: 0, label: "other", colour: COLOURS.muted },
  ];
  const dots = kinds.toReversed().map(({ direction, colour }) =>
    Plot.dot(
      drawn.filter((gene) => directions[gene] === direction),
      { ...place, r: 1.8, fill: colour, title: (gene) => (withTips.has(gene) ? names[gene] : undefined) },
    ),
  );
  const text = (gene: number): string =>
    names[gene].length > MAX_LABEL_LENGTH ? `${names[gene].slice(0, MAX_LABEL_LENGTH - 1)}…` : names[gene];
  const candidates = order.filter((gene) => directions[gene] !== 0).slice(0, 3 * labels);
  const sides = placeLabels(candidates, labels, pixelsOf, text, frame[0]);
  const named = sides.map((side, k) =>
    Plot.text(side, {
      ...place,
      text,
      textAnchor: k === 0 ? "start" : "end",
      dx: k === 0 ? LABEL.gap : -LABEL.gap,
      fontSize: LABEL.fontSize,
      fill: COLOURS.ink,
      stroke: "white",
    }),
  );
  const legend = kinds.map(({ direction, label, colour }) => ({
    colour,
    label: `${formatNumber(order.filter((gene) => directions[gene] === direction).length)} ${label}`,
  }));
  return chart({
    ...MARGINS,
    marginTop,
    width,
    height,
    x: { label: xAxis.label, domain: xAxis.domain, ticks: 6, labelAnchor: "center", labelArrow: "none" },
    y: {
      label: yAxis.label,
      domain: yAxis.domain,
      ticks: 6,
      grid: true,
      labelAnchor: "center",
      labelArrow: "none",
    },
    marks: [
      zero,
      ...dots,
      ...named,
      Plot.dot(sides.flat(), { ...place, r: 2.6, stroke: COLOURS.ink, strokeWidth: 1 }),
      ...legendMarks(legend),
      Plot.text([`FDR < ${fdr}`], { frameAnchor: "top-right", textAnchor: "start", dx: 11, dy: 54 }),
      title
        ? Plot.text([title], {
            frameAnchor: "top-left",
            dy: -TITLE_HEIGHT - 10,
            fontSize: 14,
            fontWeight: 600,
          })
        : null,
    ],
  });
}

/** The first `count` genes whose names fit, as those that stand to the right of their dots and those to the left. */
function placeLabels(
  candidates: readonly number[],
  count: number,
  pixelsOf: (gene: number) => number[],
  text: (gene: number) => string,
  frameWidth: number,
): number[][] {
  const sides: number[][] = [[], []];
  const boxes: { left: number; right: number; y: number }[] = [];
  for (const gene of candidates) {
    if (boxes.length >= count) break;
    const [x, y] = pixelsOf(gene);
    const length = LABEL.gap + LABEL.characterWidth * text(gene).length;
    const choices = [
      { side: 0, left: x, right: x + length, y },
      { side: 1, left: x - length, right: x, y },
    ];
    const box = (x < frameWidth / 2 ? choices.toReversed() : choices).find(
      ({ left, right }) =>
        left >= 0 &&
        right <= frameWidth &&
        boxes.every(
          (other) => other.right < left || other.left > right || Math.abs(other.y - y) >= LABEL.height,
        ),
    );
    if (!box) continue;
    boxes.push(box);
    sides[box.side].push(gene);
  }
  return sides;
}
