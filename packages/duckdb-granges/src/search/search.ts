// What every search shares: the subject is indexed in memory, and the query streams past it.

import {
  type DataType,
  type Execution,
  type Relation,
  type Sql,
  toFields,
} from "@duckomics/duckdb-frame/engine";
import { planPasses, readBlocks, sequenceRows } from "../scan/blocks.js";
import { type Features, loadFeatures } from "../scan/groups.js";
import { type Block, type RangeTable, UNSTRANDED } from "../table/range-table.js";
import { commonSeqinfo, seqlevels } from "../table/seqinfo.js";
import { indexBins } from "./bin-index.js";
import { HitBuffer } from "./hit-buffer.js";

/** A pair of 0-based positions. */
export interface Hit {
  query: number;
  subject: number;
}

export interface DistanceHit extends Hit {
  /** The bases between the two. */
  distance: number;
}

/** A region of a sequence inside which no query has results. */
export interface EmptyRegion {
  after: number;
  before: number;
}

/**
 * Adds one query range's results to the buffer, in the order in which they are to be given. It may return an
 * empty region nearby, which lets sorted queries be passed over in a tight loop.
 */
export type Matcher = (
  row: number,
  start: number,
  end: number,
  strand: number,
  out: HitBuffer,
) => EmptyRegion | undefined;

export interface Search {
  /** The first is `query`. */
  readonly columns: readonly [string, string] | readonly [string, string, string];
  readonly ignoreStrand?: boolean;
  /** Prepares the search on one sequence, which has `queries` query ranges if `countsQueries` is set. */
  matcher(subject: Features, queries: number): Matcher;
  readonly countsQueries?: boolean;
  /** The `maxgap`, if that is all that it asks of a pair and it wants every pair. */
  readonly plainGap?: number;
  /** The same pairs, found with the sides exchanged. */
  readonly mirror?: Search;
}

const BATCH_HITS = 1 << 16;
/** Where the bins stop, the interval index takes this many ranges, so that few pay for the change. */
const RANGES_PER_TURN = 64;
/** An entry and its share of the bins take up to 64 bytes while they are made, and may take a quarter of the limit. */
const LIMIT_BYTES_PER_BIN_ENTRY = 256;

/** The mirror, if the subject is so much the larger that indexing the query is cheaper. */
export function cheaperMirror(query: RangeTable, subject: RangeTable, search: Search): Search | undefined {
  return (subject.rowCount ?? 0) > 2 * (query.rowCount ?? Infinity) ? search.mirror : undefined;
}

/** Matches a block's ranges from `from` to `to`, or until the buffer is full. Gives the next to match. */
function matchBlock(
  { place, start, end, rows }: Block,
  from: number,
  to: number,
  matchers: readonly (Matcher | undefined)[],
  ignoreStrand: boolean,
  out: HitBuffer,
): number {
  let i = from;
  while (i < to && out.length < BATCH_HITS) {
    const seq = place[i] >> 2;
    const row = typeof rows === "number" ? rows + i : rows[i];
    const empty = matchers[seq]?.(row, start[i], end[i], ignoreStrand ? UNSTRANDED : place[i] & 3, out);
    i++;
    if (!empty) continue;
    const { after, before } = empty;
    while (i < to && start[i] > after && end[i] < before && place[i] >> 2 === seq) i++;
  }
  return i;
}

/** Hands the results to `receive` in bounded batches, and tells whether they came in the query's order. */
export async function runSearch(
  execution: Execution,
  query: RangeTable,
  subject: RangeTable,
  search: Search,
  receive: (columns: Float64Array[]) => void | Promise<void>,
): Promise<boolean> {
  commonSeqinfo(query.seqinfo, subject.seqinfo, execution.options);
  const queries = search.countsQueries ? await sequenceRows(execution, query) : undefined;
  const passes = await planPasses(execution, seqlevels(subject.seqinfo), [subject]);
  const out = new HitBuffer();
  for (const pass of passes) {
    const groups = await loadFeatures(execution, subject, pass);
    const subjects = query.seqinfo.map(({ name }) => groups.get(name));
    const matchers = query.seqinfo.map(({ name }, code) => {
      const features = subjects[code];
      if (search.ignoreStrand) features?.strand.fill(UNSTRANDED);
      return features && search.matcher(features, queries?.get(name)?.count ?? 0);
    });
    const maxEntries = execution.session.settings.memoryLimit / LIMIT_BYTES_PER_BIN_ENTRY;
    using bins =
      search.plainGap !== undefined && subject.compact && pass.isOnly
        ? indexBins(query, subjects, search.plainGap, maxEntries)
        : undefined;
    for await (const block of readBlocks(execution, query, pass)) {
      for (let next = 0; next < block.length; ) {
        next = bins?.match(block, next, out) ?? next;
        const to = bins ? Math.min(block.length, next + RANGES_PER_TURN) : block.length;
        next = matchBlock(block, next, to, matchers, search.ignoreStrand ?? false, out);
        if (out.length >= BATCH_HITS) await receive(out.take());
        execution.options.signal?.throwIfAborted();
      }
    }
  }
  await receive(out.take());
  return passes.length === 1 && query.sorted === true;
}

/** A query of the columns `query` and `subject`, as a relation in that order. */
export function pairRelation(query: Sql, type: DataType): Relation {
  const fields = toFields(["query", "subject"].map((name) => ({ name, type })));
  return { query, fields, order: fields };
}
