import { type DuckomicsError, invalidInput } from "../errors.js";
import { parseNumber } from "../numbers.js";
import { oneOf } from "../options.js";

export type DecimalMark = "." | ",";

/** What stands for a missing value among numbers, unless the caller says otherwise. */
export const MISSING_MARKERS: readonly string[] = "NA,N/A,n/a,#N/A,NaN,nan,NULL,null,None,.".split(",");

/** Patterns for each decimal mark, as source text that other patterns can include. */
export const NUMBER_PATTERNS = {
  /** One mark before three digits, which is also how thousands are grouped. */
  ambiguous: { ".": "[-+]?[1-9]\\d{0,2}\\.\\d{3}", ",": "[-+]?[1-9]\\d{0,2},\\d{3}" },
  /** With marks between its thousands. */
  grouped: {
    ".": "[-+]?[1-9]\\d{0,2}(?:[,' \\u00a0\\u202f]\\d{3})+(?:\\.\\d+)?",
    ",": "[-+]?[1-9]\\d{0,2}(?:[.' \\u00a0\\u202f]\\d{3})+(?:,\\d+)?",
  },
} as const;

const { ambiguous, grouped } = NUMBER_PATTERNS;
const AMBIGUOUS = new RegExp(`^(?:${ambiguous["."]}|${ambiguous[","]})$`);
const GROUPED = { ".": new RegExp(`^${grouped["."]}$`), ",": new RegExp(`^${grouped[","]}$`) };
export const DECIMAL_REMEDY = 'Say which is the decimal mark, with decimal: "." or decimal: "," (--decimal).';

/** Whether a cell is a number in digits, under either decimal mark. */
export function looksNumeric(cell: string): boolean {
  const isPlain = /\d/.test(cell) && parseNumber(cell.replace(",", ".")) !== undefined;
  return isPlain || GROUPED["."].test(cell) || GROUPED[","].test(cell);
}

interface Occurrence {
  readonly cell: string;
  readonly line: number;
  readonly column?: string;
}

/**
 * Reads the numbers of one file. Unless `decimal` is given, the file's own values must settle the mark:
 * `0,5` does, and `1,234` does not, nor does `1.234` between semicolons. Nothing that was read may be
 * trusted until `finish` has returned.
 */
export class NumberReader {
  readonly #file: string;
  readonly #pointIsPlain: boolean;
  readonly #declared?: DecimalMark;
  #first?: Occurrence & { mark: DecimalMark };
  #settled = false;

  constructor(file: string, options: { delimiter?: string; decimal?: DecimalMark } = {}) {
    checkDecimalMark(options.decimal);
    this.#file = file;
    this.#pointIsPlain = options.delimiter !== ";";
    this.#declared = options.decimal;
  }

  /** The cell's number, or `undefined` if it is not one. `line` and `column` are for messages. */
  read(cell: string, line: number, column?: string): number | undefined {
    const digits = readDigits(cell);
    if (digits >= 0) return digits;
    const declared = this.#declared;
    if (declared && GROUPED[declared].test(cell)) {
      return Number(cell.replace(declared === "." ? /[^-+\d.]/g : /[^-+\d,]/g, "").replace(",", "."));
    }
    const value = parseNumber(cell.replace(",", "."));
    if (value === undefined) {
      if (declared || !looksNumeric(cell)) return undefined;
      throw this.#error({ cell, line, column }, "seems to have marks between its thousands.");
    }
    const mark = cell.includes(".") ? "." : cell.includes(",") ? "," : undefined;
    if (mark && declared && mark !== declared) return undefined;
    if (mark && !declared && !(this.#settled && mark === this.#first?.mark))
      this.#note({ cell, line, column }, mark);
    return value;
  }

  /** Throws if the file never settled what its mark means. */
  finish(): void {
    if (!this.#first || this.#settled) return;
    const problem = `is ambiguous: its "${this.#first.mark}" may be a decimal mark or separate thousands.`;
    throw this.#error(this.#first, problem);
  }

  #note(occurrence: Occurrence, mark: DecimalMark): void {
    this.#first ??= { ...occurrence, mark };
    if (mark !== this.#first.mark) {
      const other = `${JSON.stringify(this.#first.cell)} on line ${this.#first.line}`;
      throw this.#error(occurrence, `and ${other} have different marks, so one may separate thousands.`);
    }
    this.#settled = (mark === "." && this.#pointIsPlain) || !AMBIGUOUS.test(occurrence.cell);
  }

  #error({ cell, line, column }: Occurrence, problem: string): DuckomicsError {
    const details = { file: this.#file, line, column, remedy: DECIMAL_REMEDY };
    return invalidInput(`${JSON.stringify(cell)} ${problem}`, details);
  }
}

export function checkDecimalMark(decimal: DecimalMark | undefined): void {
  oneOf("decimal", decimal, [".", ","]);
}

/** Counts are nearly all short runs of digits, which need no pattern. Gives -1 for anything else. */
function readDigits(cell: string): number {
  if (cell.length === 0 || cell.length > 15) return -1;
  let value = 0;
  for (let i = 0; i < cell.length; i++) {
    const digit = cell.charCodeAt(i) - 48;
    if (digit < 0 || digit > 9) return -1;
    value = value * 10 + digit;
  }
  return value;
}
