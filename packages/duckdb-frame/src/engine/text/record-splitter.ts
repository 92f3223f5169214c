import Papa from "papaparse";
import { DuckomicsError } from "../errors.js";

/** One row of a delimited file. */
export interface TextRecord {
  /** The 1-based line on which it starts. */
  readonly line: number;
  readonly cells: string[];
}

/** Past this, an opening quote is taken for a stray one, before it swallows the rest of a large file. */
const MOST_QUOTED_CHARACTERS = 64 * 2 ** 20;
const QUOTE_REMEDY = "Correct the quotes or, if they are ordinary characters in this file, set quote: false.";

/** Turns lines into records. Padding outside quotes is removed, and a line break inside them is an LF. */
export class RecordSplitter {
  readonly #file: string;
  readonly #quote: boolean;
  readonly #parser: Papa.Parser;
  readonly #space: RegExp;
  readonly #paddedQuote: RegExp;
  #open?: { line: number; text: string };

  constructor(file: string, delimiter: string, quote: boolean) {
    this.#file = file;
    this.#quote = quote;
    this.#parser = new Papa.Parser({ delimiter, newline: "\n", fastMode: quote ? undefined : true });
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
    if (open) {
      open.text += `\n${lineText}`;
      if (open.text.length > MOST_QUOTED_CHARACTERS) this.end();
      if (!lineText.replaceAll('""', "").includes('"')) return undefined;
    }
    const line = open?.line ?? lineNumber;
    const raw = open?.text ?? lineText;
    const spaced = this.#space.test(raw);
    const spaceAtQuote = spaced && this.#quote && /\s"|"\s/.test(raw);
    const text = spaceAtQuote ? raw.replace(this.#paddedQuote, "$1$2").replace(/" +$/, '"') : raw;
    const { data, errors }: Papa.ParseResult<string[]> = this.#parser.parse(text, 0, false);
    if (errors.some((error) => error.code === "InvalidQuotes")) {
      throw this.#error("a quoted cell has text after its closing quote, or is never closed.", line);
    }
    this.#open = errors.length > 0 ? { line, text: raw } : undefined;
    if (this.#open) return undefined;
    const cells = data[0] ?? [""];
    if (!spaced) return { line, cells };
    const unpad = (cell: string): string => {
      const bare = cell.trim();
      return spaceAtQuote && bare !== cell && text.includes(`"${cell.replaceAll('"', '""')}"`) ? cell : bare;
    };
    return { line, cells: cells.map(unpad) };
  }

  /** Call after the last line. */
  end(): void {
    if (this.#open) throw this.#error("a quote opens here and is never closed.", this.#open.line);
  }

  #error(problem: string, line: number): DuckomicsError {
    return new DuckomicsError("INVALID_INPUT", problem, { file: this.#file, line, remedy: QUOTE_REMEDY });
  }
}

/** The number of cells up to the last that holds something. */
export function filledWidth(cells: readonly string[]): number {
  return cells.findLastIndex((cell) => cell !== "") + 1;
}
