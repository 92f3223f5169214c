// The page is built as a tree and serialised once, so a name from the data can only ever be text.

import { shuffler } from "d3-array";
import { randomLcg } from "d3-random";
import { parseHTML } from "../bundled/linkedom.js";
import * as Plot from "../bundled/plot.js";

export interface PageElement {
  readonly outerHTML: string;
}

export type Content = PageElement | string;

export const COLOURS = { main: "#4269d0", muted: "#b9c0cc", alert: "#d6452c", ink: "#1c2330" };

const { document } = parseHTML("<!doctype html><html></html>");

/** An element, given as `tag` or `tag.class`. */
export function element(selector: string, ...children: Content[]): PageElement {
  const [tag, className] = selector.split(".");
  const made = document.createElement(tag);
  if (className) made.setAttribute("class", className);
  made.append(...children);
  return made;
}

export function chart(options: Plot.PlotOptions): PageElement {
  return Plot.plot({
    document,
    className: "chart",
    style: { fontSize: "12px" },
    marginBottom: 40,
    marginTop: 28,
    ...options,
  });
}

/** A chart as the text of an SVG file. It must have no HTML around it, so its legend is drawn by `legendMarks`. */
export function toSvg(plot: PageElement): string {
  return `<svg xmlns="http://www.w3.org/2000/svg"${plot.outerHTML.slice("<svg".length)}\n`;
}

/** A legend in a chart's right margin, which must be wide enough for the labels. */
export function legendMarks(entries: readonly { label: string; colour: string }[]): Plot.Markish[] {
  return entries.flatMap(({ label, colour }, i) => {
    const place = { frameAnchor: "top-right", dy: 8 + 16 * i } as const;
    return [
      Plot.dot([0], { ...place, dx: 16, r: 4.5, fill: colour }),
      Plot.text([label], { ...place, dx: 26, textAnchor: "start", lineAnchor: "middle" }),
    ];
  });
}

export function figure(title: string, caption: string, ...content: Content[]): PageElement {
  return element("figure", element("h3", title), ...content, element("figcaption", caption));
}

export function swatch(colour: string): PageElement {
  const made = document.createElement("i");
  made.setAttribute("style", `background:${colour}`);
  return made;
}

export function formatNumber(value: number, decimals = 0): string {
  return value.toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

export function countOf(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** At most `max` of the positions, in a random order that is always the same. */
export function sampleOf(positions: readonly number[], max: number): number[] {
  return shuffler(randomLcg(1))([...positions]).slice(0, max);
}
