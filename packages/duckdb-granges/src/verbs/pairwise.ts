// Verbs on the pairs that two sets of ranges form, position by position.

import { invalid } from "@duckomics/core";
import { countRows, type Execution, type Sql, sql } from "@duckomics/duckdb-frame/engine";
import type { StrandOptions } from "../table/arguments.js";
import {
  type PairVerb,
  queryColumn,
  type RangeTable,
  refuseRows,
  type Verb,
  withColumn,
  withRows,
  withValues,
} from "../table/range-table.js";
import { align } from "./sequences.js";

/** A verb on rows that also have their partner's `y_lo`, `y_hi` and `y_strand`, and `comparable`. */
function onPairs<Result>({ ignoreStrand = false }: StrandOptions, verb: Verb<Result>): PairVerb<Result> {
  return async (first, second, execution) => {
    const [x, y] = align(execution, first, second);
    const [rowCount, partners] = [await countRows(execution, x), await countRows(execution, y)];
    if (rowCount !== partners && partners !== 1) {
      throw invalid(
        `${rowCount} ranges cannot be paired with ${partners}.`,
        "Pass the same number of ranges, or exactly one.",
      );
    }
    const query = sql`SELECT x.*, y.lo AS y_lo, y.hi AS y_hi, y.strand AS y_strand,
      x.seq = y.seq AND (${ignoreStrand} OR x.strand = y.strand OR x.strand = '*' OR y.strand = '*') AS comparable
    FROM (${x.query}) AS x JOIN (${y.query}) AS y ON ${partners === 1 ? sql`TRUE` : sql`x.pos = y.pos`}`;
    return verb(withRows(x, query, { rowCount }), execution);
  };
}

function unpair(pairs: RangeTable, lo: Sql, hi: Sql, strand = sql`strand`): RangeTable {
  const query = sql`SELECT * EXCLUDE (y_lo, y_hi, y_strand, comparable)
    REPLACE (${lo} AS lo, ${hi} AS hi, ${strand} AS strand) FROM (${pairs.query})`;
  return withValues(pairs, query);
}

/** Bases between the two: 0 when they touch, and less when they overlap. */
const GAP = sql`(greatest(lo, y_lo) - least(hi, y_hi) - 1)`;

/** An unstranded range takes the strand of the partner that it meets. */
function resolvedStrand(meets: Sql, { ignoreStrand = false }: StrandOptions): Sql {
  return sql`CASE WHEN ${meets} AND strand = '*' AND NOT ${ignoreStrand} THEN y_strand ELSE strand END`;
}

function refuseIncomparable(execution: Execution, pairs: RangeTable): Promise<void> {
  const problem = "is on different sequences or opposite strands.";
  return refuseRows(execution, pairs, sql`NOT comparable`, "pair", problem);
}

export function pintersect(options: StrandOptions): PairVerb {
  return onPairs(options, (pairs) => {
    const hit = sql`(comparable AND ${GAP} <= 0)`;
    const addHit = (column: Sql): Sql => sql`SELECT *, ${hit} AS ${column} FROM (${pairs.query})`;
    const marked = withColumn(pairs, { name: "hit", type: { kind: "boolean" } }, addHit);
    const lo = sql`CASE WHEN ${hit} THEN greatest(lo, y_lo) ELSE lo END`;
    const hi = sql`CASE WHEN ${hit} THEN least(hi, y_hi) ELSE lo - 1 END`;
    return unpair(marked, lo, hi, resolvedStrand(hit, options));
  });
}

export function punion(options: StrandOptions & { fillGap?: boolean }): PairVerb {
  return onPairs(options, async (pairs, execution) => {
    await refuseIncomparable(execution, pairs);
    if (!options.fillGap) {
      const problem = "has a gap. Pass { fillGap: true } to span it.";
      await refuseRows(execution, pairs, sql`${GAP} > 0`, "pair", problem);
    }
    return { ...unpair(pairs, sql`least(lo, y_lo)`, sql`greatest(hi, y_hi)`), metadata: [] };
  });
}

export function psetdiff(options: StrandOptions): PairVerb {
  return onPairs(options, async (pairs, execution) => {
    const problem = "would be cut in two by its partner. Use setdiff().";
    await refuseRows(execution, pairs, sql`comparable AND y_lo > lo AND y_hi < hi`, "range", problem);
    const cuts = sql`comparable AND ${GAP} < 0`;
    const lo = sql`CASE WHEN ${cuts} AND y_hi < hi THEN y_hi + 1 ELSE lo END`;
    const hi = sql`CASE WHEN ${cuts} AND y_hi >= hi THEN greatest(lo, y_lo) - 1 ELSE hi END`;
    return { ...unpair(pairs, lo, hi, resolvedStrand(sql`TRUE`, options)), metadata: [] };
  });
}

export function pgap(options: StrandOptions): PairVerb {
  return onPairs(options, async (pairs, execution) => {
    await refuseIncomparable(execution, pairs);
    // A pair without a gap gives zero width, just after the end that comes first.
    const hi = sql`greatest(greatest(lo, y_lo) - 1, least(hi, y_hi))`;
    return { ...unpair(pairs, sql`least(hi, y_hi) + 1`, hi), metadata: [] };
  });
}

export function distance(options: StrandOptions): PairVerb<Float64Array> {
  return onPairs(options, async ({ query }, execution) => {
    const gap = sql`CASE WHEN comparable THEN greatest(${GAP}, 0) END`;
    return queryColumn(execution, sql`SELECT ${gap} FROM (${query}) ORDER BY pos`);
  });
}
