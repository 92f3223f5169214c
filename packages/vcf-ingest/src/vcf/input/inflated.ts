import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { InputFault } from "../fault.js";
import { inflate, readBlocks } from "./blocks.js";
import type { ByteSource } from "./byte-source.js";

export type Packing = "plain" | "gzip" | "bgzf";

/** Some inflated bytes, and about how far into the file they reach. */
export interface Stretch {
  readonly bytes: Buffer;
  readonly reached: number;
}

/** All of a file's bytes in order, inflated on this thread. */
export async function* readInflated(source: ByteSource, packing: Packing): AsyncGenerator<Stretch> {
  if (packing === "bgzf") {
    for await (const block of readBlocks(source, 0)) yield { bytes: inflate(block), reached: block.offset };
    return;
  }
  let reached = 0;
  async function* stored(): AsyncGenerator<Buffer> {
    for (let length = 1 << 16; reached < source.size; length = Math.min(2 * length, 1 << 22)) {
      const bytes = await source.read(reached, length);
      if (bytes.length === 0) return;
      reached += bytes.length;
      yield bytes;
    }
  }
  // A failure anywhere in the pipeline surfaces where its last stream is read.
  const gunzip =
    packing === "gzip"
      ? pipeline(stored(), createGunzip({ chunkSize: 1 << 20 }), () => undefined)
      : undefined;
  try {
    for await (const bytes of gunzip ?? stored()) yield { bytes, reached };
    if (gunzip) await checkOnlyPadding(source, gunzip.bytesWritten);
  } catch (error) {
    if (!String((error as NodeJS.ErrnoException).code).startsWith("Z_")) throw error;
    throw new InputFault(
      `its gzip data is cut short or damaged before byte ${reached} (${(error as Error).message})`,
    );
  }
}

/** zlib stops in silence at a zero after a member, although more members may follow a damaged stretch. */
async function checkOnlyPadding(source: ByteSource, from: number): Promise<void> {
  const step = 1 << 20;
  for (let at = from; at < source.size && source.size < Infinity; at += step) {
    if ((await source.read(at, step)).some(Boolean))
      throw new InputFault(`its gzip data is damaged at byte ${from}`);
  }
}
