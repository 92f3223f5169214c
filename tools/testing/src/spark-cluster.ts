// A real standalone Spark cluster on loopback: a master, and workers of one core each.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { PYTHON, runProgram } from "./peers.js";

export interface SparkCluster extends AsyncDisposable {
  readonly master: string;
  /** Settings that suit its small workers, and that keep an event log. */
  readonly conf: Record<string, string>;
  /** Each worker leads a process group, so that killing the group is like losing a machine. */
  addWorker(): Promise<void>;
  /** What the latest application did, once it has stopped. */
  history(): History;
}

export interface History {
  /** For each kernel, the executors that finished any of its tasks. */
  readonly executors: Record<string, Set<string>>;
  readonly failedTasks: number;
  readonly lostExecutors: number;
}

/** These JVMs only pass bytes along, and share two cores with the work. */
export const LIGHT_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

/** Points this process and its children at the Spark that `npm run setup:peers` installs, and at loopback. */
export async function useInstalledSpark(): Promise<string> {
  const home = (await runProgram(join(dirname(PYTHON), "find_spark_home.py"))).trim();
  Object.assign(process.env, { SPARK_HOME: home, SPARK_LOCAL_IP: "127.0.0.1" });
  return home;
}

export async function startSparkCluster(workers: number): Promise<SparkCluster> {
  const home = await useInstalledSpark();
  const folder = mkdtempSync(join(tmpdir(), "duckomics-spark-"));
  const events = join(folder, "events");
  mkdirSync(events);
  const daemons: ChildProcess[] = [];
  const killAll = (): void => {
    for (const { pid, exitCode, signalCode } of daemons)
      if (exitCode === null && signalCode === null) process.kill(-(pid as number), "SIGKILL");
  };
  process.once("exit", killAll);

  async function start(name: string, args: string[], ready: RegExp): Promise<string> {
    const options = `${LIGHT_JVM} -Dspark.master.rest.enabled=false`;
    const env = { ...process.env, SPARK_DAEMON_JAVA_OPTS: options, SPARK_LOCAL_DIRS: folder };
    const address = ["--host", "127.0.0.1", "--port", "0", "--webui-port", "0"];
    const command = [`org.apache.spark.deploy.${name}`, ...address, ...args];
    const daemon = spawn(join(home, "bin", "spark-class"), command, { env, detached: true });
    daemons.push(daemon);
    let log = "";
    return new Promise((resolve, reject) => {
      daemon.once("exit", () => reject(new Error(`Spark's ${name} did not start:\n${log}`)));
      daemon.stderr.on("data", (text) => {
        log = (log + text).slice(-10_000);
        const found = ready.exec(log);
        if (found) resolve(found[1]);
      });
    });
  }

  const master = await start("master.Master", [], /Starting Spark master at (\S+)\s/);
  const addWorker = async (): Promise<void> => {
    const size = ["--cores", "1", "--memory", "1g", "--work-dir", mkdtempSync(join(folder, "worker-"))];
    await start("worker.Worker", [...size, master], /(Successfully registered)/);
  };
  await Promise.all(Array.from({ length: workers }, addWorker));
  return {
    master,
    conf: {
      "spark.eventLog.enabled": "true",
      "spark.eventLog.dir": events,
      "spark.eventLog.compress": "false",
      "spark.eventLog.rolling.enabled": "false",
      "spark.scheduler.minRegisteredResourcesRatio": "1",
      "spark.scheduler.maxRegisteredResourcesWaitingTime": "200s",
      "spark.cores.max": String(workers),
      "spark.driver.extraJavaOptions": LIGHT_JVM,
      "spark.executor.extraJavaOptions": LIGHT_JVM,
    },
    addWorker,
    history: () => readHistory(join(events, readdirSync(events).sort().at(-1) as string)),
    async [Symbol.asyncDispose]() {
      const running = daemons.filter(({ exitCode, signalCode }) => exitCode === null && signalCode === null);
      process.off("exit", killAll);
      killAll();
      await Promise.all(running.map((daemon) => once(daemon, "exit")));
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

function readHistory(log: string): History {
  const history = { executors: {} as History["executors"], failedTasks: 0, lostExecutors: 0 };
  const kernelOfStage = new Map<number, string>();
  for (const line of readFileSync(log, "utf8").trim().split("\n")) {
    const event = JSON.parse(line);
    if (event.Event === "SparkListenerExecutorRemoved") history.lostExecutors++;
    if (event.Event === "SparkListenerJobStart")
      kernelOfStage.set(event["Stage IDs"][0], event.Properties["spark.job.description"]);
    if (event.Event !== "SparkListenerTaskEnd") continue;
    const kernel = kernelOfStage.get(event["Stage ID"]) as string;
    if (event["Task Info"].Failed) history.failedTasks++;
    else
      history.executors[kernel] = new Set(history.executors[kernel]).add(event["Task Info"]["Executor ID"]);
  }
  return history;
}
