import { invalid } from "../errors.js";
import { checkpoint, type RunOptions } from "../progress.js";
import { type Budget, defaultBudget } from "../resources.js";
import { collectGarbage, collectGarbageIfDue } from "./garbage.js";
import { type Kernel, type Runner, startKernel } from "./kernel.js";
import type { Cluster } from "./spark/cluster.js";
import { type SparkOptions, sparkSettings } from "./spark/options.js";
import { Thread } from "./thread.js";

/**
 * A named kernel, its parameters and its tasks, such as lists of row groups. All are plain data, without
 * closures or open files, and no task writes to memory that another reads. So any thread or machine can run any
 * task, and results that are merged in order have the same bits however the tasks were shared out.
 */
export interface Pass<Params, Task, Result> {
  readonly kernel: Kernel<Params, Task, Result>;
  /** Sent once to each thread. Arrays in a `SharedArrayBuffer` are not copied, and must only be read. */
  readonly params: Params;
  /** The split into tasks must depend on the data alone, never on the number of threads. */
  readonly tasks: Iterable<Task> | AsyncIterable<Task>;
  /** Runs it on the calling thread, for work that would be done before a worker had started. */
  readonly inline?: boolean;
  /** The most threads to use, where that is fewer than the executor's. */
  readonly maxThreads?: number;
  /**
   * Runs it on Spark, where that is set, whatever `inline` says. That pays if the tasks read their own input, or
   * compute much for each byte. A task may then run twice, in a process that shares only files with this one: each
   * property named `file`, in the parameters or a task, is checked to be there.
   */
  readonly distributed?: boolean;
}

/** Where an executor runs passes. */
export interface ExecutorSettings extends Budget {
  readonly spark?: SparkOptions;
}

/** A kernel on a thread of its own. */
export interface Isolate<Task, Result> extends AsyncDisposable {
  /** Tasks run in order, and may build on the state that earlier ones left. */
  run(task: Task): Promise<Result>;
  /** Ends the thread, even in the middle of a task, which then rejects with `reason`. */
  close(reason?: unknown): Promise<void>;
}

/** What a worker and its tasks in flight take, generously. */
const WORKER_BYTES = 128 * 2 ** 20;
/** With its next task at hand, a worker does not wait for a main thread that has no core. */
const TASKS_PER_THREAD = 2;
const IDLE_MILLISECONDS = 10_000;
/** Memory is short once the process holds this share of its target. */
const TIGHT_SHARE = 0.7;
/** New workers take a tenth of a second, which is worth it once the process has grown by this much. */
const MIN_RECLAIMED_BYTES = 2 ** 26;

/**
 * Runs passes on worker threads or on Spark. Both start on first use and never keep the process alive. Threads stop
 * when idle.
 */
export class Executor implements AsyncDisposable {
  readonly #budget: () => ExecutorSettings;
  #cluster?: Promise<Cluster>;
  readonly #threads: Thread[] = [];
  #passes = 0;
  #idle?: NodeJS.Timeout;
  #closed = false;
  /** The size of the process after it last gave memory back. */
  #reclaimedTo = 0;
  readonly #aims = new Set<{ bytes: number }>();
  /** Hands freed memory back to the system, which Node has no call for. `reclaim` calls it last. */
  releaseFreed?: () => Promise<void>;

  /** `budget` is asked at the start of each pass. */
  constructor(budget: () => ExecutorSettings = defaultBudget) {
    this.#budget = budget;
  }

  /** The memory to keep to where it costs little: the limit, or what the work under way has said that it needs. */
  get memoryTarget(): number {
    const needed = [...this.#aims].reduce((sum, { bytes }) => sum + bytes, 0);
    return Math.min(this.#budget().memoryLimit, needed || Infinity);
  }

  /** Says how much some work needs, until the result is disposed of. Unlike the limit, this refuses nothing. */
  aimFor(bytes: number): Disposable {
    const aim = { bytes };
    this.#aims.add(aim);
    return { [Symbol.dispose]: () => void this.#aims.delete(aim) };
  }

  /** The results of a pass, in the order of its tasks. The failure thrown is that of the first task that fails. */
  async *run<Params, Task, Result>(
    pass: Pass<Params, Task, Result>,
    options: RunOptions = {},
  ): AsyncGenerator<Result> {
    this.#checkOpen();
    const { threads, memoryLimit, spark } = this.#budget();
    if (spark && pass.distributed) {
      const cluster = await this.#loadCluster();
      return yield* cluster.run<Task, Result>({ ...sparkSettings(spark), memoryLimit }, pass, options);
    }
    if (!spark) void this.#cluster?.then((cluster) => cluster.retire());
    const count = Math.min(threads, pass.maxThreads ?? threads, Math.ceil(memoryLimit / WORKER_BYTES));
    if (!pass.inline) await this.reclaimIfTight();
    const results =
      pass.inline || count === 1 ? runInline(pass, options) : this.#runOnThreads(pass, count, options);
    for await (const result of results) {
      if (!pass.inline && this.#isTight()) collectGarbageIfDue();
      yield result;
    }
    if (!pass.inline) await this.reclaimIfTight();
    options.signal?.throwIfAborted();
  }

  /** Starts Spark, where that is set, and waits for a worker. The first pass would do so, but perhaps after other work. */
  async start(options: RunOptions = {}): Promise<void> {
    this.#checkOpen();
    const { spark, memoryLimit } = this.#budget();
    if (spark) await (await this.#loadCluster()).connect({ ...sparkSettings(spark), memoryLimit }, options);
  }

  /**
   * Gives back the memory that finished passes left behind, by stopping the workers and collecting garbage. It does
   * nothing while a pass is running.
   */
  async reclaim(): Promise<void> {
    if (this.#passes > 0) return;
    await this.#stopThreads();
    // The second waits for the arrays that the first found to be freed.
    collectGarbage();
    collectGarbage();
    await this.releaseFreed?.();
    this.#reclaimedTo = process.memoryUsage.rss();
  }

  /** The same, if memory is short and the process has grown since the last time. */
  async reclaimIfTight(): Promise<void> {
    const hasGrown = process.memoryUsage.rss() >= this.#reclaimedTo + MIN_RECLAIMED_BYTES;
    if (hasGrown && this.#isTight()) await this.reclaim();
  }

  /** Stops the workers. Passes that are running fail. */
  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([this.#stopThreads(), this.#cluster?.then((cluster) => cluster.close())]);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async *#runOnThreads<Params, Task, Result>(
    { kernel, params, tasks }: Pass<Params, Task, Result>,
    count: number,
    { signal }: RunOptions,
  ): AsyncGenerator<Result> {
    const runners = new Map<Thread, Runner<Task, Result>>();
    const running: Promise<Result>[] = [];
    const submit = async (task: Task): Promise<Result> => {
      const thread = this.#leastLoaded(count);
      const runner = runners.get(thread) ?? thread.start(kernel, params);
      runners.set(thread, runner);
      return runner.run(task);
    };
    this.#passes++;
    clearTimeout(this.#idle);
    try {
      for await (const result of submitEach(tasks, submit)) {
        running.push(result.pending);
        signal?.throwIfAborted();
        if (running.length > TASKS_PER_THREAD * count) yield await (running.shift() as Promise<Result>);
      }
      for (let result = running.shift(); result; result = running.shift()) {
        signal?.throwIfAborted();
        yield await result;
      }
    } finally {
      // No task outlives its pass, since the caller may remove the files that it reads.
      await Promise.allSettled(running);
      for (const runner of runners.values()) runner.close();
      if (--this.#passes === 0 && !this.#closed)
        this.#idle = setTimeout(() => this.#stopThreads(), IDLE_MILLISECONDS).unref();
    }
  }

  #loadCluster(): Promise<Cluster> {
    this.#cluster ??= import("./spark/cluster.js").then(({ Cluster }) => new Cluster());
    return this.#cluster;
  }

  #leastLoaded(count: number): Thread {
    this.#checkOpen();
    let best: Thread | undefined;
    for (let i = 0; i < count && best?.load !== 0; i++) {
      if (!this.#threads[i] || this.#threads[i].stopped) this.#threads[i] = new Thread(() => this.#isTight());
      if (!best || this.#threads[i].load < best.load) best = this.#threads[i];
    }
    return best as Thread;
  }

  #isTight(): boolean {
    return process.memoryUsage.rss() > TIGHT_SHARE * this.memoryTarget;
  }

  #checkOpen(): void {
    if (this.#closed) throw invalid("The session is closed.");
  }

  async #stopThreads(): Promise<void> {
    clearTimeout(this.#idle);
    await Promise.all(
      this.#threads.splice(0).map((thread) => thread.stop(invalid("The session is closed."))),
    );
  }
}

async function* runInline<Params, Task, Result>(
  { kernel, params, tasks }: Pass<Params, Task, Result>,
  options: RunOptions,
): AsyncGenerator<Result> {
  let runner: Runner<Task, Result> | undefined;
  try {
    for await (const task of tasks) {
      runner ??= await startKernel(kernel, params);
      await checkpoint(options);
      yield await runner.run(task);
    }
  } finally {
    runner?.close();
  }
}

/** A failure to make a task takes its turn among the results, so the same one is reported on any number of threads. */
async function* submitEach<Task, Result>(
  tasks: Iterable<Task> | AsyncIterable<Task>,
  submit: (task: Task) => Promise<Result>,
): AsyncGenerator<{ pending: Promise<Result> }> {
  const held = (pending: Promise<Result>): { pending: Promise<Result> } => {
    pending.catch(() => undefined);
    return { pending };
  };
  try {
    for await (const task of tasks) yield held(submit(task));
  } catch (error) {
    yield held(Promise.reject(error));
  }
}

/** Starts a kernel on a new thread, for a library that keeps state, may crash or may hang. */
export function isolate<Params, Task, Result>(
  kernel: Kernel<Params, Task, Result>,
  params: Params,
): Isolate<Task, Result> {
  const thread = new Thread();
  const close = (reason?: unknown): Promise<void> => thread.stop(reason);
  return { run: thread.start(kernel, params).run, close, [Symbol.asyncDispose]: () => close() };
}
