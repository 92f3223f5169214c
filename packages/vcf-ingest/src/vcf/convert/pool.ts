import type { Piscina } from "piscina";
import type { Task, TaskFailure, TaskResult } from "../decode/task.js";
import { createRunner } from "../decode/worker.js";

/** Up to here, the work takes less time than starting a thread. */
const MOST_INLINE_BYTES = 1 << 20;

/** Runs tasks on worker threads, which start only once there is enough to do. */
export class Pool {
  readonly #threads: number;
  readonly #runInline = createRunner();
  #workers?: Promise<Piscina>;
  #bytes = 0;

  constructor(threads: number) {
    this.#threads = threads;
  }

  async run(task: Task): Promise<TaskResult | TaskFailure> {
    const { bytes, blocks } = task.piece;
    this.#bytes += blocks?.size ?? bytes.length;
    if (this.#bytes <= MOST_INLINE_BYTES) return this.#runInline(task);
    this.#workers ??= this.#start();
    // A copy of just these bytes, which can be handed over instead of cloned with all that lies around them.
    const own = new Uint8Array(bytes);
    return (await this.#workers).run(
      { ...task, piece: { bytes: own, blocks } },
      { transferList: [own.buffer] },
    );
  }

  async close(): Promise<void> {
    await (await this.#workers)?.destroy();
  }

  async #start(): Promise<Piscina> {
    const { Piscina } = await import("piscina");
    return new Piscina({
      filename: new URL("../decode/worker.js", import.meta.url).href,
      minThreads: 0,
      maxThreads: this.#threads,
      idleTimeout: 60_000,
      execArgv: [],
    });
  }
}
