// The entry point of worker threads. Nothing in this folder loads the engine, so a worker starts quickly.
import { setImmediate as nextTurn } from "node:timers/promises";
import { move, transferableSymbol, valueSymbol } from "piscina";
import { addOuterProducts, multiplyBand, multiplyShard } from "./products.js";
import { collectEntries } from "./scan.js";
import { tallyScan } from "./tally.js";

export const KERNELS = { addOuterProducts, collectEntries, multiplyBand, multiplyShard, tallyScan };

export type KernelName = keyof typeof KERNELS;

export default async function work({ name, task }: { name: KernelName; task: never }): Promise<unknown> {
  // Node frees zstd's buffers between turns of the event loop, and would run a thousand waiting tasks in one turn.
  await nextTurn();
  const result = KERNELS[name](task);
  // A kernel's arrays are its own, so they are handed over without a copy.
  const handover = { [transferableSymbol]: [...new Set(buffersOf(result))], [valueSymbol]: result };
  return move(handover as never);
}

function buffersOf(value: unknown): ArrayBufferLike[] {
  return ArrayBuffer.isView(value) ? [value.buffer] : Object.values(value ?? {}).flatMap(buffersOf);
}
