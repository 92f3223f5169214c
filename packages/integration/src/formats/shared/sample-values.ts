// Gives types to the cells of phenotypes and covariates, with PLINK's codes for missing values.
import { listNames, parseNumber, type RunOptions, warn } from "@duckomics/core";
import { type DecimalMark, looksNumeric, MISSING_MARKERS, NumberReader } from "@duckomics/core/text";
import { type Column, fromValues } from "@duckomics/duckdb-frame/engine";

const MISSING = new Set(["", ...MISSING_MARKERS.map((marker) => marker.toLowerCase()), "-nan"]);
const MISSING_NUMBER = -9;
/** Text that a number would not keep: a code with leading zeros, or more digits than a double holds. */
const CODE = /^(0\d+|\d{16,})$/;

export function isMissingCell(cell: string): boolean {
  return cell.length <= 4 && MISSING.has(cell.toLowerCase());
}

/** Reads the columns of one file. Nothing that was read may be trusted until `finish` has returned. */
export class SampleValues {
  readonly #file: string;
  readonly #numbers: NumberReader;
  readonly #ambiguous = { missing: [] as string[], measured: [] as string[] };

  constructor(file: string, options: { delimiter?: string; decimal?: DecimalMark } = {}) {
    this.#file = file;
    this.#numbers = new NumberReader(file, options);
  }

  /** Numbers or booleans if every cell that is not missing is one, and else text. `lineOf` is for messages. */
  read(name: string, cells: readonly string[], lineOf: (row: number) => number): Column {
    const isNumber = (cell: string): boolean =>
      (parseNumber(cell) !== undefined || looksNumeric(cell)) && !CODE.test(cell);
    const known = cells.map((cell) => (isMissingCell(cell) ? null : cell));
    if (known.every((cell) => cell === null || isNumber(cell))) {
      const numbers = known.map((cell, row) => cell && this.#numbers.read(cell, lineOf(row), name));
      if (!numbers.includes(undefined))
        return fromValues(this.#maskMissing(name, cells, numbers as (number | null)[]), { kind: "float64" });
    }
    // In PLINK only NONE is a missing category: "None" is as real an answer as "Mild".
    const words = known.map((cell, row) =>
      cell === "-9" ? null : /^[Nn]one$/.test(cells[row]) ? cells[row] : cell,
    );
    if (words.every((word) => word === null || /^(true|false)$/i.test(word))) {
      const flags = words.map((word) => word && word.length === 4);
      return fromValues(flags, { kind: "boolean" });
    }
    return fromValues(words, { kind: "string" });
  }

  finish(options: RunOptions): void {
    this.#numbers.finish();
    for (const [meaning, names] of Object.entries(this.#ambiguous)) {
      if (names.length === 0) continue;
      const reading = meaning === "missing" ? "as missing, since it is so frequent" : "as a measurement";
      const problem = `-9 is within the range of ${listNames(names, 4)}, and is read ${reading}.`;
      warn(options, `${this.#file}: ${problem} To remove the doubt, write NA for missing values.`);
    }
  }

  /** -9 is PLINK's missing value, but also a real one on a scale that reaches so low, such as a change in weight. */
  #maskMissing(name: string, cells: readonly string[], numbers: (number | null)[]): (number | null)[] {
    if (!numbers.includes(MISSING_NUMBER)) return numbers;
    if (numbers.some((value) => value !== null && value !== MISSING_NUMBER && value <= MISSING_NUMBER + 1)) {
      const counts = new Map<number, number>();
      for (const value of numbers) if (value !== null) counts.set(value, (counts.get(value) ?? 0) + 1);
      const count = counts.get(MISSING_NUMBER) ?? 0;
      // A column that has another word for missing values needs no code.
      const isCode =
        !cells.some((cell) => cell !== "" && isMissingCell(cell)) &&
        [...counts].every(([value, times]) => value === MISSING_NUMBER || count > 2 * times);
      this.#ambiguous[isCode ? "missing" : "measured"].push(name);
      if (!isCode) return numbers;
    }
    return numbers.map((value) => (value === MISSING_NUMBER ? null : value));
  }
}
