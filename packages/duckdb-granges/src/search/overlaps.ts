import { invalid, oneOf } from "@duckomics/core";
import { countRows, type Sql, sql } from "@duckomics/duckdb-frame/engine";
import { checkInteger, type StrandOptions } from "../table/arguments.js";
import { keepRows, type PairVerb, type RangeTable } from "../table/range-table.js";
import type { HitBuffer } from "./hit-buffer.js";
import { searchRelation } from "./hits.js";
import { IntervalIndex, pushFound } from "./interval-index.js";
import { cheaperMirror, runSearch, type Search } from "./search.js";

export interface OverlapOptions extends StrandOptions {
  /** By default `any`. With `within`, the query lies inside the subject. */
  type?: "any" | "start" | "end" | "within" | "equal";
  /**
   * For `any`, the widest gap that still counts: 0 lets ranges touch, and the default of -1 does not. For
   * `start`, `end` and `equal`, how far the bounds may differ; for `within`, how far the widths may.
   */
  maxgap?: number;
  /** The minimum number of bases in common. */
  minoverlap?: number;
  /** The minimum fraction of the query's bases that must be in common, from 0 to 1. */
  minFraction?: number;
  /** The same for the subject's bases. */
  minSubjectFraction?: number;
  /** Requires `minFraction` of both sides. */
  reciprocal?: boolean;
}

export interface FindOverlapsOptions extends OverlapOptions {
  /** By default `all`. The others give one subject for each query that has any; `arbitrary` gives the first. */
  select?: "all" | "first" | "last" | "arbitrary";
}

/** Leaves a query's overlaps in `index.found`, and counts them. It may stop once it has `enough`. */
type Finder = (index: IntervalIndex, start: number, end: number, strand: number, enough?: number) => number;

function finder(options: OverlapOptions): Finder {
  const { type = "any", maxgap = -1, minoverlap = 0, minFraction = 0, reciprocal } = options;
  const { minSubjectFraction = reciprocal ? minFraction : 0 } = options;
  oneOf("type", type, ["any", "start", "end", "within", "equal"]);
  checkInteger("maxgap", maxgap, -1);
  checkInteger("minoverlap", minoverlap, 0);
  if (![minFraction, minSubjectFraction].every((fraction) => fraction >= 0 && fraction <= 1)) {
    throw invalid("minFraction and minSubjectFraction must be from 0 to 1.");
  }
  if (reciprocal && minFraction === 0) throw invalid("reciprocal needs a minFraction.");
  const asksShare = minoverlap > 0 || minFraction > 0 || minSubjectFraction > 0;
  if (type === "any" && maxgap >= 0 && asksShare) {
    throw invalid("maxgap allows a gap, so it cannot be combined with a minimum overlap.");
  }
  if (type === "any" && !asksShare) {
    return (index, start, end, strand, enough) =>
      index.find(end + maxgap + 1, start - maxgap - 1, strand, enough);
  }

  const slack = Math.max(maxgap, 0);
  const candidates: Finder = (index, start, end, strand) => {
    if (type === "any") return index.find(end, start, strand);
    if (type === "within") return index.find(start, end, strand);
    if (type === "end") return index.find(end + slack + 1, end - slack, strand);
    return index.find(start + slack, start - slack - 1, strand);
  };
  const accepts = (start: number, end: number, otherStart: number, otherEnd: number): boolean => {
    if ((type === "start" || type === "equal") && Math.abs(start - otherStart) > slack) return false;
    if ((type === "end" || type === "equal") && Math.abs(end - otherEnd) > slack) return false;
    if (type === "within" && slack > 0 && otherEnd - otherStart - (end - start) > slack) return false;
    if (!asksShare) return true;
    const shared = Math.min(end, otherEnd) - Math.max(start, otherStart) + 1;
    return (
      shared >= Math.max(minoverlap, 1) &&
      shared / (end - start + 1) >= minFraction &&
      shared / (otherEnd - otherStart + 1) >= minSubjectFraction
    );
  };
  return (index, start, end, strand) => {
    const count = candidates(index, start, end, strand);
    const { found, features } = index;
    let kept = 0;
    for (let k = 0; k < count; k++) {
      if (accepts(start, end, features.start[found[k]], features.end[found[k]])) found[kept++] = found[k];
    }
    return kept;
  };
}

export function overlapSearch(options: FindOverlapsOptions): Search {
  const select = oneOf("select", options.select, ["all", "first", "last", "arbitrary"]);
  if (select !== "all") {
    const pick = select === "last" ? Math.max : Math.min;
    return indexedSearch(options, "subject", (row, index, count, out) =>
      out.push(row, index.pickRow(count, pick)),
    );
  }
  return { ...pairSearch(options), mirror: mirrorOf(options) };
}

/** A search for every pair. */
function pairSearch(options: OverlapOptions): Search {
  const { type = "any", maxgap = -1, minoverlap, minFraction, minSubjectFraction } = options;
  const isPlain = type === "any" && !minoverlap && !minFraction && !minSubjectFraction;
  return { ...indexedSearch(options, "subject", pushFound), plainGap: isPlain ? maxgap : undefined };
}

/** Every type but `within` treats its two sides alike. */
function mirrorOf(options: OverlapOptions): Search | undefined {
  const { type, minFraction = 0, reciprocal, minSubjectFraction = reciprocal ? minFraction : 0 } = options;
  if (type === "within") return undefined;
  const fractions = { minFraction: minSubjectFraction, minSubjectFraction: minFraction, reciprocal: false };
  return pairSearch({ ...options, ...fractions });
}

/** A search that calls `report` for each query with overlaps, which are the first `count` of `index.found`. */
function indexedSearch(
  options: OverlapOptions,
  column: string,
  report: (row: number, index: IntervalIndex, count: number, out: HitBuffer) => void,
  enough?: number,
): Search {
  const find = finder(options);
  // No hit of any type lies further than this from its subject.
  const margin = Math.max(options.maxgap ?? 0, 0) + 1;
  return {
    columns: ["query", column],
    ignoreStrand: options.ignoreStrand,
    matcher(subject) {
      const index = new IntervalIndex(subject);
      return (row, start, end, strand, out) => {
        const count = find(index, start, end, strand, enough);
        if (count === 0) return index.emptyRegion(margin);
        report(row, index, count, out);
        return undefined;
      };
    },
  };
}

/** One row for each query that has overlaps, with their number, or at least `enough` of them. */
function countSearch(options: OverlapOptions, enough?: number): Search {
  return indexedSearch(options, "overlaps", (row, _, count, out) => out.push(row, count), enough);
}

export function countOverlaps(options: OverlapOptions, enough?: number): PairVerb<Float64Array> {
  const search = { ...countSearch(options, enough), mirror: enough ? undefined : mirrorOf(options) };
  return async (query, subject, execution) => {
    const counts = new Float64Array(await countRows(execution, query));
    const mirror = cheaperMirror(query, subject, search);
    if (mirror) {
      await runSearch(execution, subject, query, mirror, ([, rows]) => {
        for (let i = 0; i < rows.length; i++) counts[rows[i]]++;
      });
    } else {
      await runSearch(execution, query, subject, search, ([rows, found]) => {
        for (let i = 0; i < rows.length; i++) counts[rows[i]] = found[i];
      });
    }
    return counts;
  };
}

export function subsetByOverlaps(options: OverlapOptions & { invert?: boolean }): PairVerb {
  const search = countSearch(options, 1);
  return async (query, subject, execution) => {
    const hits = await searchRelation(execution, query, subject, search);
    return keepHit(query, sql`SELECT "query" FROM (${hits.query})`, options.invert);
  };
}

/** The rows whose position is among those of a query, or with `invert` the others. */
export function keepHit<Table extends RangeTable>(table: Table, positions: Sql, invert = false): Table {
  const join = invert ? sql`ANTI` : sql`SEMI`;
  const kept = sql`SELECT * FROM (${table.query}) ${join} JOIN (${positions}) AS hits(hit) ON pos = hit`;
  return keepRows(table, kept, false);
}
