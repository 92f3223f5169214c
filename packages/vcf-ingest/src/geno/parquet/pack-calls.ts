// A block of a panel as rows of `markers`, and of the layout `packed_panel`, which docs/reference/format.md specifies.
import {
  type Batch,
  batchOf,
  fromTypedArray,
  fromValues,
  type ListColumn,
} from "@duckomics/duckdb-frame/engine";
import type { GenoBlock } from "../panel.js";

export const WORD_BITS = 32;
/** The bits that a call may take. Each divides a word, so no call lies across two. */
export const CALL_BITS: readonly number[] = [2, 4, 8, 16];

export function markerBatch(block: GenoBlock, markersBefore: number): Batch {
  return batchOf({
    marker_id: fromValues(block.markers, { kind: "string" }),
    chr: fromValues(block.chr, { kind: "string" }),
    cM: fromValues(block.cM, { kind: "float64" }),
    Mb: fromValues(block.Mb, { kind: "float64" }),
    marker_index: Int32Array.from(block.markers, (_, i) => markersBefore + i + 1),
  });
}

/** The markers, each with its packed calls, and with the totals that spare a mean over all samples from reading them. */
export function packedBatch(block: GenoBlock, markersBefore: number, samples: number): Batch {
  const { length, names, columns } = markerBatch(block, markersBefore);
  const { calls, symbols } = block;
  const dosages = Uint8Array.from(symbols, ({ dosage }) => dosage ?? 0);
  const isCalled = Uint8Array.from(symbols, ({ dosage }) => Number(dosage !== null));
  const [widths, sums, counts] = [0, 1, 2].map(() => new Int32Array(length));
  const offsets = new Uint32Array(length + 1);
  for (let marker = 0; marker < length; marker++) {
    let [usedBits, sum, count] = [0, 0, 0];
    for (let i = marker * samples; i < (marker + 1) * samples; i++) {
      usedBits |= calls[i];
      sum += dosages[calls[i]];
      count += isCalled[calls[i]];
    }
    widths[marker] = CALL_BITS.find((bits) => usedBits >> bits === 0) as number;
    [sums[marker], counts[marker]] = [sum, count];
    offsets[marker + 1] = offsets[marker] + Math.ceil((samples * widths[marker]) / WORD_BITS);
  }
  const words = new Int32Array(offsets[length]);
  for (let marker = 0; marker < length; marker++) {
    const [first, bits] = [offsets[marker], widths[marker]];
    for (let i = marker * samples, at = 0; at < samples * bits; i++, at += bits)
      words[first + (at >> 5)] |= calls[i] << (at & 31);
  }
  const items = fromTypedArray(words);
  const lists: ListColumn = {
    layout: "list",
    type: { kind: "list", item: items.type },
    length,
    offsets,
    items,
  };
  const added = batchOf({ bits: widths, calls: lists, dosage_sum: sums, dosage_count: counts });
  return { length, names: [...names, ...added.names], columns: [...columns, ...added.columns] };
}
