import { oneOf } from "@duckomics/core";
import type { StrandOptions } from "../table/arguments.js";
import type { HitBuffer } from "./hit-buffer.js";
import { IntervalIndex, pushFound } from "./interval-index.js";
import { Neighbours } from "./neighbours.js";
import type { Search } from "./search.js";

export interface NearestOptions extends StrandOptions {
  /** With `all`, ties give a hit each. By default one is chosen, as GenomicRanges chooses it. */
  select?: "one" | "all";
}

function pushAll(neighbours: Neighbours, row: number, distance: number, out: HitBuffer): void {
  const from = out.length;
  neighbours.each((subject) => out.push(row, subject, distance));
  out.sortFrom(from);
}

/** `precede` looks downstream and takes the first of a tie; `follow` looks upstream and takes the last. */
export function neighbourSearch(direction: "downstream" | "upstream", options: NearestOptions): Search {
  const { select, ignoreStrand } = options;
  oneOf("select", select, ["one", "all"]);
  return {
    columns: ["query", "subject"],
    ignoreStrand,
    matcher(subject) {
      const neighbours = new Neighbours(subject, direction);
      return (row, start, end, strand, out): undefined => {
        const distance = neighbours.seek(start, end, strand);
        if (distance === Infinity) return;
        if (select === "all") pushAll(neighbours, row, distance, out);
        else out.push(row, direction === "downstream" ? neighbours.first() : neighbours.last());
      };
    },
  };
}

/** The found range that starts first; of those, the longest; then the first row. */
function leftmost({ found, features: { start, end, row } }: IntervalIndex, count: number): number {
  let best = found[count - 1];
  for (let k = count - 2; k >= 0 && start[found[k]] === start[best]; k--) {
    const i = found[k];
    if (end[i] > end[best] || row[i] < row[best]) best = i;
  }
  return row[best];
}

function dropRow({ found, features: { row } }: IntervalIndex, count: number, dropped: number): number {
  let kept = 0;
  for (let k = 0; k < count; k++) if (row[found[k]] !== dropped) found[kept++] = found[k];
  return kept;
}

/** With `isSelf`, the query is the subject too, and no range is its own nearest. */
export function nearestSearch(options: NearestOptions, isSelf: boolean, withDistance: boolean): Search {
  const { select, ignoreStrand } = options;
  oneOf("select", select, ["one", "all"]);
  return {
    columns: withDistance ? ["query", "subject", "distance"] : ["query", "subject"],
    ignoreStrand,
    countsQueries: select !== "all" && !isSelf,
    matcher(subject, queries) {
      const index = new IntervalIndex(subject);
      const ahead = new Neighbours(subject, "downstream");
      const behind = new Neighbours(subject, "upstream");
      // Among ranges at distance 0, GenomicRanges' choice depends on which side has more on the sequence.
      const takesLast = isSelf || queries < subject.row.length;
      return (row, start, end, strand, out): undefined => {
        let touching = index.find(end + 1, start - 1, strand);
        if (isSelf) touching = dropRow(index, touching, row);
        if (touching > 0) {
          if (select === "all") pushFound(row, index, touching, out);
          else out.push(row, takesLast ? index.pickRow(touching, Math.max) : leftmost(index, touching));
          return;
        }

        // A zero-width range lies both before and after itself, so its search starts one base further out.
        const past = isSelf && end < start ? 1 : 0;
        const forward = ahead.seek(start - past, end + past, strand) + past;
        const backward = behind.seek(start - past, end + past, strand) + past;
        const distance = Math.min(forward, backward);
        if (distance === Infinity) return;
        if (select === "all") pushAll(forward <= backward ? ahead : behind, row, distance, out);
        else {
          const next = forward === distance ? ahead.first() : Infinity;
          out.push(row, Math.min(next, backward === distance ? behind.last() : Infinity), distance);
        }
      };
    },
  };
}
