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
import type { BinHits } from "./bin-kernel.js";
import { binHits } from "./bin-search.js";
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
/** An entry and its share of the bins take up to 32 bytes, and each thread has two copies. They may take a quarter of the limit. */
const LIMIT_BYTES_PER_BIN_ENTRY = 256;

/** The mirror, if the subject is so much the larger that indexing the query is cheaper. */
export function cheaperMirror(query: RangeTable, subject: RangeTable, search: Search): Search | undefined {
  return (subject.rowCount ?? 0) > 2 * (query.rowCount ?? Infinity) ? search.mirror : undefined;
}

/** Matches a block's ranges from `from` on, until the buffer is full. Gives the next to match. */
function matchBlock(
  { length, place, start, end, rows }: Block,
  from: number,
  matchers: readonly (Matcher | undefined)[],
  ignoreStrand: boolean,
  out: HitBuffer,
): number {
  let i = from;
  while (i < length && out.length < BATCH_HITS) {
    const seq = place[i] >> 2;
    const row = typeof rows === "number" ? rows + i : rows[i];
    const empty = matchers[seq]?.(row, start[i], end[i], ignoreStrand ? UNSTRANDED : place[i] & 3, out);
    i++;
    if (!empty) continue;
    const { after, before } = empty;
    while (i < length && start[i] > after && end[i] < before && place[i] >> 2 === seq) i++;
  }
  return i;
}

/** Adds the hits that bins gave, with those of the queries that they left in between. It yields when the buffer is full. */
function* addBinHits(
  { queries, subjects, unserved }: BinHits,
  matchers: readonly (Matcher | undefined)[],
  ignoreStrand: boolean,
  out: HitBuffer,
): Generator<void> {
  for (let at = 0, added = 0; at <= unserved.length; at += 5) {
    const before = at < unserved.length ? unserved[at] : queries.length;
    if (before > added) out.append(queries.subarray(added, before), subjects.subarray(added, before));
    added = before;
    if (at < unserved.length) {
      const place = unserved[at + 2];
      const strand = ignoreStrand ? UNSTRANDED : place & 3;
      matchers[place >> 2]?.(unserved[at + 1], unserved[at + 3], unserved[at + 4], strand, out);
    }
    if (out.length >= BATCH_HITS) yield;
  }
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
    const { memoryLimit, threads } = execution.session.settings;
    const maxEntries = memoryLimit / (threads * LIMIT_BYTES_PER_BIN_ENTRY);
    const bins =
      search.plainGap !== undefined && subject.compact && pass.isOnly
        ? indexBins(query, subjects, search.plainGap, maxEntries)
        : undefined;
    if (bins) {
      for await (const hits of binHits(execution, query, bins))
        for (const _ of addBinHits(hits, matchers, search.ignoreStrand ?? false, out))
          await receive(out.take());
      continue;
    }
    for await (const block of readBlocks(execution, query, pass)) {
      for (let next = 0; next < block.length; ) {
        next = matchBlock(block, next, matchers, search.ignoreStrand ?? false, out);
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
