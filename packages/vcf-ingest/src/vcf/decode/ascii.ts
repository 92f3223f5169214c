import { isUtf8 } from "node:buffer";

export const TAB = 9;
/** Every byte up to this one ends a value, so one comparison finds a tab or a line's end. */
export const LINE_FEED = 10;
export const RETURN = 13;
export const HASH = 35;
export const PERCENT = 37;
export const PLUS = 43;
export const COMMA = 44;
export const MINUS = 45;
export const DOT = 46;
export const ZERO = 48;
export const COLON = 58;
export const SEMICOLON = 59;
export const EQUALS = 61;
export const BAR = 124;

/** Text that is not UTF-8 is taken as Latin-1, which older tools write. */
export function textOf(bytes: Uint8Array, start = 0, end: number = bytes.length): string {
  const span = Buffer.from(bytes.buffer, bytes.byteOffset + start, end - start);
  return span.toString(isUtf8(span) ? "utf8" : "latin1");
}

/** Where the value at `at` ends: at `separator`, a tab or the line's end. */
export function endOfValue(bytes: Uint8Array, at: number, separator: number): number {
  let end = at;
  for (let byte = bytes[end]; byte > LINE_FEED && byte !== separator; ) byte = bytes[++end];
  return end;
}

export function isMissing(bytes: Uint8Array, start: number, end: number): boolean {
  return end === start || (end === start + 1 && bytes[start] === DOT);
}
