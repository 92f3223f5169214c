// The Java process that is Spark's driver, and the connection to it.
import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { DuckomicsError, systemCode } from "../../errors.js";
import { prepareInstallation } from "./installation.js";
import type { SparkOptions } from "./options.js";
import { type Field, MessageReader, writeMessage } from "./wire.js";

/** The settings that Spark hides in its own logs. They stay off the command line, which other users can read. */
const SECRET = /secret|password|token|access[.]?key/i;
const MASTER_TIMEOUT_MILLISECONDS = 5000;
const STOP_TIMEOUT_MILLISECONDS = 10_000;
const KEPT_LOG_CHARACTERS = 16_384;

export interface ClusterSettings extends Required<SparkOptions> {
  readonly memoryLimit: number;
}

export class DriverProcess {
  /** Rejects when the process has ended, with the reason. */
  readonly ended: Promise<never>;
  readonly #child: ChildProcess;
  #socket?: Socket;
  #reader?: MessageReader;
  #log = "";

  private constructor(child: ChildProcess) {
    this.#child = child;
    for (const stream of [child.stdout, child.stderr] as Socket[]) {
      stream.unref().on("data", (bytes: Buffer) => {
        this.#log = (this.#log + bytes).slice(-KEPT_LOG_CHARACTERS);
        if (process.env.DUCKOMICS_DEBUG) process.stderr.write(bytes);
      });
    }
    this.ended = once(child, "exit").then(([code, signal]) => {
      const logged = this.#log
        .match(/^.*(?:Exception|Error\b| ERROR ).*$/gm)
        ?.findLast((line) => !/^\s/.test(line));
      throw sparkStopped(logged ?? `its driver ended with ${signal ?? `status ${code}`}`);
    });
    this.ended.catch(() => undefined);
  }

  static async start({ master, conf, memoryLimit }: ClusterSettings): Promise<DriverProcess> {
    await checkReachable(master);
    const { home, jar } = await prepareInstallation();
    const settings = Object.entries(conf).map(([key, value]) => [key, String(value)]);
    // The JVM writes to its standard streams at any time, so messages take a socket. The token shows who connected.
    const token = randomBytes(32).toString("hex");
    const server = createServer({ noDelay: true }).listen(0, "127.0.0.1");
    await once(server, "listening");
    const args = [
      ...["--master", master, "--deploy-mode", "client", "--class", "duckomics.Driver"],
      ...("spark.app.name" in conf ? [] : ["--name", "duckomics"]),
      ...settings.flatMap(([key, value]) => (SECRET.test(key) ? [] : ["--conf", `${key}=${value}`])),
      ...[jar, String((server.address() as AddressInfo).port)],
    ];
    const env = {
      // The bytes in flight pass through its heap, some of them as two copies. spark.driver.memory overrides this.
      SPARK_DRIVER_MEMORY: `${Math.max(1024, Math.ceil(memoryLimit / 2 ** 21))}m`,
      ...process.env,
      SPARK_HOME: home,
      DUCKOMICS_NODE: process.execPath,
    };
    // Detached, so that Ctrl-C reaches only this process. The driver ends when its connection does.
    const driver = new DriverProcess(spawn(join(home, "bin", "spark-submit"), args, { env, detached: true }));
    driver.#child.stdin?.on("error", () => undefined).end(`${token}\n`);

    const strangers = new Set<Socket>();
    const connected = new Promise<void>((resolve) => {
      server.on("connection", async (socket) => {
        strangers.add(socket.on("error", () => undefined));
        const reader = new MessageReader(socket);
        const given = await reader.bytes(token.length).catch(() => undefined);
        if (!given || !timingSafeEqual(given, Buffer.from(token))) return;
        strangers.delete(socket);
        [driver.#socket, driver.#reader] = [socket, reader];
        resolve();
      });
    });
    try {
      await Promise.race([connected, driver.ended]);
    } finally {
      server.close();
      for (const socket of strangers) socket.destroy();
    }
    driver.send(["start", ...settings.filter(([key]) => SECRET.test(key)).flat()]);
    return driver;
  }

  send(message: readonly Field[]): void {
    writeMessage(this.#socket as Socket, message);
  }

  /** The next message. It rejects if the driver has ended. */
  async receive(): Promise<Buffer[]> {
    return (await this.#reader?.message().catch(() => undefined)) ?? this.ended;
  }

  /** Whether the driver keeps this process alive, which it should only while a reply is due. */
  set isAwaited(value: boolean) {
    for (const handle of [this.#child, this.#socket]) handle?.[value ? "ref" : "unref"]();
  }

  /** Ends Spark's application, which frees the cluster's cores. */
  async stop(): Promise<void> {
    this.#child.ref();
    this.#socket?.destroy();
    const timer = setTimeout(() => this.#child.kill("SIGKILL"), STOP_TIMEOUT_MILLISECONDS);
    await this.ended.catch(() => undefined);
    clearTimeout(timer);
  }
}

export function sparkStopped(reason: string): DuckomicsError {
  return new DuckomicsError("IO", `Spark stopped: ${reason.split("\n")[0].replace(/\.?\s*$/, "")}.`, {
    remedy: reason.includes("OutOfMemoryError")
      ? "Raise the setting spark.driver.memory."
      : "Check the master and the Spark settings. DUCKOMICS_DEBUG=1 shows Spark's own log.",
  });
}

/** Spark itself would try a standalone master for a minute. */
async function checkReachable(master: string): Promise<void> {
  if (!master.startsWith("spark://")) return;
  const attempts = master
    .slice("spark://".length)
    .split(",")
    .map(async (address) => {
      const { hostname, port } = URL.parse(`spark://${address}`) ?? {};
      if (!hostname || !port) throw new Error("it has no host and port");
      const socket = connect(Number(port), hostname.replace(/^\[|\]$/g, ""));
      const signal = AbortSignal.timeout(MASTER_TIMEOUT_MILLISECONDS);
      await once(socket, "connect", { signal }).finally(() => socket.destroy());
    });
  await Promise.any(attempts).catch(({ errors: [cause] }: AggregateError) => {
    const reason =
      cause.name === "AbortError" ? "no answer" : (systemCode(cause) ?? (cause.message || cause.code));
    throw new DuckomicsError("IO", `The Spark master ${master} cannot be reached (${reason}).`, {
      remedy:
        "Check that it is running, and use the address at the top of its web page, such as spark://head:7077.",
      cause,
    });
  });
}
