import { createRequire } from "node:module";
import type Papa from "papaparse";
import { type DuckomicsError, invalidInput, limitExceeded } from "../errors.js";

/** One row of a delimited file. */
export interface TextRecord {
  /** The 1-based line on which it starts. */
  readonly line: number;
  readonly cells: string[];
}

/** Room for a count table with a column for each cell of an atlas. */
const MAX_CELLS = 2_000_000;
/** Past either, an opening quote is taken for a stray one, before it swallows the rest of a large file. */
const MAX_QUOTED_CHARACTERS = 64_000_000;
const MAX_QUOTED_LINES = 1_000_000;
const QUOTE_REMEDY =
  "Correct the quotes or, if they are ordinary characters in this file, set quote: false (import --no-quote).";

/** Turns lines into records. Padding outside quotes is removed, and a line break inside them is an LF. */
export class RecordSplitter {
  readonly #file: string;
  readonly #delimiter: string;
  readonly #quote: boolean;
  readonly #parser: Papa.Parser;
  readonly #space: RegExp;
  readonly #paddedQuote: RegExp;
  #open?: { line: number; text: string };

  constructor(file: string, delimiter: string, quote: boolean) {
    this.#file = file;
    this.#delimiter = delimiter;
    this.#quote = quote;
    // Loaded here and not imported, since Node takes 20 ms to find the exports of such a module.
    const { Parser }: typeof Papa = createRequire(import.meta.url)("papaparse");
    this.#parser = new Parser({ delimiter, newline: "\n", fastMode: quote ? undefined : true });
    const escaped = `\\u${delimiter.charCodeAt(0).toString(16).padStart(4, "0")}`;
    const space = `[^\\S${escaped}]`;
    this.#space = new RegExp(space);
    // The parser only sees a quote that starts its cell. Matching whole quoted cells skips their insides.
    this.#paddedQuote = new RegExp(`(^|${escaped})${space}*("[^"]*(?:""[^"]*)*(?:"|$))`, "g");
  }

  /** Whether the last line ended inside a quoted cell. */
  get isOpen(): boolean {
    return this.#open !== undefined;
  }

  /** The record that this line completes. There is none while a quoted cell is open. */
  push(lineText: string, lineNumber: number): TextRecord | undefined {
    const open = this.#open;
    if (!open) {
      const cells = this.#split(lineText, lineNumber);
      if (cells) return { line: lineNumber, cells };
      this.#open = { line: lineNumber, text: lineText };
      return undefined;
    }
    open.text += `\n${lineText}`;
    if (open.text.length > MAX_QUOTED_CHARACTERS || lineNumber - open.line > MAX_QUOTED_LINES) this.end();
    // The line alone says whether the record ends, so the lines before it are split only once more.
    if (!lineText.includes('"') || !this.#split(`"${lineText}`, open.line)) return undefined;
    const cells = this.#split(open.text, open.line);
    if (!cells) return undefined;
    this.#open = undefined;
    return { line: open.line, cells };
  }

  /** Call after the last line. */
  end(): void {
    if (this.#open) throw this.#error("a quote opens here and is never closed.", this.#open.line);
  }

  /** The cells, unless the text ends inside quotes. */
  #split(raw: string, line: number): string[] | undefined {
    if (hasMoreThan(raw, this.#delimiter, MAX_CELLS - 1) || hasMoreThan(raw, '"', 2 * MAX_CELLS)) {
      throw limitExceeded("it has", MAX_CELLS, "cells or pairs of quotes", { file: this.#file, line });
    }
    const spaced = this.#space.test(raw);
    const spaceAtQuote = spaced && this.#quote && /\s"|"\s/.test(raw);
    const text = spaceAtQuote ? raw.replace(this.#paddedQuote, "$1$2").replace(/" +$/, '"') : raw;
    const { data, errors }: Papa.ParseResult<string[]> = this.#parser.parse(text, 0, false);
    if (errors.some((error) => error.code === "InvalidQuotes")) {
      throw this.#error("a quoted cell has text after its closing quote, or is never closed.", line);
    }
    if (errors.length > 0) return undefined;
    const cells = data[0] ?? [""];
    if (!spaced) return cells;
    return spaceAtQuote ? this.#trimUnquoted(cells, text) : cells.map((cell) => cell.trim());
  }

  /** The parser does not say which cells were in quotes, so each is found again in the text. */
  #trimUnquoted(cells: readonly string[], text: string): string[] {
    let at = 0;
    return cells.map((cell) => {
      const isQuoted = text[at] === '"';
      const written = isQuoted ? cell.replaceAll('"', '""').length + 2 : cell.length;
      at = text.indexOf(this.#delimiter, at + written) + 1;
      return isQuoted ? cell : cell.trim();
    });
  }

  #error(problem: string, line: number): DuckomicsError {
    return invalidInput(problem, { file: this.#file, line, remedy: QUOTE_REMEDY });
  }
}

function hasMoreThan(text: string, character: string, max: number): boolean {
  return text.length > max && text.split(character, max + 2).length > max + 1;
}

/** The number of cells up to the last that holds something. */
export function filledWidth(cells: readonly string[]): number {
  return cells.findLastIndex((cell) => cell !== "") + 1;
}
