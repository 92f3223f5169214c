// Splits a VCF record's INFO into tags, numbers their names, and reads the values that are one short decimal.
import { getF64, getI32, setI32 } from "../memory";
import {
  byteAt,
  columnEnds,
  DOT,
  EQUALS,
  joinDigits,
  loadDigits,
  MINUS,
  matches,
  nonDigits,
  SEMICOLON,
} from "./bytes";

/** The 32-bit fields of a token, which vcf-ingest's `InfoDecoder` describes. */
const CODE = 0;
const NAME_START = 1;
const NAME_END = 2;
const END = 3;
const FORM = 4;
const INTEGER = 5;
const FLOAT = 6;
const TOKEN_BYTES = 32;
/** Values of `FORM`. */
const OTHER = 0;
const DECIMAL = 1;
const WHOLE = 2;

/** A slot of the table of names is where the name first stood, its length, and its code plus one. */
const SLOT_BYTES = 16;
const GOLDEN_RATIO: u64 = ((0x9e3779b9 as u64) << 32) | 0x7f4a7c15;
const POWERS_OF_TEN = memory.data<f64>([1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7]);

/** The offset of the first semicolon, column end or `other` from `from` on. */
function findEnd(text: usize, from: i32, other: u32): i32 {
  let at = from;
  let ends = 0;
  for (; ends === 0; at += 16) {
    const bytes = v128.load(text + at);
    ends = columnEnds(bytes) | matches(bytes, SEMICOLON) | matches(bytes, other);
  }
  return at - 16 + ctz(ends);
}

/** The first 1 to 8 of the `length` bytes at an address. */
function loadHead(address: usize, length: i32): u64 {
  return load<u64>(address) << (64 - 8 * min(length, 8));
}

/** The code of a name of at least one byte, or -1 if it is new and half of the slots are taken. */
function codeOfName(name: usize, length: i32, slots: usize, slotBits: i32, nameCount: usize): i32 {
  let hash = length as u64;
  for (let k = 0; k < length; k += 8) hash = (rotl(hash, 29) ^ loadHead(name + k, length - k)) * GOLDEN_RATIO;
  let place = (hash >> (64 - slotBits)) as i32;
  let slot = slots + SLOT_BYTES * place;
  while (getI32(slot, 2) !== 0) {
    if (getI32(slot, 1) === length) {
      const known = load<usize>(slot);
      let k = 0;
      while (k < length && loadHead(name + k, length - k) === loadHead(known + k, length - k)) k += 8;
      if (k >= length) return getI32(slot, 2) - 1;
    }
    place = (place + 1) & ((1 << slotBits) - 1);
    slot = slots + SLOT_BYTES * place;
  }
  const code = load<i32>(nameCount);
  if (2 * code === 1 << slotBits) return -1;
  store<i32>(nameCount, code + 1);
  store<usize>(slot, name);
  setI32(slot, 1, length);
  setI32(slot, 2, code + 1);
  return code;
}

/** Reads a minus sign and up to eight digits, or seven and a point that follows one. Gives the token's `FORM`. */
function readDecimal(value: usize, length: i32, token: usize): i32 {
  const minus = (byteAt(value) === MINUS) as i32;
  const size = length - minus;
  if (((size - 1) as u32) >= 8) return OTHER;
  const word = loadDigits(value + minus);
  const others = nonDigits(word) & ((-1 as u64) >> (64 - 8 * size));
  const point = min(size, (ctz(others) >> 3) as i32);
  const hasPoint = (point < size) as i32;
  const isOther = (others & (others - 1)) !== 0 || point === 0;
  if (isOther || (hasPoint & ((byteAt(value + minus + point) !== DOT) as i32)) !== 0) return OTHER;
  const whole = (-1 as u64) >> (64 - 8 * point);
  const digits = joinDigits((word & whole) | ((word >> 8) & ~whole), 8 * (size - hasPoint));
  setI32(token, INTEGER, (digits ^ -minus) + minus);
  const magnitude = ((digits as f64) / getF64(POWERS_OF_TEN, size - point - hasPoint)) as f32;
  setI32(token, FLOAT, reinterpret<i32>(magnitude) | (minus << 31));
  return WHOLE - hasPoint * (WHOLE - DECIMAL);
}

/**
 * Makes a token of each part between semicolons from the offset `from` of `text` on, up to the column's end or
 * `maxTokens`, and gives their number. `slots` and `nameCount` start as zeros, and last as long as the text.
 */
export function splitInfo(
  text: usize,
  from: i32,
  tokens: usize,
  maxTokens: i32,
  slots: usize,
  slotBits: i32,
  nameCount: usize,
): i32 {
  let count = 0;
  for (let start = from; count < maxTokens; ) {
    const token = tokens + TOKEN_BYTES * count++;
    const nameEnd = findEnd(text, start, EQUALS);
    const end = findEnd(text, start, SEMICOLON);
    const length = nameEnd - start;
    setI32(token, CODE, length > 0 ? codeOfName(text + start, length, slots, slotBits, nameCount) : -1);
    setI32(token, NAME_START, start);
    setI32(token, NAME_END, nameEnd);
    setI32(token, END, end);
    setI32(token, FORM, readDecimal(text + nameEnd + 1, end - nameEnd - 1, token));
    if (byteAt(text + end) !== SEMICOLON) break;
    start = end + 1;
  }
  return count;
}
