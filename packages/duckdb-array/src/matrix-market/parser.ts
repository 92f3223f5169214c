import { DuckomicsError, formatBytes, invalidInput, NumberParser, parseNumber } from "@duckomics/core";
import { type IndexArray, newIndices } from "../kernels/entries.js";
import type { EntryBlock } from "../storage/from-entries.js";
import { type Banner, type Header, type LineError, parseBanner, parseSize } from "./header.js";

const [NEWLINE, RETURN, SPACE, POINT, ZERO] = [0x0a, 0x0d, 0x20, 0x2e, 0x30];
const number = new NumberParser();
/** Of one line, and of comments and blank lines in a row. Cell Ranger's longest comment has some hundreds. */
const MAX_BYTES_WITHOUT_ENTRY = 4_000_000;
/** Lines come in blocks of about a mebibyte, so a block larger than this holds a line past the limit. */
const MAX_BLOCK_BYTES = 2 * MAX_BYTES_WITHOUT_ENTRY;

/** Turns blocks of whole lines into entries. Plain lines are read as bytes, and all others as text. */
export class MatrixMarketParser {
  header?: Header;
  readonly #file: string;
  #banner?: Banner;
  #line = 0;
  #seen = 0;
  /** The bytes of comments and blank lines since entry number `seen`. */
  readonly #skipped = { seen: 0, bytes: 0 };
  #rows: IndexArray = new Int32Array(0);
  #cols: IndexArray = new Int32Array(0);
  #values = new Float64Array(0);
  #length = 0;
  /** The next element of a dense file. */
  #cursor = [0, 0];

  constructor(file: string) {
    this.#file = file;
  }

  /** The result is only valid until the next call. */
  parse(bytes: Buffer): EntryBlock {
    if (bytes.length > MAX_BLOCK_BYTES) throw this.#tooLong();
    if (this.header && this.#seen > this.header.count) throw this.#miscounted(this.header, "more");
    this.#length = 0;
    let at = 0;
    while (at < bytes.length && !this.header) at = this.#readText(bytes, at);
    if (this.header) {
      const { shape, format, field, symmetry } = this.header;
      // A line has two bytes or more, and gives two entries at most.
      const room = symmetry === "general" ? bytes.length / 2 : bytes.length;
      if (this.#values.length < room) {
        [this.#rows, this.#cols] = shape.map((extent) => newIndices(Math.ceil(2 * room), extent));
        this.#values = new Float64Array(Math.ceil(2 * room));
      }
      const isPlain = format === "coordinate" && field !== "pattern" && symmetry === "general";
      while (at < bytes.length) {
        if (isPlain) at = this.#readPlain(bytes, at, this.header);
        if (at < bytes.length) at = this.#readText(bytes, at);
      }
    }
    const [rows, cols, values] = [this.#rows, this.#cols, this.#values].map((items) =>
      items.subarray(0, this.#length),
    );
    return { rows, cols, values };
  }

  finish(): Header {
    const problem = this.#banner ? "it ends before the line with its size." : "it is empty.";
    if (!this.header) throw invalidInput(problem, { file: this.#file });
    if (this.#seen === this.header.count) return this.header;
    throw this.#miscounted(this.header, String(this.#seen));
  }

  /** Reads lines such as `12 3 1.5` for as long as they last, and gives the start of the first other one. */
  #readPlain(bytes: Buffer, start: number, { shape: [rowCount, colCount] }: Header): number {
    const rows = this.#rows;
    const cols = this.#cols;
    const values = this.#values;
    let length = this.#length;
    let lineStart = start;
    while (lineStart < bytes.length) {
      let at = lineStart;
      let row = 0;
      let col = 0;
      let value = 0;
      let digit = 0;
      for (digit = bytes[at++] - ZERO; digit >= 0 && digit <= 9; digit = bytes[at++] - ZERO)
        row = row * 10 + digit;
      if (!isGap(digit + ZERO) || row < 1 || row > rowCount) break;
      for (digit = bytes[at++] - ZERO; digit >= 0 && digit <= 9; digit = bytes[at++] - ZERO)
        col = col * 10 + digit;
      if (!isGap(digit + ZERO) || col < 1 || col > colCount) break;
      const first = at;
      for (digit = bytes[at++] - ZERO; digit >= 0 && digit <= 9; digit = bytes[at++] - ZERO)
        value = value * 10 + digit;
      let scale = 1;
      if (digit + ZERO === POINT && at > first + 1) {
        for (digit = bytes[at++] - ZERO; digit >= 0 && digit <= 9; digit = bytes[at++] - ZERO, scale *= 10)
          value = value * 10 + digit;
      }
      const size = at - 1 - first;
      if (digit + ZERO === RETURN) at++;
      // Up to 15 digits and their power of ten are exact, so the division rounds correctly.
      if (bytes[at - 1] === NEWLINE && size > 0 && size <= 15) value /= scale;
      else {
        while (bytes[at - 1] !== NEWLINE) at++;
        if (!number.parse(bytes, first, at - 1) || !(Math.abs(number.value) <= Number.MAX_SAFE_INTEGER))
          break;
        value = number.value;
      }
      rows[length] = row - 1;
      cols[length] = col - 1;
      values[length++] = value;
      lineStart = at;
    }
    this.#line += length - this.#length;
    this.#seen += length - this.#length;
    this.#length = length;
    return lineStart;
  }

  #readText(bytes: Buffer, start: number): number {
    const end = bytes.indexOf(NEWLINE, start);
    if (this.#skipped.seen !== this.#seen) this.#skipped.bytes = 0;
    this.#skipped.seen = this.#seen;
    this.#skipped.bytes += end + 1 - start;
    if (this.#skipped.bytes > MAX_BYTES_WITHOUT_ENTRY) throw this.#tooLong();
    // Trimming takes a byte-order mark away too.
    const line = bytes.toString("utf8", start, end).trim();
    this.#line++;
    if (line === "") return end + 1;
    if (!this.#banner) {
      if (line.includes("\r"))
        throw this.#lineError("its lines end in bare carriage returns.", "Save it with line feeds.");
      this.#banner = parseBanner(line, this.#lineError);
    } else if (line.startsWith("%")) return end + 1;
    else if (this.header) this.#readEntry(line, this.header);
    else {
      this.header = parseSize(line, this.#banner, this.#lineError);
      this.#cursor = [this.header.symmetry === "skew-symmetric" ? 1 : 0, 0];
    }
    return end + 1;
  }

  #readEntry(line: string, { format, field, symmetry, shape, count }: Header): void {
    const words = line.split(/\s+/);
    const wanted =
      format === "array" ? ["a value"] : ["a row", "a column", ...(field === "pattern" ? [] : ["a value"])];
    if (words.length !== wanted.length) {
      throw this.#lineError(
        `${JSON.stringify(line.slice(0, 80))} should be ${wanted.join(", ")}, with spaces between.`,
      );
    }
    const value = field === "pattern" ? 1 : this.#parseValue(words[words.length - 1], field);
    const [row, col] =
      format === "array"
        ? this.#cursor
        : [0, 1].map((axis) => this.#parseIndex(words[axis], shape[axis], axis));
    if (++this.#seen > count && format === "array") return;
    if (format === "array") {
      const top = symmetry === "general" ? 0 : col + (symmetry === "symmetric" ? 1 : 2);
      this.#cursor = row + 1 < shape[0] ? [row + 1, col] : [top, col + 1];
      if (value === 0) return;
    }
    this.#add(row, col, value);
    if (symmetry !== "general" && row !== col) this.#add(col, row, symmetry === "symmetric" ? value : -value);
  }

  /** Gives it counted from 0. */
  #parseIndex(word: string, extent: number, axis: number): number {
    // R writes 100000 as 1e+05.
    const index = parseNumber(word) ?? Number.NaN;
    if (Number.isInteger(index) && index >= 1 && index <= extent) return index - 1;
    const name = ["row", "column"][axis];
    if (index === 0)
      throw this.#lineError(
        `the ${name} is 0, so the file looks zero-based.`,
        "Matrix Market counts from 1: add 1 to each row and column number.",
      );
    throw this.#lineError(
      `${JSON.stringify(word.slice(0, 40))} is not one of the header's ${extent} ${name}s.`,
    );
  }

  #parseValue(word: string, field: Header["field"]): number {
    // Fortran writes an exponent with d.
    const value = /^([+-]?nan|na)$/i.test(word) ? Number.NaN : parseNumber(word.replace(/d/i, "e"));
    if (value === undefined) throw this.#lineError(`${JSON.stringify(word.slice(0, 40))} is not a number.`);
    if (field !== "integer" || !/\d/.test(word) || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
    const remedy = 'To accept rounding, change "integer" to "real" in the first line.';
    throw this.#lineError(`the integer ${word} is past 2^53, and would be rounded.`, remedy);
  }

  #add(row: number, col: number, value: number): void {
    this.#rows[this.#length] = row;
    this.#cols[this.#length] = col;
    this.#values[this.#length++] = value;
  }

  #miscounted({ count }: Header, found: string): DuckomicsError {
    const remedy =
      this.#seen < count
        ? "It may be cut short: copy or download it again."
        : "Correct the header, or write the file again.";
    const problem = `its header announces ${count} entries, and it has ${found}.`;
    return invalidInput(problem, { file: this.#file, remedy });
  }

  #tooLong(): DuckomicsError {
    const problem = `it goes on for more than ${formatBytes(MAX_BYTES_WITHOUT_ENTRY)} without a whole entry.`;
    return new DuckomicsError("LIMIT_EXCEEDED", problem, {
      file: this.#file,
      line: this.#line + 1,
      remedy: "Its lines must end in line feeds.",
    });
  }

  readonly #lineError: LineError = (problem, remedy) =>
    invalidInput(problem, { file: this.#file, line: this.#line, remedy });
}

function isGap(byte: number): boolean {
  return byte === SPACE || byte === 0x09;
}
