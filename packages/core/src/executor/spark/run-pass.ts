// Runs a pass as Spark jobs. Spark places, retries and cancels the work. This side only packs tasks into bundles
// that are worth a Spark task, and submits no more of them than the driver can hold the results of.
import { serialize } from "node:v8";
import { unlessAborted } from "../../progress.js";
import type { Kernel } from "../kernel.js";
import { unpackError } from "../messages.js";
import type { SparkApplication } from "./application.js";
import { findFiles, stampFiles } from "./shared-files.js";
import { type Bundle, type BundleReply, deserialize } from "./wire.js";

/** Spark spends some tens of milliseconds on each of its tasks. */
const BUNDLE_SECONDS = 1;
const MAX_BUNDLE_BYTES = 2 ** 24;
/** With its next bundle queued, a core waits neither for the driver nor for a slower core. */
const BUNDLES_PER_CORE = 2;

type Packed = Pick<Bundle, "files" | "tasks">;

export interface Work<Task> {
  readonly kernel: Pick<Kernel, "module" | "name">;
  readonly params: unknown;
  readonly tasks: Iterable<Task> | AsyncIterable<Task>;
}

/** The results in the order of the tasks. About `maxBytes` of tasks and results are in flight at most. */
export async function* runOnSpark<Task, Result>(
  application: SparkApplication,
  work: Work<Task>,
  maxBytes: number,
  signal?: AbortSignal,
): AsyncGenerator<Result> {
  const packer = new Packer(work, maxBytes, () => application.cores);
  const pass = application.open(work.kernel, work.params);
  const replies: Promise<Buffer>[] = [];
  const fill = async (): Promise<void> => {
    // A job costs about as much as one of its tasks, so it has a bundle for every core.
    const size = Math.ceil(packer.window / BUNDLES_PER_CORE);
    while (!packer.isDone && replies.length + size <= packer.window) {
      const bundles = await packer.take(size, signal);
      for (const reply of bundles.length > 0 ? pass.submit(bundles) : []) {
        reply.catch(() => undefined);
        replies.push(reply);
      }
    }
  };
  try {
    for (await fill(); replies.length > 0; ) {
      const bytes = await unlessAborted(replies.shift() as Promise<Buffer>, signal);
      const { results, failure, seconds } = deserialize<BundleReply>(bytes);
      packer.measure(results.length, seconds, bytes.length);
      if (!failure) await fill();
      for (const result of results) {
        signal?.throwIfAborted();
        yield result as Result;
      }
      if (failure) throw unpackError(failure);
    }
    // A failure to make a task takes its turn among the results, as it does on threads.
    if (packer.failure) throw packer.failure.error;
  } finally {
    pass.close();
    await packer.close();
  }
}

/** Sizes bundles by what the earlier ones cost. Each task keeps a result of its own, so the sizes change no bit. */
class Packer<Task> {
  isDone = false;
  failure?: { readonly error: unknown };
  readonly #tasks: AsyncGenerator<Task>;
  readonly #paramFiles: Set<string>;
  readonly #maxBytes: number;
  readonly #cores: () => number;
  #left: number;
  #taskBytes = 0;
  /** Of one task, once any has been run. */
  #cost?: { readonly seconds: number; readonly resultBytes: number };

  constructor({ params, tasks }: Work<Task>, maxBytes: number, cores: () => number) {
    this.#tasks = (async function* () {
      yield* tasks;
    })();
    this.#paramFiles = findFiles(params, new Set());
    this.#maxBytes = maxBytes;
    this.#cores = cores;
    this.#left = Array.isArray(tasks) ? tasks.length : Number.POSITIVE_INFINITY;
  }

  /** How many bundles may be in flight. Until the size of a result is known, a task counts as a full bundle. */
  get window(): number {
    const bytes = this.#taskBytes + (this.#cost?.resultBytes ?? MAX_BUNDLE_BYTES);
    return Math.max(1, Math.min(BUNDLES_PER_CORE * this.#cores(), Math.floor(this.#maxBytes / bytes)));
  }

  measure(tasks: number, seconds: number, bytes: number): void {
    if (tasks === 0) return;
    const last = { seconds: seconds / tasks, resultBytes: bytes / tasks };
    const before = this.#cost ?? last;
    this.#cost = {
      seconds: (before.seconds + last.seconds) / 2,
      resultBytes: Math.max(before.resultBytes / 2, last.resultBytes),
    };
  }

  /** Up to `count` bundles. */
  async take(count: number, signal?: AbortSignal): Promise<Packed[]> {
    const bundles: Packed[] = [];
    while (bundles.length < count && !this.isDone) {
      const bundle = await this.#pack();
      signal?.throwIfAborted();
      if (bundle.tasks.length > 0) bundles.push(bundle);
    }
    return bundles;
  }

  async close(): Promise<void> {
    await this.#tasks.return(undefined);
  }

  async #pack(): Promise<Packed> {
    const cores = this.#cores();
    const { seconds, resultBytes } = this.#cost ?? { seconds: BUNDLE_SECONDS, resultBytes: 0 };
    // The last bundles are smaller, so that the cores finish together.
    const maxTasks = Math.min(
      BUNDLE_SECONDS / seconds,
      Math.max(this.#left / cores, BUNDLE_SECONDS / seconds / 8),
    );
    const maxBytes = Math.min(MAX_BUNDLE_BYTES, this.#maxBytes / (BUNDLES_PER_CORE * cores));
    const [tasks, files]: [Buffer[], Set<string>] = [[], new Set(this.#paramFiles)];
    try {
      for (let bytes = 0; tasks.length < maxTasks && bytes < maxBytes; this.#left--) {
        const { done, value } = await this.#tasks.next();
        if (done) {
          this.isDone = true;
          break;
        }
        const task = serialize(value);
        tasks.push(task);
        findFiles(value, files);
        this.#taskBytes = Math.max(this.#taskBytes, task.length);
        bytes += task.length + resultBytes;
      }
    } catch (error) {
      [this.isDone, this.failure] = [true, { error }];
    }
    return { tasks, files: stampFiles(files) };
  }
}
