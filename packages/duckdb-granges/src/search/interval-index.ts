import { concatArrays } from "@duckomics/duckdb-frame/engine";
import type { Features } from "../scan/groups.js";
import { UNSTRANDED } from "../table/range-table.js";
import type { HitBuffer } from "./hit-buffer.js";
import type { EmptyRegion } from "./search.js";

/** More than any sequence has, and small enough to be passed as an integer. */
const ALL = 2 ** 30 - 1;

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
  readonly #empty: EmptyRegion = { after: -Infinity, before: Infinity };
  /** The highest end among the first `i` ranges, which decides most misses with one comparison. */
  readonly #reach: Float64Array;

  constructor(features: Features) {
    this.features = features;
    const { end } = features;
    const longer = new Int32Array(end.length);
    this.#reach = new Float64Array(end.length + 1).fill(-Infinity, 0, 1);
    for (let i = 0; i < end.length; i++) {
      this.#reach[i + 1] = Math.max(this.#reach[i], end[i]);
      let j = i - 1;
      while (j >= 0 && end[j] <= end[i]) j = longer[j];
      longer[i] = j;
    }
    this.#longer = longer;
  }

  /** Counts up to `max` ranges that start by `latestStart`, end from `earliestEnd` on, and suit the strand. */
  find(latestStart: number, earliestEnd: number, strand: number, max = ALL): number {
    const { start, end, strand: strands } = this.features;
    const longer = this.#longer;
    const opposite = strand === UNSTRANDED ? -1 : 1 - strand;
    this.#guess = countUpTo(start, latestStart, this.#guess);
    const reach = this.#reach;
    let count = 0;
    for (let i = this.#guess - 1; reach[i + 1] >= earliestEnd && count < max; ) {
      if (end[i] < earliestEnd) {
        i = longer[i];
        continue;
      }
      if (strands[i] !== opposite) {
        if (count === this.found.length) this.found = concatArrays([this.found, this.found]);
        this.found[count++] = i;
      }
      i--;
    }
    return count;
  }

  /** The lowest or highest row among the first `count` of `found`. */
  pickRow(count: number, pick: (a: number, b: number) => number): number {
    const { row } = this.features;
    let chosen = row[this.found[0]];
    for (let k = 1; k < count; k++) chosen = pick(chosen, row[this.found[k]]);
    return chosen;
  }

  /** The gap between ranges at the last search's place, less `margin` on both sides. It is valid until the next call. */
  emptyRegion(margin: number): EmptyRegion {
    const { start } = this.features;
    this.#empty.after = this.#reach[this.#guess] + margin;
    this.#empty.before = (this.#guess < start.length ? start[this.#guess] : Infinity) - margin;
    return this.#empty;
  }
}

/** Adds a hit for each of the first `count` ranges that the index found, in the order of their rows. */
export function pushFound(
  row: number,
  { found, features }: IntervalIndex,
  count: number,
  out: HitBuffer,
): void {
  for (let k = count - 1; k >= 0; k--) out.push(row, features.row[found[k]]);
  if (count > 1) out.sortFrom(out.length - count);
}
