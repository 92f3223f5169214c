import { ASCII, textOf } from "./ascii.js";

const { DOT, MINUS, PLUS, ZERO } = ASCII;

const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
/** With this many digits, the digits and a power of ten are both exact, so one division rounds right. */
const EXACT_DIGITS = 15;
const LETTER_E = 101;
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const NOT_FINITE = /^[+-]?(nan|inf|infinity)$/i;

/** Reads decimal numbers from bytes. The result stands in its fields, so that nothing is allocated. */
export class NumberParser {
  value = Number.NaN;
  /** Whether it was written as an integer. */
  whole = false;

  /** False for what is not a number, or is beyond a DOUBLE. */
  parse(bytes: Uint8Array, start: number, end: number): boolean {
    const negative = bytes[start] === MINUS;
    let at = negative ? start + 1 : start;
    let digits = 0;
    let mantissa = 0;
    let point = -1;
    for (; at < end; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >= 0 && digit <= 9) {
        mantissa = mantissa * 10 + digit;
        digits++;
      } else if (bytes[at] === DOT && point < 0) point = digits;
      else break;
    }
    let exponent = point < 0 ? 0 : point - digits;
    this.whole = point < 0 && at === end;
    if (end - at === 4 && (bytes[at] | 32) === LETTER_E) {
      const power = twoDigits(bytes, at + 2);
      const sign = bytes[at + 1] === MINUS ? -1 : bytes[at + 1] === PLUS ? 1 : 0;
      if (power >= 0 && sign !== 0) {
        exponent += sign * power;
        at = end;
      }
    }
    if (at < end || digits === 0 || digits > EXACT_DIGITS || exponent < -22 || exponent > 22) {
      return this.#parseText(textOf(bytes, start, end).trim());
    }
    const size = exponent < 0 ? mantissa / POWERS_OF_TEN[-exponent] : mantissa * POWERS_OF_TEN[exponent];
    this.value = negative ? -size : size;
    return true;
  }

  #parseText(text: string): boolean {
    this.whole = /^[+-]?\d+$/.test(text);
    if (NOT_FINITE.test(text)) {
      this.value = /nan/i.test(text) ? Number.NaN : text[0] === "-" ? -Infinity : Infinity;
      return true;
    }
    if (!DECIMAL.test(text)) return false;
    this.value = Number(text);
    return Number.isFinite(this.value) && (this.value !== 0 || !/^[^e]*[1-9]/i.test(text));
  }
}

function twoDigits(bytes: Uint8Array, at: number): number {
  const tens = bytes[at] - ZERO;
  const ones = bytes[at + 1] - ZERO;
  return tens >= 0 && tens <= 9 && ones >= 0 && ones <= 9 ? 10 * tens + ones : -1;
}
