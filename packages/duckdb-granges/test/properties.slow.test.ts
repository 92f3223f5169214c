import fc from "fast-check";
import { expect, test } from "vitest";
import type { GRanges } from "../src/index.js";
import * as brute from "./brute-force.js";
import { anyRanges, build, plain, type Range, show } from "./model.js";

interface Sample {
  /** As the brute-force side should see them: unstranded if strands are ignored. */
  x: Range[];
  y: Range[];
  a: GRanges;
  b: GRanges;
  o: { ignoreStrand: boolean; onWarning: () => void };
  strands: string[];
}

function property<Extra>(
  name: string,
  numRuns: number,
  extra: fc.Arbitrary<Extra>,
  check: (sample: Sample, extra: Extra) => Promise<void>,
) {
  const sets = fc.oneof(anyRanges(4, 8), anyRanges(20, 40));
  test(name, () =>
    fc.assert(
      fc.asyncProperty(sets, sets, fc.boolean(), extra, (x, y, ignoreStrand, value) => {
        const [a, b] = [build(x), build(y)];
        const o = { ignoreStrand, onWarning: () => {} };
        const strands = ignoreStrand ? ["*"] : ["+", "-", "*"];
        return check(
          { x: brute.unstrand(x, ignoreStrand), y: brute.unstrand(y, ignoreStrand), a, b, o, strands },
          value,
        );
      }),
      { seed: 6, numRuns, endOnFailure: true },
    ),
  );
}

const same = async (ours: unknown, expected: unknown[]) =>
  expect(await plain(ours)).toEqual(expected.map(String));
const pairsOf = (found: number[][]) => found.flatMap((subjects, i) => subjects.map((j) => `${i} ${j}`));
const none = fc.constant(undefined);

const overlapOptions = fc.noBias(
  fc
    .tuple(
      fc.constantFrom("any", "any", "start", "end", "within", "equal"),
      fc.constantFrom(
        {},
        { maxgap: 0 },
        { maxgap: 3 },
        { minoverlap: 2 },
        { minFraction: 0.5 },
        { minSubjectFraction: 0.25 },
      ),
    )
    .map(([type, rest]) => ({ type, ...rest })),
);

property("findOverlaps and countOverlaps", 50, overlapOptions, async ({ x, y, a, b, o }, given) => {
  const found = x.map((q) => brute.positions(y, (s) => brute.overlaps(q, s, given)));
  await same(a.findOverlaps(b, { ...given, ...o }), pairsOf(found));
  await same(
    a.countOverlaps(b, { ...given, ...o }),
    found.map((subjects) => subjects.length),
  );
});

property("the other overlap verbs", 8, overlapOptions, async ({ x, y, a, b, o }, given) => {
  const options = { ...given, ...o };
  const found = x.map((q) => brute.positions(y, (s) => brute.overlaps(q, s, given)));
  // A later verb takes the hits through a table.
  await same(a.findOverlaps(b, options).select("query", "subject"), pairsOf(found));
  await same(
    a.findOverlaps(b, { ...options, select: "first" }),
    pairsOf(found.map((all) => all.slice(0, 1))),
  );
  await same(a.findOverlaps(b, { ...options, select: "last" }), pairsOf(found.map((all) => all.slice(-1))));
  await same(
    a.overlapsAny(b, options),
    found.map((all) => all.length > 0),
  );
  await same(
    a.subsetByOverlaps(b, options).toFrame().pull("end"),
    x.filter((_, i) => found[i].length > 0).map((q) => q.end),
  );
  const joined = a.joinOverlaps(b, { ...options, how: "left" }).select("start", "end_subject");
  await same(
    joined,
    found.flatMap((all, i) =>
      all.length > 0 ? all.map((j) => `${x[i].start} ${y[j].end}`) : [`${x[i].start} `],
    ),
  );
});

property("precede, follow and nearest", 15, none, async ({ x, y, a, b, o }) => {
  const ahead = x.map((q) => brute.closest(q, y, (s) => brute.isDownstream(q, s)));
  const behind = x.map((q) => brute.closest(q, y, (s) => brute.isDownstream(s, q)));
  await same(a.precede(b, { ...o, select: "all" }), pairsOf(ahead));
  await same(a.precede(b, o), pairsOf(ahead.map((all) => all.slice(0, 1))));
  await same(a.follow(b, o), pairsOf(behind.map((all) => all.slice(-1))));
  for (const [subject, ranges] of [
    [b, y],
    [undefined, x],
  ] as const) {
    const nearest = x.map((q, i) => brute.closest(q, ranges, (_, j) => subject !== undefined || i !== j));
    const hits = await a.distanceToNearest(subject, o).toRows();
    expect(hits.map((hit) => hit.query)).toEqual(brute.positions(nearest, (all) => all.length > 0));
    for (const hit of hits) {
      expect(nearest[hit.query]).toContain(hit.subject);
      expect(hit.distance).toBe(Math.max(0, brute.gap(x[hit.query], ranges[hit.subject])));
    }
  }
});

property("set operations", 8, none, async ({ x, y, a, b, o, strands }) => {
  const { depth, runs } = brute;
  const solid = [...x, ...y];
  await same(
    a.intersect(b, o),
    runs([x, y], strands, 99, ([p, q], base) => depth(p, base) > 0 && depth(q, base) > 0),
  );
  await same(
    a.setdiff(b, o),
    runs([x, y], strands, 99, ([p, q], base) => depth(p, base) > 0 && depth(q, base) === 0),
  );
  await same(
    a.union(b, o),
    runs([solid], strands, 99, ([p], base) => depth(p, base) > 0),
  );
  await same(
    a.gaps({ ...o, start: 3, end: 50 }),
    runs([x], strands, 50, ([p], base) => base >= 3 && depth(p, base) === 0),
  );
  const bounds = (group: Range[], base: number) =>
    group.flatMap((r) => [r.start, r.end + 1]).filter((at) => at <= base).length;
  await same(
    a.disjoin(o),
    runs([x], strands, 99, ([p], base) => depth(p, base) > 0 && bounds(p, base)),
  );
  const covered = await a.coverage().toFrame().toRows();
  expect(covered.map(show)).toEqual(
    runs([brute.unstrand(x)], ["*"], 99, ([p], base) => p.some((r) => r.end >= base) && depth(p, base) + 1),
  );
  expect(covered.map((run) => run.score)).toEqual(
    covered.map((run) =>
      depth(
        x.filter((r) => r.seqnames === run.seqnames),
        run.start,
      ),
    ),
  );
});

property("reduce, cluster and range", 10, fc.constantFrom(0, 1, 1, 4), async ({ x, a, o }, minGapwidth) => {
  const { merged, ids } = brute.reduce(x, minGapwidth);
  await same(a.reduce({ ...o, minGapwidth }), merged.map(show));
  await same(
    a
      .cluster({ ...o, minGapwidth })
      .toFrame()
      .pull("cluster"),
    ids,
  );
  await same(a.range(o), brute.reduce(x, Infinity).merged.map(show));
  const elements = [0, 1]
    .map((odd) => x.filter((r) => r.end % 2 === odd))
    .filter((element) => element.length > 0);
  const within = (gapwidth: number) =>
    elements.map((element) => brute.reduce(element, gapwidth, brute.levelsOf(x)).merged.map(show));
  const list = a.mutate({ odd: (d) => d.end % 2 }).split("odd");
  await same(list.reduce({ ...o, minGapwidth }), within(minGapwidth));
  await same(list.range(o), within(Infinity));
});

property("order, duplicates, match and distance", 6, none, async ({ x, y, a, b, o }) => {
  const order = brute.sortOrder(x);
  const [xs, ys] = [x.map(show), y.map(show)];
  await same(a.order(o), order);
  await same(
    a.sort(o).toFrame().pull("end"),
    order.map((i) => x[i].end),
  );
  await same(
    a.duplicated(o),
    xs.map((text, i) => xs.indexOf(text) < i),
  );
  await same(
    a.unique(o).toFrame().pull("end"),
    x.filter((_, i) => xs.indexOf(xs[i]) === i).map((r) => r.end),
  );
  await same(
    a.match(b, o),
    xs.map((text) => (ys.includes(text) ? ys.indexOf(text) : Number.NaN)),
  );
  const one = b.subset({ rows: [0] });
  await same(
    a.distance(one, o),
    x.map((r) => (brute.comparable(r, y[0]) ? Math.max(0, brute.gap(r, y[0])) : Number.NaN)),
  );
  const shared = x.map((r) => (brute.comparable(r, y[0]) ? Math.max(0, -brute.gap(r, y[0])) : 0));
  await same(a.pintersect(one, o).toFrame({ width: true }).pull("width"), shared);
});

property("verbs on single ranges", 5, fc.integer({ min: 1, max: 6 }), async ({ x, a, o }, n) => {
  const bounds = (ranges: GRanges) => ranges.toFrame().select("start", "end");
  /** Offsets along the strand from a range's first or last base. */
  const along = (anchor: "first" | "last", from: number, to: number) =>
    x.map(({ start, end, strand }) => {
      const origin = (anchor === "first") === (strand === "-") ? end : start;
      return strand === "-" ? `${origin - to} ${origin - from}` : `${origin + from} ${origin + to}`;
    });
  await same(
    bounds(a.shift(-n)),
    x.map((r) => `${r.start - n} ${r.end - n}`),
  );
  await same(bounds(a.resize(n, o)), along("first", 0, n - 1));
  await same(bounds(a.resize(n, { ...o, fix: "end" })), along("last", 1 - n, 0));
  await same(bounds(a.flank(n, o)), along("first", -n, -1));
  await same(bounds(a.flank(n, { ...o, start: false, both: true })), along("last", 1 - n, n));
  await same(bounds(a.promoters({ ...o, upstream: n, downstream: 2 })), along("first", -n, 1));
  await same(bounds(a.terminators({ ...o, upstream: n, downstream: 2 })), along("last", -n, 1));
  const touching = x.filter((r) => r.end >= 9 && r.start <= 21);
  await same(
    bounds(a.restrict({ start: 10, end: 20 })),
    touching.map((r) => `${Math.max(r.start, 10)} ${Math.min(r.end, 20)}`),
  );
  await same(
    a.tile({ width: n }).elementNROWS(),
    x.map((r) => Math.ceil(brute.width(r) / n)),
  );
  await same(
    bounds(a.tile({ width: n }).range().unlist()),
    x.filter(brute.width).map((r) => `${r.start} ${r.end}`),
  );
});
