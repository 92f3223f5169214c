// The work of one thread in a search through bins: decodes a row group, and looks up each of its ranges.
import type { KernelScope } from "@duckomics/core";
import { Workspace } from "@duckomics/numerics";
import { decodeGroup, type PlaceCodes, type StoredGroup } from "../scan/stored-group.js";

/** The tables of the WebAssembly kernel `findInBins`. */
export interface Bins {
  readonly sequences: Int32Array;
  readonly bins: Int32Array;
  readonly entries: Int32Array;
  readonly binBits: number;
  /** The widest query that they serve. */
  readonly maxWidth: number;
}

export interface BinHits {
  readonly queries: Int32Array;
  readonly subjects: Int32Array;
  /** Five numbers for each query that the bins do not serve: the hits before it, and its row, `place`, start and end. */
  readonly unserved: Int32Array;
}

/** This bounds the candidates that do not overlap, and the hits of a task. */
const MAX_IN_A_BIN = 32;

export function searchBins(
  { index, codes }: { index: Bins; codes: PlaceCodes },
  scope: KernelScope,
): (task: { group: StoredGroup; firstRow: number }) => BinHits {
  const workspace = Workspace.open(scope);
  const [sequences, bins, entries] = [index.sequences, index.bins, index.entries].map((table) =>
    workspace.put(table),
  );
  const counts = workspace.allocate(8);
  return ({ group, firstRow }) =>
    workspace.scoped(() => {
      const { place, start, end } = decodeGroup(workspace, group, codes);
      // Room that is never written to costs nothing.
      const [queries, subjects, unserved] = [MAX_IN_A_BIN, MAX_IN_A_BIN, 5].map((perRow) =>
        workspace.allocate(4 * perRow * group.rows),
      );
      workspace.wasm.findInBins(
        place,
        start,
        end,
        group.rows,
        firstRow,
        sequences,
        bins,
        entries,
        index.binBits,
        index.maxWidth,
        MAX_IN_A_BIN,
        queries,
        subjects,
        unserved,
        counts,
      );
      const [hitCount, unservedCount] = workspace.view(Int32Array, counts, 2);
      return {
        queries: workspace.view(Int32Array, queries, hitCount).slice(),
        subjects: workspace.view(Int32Array, subjects, hitCount).slice(),
        unserved: workspace.view(Int32Array, unserved, 5 * unservedCount).slice(),
      };
    });
}
