// Plain overlaps of very many short ranges with far fewer others. Each sequence is cut into bins, which list the
// ranges that a short one could meet if it started there. So a search is one look-up, in whatever order they come.
import { type Features, sortTogether } from "../scan/groups.js";
import { type RangeTable, SHORT_BITS, UNSTRANDED } from "../table/range-table.js";
import type { Bins } from "./bin-kernel.js";

const MIN_QUERIES = 100_000;
/** With fewer queries than this for each entry, filling the bins would take longer than it saves. */
const QUERIES_PER_ENTRY = 4;
const BINS_PER_RANGE = 4;
const MAX_BIN_BITS = 30;
/** The integers in an entry, and in the record of a sequence. */
const FIELDS = 4;

/** The subjects of one sequence. A query that starts from `origin` to `last` may meet one. */
interface Span {
  readonly features: Features;
  readonly origin: number;
  readonly last: number;
}

interface Plan {
  readonly spans: readonly (Span | undefined)[];
  readonly binBits: number;
  /** The widest query that the bins serve. */
  readonly maxWidth: number;
  /** How far past its ends a subject is met. */
  readonly reach: number;
  readonly entryCount: number;
}

/**
 * An index of each query sequence's subjects, unless it would not pay or would have more than `maxEntries`. Pairs
 * may be `maxgap` apart. The subjects' coordinates must be compact.
 */
export function indexBins(
  { rowCount = 0, compact, widths, stored }: RangeTable,
  subjects: readonly (Features | undefined)[],
  maxgap: number,
  maxEntries: number,
): Bins | undefined {
  if (rowCount < MIN_QUERIES || rowCount >= 2 ** 31 || !stored || !compact || !widths) return undefined;
  if (maxgap > 2 ** SHORT_BITS) return undefined;
  const [maxWidth, reach] = [widths.short, maxgap + 1];
  const spans = subjects.map((features): Span | undefined => {
    if (!features) return undefined;
    const last = features.end.reduce((a, b) => Math.max(a, b)) + reach;
    return { features, origin: features.start[0] - reach - maxWidth, last };
  });
  const present = spans.filter((span) => span !== undefined);
  const ranges = present.reduce((sum, { features }) => sum + features.row.length, 0);
  const limit = Math.min(maxEntries, rowCount / QUERIES_PER_ENTRY);
  if (ranges === 0 || ranges > limit) return undefined;
  const bases = present.reduce((sum, { origin, last }) => sum + last - origin + 1, 0);
  const binWidth = Math.max(1, maxWidth, bases / (BINS_PER_RANGE * ranges));
  const binBits = Math.min(MAX_BIN_BITS, Math.ceil(Math.log2(binWidth)));
  const plan = { spans, binBits, maxWidth, reach, entryCount: 0 };
  for (const span of present) {
    for (let i = 0; i < span.features.row.length; i++)
      plan.entryCount += lastBin(plan, span, i) - firstBin(plan, span, i) + 1;
  }
  return plan.entryCount <= limit ? fillBins(plan) : undefined;
}

function firstBin({ binBits, reach, maxWidth }: Plan, { features, origin }: Span, subject: number): number {
  return (features.start[subject] - reach - maxWidth - origin) >>> binBits;
}

function lastBin({ binBits, reach }: Plan, { features, origin }: Span, subject: number): number {
  return (features.end[subject] + reach - origin) >>> binBits;
}

/** A bin's entries are in the order of their rows, as hits must be. */
function fillBins(plan: Plan): Bins {
  const { spans, binBits, maxWidth, reach } = plan;
  const sequences = new Int32Array(FIELDS * spans.length);
  let binCount = 0;
  for (const [code, span] of spans.entries()) {
    if (!span) continue;
    const count = ((span.last - span.origin) >>> binBits) + 1;
    sequences.set([span.origin, binCount, count], FIELDS * code);
    binCount += count;
  }
  // A counting sort. Counts stand two places on, so that filling a bin leaves the next one's start in its place.
  const bins = new Int32Array(binCount + 2);
  const entries = new Int32Array(FIELDS * plan.entryCount);
  for (const [code, span] of spans.entries()) {
    if (!span) continue;
    const own = bins.subarray(sequences[FIELDS * code + 1] + 2);
    for (let i = 0; i < span.features.row.length; i++)
      for (let bin = firstBin(plan, span, i), last = lastBin(plan, span, i); bin <= last; bin++) own[bin]++;
  }
  for (let bin = 1; bin < bins.length; bin++) bins[bin] += bins[bin - 1];
  for (const [code, span] of spans.entries()) {
    if (!span) continue;
    const { start, end, row, strand } = span.features;
    const next = bins.subarray(sequences[FIELDS * code + 1] + 1);
    const byRow = row.map((_, i) => i);
    sortTogether(row.slice(), byRow);
    for (let k = 0; k < byRow.length; k++) {
      const i = byRow[k] | 0;
      for (let bin = firstBin(plan, span, i), last = lastBin(plan, span, i); bin <= last; bin++) {
        const at = FIELDS * next[bin]++;
        entries[at] = start[i] - reach;
        entries[at + 1] = end[i] + reach;
        entries[at + 2] = row[i];
        entries[at + 3] = strand[i] === UNSTRANDED ? -1 : 1 - strand[i];
      }
    }
  }
  return { sequences, bins, entries, binBits, maxWidth };
}
