// The operations by their definitions: pair by pair, and base by base.
import type { OverlapOptions } from "../src/index.js";
import { type Range, show } from "./model.js";

const STRANDS = ["+", "-", "*"];
export const width = ({ start, end }: Range) => end - start + 1;
/** The bases between two ranges, or minus the bases that they share. */
export const gap = (a: Range, b: Range) => Math.max(a.start, b.start) - Math.min(a.end, b.end) - 1;
export const comparable = (a: Range, b: Range) =>
  a.seqnames === b.seqnames && (a.strand === b.strand || a.strand === "*" || b.strand === "*");
export const unstrand = (ranges: Range[], really = true) =>
  ranges.map((range) => (really ? { ...range, strand: "*" } : range));
export const levelsOf = (...sets: Range[][]) => [...new Set(sets.flat().map((range) => range.seqnames))];

export function overlaps(a: Range, b: Range, options: OverlapOptions): boolean {
  const { type = "any", maxgap = -1, minoverlap = 0, minFraction = 0, minSubjectFraction = 0 } = options;
  const slack = Math.max(maxgap, 0);
  const [starts, ends] = [Math.abs(a.start - b.start) <= slack, Math.abs(a.end - b.end) <= slack];
  const fits = {
    any: a.start <= b.end + maxgap + 1 && b.start <= a.end + maxgap + 1,
    start: starts,
    end: ends,
    equal: starts && ends,
    within: a.start >= b.start && a.end <= b.end && (slack === 0 || width(b) - width(a) <= slack),
  }[type];
  const shared = Math.max(0, -gap(a, b));
  const hasShare = (fraction: number, of: Range) => fraction === 0 || shared / width(of) >= fraction;
  return (
    comparable(a, b) &&
    fits &&
    shared >= minoverlap &&
    hasShare(minFraction, a) &&
    hasShare(minSubjectFraction, b)
  );
}

export const positions = <T>(items: T[], test: (item: T, i: number) => boolean) =>
  items.flatMap((item, i) => (test(item, i) ? [i] : []));

/** The positions of the closest among the ranges that pass. */
export function closest(a: Range, subject: Range[], passes: (b: Range, j: number) => boolean): number[] {
  const candidates = positions(subject, (b, j) => comparable(a, b) && passes(b, j));
  const distance = (j: number) => Math.max(0, gap(a, subject[j]));
  return candidates.filter((j) => distance(j) === Math.min(...candidates.map(distance)));
}

export function isDownstream(a: Range, b: Range): boolean {
  return a.strand === "-" || b.strand === "-" ? b.end < a.start : b.start > a.end;
}

export const depth = (ranges: Range[], base: number) =>
  ranges.filter(({ start, end }) => start <= base && base <= end).length;

/** For each sequence and strand, the runs of bases up to `last` that `label` gives the same truthy value. */
export function runs(
  sets: Range[][],
  strands: string[],
  last: number,
  label: (groups: Range[][], base: number) => unknown,
): string[] {
  return levelsOf(...sets).flatMap((seqnames) =>
    strands.flatMap((strand) => {
      const groups = sets.map((set) =>
        set.filter((range) => range.seqnames === seqnames && range.strand === strand),
      );
      const found: Range[] = [];
      for (let base = 1, before: unknown; base <= last; base++) {
        const now = label(groups, base);
        if (now && now === before) found[found.length - 1].end = base;
        else if (now) found.push({ seqnames, start: base, end: base, strand });
        before = now;
      }
      return found.map(show);
    }),
  );
}

export function sortOrder(ranges: Range[], levels = levelsOf(ranges)): number[] {
  const key = ({ seqnames, strand, start, end }: Range) =>
    ((levels.indexOf(seqnames) * 3 + STRANDS.indexOf(strand)) * 1000 + start) * 1000 + end;
  return ranges.map((_, i) => i).sort((i, j) => key(ranges[i]) - key(ranges[j]));
}

/** Merges by trying each range, in order, against the last of the results. Gives each range's result, too. */
export function reduce(
  ranges: Range[],
  minGapwidth: number,
  levels?: string[],
): { merged: Range[]; ids: number[] } {
  const merged: Range[] = [];
  const ids: number[] = [];
  for (const i of sortOrder(ranges, levels)) {
    const [range, last] = [ranges[i], merged.at(-1)];
    const joins =
      last?.seqnames === range.seqnames &&
      last.strand === range.strand &&
      (range.start - last.end - 1 < minGapwidth || show(last) === show(range));
    if (joins) last.end = Math.max(last.end, range.end);
    else merged.push({ ...range });
    ids[i] = merged.length - 1;
  }
  return { merged, ids };
}
