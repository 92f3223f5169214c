// The executor's back end for Spark. It is loaded on first use.
import { type RunOptions, unlessAborted, warn } from "../../progress.js";
import { unpackError } from "../messages.js";
import { SparkApplication } from "./application.js";
import type { ClusterSettings } from "./driver-process.js";
import { runOnSpark, type Work } from "./run-pass.js";
import { type BundleReply, deserialize } from "./wire.js";

/** Spark waits for workers without end, which is right for a queue and puzzling for anything else. */
const PATIENCE_MILLISECONDS = 30_000;
/** Of the memory limit, for the tasks and results that are on their way. */
const IN_FLIGHT_SHARE = 0.25;

/** Keeps one application running, so that workers stay warm between passes. */
export class Cluster {
  #current?: { readonly key: string; readonly application: Promise<SparkApplication> };
  readonly #checked = new WeakSet<SparkApplication>();

  async *run<Task, Result>(
    spark: ClusterSettings,
    work: Work<Task>,
    options: RunOptions,
  ): AsyncGenerator<Result> {
    yield* runOnSpark(
      await this.connect(spark, options),
      work,
      IN_FLIGHT_SHARE * spark.memoryLimit,
      options.signal,
    );
    options.signal?.throwIfAborted();
  }

  /** The application for these options, once a worker has answered. One that has stopped is replaced. */
  async connect(spark: ClusterSettings, options: RunOptions): Promise<SparkApplication> {
    const key = JSON.stringify([spark.master, spark.conf]);
    if (this.#current?.key !== key) {
      this.retire();
      this.#current = { key, application: SparkApplication.start(spark) };
    }
    const current = this.#current;
    const forget = (): void => {
      if (this.#current === current) this.#current = undefined;
    };
    current.application.catch(forget);
    const application = await unlessAborted(current.application, options.signal);
    if (application.stopped && this.#checked.has(application)) {
      forget();
      return this.connect(spark, options);
    }
    if (!this.#checked.has(application)) {
      await greetWorker(application, spark.master, options).finally(() => application.stopped && forget());
      this.#checked.add(application);
    }
    return application;
  }

  /** Lets the application go, once its passes have ended. */
  retire(): void {
    this.#current?.application.then((application) => application.retire()).catch(() => undefined);
    this.#current = undefined;
  }

  async close(): Promise<void> {
    await (await this.#current?.application.catch(() => undefined))?.stop();
  }
}

/** A bundle without tasks shows that a worker has the right Node, and tells how many cores there are. */
async function greetWorker(
  application: SparkApplication,
  master: string,
  options: RunOptions,
): Promise<void> {
  options.onProgress?.({ stage: "Starting Spark" });
  const pass = application.open();
  const timer = setTimeout(() => {
    const causes =
      "They may be busy, have less memory than spark.executor.memory, or be unable to reach this machine";
    warn(options, `${master} has not given a worker yet, and duckomics is still waiting. ${causes}.`);
  }, PATIENCE_MILLISECONDS);
  try {
    const [reply] = pass.submit([{ files: [], tasks: [] }]);
    const { failure } = deserialize<BundleReply>(await unlessAborted(reply, options.signal));
    if (failure) throw unpackError(failure);
  } finally {
    clearTimeout(timer);
    pass.close();
  }
}
