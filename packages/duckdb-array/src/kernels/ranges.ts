// Checks of decoded integers. They run on every entry, so they gather a sign bit and do not branch.

/** Whether all lie from `start` up to `end`, which is excluded. Both must be from 0 to 2^31 - 1. */
export function isWithin(items: Int32Array, start: number, end: number): boolean {
  const least = start | 0;
  const greatest = (end - 1) | 0;
  let fault = 0;
  let k = 0;
  for (const stop = items.length - 3; k < stop; k += 4) {
    const a = items[k];
    const b = items[k | 1];
    const c = items[k | 2];
    const d = items[k | 3];
    fault |= (a - least) | (b - least) | (c - least) | (d - least);
    fault |= (greatest - a) | (greatest - b) | (greatest - c) | (greatest - d);
  }
  for (; k < items.length; k++) fault |= (items[k] - least) | (greatest - items[k]);
  return fault >= 0;
}

/** The same, and whether none is less than the one before. */
export function risesWithin(items: Int32Array, start: number, end: number): boolean {
  let before = start | 0;
  let fault = 0;
  let k = 0;
  for (const stop = items.length - 3; k < stop; k += 4) {
    const a = items[k];
    const b = items[k | 1];
    const c = items[k | 2];
    const d = items[k | 3];
    fault |= a | b | c | d | (a - before) | (b - a) | (c - b) | (d - c);
    before = d;
  }
  for (; k < items.length; before = items[k++]) fault |= items[k] | (items[k] - before);
  return fault >= 0 && before < end;
}
