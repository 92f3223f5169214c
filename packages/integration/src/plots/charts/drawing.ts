// What the charts share. They are laid out in pixels, with their titles and legends inside the one SVG element.

import { max, range, ticks } from "d3-array";
import * as Plot from "../../bundled/plot.js";
import { COLOURS, chart, type PageElement } from "../../report/elements.js";
import { shadeOf } from "./palette.js";

export const TITLE_HEIGHT = 26;
/** A generous average, at 12 pixels. */
const CHARACTER_WIDTH = 7;
const MAX_CHARACTERS = 32;
const LEGEND_ROW = 17;

/** A part of a chart below its frame. */
export interface Key {
  readonly height: number;
  /** `top` is in pixels. */
  marks(top: number): Plot.Markish[];
}

export interface Layout extends Omit<Plot.PlotOptions, "title" | "height"> {
  readonly title?: string;
  readonly width: number;
  /** The height within the margins. */
  readonly frameHeight: number;
  readonly marginTop: number;
  readonly marginBottom: number;
  readonly key?: Key;
}

export function layOut({ title, frameHeight, key, marks = [], ...options }: Layout): PageElement {
  const marginTop = options.marginTop + (title ? TITLE_HEIGHT : 0);
  const bottom = marginTop + frameHeight + options.marginBottom;
  const keyHeight = key?.height ?? 0;
  const heading = { fontSize: 15, fontWeight: 600, textAnchor: "start" } as const;
  return chart({
    ...options,
    marginTop,
    marginBottom: options.marginBottom + keyHeight,
    height: bottom + keyHeight,
    marks: [
      ...marks,
      title ? textsAt([{ x: 4, y: 14, text: shorten(title, options.width / 8.5) }], heading) : null,
      ...(key?.marks(bottom) ?? []),
    ],
  });
}

const PIXELS = { x: { value: "x", scale: null }, y: { value: "y", scale: null } } as const;

export function textsAt(
  items: readonly { x: number; y: number; text: string }[],
  options: Plot.TextOptions = {},
): Plot.Markish {
  return Plot.text(items, { ...PIXELS, text: "text", fill: COLOURS.ink, ...options });
}

export function dotsAt(items: readonly { x: number; y: number; r: number; colour: string }[]): Plot.Markish {
  return Plot.dot(items, {
    ...PIXELS,
    r: { value: "r", scale: null },
    fill: { value: "colour", scale: null },
  });
}

export interface Path {
  /** Attributes, of which `d` is the outline. */
  readonly attributes: Readonly<Record<string, string | number>>;
  /** What pointing at it shows. */
  readonly tip?: string;
}

/** Paths that share some attributes. Thousands of dots or bars take far less room as one path than as elements. */
export function paths(
  shared: Path["attributes"],
  draw: (scales: Record<"x" | "y", (value: number) => number>, frame: Plot.Dimensions) => readonly Path[],
): Plot.Markish {
  return (_index, scales, _values, frame, { document }) => {
    const create = (
      tag: string,
      attributes: Path["attributes"],
    ): ReturnType<typeof document.createElementNS> => {
      const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
      for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
      return made;
    };
    const group = create("g", shared);
    for (const { attributes, tip } of draw(scales as never, frame)) {
      const path = group.appendChild(create("path", attributes));
      if (tip !== undefined) path.appendChild(create("title", {})).textContent = tip;
    }
    return group as never;
  };
}

/** The outline of a rectangle. */
export function box(x: number, y: number, width: number, height: number): string {
  const [left, top, across, down] = [x, y, width, height].map((value) => Number(value.toFixed(1)));
  return `M${left} ${top}h${across}v${down}h${-across}z`;
}

/** A name on one line. A long one keeps both its ends, since samples' names often differ only at the last. */
export function shorten(name: string, maxCharacters = MAX_CHARACTERS): string {
  const characters = [...name.replace(/\s+/g, " ")];
  if (characters.length <= maxCharacters) return characters.join("");
  const half = Math.floor((maxCharacters - 1) / 2);
  return `${characters.slice(0, half).join("")}…${characters.slice(-half).join("")}`;
}

/** The pixels that the longest of some names takes, once shortened. */
export function widthOf(names: readonly string[]): number {
  return CHARACTER_WIDTH * (max(names, (name) => shorten(name).length) ?? 0);
}

/** Colours and their names, in as many columns as fit. */
export function legendKey(
  entries: readonly { label: string; colour: string }[],
  heading: string,
  left: number,
  right: number,
): Key {
  const start = left + (heading ? widthOf([heading]) + 14 : 0);
  const step = 26 + widthOf(entries.map(({ label }) => label));
  const columns = Math.max(1, Math.floor((right - start + 10) / step));
  return {
    height: 8 + LEGEND_ROW * Math.ceil(entries.length / columns),
    marks: (top) => {
      const places = entries.map(({ label, colour }, i) => ({
        x: start + 5 + step * (i % columns),
        y: top + 12 + LEGEND_ROW * Math.floor(i / columns),
        r: 5,
        text: shorten(label),
        colour,
      }));
      return [
        textsAt([{ x: left, y: top + 12, text: shorten(heading) }], { textAnchor: "start", fontWeight: 600 }),
        dotsAt(places),
        textsAt(places, { textAnchor: "start", dx: 9 }),
      ];
    },
  };
}

/** A bar of all the shades, between the names of its ends. Its centre is at `x`. */
export function shadeMarks(
  heading: string,
  [low, high]: readonly string[],
  x: number,
  top: number,
): Plot.Markish[] {
  const steps = range(40).map((step) => ({
    attributes: { d: box(x - 60 + 3 * step, top + 22, step < 39 ? 4 : 3, 10), fill: shadeOf(step / 39) },
  }));
  return [
    textsAt([{ x, y: top + 10, text: heading }]),
    paths({}, () => steps),
    textsAt([{ x: x - 66, y: top + 27, text: low }], { textAnchor: "end" }),
    textsAt([{ x: x + 66, y: top + 27, text: high }], { textAnchor: "start" }),
  ];
}

/** A label for each row of a chart whose y runs down from 0, a unit for a row. */
export function rowLabels(names: readonly string[], rowHeight: number): Plot.Markish {
  return Plot.text(names, {
    y: (_, row) => row + 0.5,
    text: (name: string) => shorten(name),
    frameAnchor: "left",
    textAnchor: "end",
    dx: -6,
    fontSize: Math.min(12, rowHeight - 2),
  });
}

/** Few enough to be labelled. The library's own crowd each other within one power of ten. */
export function logTicks(low: number, high: number): number[] {
  if (high < 4 * low) return ticks(low, high, 3);
  const steps = high < 40 * low ? [1, 2, 5] : high < 400 * low ? [1, 3] : [1];
  return range(Math.floor(Math.log10(low)), Math.log10(high) + 1)
    .flatMap((power) => steps.map((step) => step * 10 ** power))
    .filter((tick) => tick >= low && tick <= high);
}

/** Three digits at most, as in 0.25 and 12K. */
export function compact(value: number): string {
  return value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
}
