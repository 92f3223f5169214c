// One Spark application: its passes, and the bundles whose replies are due.
import { serialize } from "node:v8";
import { DuckomicsError, invalid } from "../../errors.js";
import type { Kernel } from "../kernel.js";
import { type ClusterSettings, DriverProcess, sparkStopped } from "./driver-process.js";
import { Shipment } from "./shipment.js";
import { type Bundle, type PassStart, RUNTIME } from "./wire.js";

const WORKER_MAIN = new URL("./worker-main.js", import.meta.url).href;

/** A pass that the driver knows. Closing it cancels its jobs. */
export interface SparkPass {
  /** Makes one job of the bundles, and gives their serialised replies. */
  submit(bundles: readonly Pick<Bundle, "files" | "tasks">[]): Promise<Buffer>[];
  close(): void;
}

interface Awaited {
  readonly pass: number;
  resolve(reply: Buffer): void;
  reject(error: unknown): void;
}

export class SparkApplication {
  /** How many tasks Spark can run at once, as of the last reply. */
  cores = 1;
  /** Why it has stopped, once it has. */
  stopped?: { readonly reason: unknown };
  readonly #driver: DriverProcess;
  readonly #shipment = new Shipment();
  readonly #open = new Set<number>();
  readonly #awaited = new Map<number, Awaited>();
  #passes = 0;
  #bundles = 0;
  #isRetired = false;

  private constructor(driver: DriverProcess) {
    this.#driver = driver;
    const { path, entries } = this.#shipment.add(WORKER_MAIN);
    driver.send(["code", ...entries, "worker.mjs", "link", path]);
    this.#listen().catch((reason) => this.stop(reason));
  }

  static async start(options: ClusterSettings): Promise<SparkApplication> {
    return new SparkApplication(await DriverProcess.start(options));
  }

  open(kernel?: Kernel, params?: unknown): SparkPass {
    if (this.stopped) throw this.stopped.reason;
    const shipped = kernel && this.#shipment.add(kernel.module);
    if (shipped?.entries.length) this.#driver.send(["code", ...shipped.entries]);
    const pass = this.#passes++;
    const start: PassStart = {
      kernel: kernel && shipped && { module: shipped.path, name: kernel.name },
      params,
      cwd: process.cwd(),
      runtime: RUNTIME,
    };
    this.#driver.send(["open", pass, kernel?.name ?? "start", serialize(start)]);
    this.#open.add(pass);
    return { submit: (bundles) => this.#submit(pass, bundles), close: () => this.#close(pass) };
  }

  /** Stops once no pass is open. */
  retire(): void {
    this.#isRetired = true;
    if (this.#open.size === 0) void this.stop();
  }

  /** Unanswered bundles reject with `reason`. */
  stop(reason: unknown = invalid("The session is closed.")): Promise<void> {
    this.stopped ??= { reason };
    for (const id of this.#awaited.keys()) this.#take(id)?.reject(reason);
    return this.#driver.stop();
  }

  #submit(pass: number, bundles: readonly Pick<Bundle, "files" | "tasks">[]): Promise<Buffer>[] {
    if (this.stopped) throw this.stopped.reason;
    const open = [...this.#open];
    const messages = bundles.map((bundle) => serialize({ ...bundle, pass, open } satisfies Bundle));
    this.#driver.send(["job", pass, this.#bundles, ...messages]);
    this.#driver.isAwaited = true;
    return bundles.map(
      () => new Promise((resolve, reject) => this.#awaited.set(this.#bundles++, { pass, resolve, reject })),
    );
  }

  #close(pass: number): void {
    this.#open.delete(pass);
    if (this.stopped) return;
    for (const [id, awaited] of this.#awaited) if (awaited.pass === pass) this.#take(id);
    this.#driver.send(["close", pass]);
    if (this.#isRetired) this.retire();
  }

  #take(id: number): Awaited | undefined {
    const awaited = this.#awaited.get(id);
    this.#awaited.delete(id);
    if (!this.stopped) this.#driver.isAwaited = this.#awaited.size > 0;
    return awaited;
  }

  /** The messages are those of Driver.scala. */
  async #listen(): Promise<void> {
    for (;;) {
      const [kind, ...fields] = await this.#driver.receive();
      if (String(kind) === "stopped") throw sparkStopped(String(fields[0]));
      if (String(kind) === "failed") {
        const [message, first, count] = fields.map(String);
        for (let i = 0; i < Number(count); i++) this.#take(Number(first) + i)?.reject(jobFailed(message));
        continue;
      }
      const [id, cores, outcome] = fields.slice(0, 3).map(String);
      this.cores = Number(cores);
      const awaited = this.#take(Number(id));
      if (outcome === "done") awaited?.resolve(fields[3]);
      else awaited?.reject(noNode(String(fields[3]), String(fields[4])));
    }
  }
}

function jobFailed(message: string): DuckomicsError {
  const [reason] = message.split("\n");
  return new DuckomicsError("IO", `Spark gave up on a task (${reason}).`, {
    remedy:
      "The logs of its executors say why. Each core needs memory for a Node process, beside the executor's own.",
  });
}

function noNode(host: string, command: string): DuckomicsError {
  return new DuckomicsError(
    "UNSUPPORTED",
    `The Spark worker on ${host} cannot start ${JSON.stringify(command)}.`,
    {
      remedy: `Install ${RUNTIME} on every worker, and put it on their PATH or name it with the setting spark.duckomics.node.`,
    },
  );
}
