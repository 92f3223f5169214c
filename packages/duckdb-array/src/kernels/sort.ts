import type { NumberArray } from "@duckomics/duckdb-frame/engine";
import {
  concatEntries,
  type Entries,
  gather,
  type IndexArray,
  pickEntries,
  sliceEntries,
} from "./entries.js";

const DIGIT = 2 ** 20;

/** The first entry that does not come strictly after the one before it, or -1. */
function firstDisorder(keys: readonly IndexArray[], allowTies = false): number {
  const [major, ...rest] = keys;
  const minor = rest[0] ?? major;
  for (let k = nextStall(major, minor, 1); k < major.length; k = nextStall(major, minor, k + 1)) {
    if (allowTies && keys.length === 1 && major[k] === major[k - 1]) continue;
    const deciding = keys.find((key) => key[k] !== key[k - 1]);
    if (deciding ? deciding[k] < deciding[k - 1] : !allowTies) return k;
  }
  return -1;
}

/** The first entry from `start` on that two keys do not show to come after the one before it. */
function nextStall(major: IndexArray, minor: IndexArray, start: number): number {
  let k = start;
  while (k < major.length && (major[k] === major[k - 1] ? minor[k] > minor[k - 1] : major[k] > major[k - 1]))
    k++;
  return k;
}

/** Gives a test of whether a stream's blocks, passed to it in turn, rise strictly by the axes of `order`. */
export function orderTest(order: readonly number[]): (block: Entries) => boolean {
  let last: Entries[] = [];
  return (block) => {
    const seam = concatEntries([...last, sliceEntries(block, 0, 1)], order.length);
    if (block.values.length > 0) last = [sliceEntries(block, -1)];
    return [seam, block].every(({ coords }) => firstDisorder(order.map((axis) => coords[axis])) < 0);
  };
}

/** Sorts by the given axes, slowest first, in linear time. Entries that are in order are not copied. */
export function sortEntries(entries: Entries, order: readonly number[]): Entries {
  const keys = order.map((axis) => entries.coords[axis]);
  // The passes are stable, so those for the last keys can go if these are in order already.
  const settled = keys.findIndex((_, i) => firstDisorder(keys.slice(i), true) < 0);
  let picks: Int32Array | undefined;
  for (const key of keys.slice(0, settled < 0 ? keys.length : settled).reverse()) {
    let max = 0;
    for (let k = 0; k < key.length; k++) if (key[k] > max) max = key[k];
    for (let unit = 1; unit <= max; unit *= DIGIT) {
      const current = picks ? gather(key, picks) : key;
      const digits = max < DIGIT ? current : current.map((position) => Math.floor(position / unit) % DIGIT);
      picks = countingSort(digits, Math.min(DIGIT, max + 1), picks);
    }
  }
  return picks ? pickEntries(entries, picks) : entries;
}

function countingSort(digits: IndexArray, base: number, previous?: Int32Array): Int32Array {
  const starts = new Int32Array(base + 1);
  for (let k = 0; k < digits.length; k++) starts[digits[k] + 1]++;
  for (let digit = 0; digit < base; digit++) starts[digit + 1] += starts[digit];
  const picks = new Int32Array(digits.length);
  for (let k = 0; k < digits.length; k++) picks[starts[digits[k]]++] = previous ? previous[k] : k;
  return picks;
}

/** Sorts entries, and throws `duplicate`'s error for the first 0-based coordinates that come twice. */
export function sortDistinct(
  entries: Entries,
  order: readonly number[],
  duplicate: (coordinates: number[]) => Error,
): Entries {
  const disorder = ({ coords }: Entries): number => firstDisorder(order.map((axis) => coords[axis]));
  if (disorder(entries) < 0) return entries;
  const sorted = sortEntries(entries, order);
  const repeat = disorder(sorted);
  if (repeat >= 0) throw duplicate(sorted.coords.map((positions) => positions[repeat]));
  return sorted;
}

/** The least and greatest item of an array that has some, and no NaN. */
export function rangeOf(items: NumberArray): [number, number] {
  let min = items[0];
  let max = min;
  for (let k = 1; k < items.length; k++) {
    const item = items[k];
    if (item < min) min = item;
    if (item > max) max = item;
  }
  return [min, max];
}
