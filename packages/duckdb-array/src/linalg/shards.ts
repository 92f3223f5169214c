import { open } from "node:fs/promises";
import { fileError, toShared } from "@duckomics/core";
import type { Execution } from "@duckomics/duckdb-frame/engine";
import { chunksOf, soleView, transformOf } from "../entries/chunk-scan.js";
import { entryStream } from "../entries/entry-stream.js";
import { elementStream } from "../entries/filled-stream.js";
import { compress } from "../entries/realize.js";
import { regroup } from "../entries/regroup.js";
import type { BoundedChunk, EntrySource } from "../entries/source.js";
import { keepsOrder } from "../entries/view-stream.js";
import { lowerBound } from "../kernels/entries.js";
import type { AnyShard, ScannedShard, Shard } from "../kernels/products.js";
import type { Transform } from "../kernels/scan.js";
import type { Split } from "./split.js";

const MIN_SHARD_ENTRIES = 2 ** 19;
/** A shard's partial product has to be added up, which must cost far less than making it. */
const MIN_ENTRIES_PER_ROW = 16;
/** A scanned shard may share a chunk with the next, so it has many. */
const MIN_SCANNED_ENTRIES = 2 ** 21;

/** A matrix's columns, which can be gone through any number of times. */
export interface Shards {
  read(): Iterable<AnyShard> | AsyncIterable<AnyShard>;
  /** About how many entries a pass goes through. */
  readonly count: number;
  /** For scanned shards: their source, how its entries become the matrix's, and their number. */
  readonly scan?: { readonly source: EntrySource; readonly transform: Transform; readonly length: number };
}

/** The sparse part's columns as runs of its source's chunks, if it is stored by column and kernels can read it. */
export async function scannedShards(
  execution: Execution,
  { rest, isSparse }: Split,
): Promise<Shards | undefined> {
  const view = isSparse ? soleView(rest) : undefined;
  const chunks = view && keepsOrder(view, [1, 0]) && (await chunksOf(execution, view));
  if (!chunks) return undefined;
  const { positions, start, length } = view.selections[1];
  const lineOf = (position: number): number =>
    positions ? lowerBound(positions, position) : Math.min(length, Math.max(0, position - start));
  const size = Math.max(MIN_SCANNED_ENTRIES, MIN_ENTRIES_PER_ROW * rest.shape[0]);
  const shards = cutBetweenLines(chunks, size, ({ bounds }) => {
    const { start, end } = bounds[view.axes[1]];
    return [lineOf(start), lineOf(end)];
  });
  return {
    read: () => shards,
    count: chunks.reduce((sum, { count }) => sum + count, 0),
    scan: { source: view.source, transform: transformOf(rest, view, [0, 1]), length: shards.length },
  };
}

/** Shards of whole lines, with about `size` entries each. A line that spans a cut goes to the later shard. */
function cutBetweenLines(
  chunks: readonly BoundedChunk[],
  size: number,
  linesOf: (chunk: BoundedChunk) => [start: number, end: number],
): ScannedShard[] {
  const shards: ScannedShard[] = [];
  const lines = chunks.map(linesOf);
  for (let first = 0, next = 0; first < chunks.length; first = next) {
    const [firstLine] = lines[first];
    for (let filled = 0; next < chunks.length && (filled < size || lines[next][0] === firstLine); next++)
      filled += chunks[next].count;
    while (first > 0 && lines[first - 1][1] > firstLine) first--;
    const own = chunks.slice(first, next);
    const end = Math.min(lines[next - 1][1], lines[next]?.[0] ?? Number.POSITIVE_INFINITY);
    shards.push({
      firstLine,
      cols: end - firstLine,
      chunks: own.map(({ chunk }) => chunk),
      count: own.reduce((sum, { count }) => sum + count, 0),
    });
  }
  return shards;
}

/** The sparse part's columns, in shards whose sizes depend on the data alone. */
export async function* shardStream(execution: Execution, { rest, isSparse }: Split): AsyncGenerator<Shard> {
  const [size] = rest.shape;
  const blocks = (isSparse ? entryStream : elementStream)(execution, rest, [1, 0]);
  for await (const entries of regroup(blocks, 1, Math.max(MIN_SHARD_ENTRIES, MIN_ENTRIES_PER_ROW * size))) {
    const lines = entries.coords[1];
    const [firstLine] = lines;
    const { pointers, indices, values } = compress(
      entries,
      [size, lines[lines.length - 1] + 1 - firstLine],
      1,
      firstLine,
    );
    yield {
      firstLine,
      pointers,
      indices,
      values: values instanceof Float64Array ? values : new Float64Array(values),
    };
  }
}

/** Keeps shards for many passes: as typed arrays up to `budget` bytes, and the rest in a temporary file. */
export async function storeShards(
  execution: Execution,
  source: AsyncIterable<Shard>,
  budget: number,
): Promise<Shards & { isSpilled: boolean }> {
  const shards: AnyShard[] = [];
  const file = execution.tempPath("-shards");
  const handle = await open(file, "w");
  let [count, offset] = [0, 0];
  try {
    for await (const shard of source) {
      const { firstLine, pointers, indices, values } = shard;
      count += values.length;
      if (12 * count <= budget) {
        shards.push({
          firstLine,
          pointers: toShared(pointers),
          indices: toShared(indices),
          values: toShared(values),
        });
        continue;
      }
      for (const { buffer, byteOffset, byteLength } of [values, indices]) {
        await handle
          .appendFile(new Uint8Array(buffer, byteOffset, byteLength))
          .catch((error) => Promise.reject(fileError(error, file)));
      }
      shards.push({ firstLine, pointers, file, offset });
      offset += 12 * values.length;
    }
  } finally {
    await handle.close();
  }
  return { read: () => shards, count, isSpilled: offset > 0 };
}
