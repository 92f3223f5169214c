// The positions and values of entries that are not plain digits.
import type { Header, Refusal } from "./header.js";

/** Fortran writes an exponent with d. */
export const DECIMAL: RegExp = /^[+-]?(\d+(\.\d*)?|\.\d+)([ed][+-]?\d+)?$/i;

/** Gives it counted from 0. */
export function parseIndex(word: string, extent: number, axis: number, refuse: Refusal): number {
  // R writes 100000 as 1e+05.
  const index = DECIMAL.test(word) ? Number(word) : Number.NaN;
  if (Number.isInteger(index) && index >= 1 && index <= extent) return index - 1;
  const name = ["row", "column"][axis];
  if (index === 0)
    throw refuse(`the ${name} is 0, so the file looks zero-based.`, "Matrix Market counts from 1.");
  throw refuse(`${JSON.stringify(word.slice(0, 40))} is not one of the header's ${extent} ${name}s.`);
}

export function parseValue(word: string, field: Header["field"], refuse: Refusal): number {
  if (/^([+-]?nan|na)$/i.test(word)) return Number.NaN;
  if (/^[+-]?inf(inity)?$/i.test(word)) return Number(word.replace(/inf.*/i, "Infinity"));
  if (!DECIMAL.test(word)) throw refuse(`${JSON.stringify(word.slice(0, 40))} is not a number.`);
  const value = Number(word.replace(/d/i, "e"));
  if (field === "integer" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    throw refuse(
      `the integer ${word} is past 2^53, and would be rounded.`,
      'Change "integer" to "real" in the first line to accept that.',
    );
  }
  return value;
}
