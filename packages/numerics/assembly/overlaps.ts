// Finds the overlaps of short ranges in a table of bins, which duckdb-granges' `indexBins` lays out.
import { getI32, setI32 } from "./memory";

/**
 * Searches for `rangeCount` ranges, from `place` (4 times the sequence, plus the strand), `start` and `end`.
 *
 * Each of `sequences` is four integers: the position at which its bins begin, its first bin, and their number.
 * `bins` has the first of each bin's `entries`. An entry is four too: a start, an end, a row, and a strand to pass over.
 *
 * A range that is wider than `maxWidth`, or whose bin has more than `maxInBin` entries, goes to `unserved` as five
 * integers: the hits before it, and its row, place, start and end. `counts` gets the numbers of hits and of those.
 */
export function findInBins(
  place: usize,
  start: usize,
  end: usize,
  rangeCount: i32,
  firstRow: i32,
  sequences: usize,
  bins: usize,
  entries: usize,
  binBits: i32,
  maxWidth: u32,
  maxInBin: i32,
  queries: usize,
  subjects: usize,
  unserved: usize,
  counts: usize,
): void {
  let hits = 0;
  let unservedCount = 0;
  for (let i = 0; i < rangeCount; i++) {
    const code = getI32(place, i);
    const low = getI32(start, i);
    const high = getI32(end, i);
    const isWide = ((high - low + 1) as u32) > maxWidth;
    const sequence = sequences + (((code as usize) >> 2) << 4);
    const offset = ((low - load<i32>(sequence)) as u32) >> binBits;
    const bin = bins + (((load<u32>(sequence, 4) + offset) as usize) << 2);
    const count = offset < load<u32>(sequence, 8) ? load<i32>(bin, 4) - load<i32>(bin) : 0;
    if (isWide || count > maxInBin) {
      const record = unserved + 20 * (unservedCount++ as usize);
      setI32(record, 0, hits);
      setI32(record, 1, firstRow + i);
      setI32(record, 2, code);
      setI32(record, 3, low);
      setI32(record, 4, high);
      continue;
    }
    if (count === 0) continue;
    let entry = entries + (load<usize>(bin) << 4);
    for (const last = entry + ((count as usize) << 4); entry < last; entry += 16) {
      // Every candidate is written and only a hit is kept, since a branch on random strands would be mispredicted.
      setI32(queries, hits, firstRow + i);
      setI32(subjects, hits, load<i32>(entry, 8));
      hits +=
        ((high >= load<i32>(entry)) as i32) &
        ((low <= load<i32>(entry, 4)) as i32) &
        (((code & 3) !== load<i32>(entry, 12)) as i32);
    }
  }
  setI32(counts, 0, hits);
  setI32(counts, 1, unservedCount);
}
