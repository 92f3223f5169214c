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

/** The 32-bit fields of a token and of a queue, which vcf-ingest's `InfoDecoder` describes. */
const CODE = 0;
const NAME_START = 1;
const NAME_END = 2;
const END = 3;
const TOKEN_BYTES = 16;
const TAKES = 0;
const COUNT = 1;
const LAST_RECORD = 2;
const LAST_START = 3;
const LAST_END = 4;
/** The last record that had the tag, plus one, whether or not it was queued. A tag's second value never is. */
const SEEN = 5;
const FIRST_PAIR = 6;
/** Values of `TAKES`. */
const NOTHING = 0;
const INTEGERS = 1;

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

/**
 * Reads a minus sign and up to eight digits, or for a FLOAT seven and a point that follows one, and stores the
 * number at `out`. False for anything else.
 */
function readDecimal(value: usize, length: i32, isInteger: bool, out: usize): bool {
  const minus = (byteAt(value) === MINUS) as i32;
  const size = length - minus;
  if (((size - 1) as u32) >= 8) return false;
  const word = loadDigits(value + minus);
  const others = nonDigits(word) & ((-1 as u64) >> (64 - 8 * size));
  if (isInteger) {
    store<i32>(out, (joinDigits(word, 8 * size) ^ -minus) + minus);
    return others === 0;
  }
  const point = min(size, (ctz(others) >> 3) as i32);
  const hasPoint = (point < size) as i32;
  if ((others & (others - 1)) !== 0 || point === 0) return false;
  if ((hasPoint & ((byteAt(value + minus + point) !== DOT) as i32)) !== 0) return false;
  const whole = (-1 as u64) >> (64 - 8 * point);
  const digits = joinDigits((word & whole) | ((word >> 8) & ~whole), 8 * (size - hasPoint));
  const magnitude = ((digits as f64) / getF64(POWERS_OF_TEN, size - point - hasPoint)) as f32;
  store<i32>(out, reinterpret<i32>(magnitude) | (minus << 31));
  return true;
}

/** Adds the value from the offset `start` to `end` to a queue of that many fields, if the queue takes it. */
function enqueue(queue: usize, fields: i32, text: usize, start: i32, end: i32, row: i32, record: i32): bool {
  const takes = getI32(queue, TAKES);
  const count = getI32(queue, COUNT);
  const isRepeat = getI32(queue, SEEN) === record + 1;
  setI32(queue, SEEN, record + 1);
  const at = FIRST_PAIR + 2 * count;
  if (takes === NOTHING || isRepeat || at === fields) return false;
  if (!readDecimal(text + start, end - start, takes === INTEGERS, queue + 4 * (at + 1))) return false;
  setI32(queue, at, row);
  setI32(queue, COUNT, count + 1);
  setI32(queue, LAST_RECORD, record);
  setI32(queue, LAST_START, start);
  setI32(queue, LAST_END, end);
  return true;
}

/**
 * Reads the parts between semicolons from the offset `from` of `text` on, up to the column's end or `maxTokens`. Each
 * goes to its tag's queue, or else becomes a token. Gives the number of tokens. `state` has the number of names, and
 * gets where the last part ends. It, `queues` and `slots` start as zeros, and last as long as the text.
 */
export function splitInfo(
  text: usize,
  from: i32,
  row: i32,
  record: i32,
  tokens: usize,
  maxTokens: i32,
  queues: usize,
  queueCount: u32,
  queueFields: i32,
  slots: usize,
  slotBits: i32,
  state: usize,
): i32 {
  let count = 0;
  let end = from - 1;
  do {
    const start = end + 1;
    const nameEnd = findEnd(text, start, EQUALS);
    end = findEnd(text, start, SEMICOLON);
    const code = nameEnd > start ? codeOfName(text + start, nameEnd - start, slots, slotBits, state) : -1;
    const queue = queues + 4 * queueFields * code;
    if ((code as u32) >= queueCount || !enqueue(queue, queueFields, text, nameEnd + 1, end, row, record)) {
      const token = tokens + TOKEN_BYTES * count++;
      setI32(token, CODE, code);
      setI32(token, NAME_START, start);
      setI32(token, NAME_END, nameEnd);
      setI32(token, END, end);
    }
  } while (count < maxTokens && byteAt(text + end) === SEMICOLON);
  setI32(state, 1, end);
  return count;
}
