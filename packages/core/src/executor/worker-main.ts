// The entry point of every worker thread.
import { setImmediate as nextTurn } from "node:timers/promises";
import { type MessagePort, parentPort } from "node:worker_threads";
import { collectGarbageIfDue } from "./garbage.js";
import { type Runner, startKernel } from "./kernel.js";
import { forTransfer, packError, type Reply, type Request } from "./messages.js";

const port = parentPort as MessagePort;
const runners = new Map<number, Promise<Runner>>();
let queue = Promise.resolve();

// V8 drops all its compiled code for typed arrays when a buffer is first handed over, so that is best done before there is any.
const handedOver = new ArrayBuffer(0);
structuredClone(handedOver, { transfer: [handedOver] });

port.on("message", (request: Request) => {
  queue = queue.then(() => handle(request));
});

async function handle(request: Request): Promise<void> {
  const runner = runners.get(request.pass) as Promise<Runner>;
  if (request.type === "start") {
    const started = startKernel(request.kernel, request.params);
    runners.set(request.pass, started);
    // A failure to start is reported by the first task.
    await started.catch(() => undefined);
  } else if (request.type === "close") {
    runners.delete(request.pass);
    (await runner.catch(() => undefined))?.close();
  } else {
    try {
      port.postMessage(...forTransfer<Reply>({ result: await (await runner).run(request.task) }, true));
    } catch (error) {
      port.postMessage({ failure: packError(error) } satisfies Reply);
    }
    if (request.isTight) collectGarbageIfDue();
    // Node frees the buffers of native addons, such as zstd's, only between turns of the event loop.
    await nextTurn();
  }
}
