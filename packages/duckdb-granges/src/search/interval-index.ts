import type { Features } from "../scan/groups.js";
import { UNSTRANDED } from "../table/range-table.js";

/** How many of the sorted values are at most `limit`. `guess` is tried first, for queries that come in order. */
export function countUpTo(sorted: Float64Array, limit: number, guess = 0): number {
  let low = 0;
  let high = sorted.length;
  if (guess > 0 && sorted[guess - 1] > limit) high = guess - 1;
  else if (guess === high || sorted[guess] > limit) return guess;
  else low = guess + 1;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Finds the ranges of one sequence that reach into a window. A search walks left from the last range that
 * starts in time, and from one that ends too early it jumps to the nearest that ends later. So a
 * chromosome-long range costs each search one step, whatever lies beneath it.
 */
export class IntervalIndex {
  readonly features: Features;
  /** What `find` found, as positions in `features`, from right to left. */
  found = new Uint32Array(64);
  readonly #longer: Int32Array;
  #guess = 0;

  constructor(features: Features) {
    this.features = features;
    const { end } = features;
    const longer = new Int32Array(end.length);
    for (let i = 0; i < end.length; i++) {
      let j = i - 1;
      while (j >= 0 && end[j] <= end[i]) j = longer[j];
      longer[i] = j;
    }
    this.#longer = longer;
  }

  /** Counts up to `most` ranges that start by `latestStart`, end from `earliestEnd` on, and suit the strand. */
  find(latestStart: number, earliestEnd: number, strand: number, most = Infinity): number {
    const { start, end, strand: strands } = this.features;
    const longer = this.#longer;
    const opposite = strand === UNSTRANDED ? -1 : 1 - strand;
    this.#guess = countUpTo(start, latestStart, this.#guess);
    let count = 0;
    for (let i = this.#guess - 1; i >= 0 && count < most; ) {
      if (end[i] < earliestEnd) {
        i = longer[i];
        continue;
      }
      if (strands[i] !== opposite) {
        if (count === this.found.length) this.#grow();
        this.found[count++] = i;
      }
      i--;
    }
    return count;
  }

  #grow(): void {
    const larger = new Uint32Array(this.found.length * 2);
    larger.set(this.found);
    this.found = larger;
  }
}
