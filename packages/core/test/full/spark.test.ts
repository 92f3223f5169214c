import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, openSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DuckomicsError, Executor, namedKernel, toShared } from "@duckomics/core";
import { useScratch } from "@duckomics/testing";
import { PYTHON, REPOSITORY } from "@duckomics/testing/peers";
import { LIGHT_JVM, startSparkCluster, useInstalledSpark } from "@duckomics/testing/spark-cluster";
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";

const scratch = useScratch();
const MODULE = new URL("../support/kernels.js", import.meta.url);
const [scale, report] = ["scale", "report"].map((name) => namedKernel(MODULE, name));
const range = (length) => Array.from({ length }, (_, i) => i);
const linesOf = (log) => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []);

function executorOf(spark) {
  const executor = new Executor(() => ({ threads: 1, memoryLimit: 2 ** 28, spark }));
  onTestFinished(() => executor.close());
  return executor;
}

async function collect(executor, pass, options) {
  const results = [];
  for await (const result of executor.run(
    { kernel: report, params: {}, distributed: true, ...pass },
    options,
  ))
    results.push(result);
  return results;
}

afterEach(() => vi.unstubAllEnvs());

describe("on a standalone cluster of two workers", () => {
  let cluster = null;
  let executor = null;
  beforeAll(async () => {
    cluster = await startSparkCluster(2);
    const spark = {
      master: cluster.master,
      conf: { ...cluster.conf, "spark.test.password": "hunter2-for-spark" },
    };
    executor = new Executor(() => ({ threads: 1, memoryLimit: 2 ** 28, spark }));
    await executor.start();
  });
  afterAll(async () => {
    await executor?.close();
    await cluster?.[Symbol.asyncDispose]();
  });

  it("gives results in order, from a copy of the code, in processes that stay from pass to pass", async () => {
    const tasks = range(12).map((id) => ({ id, wait: id % 3 === 0 ? 300 : 0 }));
    const [first, second] = [await collect(executor, { tasks }), await collect(executor, { tasks })];
    expect(first.map(({ id }) => id)).toEqual(range(12));
    const processes = new Set([...first, ...second].map(({ pid }) => pid));
    expect(processes.size).toBe(2);
    expect(processes).not.toContain(process.pid);
    expect(first[0].module).toMatch(/duckomics-worker/);
    expect(first[0].module).not.toContain(REPOSITORY);
  });

  it("keeps a pass that is not distributed on this machine", async () => {
    const [{ pid }] = await collect(executor, { tasks: [{ id: 0 }], distributed: false });
    expect(pid).toBe(process.pid);
  });

  it("carries the data that threads do, as arrays that fill their buffers", async () => {
    const params = {
      slice: Float64Array.of(1, -0, Number.NaN, 4).subarray(1, 3),
      shared: toShared(Int32Array.of(1, 2, 3)),
      nested: new Map([["é\0", [BigInt64Array.of(2n ** 60n), undefined]]]),
    };
    const [{ params: back }] = await collect(executor, { params, tasks: [{ id: 0 }] });
    expect(back).toEqual(params);
    expect([back.slice.buffer.byteLength, back.shared.buffer.byteLength]).toEqual([16, 12]);
  });

  it("runs passes side by side, and one whose tasks come from another", async () => {
    const task = (value) => ({ values: Float64Array.of(value) });
    const pass = (factor, tasks) => ({ kernel: scale, params: { factor }, tasks, distributed: true });
    const nested = collect(executor, pass(10, executor.run(pass(2, range(50).map(task)))));
    const [tens, threes] = await Promise.all([nested, collect(executor, pass(3, range(50).map(task)))]);
    expect(tens.map(({ values }) => values[0])).toEqual(range(50).map((i) => 20 * i));
    expect(threes.map(({ values }) => values[0])).toEqual(range(50).map((i) => 3 * i));
  });

  it("throws the error of the first task that fails, as one machine does", async () => {
    const tasks = range(8).map((i) => ({
      values: Float64Array.of(i),
      wait: i === 2 ? 400 : 0,
      fail: i >= 2 && "ours",
    }));
    const pass = { kernel: scale, params: { factor: 1 }, tasks };
    const [there, here] = await Promise.all(
      [true, false].map((distributed) => collect(executor, { ...pass, distributed }).catch((error) => error)),
    );
    expect(there).toBeInstanceOf(DuckomicsError);
    expect(there).toMatchObject({ code: "INVALID_INPUT", line: 2, message: here.message });
    await expect(collect(executor, { kernel: namedKernel(MODULE, "refuse"), tasks })).rejects.toThrow(
      "It cannot start.",
    );
  });

  it("gives the results that came before a task that could not be made", async () => {
    function* tasks() {
      yield* range(3).map((id) => ({ id }));
      throw new Error("no more");
    }
    const seen = [];
    const run = async () => {
      for await (const { id } of executor.run({
        kernel: report,
        params: {},
        tasks: tasks(),
        distributed: true,
      }))
        seen.push(id);
    };
    await expect(run()).rejects.toThrow("no more");
    expect(seen).toEqual([0, 1, 2]);
  });

  it("runs no further ahead of its caller than its memory allows", async () => {
    let made = 0;
    function* tasks() {
      for (const id of range(300)) yield { id, bytes: 2 ** 20, made: ++made };
    }
    let [used, ahead] = [0, 0];
    for await (const _ of executor.run({ kernel: report, params: {}, tasks: tasks(), distributed: true }))
      ahead = Math.max(ahead, made - ++used);
    expect(used).toBe(300);
    // A quarter of the limit is 64 of these results, and one bundle of 16 is being handed over.
    expect(ahead).toBeLessThanOrEqual(80);
  });

  it("reads a relative path as this process does", async () => {
    const file = scratch("it's.txt");
    writeFileSync(file, "text");
    const [{ text }] = await collect(executor, { tasks: [{ file: relative(process.cwd(), file) }] });
    expect(text).toBe("text");
  });

  it("names a file that the workers cannot see, or see differently", async () => {
    const folder = dirname(scratch());
    writeFileSync(join(folder, "mine.txt"), "text");
    // Below /proc/self, each process has files of its own.
    const descriptor = openSync(folder, "r");
    onTestFinished(() => closeSync(descriptor));
    const file = `/proc/self/fd/${descriptor}/mine.txt`;
    await expect(collect(executor, { tasks: [{ file }] })).rejects.toMatchObject({
      code: "NOT_FOUND",
      file,
      message: expect.stringMatching(
        /Spark worker on .* cannot see this path.*every worker has at the same path/,
      ),
    });
    const changing = join(folder, "changing.txt");
    writeFileSync(changing, "text");
    // The first bundle is stamped before the second task is asked for, and both workers are busy until later.
    function* tasks() {
      yield { file: changing };
      writeFileSync(changing, "longer text");
    }
    const holdWorkers = collect(executor, { tasks: range(2).map((id) => ({ id, wait: 1500 })) });
    await sleep(100);
    await expect(collect(executor, { tasks: tasks() })).rejects.toMatchObject({ code: "STALE_SOURCE" });
    await holdWorkers;
  });

  it("cancels tasks that never end, and frees their cores", async () => {
    const [controller, log] = [new AbortController(), scratch("log")];
    const tasks = range(4).map(() => ({ values: Float64Array.of(1), fail: "hang" }));
    const running = collect(executor, { kernel: scale, params: { factor: 1, log }, tasks }, controller);
    await vi.waitUntil(() => linesOf(log).filter((line) => line === "ran").length === 2, { timeout: 60_000 });
    controller.abort(new Error("enough"));
    await expect(running).rejects.toThrow("enough");
    expect(await collect(executor, { tasks: [{ id: 1 }] })).toMatchObject([{ id: 1 }]);
  });

  it("gives one result for a task that ran twice, and gives up on one that always dies", async () => {
    const log = scratch("log");
    const results = await collect(executor, { tasks: range(6).map((id) => ({ id, log, dies: id === 3 })) });
    expect(results.map(({ id }) => id)).toEqual(range(6));
    expect(linesOf(log).filter((id) => id === "3")).toHaveLength(2);
    const tasks = [{ values: Float64Array.of(1), fail: "exit" }];
    await expect(collect(executor, { kernel: scale, tasks })).rejects.toThrow(
      /Spark gave up.*Node ended with status 3/,
    );
  });

  it("passes settings on, and keeps secret ones off every command line", () => {
    const commands = execFileSync("ps", ["-eww", "-o", "args"], { encoding: "utf8" });
    expect(commands).toContain(`spark.eventLog.dir=${cluster.conf["spark.eventLog.dir"]}`);
    expect(commands).not.toContain("hunter2-for-spark");
  });

  it("finishes a pass in which a worker's machine is lost", async () => {
    const log = scratch("log");
    const tasks = range(12).map((id) => ({ id, log, wait: 100, dies: id === 5 && "machine" }));
    expect((await collect(executor, { tasks })).map(({ id }) => id)).toEqual(range(12));
    await executor.close();
    expect(cluster.history().lostExecutors).toBe(1);
  });
});

describe("starting", () => {
  const conf = { "spark.driver.extraJavaOptions": LIGHT_JVM };
  beforeAll(useInstalledSpark);

  it("takes local-cluster, with pip's Spark found on the PATH, and lets the process end", () => {
    // Its workers keep their files below Spark's home, and ours must stay as it was installed.
    const work = join(process.env.SPARK_HOME, "work");
    const hadWork = existsSync(work);
    onTestFinished(() => hadWork || execFileSync("rm", ["-rf", work]));
    const program = `
      import { Executor, namedKernel } from ${JSON.stringify(new URL("../../dist/index.js", import.meta.url))};
      const spark = { master: "local-cluster[2,1,1024]", conf: ${JSON.stringify(conf)} };
      const pass = { kernel: ${JSON.stringify(report)}, params: {}, tasks: [{ id: 7 }], distributed: true };
      for await (const { id } of new Executor(() => ({ threads: 1, memoryLimit: 1e9, spark })).run(pass)) console.log(id);`;
    const env = { ...process.env, SPARK_HOME: "", PATH: `${dirname(PYTHON)}:${process.env.PATH}` };
    expect(
      execFileSync(process.execPath, ["--input-type=module", "-e", program], { env, encoding: "utf8" }),
    ).toBe("7\n");
  });

  it("says how to get Spark and Java", async () => {
    const executor = executorOf({ master: "local" });
    vi.stubEnv("JAVA_HOME", dirname(scratch()));
    await expect(executor.start()).rejects.toThrow(/Spark needs Java.*Install Java 17/);
    vi.stubEnv("SPARK_HOME", dirname(scratch()));
    await expect(executor.start()).rejects.toThrow(/does not hold Spark.*pip install pyspark/);
    vi.stubEnv("SPARK_HOME", "").stubEnv("PATH", "");
    await expect(executor.start()).rejects.toThrow(/Spark is not installed.*pip install pyspark/);
  });

  it("names a master that does not answer", async () => {
    const server = createServer().listen(0, "127.0.0.1");
    await once(server, "listening");
    const master = `spark://127.0.0.1:${server.address().port}`;
    await once(server.close(), "close");
    await expect(executorOf({ master }).start()).rejects.toThrow(
      `${master} cannot be reached (ECONNREFUSED)`,
    );
    await expect(executorOf({ master: "spark://no-port" }).start()).rejects.toThrow(
      "it has no host and port",
    );
  });

  it("gives Spark's own reason for a master or a setting that it refuses", async () => {
    await expect(executorOf({ master: "cloud", conf }).start()).rejects.toThrow(/Spark stopped.*Master must/);
    const small = { ...conf, "spark.executor.memory": "1m" };
    await expect(executorOf({ master: "local", conf: small }).start()).rejects.toThrow(
      /Spark stopped.*memory/,
    );
    await expect(executorOf({ master: "local", conf: { cores: 2 } }).start()).rejects.toThrow(
      "not a Spark setting",
    );
  });

  it("names a worker that has no Node, or another one", async () => {
    const node = scratch("node");
    const executor = executorOf({ master: "local", conf: { ...conf, "spark.duckomics.node": node } });
    await expect(executor.start()).rejects.toThrow(/cannot start ".*node". Install Node \d+/);
    const pretend = "data:text/javascript,Object.defineProperty(process,'arch',{value:'mips'})";
    writeFileSync(node, `#!/bin/sh\nexec "${process.execPath}" --import "${pretend}" "$@"\n`, {
      mode: 0o755,
    });
    await expect(executor.start()).rejects.toThrow(/has Node \d+ on \w+ mips, and this machine has/);
  });

  it("has Scala sources that the compiler's linter passes", () => {
    const folder = join(REPOSITORY, "packages/core/spark");
    const sources = readdirSync(folder).map((name) => join(folder, name));
    const flags = [
      "-usejavacp",
      "-Xlint",
      "-deprecation",
      "-feature",
      "-Xfatal-warnings",
      "-d",
      scratch("out.jar"),
    ];
    const env = { ...process.env, _JAVA_OPTIONS: LIGHT_JVM };
    const sparkClass = join(process.env.SPARK_HOME, "bin/spark-class");
    expect(
      execFileSync(sparkClass, ["scala.tools.nsc.Main", ...flags, ...sources], { env, encoding: "utf8" }),
    ).toBe("");
  });
});
