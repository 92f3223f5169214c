// Finds the overlaps of short ranges in a table of bins, which duckdb-granges' `BinIndex` lays out.
import { getI32, setI32 } from "./memory";

/**
 * Searches for the ranges `from` to `to` of `place` (4 times the sequence, plus the strand), `start` and `end`.
 *
 * Each of `sequences` is four integers: the position at which its bins begin, its first bin, and their number.
 * `bins` has the first of each bin's `entries`. An entry is four too: a start, an end, a row, and a strand to pass over.
 *
 * It stops at a range that is wider than `maxWidth`, whose bin has more than `maxInBin` entries, or whose hits might
 * not fit in `capacity`. It returns where it stopped, and leaves the number of hits at `hitCount`.
 */
export function findInBins(
  place: usize,
  start: usize,
  end: usize,
  from: i32,
  to: i32,
  firstRow: i32,
  sequences: usize,
  bins: usize,
  entries: usize,
  binBits: i32,
  maxWidth: u32,
  maxInBin: i32,
  queries: usize,
  subjects: usize,
  capacity: i32,
  hitCount: usize,
): i32 {
  let hits = 0;
  let i = from;
  for (; i < to; i++) {
    const code = getI32(place, i);
    const low = getI32(start, i);
    const high = getI32(end, i);
    if (((high - low + 1) as u32) > maxWidth) break;
    const sequence = sequences + (((code as usize) >> 2) << 4);
    const offset = ((low - load<i32>(sequence)) as u32) >> binBits;
    if (offset >= load<u32>(sequence, 8)) continue;
    const bin = bins + (((load<u32>(sequence, 4) + offset) as usize) << 2);
    const first = load<i32>(bin);
    const count = load<i32>(bin, 4) - first;
    if (count === 0) continue;
    if (count > maxInBin || hits + count > capacity) break;
    let entry = entries + ((first as usize) << 4);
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
  store<i32>(hitCount, hits);
  return i;
}
