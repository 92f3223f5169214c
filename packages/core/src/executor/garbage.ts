// V8 lets each thread gather over 64 MB of dead arrays before it collects them, and does not count shared ones at all.
// Near the memory limit, threads collect them sooner.
import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { MessageChannel, type MessagePort } from "node:worker_threads";

/** Less than this is not worth a collection. */
const MIN_GARBAGE_BYTES = 2 ** 24;
/** A thread works this many times as long as its last collection took, before it makes another. */
const WORK_PER_COLLECTION = 8;

let collect: (() => void) | undefined;
let last = { externalBytes: 0, nextTime: 0 };

/** Node gives the collector only to contexts that are made while its flag is on. The flag stays on, as all threads share it. */
function findCollector(): () => void {
  collect ??= runInNewContext("globalThis.gc");
  if (collect) return collect;
  setFlagsFromString("--expose-gc");
  collect = runInNewContext("gc") as () => void;
  return collect;
}

/** Collects this thread's garbage now. */
export function collectGarbage(): void {
  const start = performance.now();
  findCollector()();
  const end = performance.now();
  last = { externalBytes: Number.POSITIVE_INFINITY, nextTime: end + WORK_PER_COLLECTION * (end - start) };
}

/** The same, if its arrays have grown since the last time, and that is long enough ago. */
export function collectGarbageIfDue(): void {
  const externalBytes = getHeapStatistics().external_memory;
  // Arrays are freed in the background, so the lowest figure comes some time after a collection.
  last.externalBytes = Math.min(last.externalBytes, externalBytes);
  if (externalBytes > last.externalBytes + MIN_GARBAGE_BYTES && performance.now() > last.nextTime)
    collectGarbage();
}

/** Smaller buffers may be part of Node's shared pool. */
const MIN_FREED_BYTES = 2 ** 20;
let closedPort: MessagePort | undefined;

/**
 * Frees an array's whole buffer now, which empties every view of it. The next buffer then gets the same memory, where
 * waiting for the collector would cost fresh pages from the system.
 */
export function freeBuffer({ buffer }: ArrayBufferView): void {
  if (buffer.byteLength < MIN_FREED_BYTES) return;
  if (!closedPort) {
    closedPort = new MessageChannel().port1;
    closedPort.close();
  }
  // A message that nobody can receive is dropped, with the buffers that it took over.
  closedPort.postMessage(undefined, [buffer as ArrayBuffer]);
}
