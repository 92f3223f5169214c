import { checkRunOptions, invalid, type RunOptions } from "@duckomics/core";
import { type AnyRow, Frame, type RowFunction } from "@duckomics/duckdb-frame";
import { type Sql, sql } from "@duckomics/duckdb-frame/engine";
import { check } from "./options.js";
import { against, Ranged } from "./ranged.js";
import { type RangeArrays, toArrays } from "./scan/to-arrays.js";
import { countElementHits, elementHits, keepHitElements } from "./search/elements.js";
import { searchBatch, searchRelation } from "./search/hits.js";
import {
  type JoinNearestOptions,
  type JoinOverlapsOptions,
  joinNearest,
  joinOverlaps,
} from "./search/join.js";
import { type NearestOptions, nearestSearch, neighbourSearch } from "./search/nearest.js";
import * as overlaps from "./search/overlaps.js";
import type { DistanceHit, Hit, Search } from "./search/search.js";
import type { StrandOptions } from "./table/arguments.js";
import { frameOpener, type RangeColumns } from "./table/from-relation.js";
import {
  type ListTable,
  listOutputs,
  listTable,
  type RangeListColumns,
  unlistTable,
} from "./table/list-table.js";
import { type Opener, queryColumn, rangeOutputs, relationOf, type Verb } from "./table/range-table.js";
import type { Seqinfo } from "./table/seqinfo.js";
import { withMutated } from "./verbs/annotate.js";
import { concat } from "./verbs/concat.js";
import * as grouping from "./verbs/grouping.js";
import * as inter from "./verbs/inter-range.js";
import * as intra from "./verbs/intra-range.js";
import * as ordering from "./verbs/ordering.js";
import * as pairwise from "./verbs/pairwise.js";
import * as windows from "./verbs/windows.js";

/**
 * Lazy genomic ranges, 1-based and closed, with GenomicRanges' rules. A range whose end is its start - 1 has
 * zero width.
 */
export class GRanges extends Ranged {
  /** @internal For containers, whose `subsetByOverlaps` takes the same options. */
  static readonly checkSubsetOptions: typeof check.subsetByOverlaps = check.subsetByOverlaps;

  /** Ranges from a frame's columns. The others become metadata. A variant table needs no options. */
  static fromFrame(frame: Frame, columns: RangeColumns = {}): GRanges {
    return new GRanges(frameOpener(frame, check.columns(columns)), frame.session, frame.knownRowCount);
  }

  /** The columns `seqnames`, `start`, `end` and `strand`, then `width` if asked, any `names`, and the metadata. */
  toFrame(options: { width?: boolean } = {}): Frame {
    const { width = false } = check.toFrame(options);
    return this.frameOf((table) => relationOf(table, rangeOutputs(table, width)), this.knownLength);
  }

  /** The coordinates as typed arrays. */
  toArrays(options?: RunOptions): Promise<RangeArrays> {
    return this.compute(toArrays, checkRunOptions(options));
  }

  /**
   * Adds or replaces metadata or coordinates, as a frame's `mutate` does.
   *
   * @example
   * peaks.mutate({ summit: (d) => d.start + d.peak })
   */
  mutate<Parameters extends object = object>(
    columns: Record<string, RowFunction<AnyRow, Parameters>>,
    parameters?: Parameters,
  ): GRanges {
    if (Object.hasOwn(columns, "width"))
      throw invalid("width follows from start and end, so it cannot be set.", "Use resize().");
    const changed = this.toFrame({ width: true }).mutate(columns, parameters).drop("width");
    return this.#each(withMutated(changed, Object.hasOwn(columns, "names")));
  }

  /** These ranges, then the others. */
  concat(...others: GRanges[]): GRanges {
    const opens = others.map((other) => against(other, async (_, table) => table));
    return this.derive(async (table, execution) =>
      concat(execution, [table, ...(await Promise.all(opens.map((open) => open(table, execution))))]),
    );
  }

  /** One element for each value of the column, in sorted order. */
  split(by: string): GRangesList {
    return new GRangesList(this.opener(grouping.split(by)), this.session);
  }

  /** Moves towards higher coordinates, on either strand. */
  shift(by: intra.Bases): GRanges {
    return this.#each(intra.shift(by));
  }

  /** A part of each range. 1 is its lowest base and -1 its highest. */
  narrow(options: intra.NarrowOptions): GRanges {
    return this.#each(intra.narrow(check.narrow(options)));
  }

  /** Gives each range this width, keeping its start, end or center along the strand. */
  resize(width: intra.Bases, options: intra.ResizeOptions = {}): GRanges {
    return this.#each(intra.resize(width, check.resize(options)));
  }

  /** The `width` bases before each range. A negative width reaches inwards. */
  flank(width: intra.Bases, options: intra.FlankOptions = {}): GRanges {
    return this.#each(intra.flank(width, check.flank(options)));
  }

  /** The bases around each range's first base along the strand: by default 2,000 upstream and 200 downstream. */
  promoters(options: intra.PromoterOptions = {}): GRanges {
    return this.#each(intra.around("first", check.promoters(options)));
  }

  /** As `promoters`, around each range's last base. */
  terminators(options: intra.PromoterOptions = {}): GRanges {
    return this.#each(intra.around("last", check.promoters(options)));
  }

  /** Clips to a window, and drops ranges that neither reach nor touch it. */
  restrict(options: intra.RestrictOptions): GRanges {
    return this.derive(intra.restrict(check.restrict(options)));
  }

  /** Clips to each sequence whose length is known. */
  trim(): GRanges {
    return this.#each(intra.trim);
  }

  /** Cuts each range into `n` pieces, or into pieces of at most `width`. */
  tile(options: windows.TileOptions): GRangesList {
    return new GRangesList(this.opener(windows.tile(check.tile(options))), this.session, this.knownLength);
  }

  /** Windows of `width` bases along each range, `step` bases apart. */
  slidingWindows(options: { width: number; step?: number }): GRangesList {
    return new GRangesList(
      this.opener(windows.slidingWindows(check.slidingWindows(options))),
      this.session,
      this.knownLength,
    );
  }

  /** One range for each sequence and strand, from its lowest start to its highest end. */
  range(options: StrandOptions = {}): GRanges {
    return this.derive(grouping.range(check.strand(options)));
  }

  /** Merges ranges that overlap or touch. */
  reduce(options: grouping.ReduceRangesOptions = {}): GRanges {
    return this.derive(inter.reduce(check.reduce(options)));
  }

  /** Adds the column `cluster`: the position in `reduce()` of the range that each merges into. */
  cluster(options: grouping.ClusterOptions = {}): GRanges {
    return this.#each(grouping.cluster(check.cluster(options)));
  }

  /** What the ranges leave free, on each of the three strands. */
  gaps(options: inter.GapsOptions = {}): GRanges {
    return this.derive(inter.gaps(check.gaps(options)));
  }

  /** The covered bases, cut at every start and end. */
  disjoin(options: StrandOptions = {}): GRanges {
    return this.derive(inter.disjoin(check.strand(options)));
  }

  /** Unstranded runs of equal depth, which is in the column `score`. Runs of depth 0 are included. */
  coverage(): GRanges {
    return this.derive(inter.coverage);
  }

  /** The bases that either set covers, as merged ranges. */
  union(other: GRanges, options: StrandOptions = {}): GRanges {
    return this.derive(against(other, inter.union(check.strand(options))));
  }

  /** The bases that both sets cover, from 1 to the sequence's length. */
  intersect(other: GRanges, options: StrandOptions = {}): GRanges {
    return this.derive(against(other, inter.intersect(check.strand(options))));
  }

  /** The bases that only this set covers, from 1 to the sequence's length. */
  setdiff(other: GRanges, options: StrandOptions = {}): GRanges {
    return this.derive(against(other, inter.setdiff(check.strand(options))));
  }

  /** Joins each pair. A pair on different sequences or opposite strands is an error, as is a gap without `fillGap`. */
  punion(other: GRanges, options: StrandOptions & { fillGap?: boolean } = {}): GRanges {
    return this.#each(against(other, pairwise.punion(check.punion(options))));
  }

  /** A pair that does not meet gives a zero-width range, with `false` in the added column `hit`. */
  pintersect(other: GRanges, options: StrandOptions = {}): GRanges {
    return this.#each(against(other, pairwise.pintersect(check.strand(options))));
  }

  /** Each range without its partner's bases. It is an error if that would cut a range in two. */
  psetdiff(other: GRanges, options: StrandOptions = {}): GRanges {
    return this.#each(against(other, pairwise.psetdiff(check.strand(options))));
  }

  /** The gap within each pair. A pair on different sequences or opposite strands is an error. */
  pgap(other: GRanges, options: StrandOptions = {}): GRanges {
    return this.#each(against(other, pairwise.pgap(check.strand(options))));
  }

  /** The bases between each pair, or NaN for one on different sequences or opposite strands. */
  distance(other: GRanges, options: StrandOptions & RunOptions = {}): Promise<Float64Array> {
    return this.compute(against(other, pairwise.distance(check.strand(options))), options);
  }

  /** By sequence, strand, start and end. Ties keep their order. */
  sort(options: ordering.SortOptions = {}): GRanges {
    return this.#each(ordering.sort(check.sort(options)));
  }

  /** The positions that would sort the ranges. */
  order(options: ordering.SortOptions & RunOptions = {}): Promise<number[]> {
    return this.compute(ordering.order(check.sort(options)), options);
  }

  /** The first of each set of ranges with equal coordinates. */
  unique(options: StrandOptions = {}): GRanges {
    return this.derive(ordering.unique(check.strand(options)));
  }

  /** Whether each range has the coordinates of an earlier one. */
  duplicated(options: StrandOptions & RunOptions = {}): Promise<boolean[]> {
    return this.compute(ordering.duplicated(check.strand(options)), options);
  }

  /** The position of the first equal range in `table`, or NaN. */
  match(table: GRanges, options: StrandOptions & RunOptions = {}): Promise<Float64Array> {
    return this.compute(against(table, ordering.match(check.strand(options))), options);
  }

  /** The pairs that overlap, ordered by `query` and then by `subject`. */
  findOverlaps(subject: GRanges, options: overlaps.FindOverlapsOptions = {}): Frame<Hit> {
    return this.#hits(subject, overlaps.overlapSearch(check.findOverlaps(options)));
  }

  /** The number of subject ranges that each range overlaps. */
  countOverlaps(subject: GRanges, options: overlaps.OverlapOptions & RunOptions = {}): Promise<Float64Array> {
    return this.compute(against(subject, overlaps.countOverlaps(check.overlaps(options))), options);
  }

  async overlapsAny(
    subject: GRanges,
    options: overlaps.OverlapOptions & RunOptions = {},
  ): Promise<boolean[]> {
    const count = against(subject, overlaps.countOverlaps(check.overlaps(options), 1));
    return Array.from(await this.compute(count, options), Boolean);
  }

  /** The ranges that overlap a subject range, or with `invert` those that do not. */
  subsetByOverlaps(subject: GRanges, options: overlaps.OverlapOptions & { invert?: boolean } = {}): this {
    return this.derive(against(subject, overlaps.subsetByOverlaps(check.subsetByOverlaps(options))));
  }

  /** One row for each hit, with the columns of both sides. */
  joinOverlaps(subject: GRanges, options: JoinOverlapsOptions = {}): Frame {
    return this.frameOf(against(subject, joinOverlaps(check.joinOverlaps(options))));
  }

  /**
   * The subject range that each range comes directly before, along the strand.
   *
   * Of equally near ones it gives the first.
   */
  precede(subject: GRanges, options: NearestOptions = {}): Frame<Hit> {
    return this.#hits(subject, neighbourSearch("downstream", check.nearest(options)));
  }

  /**
   * The subject range that each range comes directly after, along the strand.
   *
   * Of equally near ones it gives the last.
   */
  follow(subject: GRanges, options: NearestOptions = {}): Frame<Hit> {
    return this.#hits(subject, neighbourSearch("upstream", check.nearest(options)));
  }

  /**
   * Without a subject, the nearest other range of these.
   *
   * Ties are broken as in GenomicRanges. Between one range on each side it takes the earlier, and `select: "all"`
   * takes those downstream. Among several that overlap or touch it takes the one that starts first, or the last if
   * there is no subject or the sequence has fewer queries than subjects.
   */
  nearest(subject?: GRanges, options: NearestOptions = {}): Frame<Hit> {
    return this.#hits(subject ?? this, nearestSearch(check.nearest(options), !subject, false));
  }

  /** As `nearest`, with the number of bases between the two. */
  distanceToNearest(subject?: GRanges, options: NearestOptions = {}): Frame<DistanceHit> {
    return this.#hits(subject ?? this, nearestSearch(check.nearest(options), !subject, true));
  }

  /** Each range with its nearest: the columns of both sides, and `distance`, the bases between the two. */
  joinNearest(subject: GRanges, options: JoinNearestOptions = {}): Frame {
    return this.frameOf(against(subject, joinNearest(check.joinNearest(options))));
  }

  #hits<Row>(subject: Ranged, search: Search): Frame<Row> {
    const open = this.opener(against(subject, (x, y, execution) => searchRelation(execution, x, y, search)));
    const collect = this.opener(against(subject, (x, y, execution) => searchBatch(execution, x, y, search)));
    return Frame.fromSource({ label: "hits", open, collect }, this.session);
  }

  /** For a verb that keeps the number of ranges. */
  #each(verb: Verb): GRanges {
    return this.derive(verb, this.knownLength);
  }
}

/** A lazy list of sets of ranges, such as the exons of each gene. Names and metadata belong to its elements. */
export class GRangesList extends Ranged<ListTable> {
  /** A list from a frame with one row for each element, and lists as `seqnames`, `start`, `end` and `strand`. */
  static fromFrame(frame: Frame, columns: RangeListColumns = {}): GRangesList {
    check.listColumns(columns);
    let seqinfo: Seqinfo | undefined;
    const open: Opener<ListTable> = async (execution) => {
      const table = await listTable(execution, await frame.toRelation(execution), columns, seqinfo);
      seqinfo = table.seqinfo;
      return table;
    };
    return new GRangesList(open, frame.session, frame.knownRowCount);
  }

  /** One row for each element: the coordinates as lists, any `names`, the metadata, then `rangeColumns()`. */
  toFrame(): Frame {
    return this.frameOf((table) => relationOf(table, listOutputs(table)), this.knownLength);
  }

  /** The columns of `toFrame()` that hold a metadata value for each range. */
  rangeColumns(options?: RunOptions): Promise<string[]> {
    checkRunOptions(options);
    return this.compute((table) => {
      const { fields } = relationOf(table, listOutputs(table));
      return fields.slice(fields.length - table.inner.length).map(({ name }) => name);
    }, options);
  }

  /** The number of ranges in each element. */
  elementNROWS(options?: RunOptions): Promise<Float64Array> {
    const lengths = ({ query }: ListTable): Sql => sql`SELECT len(lo) FROM (${query}) ORDER BY pos`;
    return this.compute(
      (table, execution) => queryColumn(execution, lengths(table)),
      checkRunOptions(options),
    );
  }

  /** All the ranges, end to end. Unless they have names of their own, each has its element's. */
  unlist(): GRanges {
    return new GRanges(this.opener(unlistTable), this.session);
  }

  /** `range` within each element. */
  range(options: StrandOptions = {}): GRangesList {
    return this.derive(grouping.rangeOfElements(check.strand(options)), this.knownLength);
  }

  /** `reduce` within each element. */
  reduce(options: grouping.ReduceRangesOptions = {}): GRangesList {
    return this.derive(grouping.reduceElements(check.reduce(options)), this.knownLength);
  }

  /** Each element with each subject range that one of its ranges overlaps. */
  findOverlaps(subject: GRanges, options: overlaps.OverlapOptions = {}): Frame<Hit> {
    return this.frameOf(against(subject, elementHits(check.overlaps(options))));
  }

  countOverlaps(subject: GRanges, options: overlaps.OverlapOptions & RunOptions = {}): Promise<Float64Array> {
    return this.compute(against(subject, countElementHits(check.overlaps(options))), options);
  }

  async overlapsAny(
    subject: GRanges,
    options: overlaps.OverlapOptions & RunOptions = {},
  ): Promise<boolean[]> {
    return Array.from(await this.countOverlaps(subject, options), Boolean);
  }

  subsetByOverlaps(
    subject: GRanges,
    options: overlaps.OverlapOptions & { invert?: boolean } = {},
  ): GRangesList {
    return this.derive(against(subject, keepHitElements(check.subsetByOverlaps(options))));
  }
}
