// The algebra of sorted intervals on one sequence and strand. Each is one walk from left to right.
import { concatArrays } from "@duckomics/duckdb-frame/engine";
import { type Intervals, sortTogether } from "./groups.js";

export interface Runs extends Intervals {
  readonly score?: Float64Array;
}

class RunWriter {
  readonly start: Float64Array;
  readonly end: Float64Array;
  length = 0;

  constructor(capacity: number) {
    this.start = new Float64Array(capacity);
    this.end = new Float64Array(capacity);
  }

  push(start: number, end: number): void {
    this.start[this.length] = start;
    this.end[this.length++] = end;
  }

  finish(): Intervals {
    return { start: this.start.subarray(0, this.length), end: this.end.subarray(0, this.length) };
  }
}

export function merge({ start, end }: Intervals, minGapwidth = 1, dropEmpty = true): Intervals {
  const out = new RunWriter(start.length);
  let reach = -Infinity;
  for (let i = 0; i < start.length; i++) {
    if (start[i] - reach > minGapwidth) {
      // A zero-width range may extend a run, but it opens none if it is to be dropped or is a repeat.
      if (end[i] < start[i] && (dropEmpty || (i > 0 && start[i - 1] === start[i]))) continue;
      reach = end[i];
      out.push(start[i], reach);
    } else if (end[i] > reach) {
      reach = end[i];
      out.end[out.length - 1] = reach;
    }
  }
  return out.finish();
}

/** What the intervals leave free from `first` to `last`. Without `last`, nothing after them counts. */
export function complement(intervals: Intervals, first: number, last?: number): Intervals {
  const { start, end } = merge(intervals);
  const out = new RunWriter(start.length + 1);
  let free = first;
  for (let i = 0; i < start.length; i++) {
    const until = Math.min(start[i] - 1, last ?? Infinity);
    if (until >= free) out.push(free, until);
    free = Math.max(free, end[i] + 1);
  }
  if (last !== undefined && last >= free) out.push(free, last);
  return out.finish();
}

export function unite(a: Intervals, b: Intervals): Intervals {
  const both = { start: concatArrays([a.start, b.start]), end: concatArrays([a.end, b.end]) };
  sortTogether(both.start, both.end);
  return merge(both);
}

/** The bases in both. Neither side may overlap itself. */
export function common(a: Intervals, b: Intervals): Intervals {
  const out = new RunWriter(a.start.length + b.start.length);
  for (let i = 0, j = 0; i < a.start.length && j < b.start.length; ) {
    const start = Math.max(a.start[i], b.start[j]);
    const end = Math.min(a.end[i], b.end[j]);
    if (start <= end) out.push(start, end);
    if (a.end[i] < b.end[j]) i++;
    else j++;
  }
  return out.finish();
}

/** Visits the pieces between one bound and the next, with the number of intervals that cover each. */
function eachPiece(
  { start, end }: Intervals,
  visit: (from: number, to: number, depth: number) => void,
): void {
  const ends = end.slice().sort();
  const { length } = start;
  let [opened, closed, at] = [0, 0, start[0]];
  while (closed < length) {
    const bound = Math.min(opened < length ? start[opened] : Infinity, ends[closed] + 1);
    if (bound > at) visit(at, bound - 1, opened - closed);
    while (opened < length && start[opened] === bound) opened++;
    while (closed < length && ends[closed] + 1 === bound) closed++;
    at = bound;
  }
}

export function disjoint(intervals: Intervals): Intervals {
  const out = new RunWriter(2 * intervals.start.length);
  eachPiece(intervals, (from, to, depth) => {
    if (depth > 0) out.push(from, to);
  });
  return out.finish();
}

/** Runs of equal depth from base 1 to `last`, or else to the highest end. */
export function depths(intervals: Intervals, last?: number): Runs {
  const out = new RunWriter(2 * intervals.start.length + 2);
  const score = new Float64Array(out.start.length);
  const limit = last ?? intervals.end.reduce((a, b) => Math.max(a, b), 0);
  let done = 0;
  const extend = (to: number, depth: number): void => {
    const until = Math.min(to, limit);
    if (until <= done) return;
    if (out.length > 0 && score[out.length - 1] === depth) out.end[out.length - 1] = until;
    else {
      score[out.length] = depth;
      out.push(done + 1, until);
    }
    done = until;
  };
  eachPiece(intervals, (from, to, depth) => {
    extend(from - 1, 0);
    extend(to, depth);
  });
  extend(limit, 0);
  return { ...out.finish(), score: score.subarray(0, out.length) };
}
