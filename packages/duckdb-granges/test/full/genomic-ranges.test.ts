import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { DuckomicsError } from "@duckomics/duckdb-frame";
import { runProgram, useScratch } from "@duckomics/testing";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import type { GRanges } from "../../src/index.js";
import { anyRanges, build, plain, type Range } from "../model.js";

type Case = [r: string, ours: (x: GRanges, y: GRanges, set: Sample) => unknown];
type Sample = { x: Range[]; y: Range[]; lengths?: Record<string, number> };

const PAIRS = 12;
const first = (ranges: GRanges) => ranges.subset({ rows: { end: PAIRS } });
const where = (ranges: GRanges, rows: Range[], test: (range: Range) => boolean) =>
  ranges.subset({ rows: rows.map(test) });
const wide = (x: GRanges, set: Sample) => where(x, set.x, ({ start, end }) => end - start >= 3);
/** GenomicRanges takes a lone zero-width range for its own nearest. */
const solid = (x: GRanges) => x.filter((d) => d.width > 0);
const inR = (value: boolean) => String(value).toUpperCase();

const cases: Case[] = [
  ["resize(x, 0)", (x) => x.resize(0)],
  ["shift(x, -3)", (x) => x.shift(-3)],
  ["shift(x, seq_along(x))", (x, _, set) => x.shift(set.x.map((_, i) => i + 1))],
  ["narrow(x[width(x) > 3], 2, -2)", (x, _, set) => wide(x, set).narrow({ start: 2, end: -2 })],
  ["narrow(x[width(x) > 3], end=-2, width=3)", (x, _, set) => wide(x, set).narrow({ end: -2, width: 3 })],
  ["narrow(x[width(x) > 3], -2, width=0)", (x, _, set) => wide(x, set).narrow({ start: -2, width: 0 })],
  ["narrow(x, 3)", (x) => x.narrow({ start: 3 })],
  ["promoters(x, 5, 2)", (x) => x.promoters({ upstream: 5, downstream: 2 })],
  // This release of GenomicRanges has no terminators(), which is the promoter of a range's last base.
  ["promoters(resize(x, 1, 'end'), 5, 2)", (x) => x.terminators({ upstream: 5, downstream: 2 })],
  ["restrict(x, 10L, 25L)", (x) => x.restrict({ start: 10, end: 25 })],
  ["restrict(x, end=25L)", (x) => x.restrict({ end: 25 })],
  [
    "restrict(x, 10L, 25L, keep.all.ranges=TRUE)",
    (x) => x.restrict({ start: 10, end: 25, keepAllRanges: true }),
  ],
  ["trim(resize(x, 20, 'center'))", (x) => x.resize(20, { fix: "center" }).trim()],
  ["trim(shift(x, -9))", (x) => x.shift(-9).trim()],
  ["tile(x[width(x) > 3], n=3)", (x, _, set) => wide(x, set).tile({ n: 3 })],
  ["tile(x[width(x) > 3], width=4)", (x, _, set) => wide(x, set).tile({ width: 4 })],
  ["slidingWindows(x, 4, 3)", (x) => x.slidingWindows({ width: 4, step: 3 })],
  ["slidingWindows(x, 2, 3)", (x) => x.slidingWindows({ width: 2, step: 3 })],
  ["gaps(x)", (x) => x.gaps()],
  ["gaps(x, 5L, 30L)", (x) => x.gaps({ start: 5, end: 30 })],
  ["{ g <- gaps(unstrand(x)); g[strand(g) == '*'] }", (x) => x.gaps({ ignoreStrand: true })],
  ["as(coverage(x), 'GRanges')", (x) => x.coverage()],
  ["as(coverage(shift(x, -4)), 'GRanges')", (x) => x.shift(-4).coverage()],
  ["unique(x)", (x) => x.unique()],
  ["duplicated(x)", (x) => x.duplicated()],
  ["order(x) - 1L", (x) => x.order()],
  ["order(x, decreasing=TRUE) - 1L", (x) => x.order({ decreasing: true })],
  ["sort(c(y, x))", (x, y) => y.concat(x).sort()],
  ["split(x, strand(x), drop=TRUE)", (x) => x.split("strand")],
  ["countOverlaps(split(x, start(x)), y)", (x, y) => x.split("start").countOverlaps(y)],
  ["findOverlaps(split(x, end(x)), y)", (x, y) => x.split("end").findOverlaps(y)],
];

for (const ignoreStrand of [false, true]) {
  const flag = `ignore.strand=${inR(ignoreStrand)}`;
  const o = { ignoreStrand };
  for (const fix of ["start", "end", "center"] as const) {
    cases.push([`resize(x, 4, '${fix}', ${flag})`, (x) => x.resize(4, { fix, ...o })]);
  }
  for (const [width, start, both] of [
    [3, true, false],
    [3, false, true],
    [-2, true, false],
    [-2, false, false],
    [-2, true, true],
  ] as const) {
    cases.push([
      `flank(x, ${width}, ${inR(start)}, ${inR(both)}, ${flag})`,
      (x) => x.flank(width, { start, both, ...o }),
    ]);
  }
  for (const [minGapwidth, dropEmptyRanges] of [
    [1, false],
    [0, false],
    [3, false],
    [1, true],
    [3, true],
  ] as const) {
    const args = `min.gapwidth=${minGapwidth}, drop.empty.ranges=${inR(dropEmptyRanges)}, ${flag}`;
    const options = { minGapwidth, dropEmptyRanges, ...o };
    cases.push(
      [`reduce(x, ${args})`, (x) => x.reduce(options)],
      [`reduce(split(x, strand(x), drop=TRUE), ${args})`, (x) => x.split("strand").reduce(options)],
    );
  }
  for (const verb of ["union", "intersect", "setdiff"] as const) {
    cases.push([`${verb}(x, y, ${flag})`, (x, y) => x[verb](y, o)]);
  }
  cases.push(
    [`range(x, ${flag})`, (x) => x.range(o)],
    [`range(split(x, end(x)), ${flag})`, (x) => x.split("end").range(o)],
    [`disjoin(x, ${flag})`, (x) => x.disjoin(o)],
    [`sort(x, ${flag})`, (x) => x.sort(o)],
    [`sort(x, decreasing=TRUE, ${flag})`, (x) => x.sort({ decreasing: true, ...o })],
    [`match(x, y, ${flag}) - 1L`, (x, y) => x.match(y, o)],
    [`distance(x[1:${PAIRS}], y[1:${PAIRS}], ${flag})`, (x, y) => first(x).distance(first(y), o)],
    [`countOverlaps(x, y, ${flag})`, (x, y) => x.countOverlaps(y, o)],
    [`overlapsAny(x, y, ${flag})`, (x, y) => x.overlapsAny(y, o)],
    [`subsetByOverlaps(x, y, ${flag})`, (x, y) => x.subsetByOverlaps(y, o)],
    [`subsetByOverlaps(x, y, invert=TRUE, ${flag})`, (x, y) => x.subsetByOverlaps(y, { invert: true, ...o })],
    [
      `chosen(findOverlaps(x, y, select='first', ${flag}))`,
      (x, y) => x.findOverlaps(y, { select: "first", ...o }),
    ],
    [
      `chosen(findOverlaps(x, y, select='last', ${flag}))`,
      (x, y) => x.findOverlaps(y, { select: "last", ...o }),
    ],
    [`chosen(nearest(solid(x), ${flag}))`, (x) => solid(x).nearest(undefined, o)],
    [`nearest(solid(x), select='all', ${flag})`, (x) => solid(x).nearest(undefined, { select: "all", ...o })],
    [`distanceToNearest(x, y, ${flag})`, (x, y) => x.distanceToNearest(y, o)],
    [`distanceToNearest(solid(x), ${flag})`, (x) => solid(x).distanceToNearest(undefined, o)],
  );
  cases.push(
    [`pintersect(x[1:${PAIRS}], y[1:${PAIRS}], ${flag})`, (x, y) => first(x).pintersect(first(y), o)],
    [
      `{ h <- pairs(x, y, ${flag}); pintersect(h$x, h$y, ${flag}) }`,
      async (x, y) => {
        const [a, b] = await pairs(x, y, o);
        return a.pintersect(b, o);
      },
    ],
    [
      `{ h <- pairs(x, y, ${flag}); punion(h$x, h$y, TRUE, ${flag}) }`,
      async (x, y) => {
        const [a, b] = await pairs(x, y, o);
        return a.punion(b, { fillGap: true, ...o });
      },
    ],
    [
      `{ h <- pairs(x, y, ${flag}); punion(h$x, h$y, ${flag}) }`,
      async (x, y) => {
        const [a, b] = await pairs(x, y, o);
        return a.punion(b, o);
      },
    ],
    [
      `{ h <- pairs(x, y, ${flag}); pgap(h$x, h$y, ${flag}) }`,
      async (x, y) => {
        const [a, b] = await pairs(x, y, o);
        return a.pgap(b, o);
      },
    ],
    [
      `{ h <- pairs(resize(x, 3), resize(y, 4), ignore.strand=TRUE); psetdiff(h$x, h$y, ${flag}) }`,
      async (x, y) => {
        const [a, b] = await pairs(x.resize(3), y.resize(4), { ignoreStrand: true });
        return a.psetdiff(b, o);
      },
    ],
    [
      `{ h <- pairs(resize(x, 0), y, ${flag}); psetdiff(h$x, h$y, ${flag}) }`,
      async (x, y) => {
        const [a, b] = await pairs(x.resize(0), y, o);
        return a.psetdiff(b, o);
      },
    ],
    [`psetdiff(x[1:${PAIRS}], y[1:${PAIRS}], ${flag})`, (x, y) => first(x).psetdiff(first(y), o)],
  );
  for (const verb of ["precede", "follow", "nearest"] as const) {
    cases.push(
      [`chosen(${verb}(x, y, ${flag}))`, (x, y) => x[verb](y, o)],
      [`${verb}(x, y, select='all', ${flag})`, (x, y) => x[verb](y, { select: "all", ...o })],
    );
  }
}

for (const type of ["any", "start", "end", "within", "equal"] as const) {
  for (const [maxgap, minoverlap] of [
    [-1, 0],
    [0, 0],
    [2, 0],
    [-1, 1],
    [-1, 3],
    [2, 2],
  ]) {
    cases.push([
      `findOverlaps(x, y, ${maxgap}L, ${minoverlap}L, '${type}')`,
      (x, y) => x.findOverlaps(y, { type, maxgap, minoverlap }),
    ]);
  }
}

/** Ranges that are near each other, side by side, since one unfit pair fails a whole pairwise call. */
async function pairs(x: GRanges, y: GRanges, options: { ignoreStrand: boolean }) {
  const hits = await x.findOverlaps(y, { maxgap: 2, ...options }).toRows();
  return [
    x.subset({ rows: hits.map((hit) => hit.query) }),
    y.subset({ rows: hits.map((hit) => hit.subject) }),
  ];
}

/** GenomicRanges 1.50's precede and follow fail, or give wrong rows, when a subject ends at base 0. */
function offBaseOne({ x, y }: Sample): Sample {
  const [first, second] = [x, y].map((ranges) =>
    ranges.map((range) => ({ ...range, end: Math.max(range.end, 1) })),
  );
  return { x: first, y: second };
}

const sets: Sample[] = [
  ...fc.sample(fc.record({ x: anyRanges(60, 90), y: anyRanges(60, 90) }), { seed: 1, numRuns: 2 }),
  ...fc.sample(fc.record({ x: anyRanges(PAIRS, 30), y: anyRanges(PAIRS, 30) }), { seed: 2, numRuns: 2 }),
  ...fc.sample(fc.record({ x: anyRanges(200, 400, 900), y: anyRanges(200, 400, 900) }), {
    seed: 3,
    numRuns: 1,
  }),
]
  .map(offBaseOne)
  .map((set, i) => (i === 1 || i === 2 ? { ...set, lengths: { chr1: 35, chr2: 60, chr10: 38 } } : set));

const scratch = useScratch();
let answers: string[][][];

beforeAll(async () => {
  const [job, output] = [scratch("job.json"), scratch("answers.json")];
  writeFileSync(job, JSON.stringify({ sets, expressions: cases.map(([r]) => r) }));
  await runProgram("Rscript", [fileURLToPath(new URL("genomic-ranges.R", import.meta.url)), job, output]);
  answers = JSON.parse(readFileSync(output, "utf8"));
});

function withLengths(ranges: Range[], { lengths }: Sample): GRanges {
  const names = [...new Set(ranges.map((range) => range.seqnames))];
  return build(ranges, { seqinfo: lengths && names.map((name) => ({ name, length: lengths[name] })) });
}

test.each(cases.map(([r, ours], i) => [r, ours, i] as const))("%s", async (_, ours, i) => {
  for (const [s, set] of sets.entries()) {
    const run = async () => plain(ours(withLengths(set.x, set), withLengths(set.y, set), set));
    const result = await run().catch((error) => {
      if (error instanceof DuckomicsError && error.code === "INVALID_ARGUMENT") return ["error"];
      throw error;
    });
    expect(result, `set ${s}`).toEqual(answers[s][i]);
  }
});
