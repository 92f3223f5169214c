// Aborts come from a timer, as a user's do, so work that never lets the event loop turn would not see them.
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { useScratch } from "@duckomics/testing";
import { randomLcg } from "d3-random";
import * as dk from "duckomics";
import { expect, test } from "vitest";
import { experimentOf, simulatedCounts } from "../analyze/support.js";

const scratch = useScratch();
dk.configure({ threads: 2 });
const random = randomLcg(1);
const noise = (length: number) => new Float64Array(length).map(() => random());
const dense = (rows: number, cols: number) => dk.DuckDBMatrix.fromDense(noise(rows * cols), [rows, cols]);
/** A worker's port keeps the process alive only while the worker has a task. */
const busyWorkers = () => process.getActiveResourcesInfo().filter((kind) => kind === "MessagePort").length;

/** Aborts once `isDue` holds, and checks that little follows. Gives the number of workers that were busy then. */
async function expectStops(
  work: (options: dk.RunOptions) => Promise<unknown>,
  isDue: (stage: string) => unknown,
) {
  const [controller, reason, idle] = [new AbortController(), new Error("enough"), busyWorkers()];
  let [stage, laterSteps, busy] = ["", 0, 0];
  const onProgress = (progress: dk.Progress) => {
    stage = progress.stage;
    if (controller.signal.aborted) laterSteps++;
  };
  const timer = setInterval(() => {
    if (controller.signal.aborted || !isDue(stage)) return;
    busy = busyWorkers() - idle;
    controller.abort(reason);
  }, 1);
  const outcome = await work({ signal: controller.signal, onProgress }).then(
    () => "finished",
    (error) => error,
  );
  clearInterval(timer);
  expect(outcome).toBe(reason);
  expect(busyWorkers()).toBeLessThanOrEqual(idle);
  await sleep(20);
  // The tasks in flight may end.
  expect(laterSteps).toBeLessThanOrEqual(4);
  return busy;
}

test("an SVD on the main thread", async () => {
  const matrix = dense(500, 500);
  await expectStops(
    (run) => matrix.svd(60, run),
    (stage) => stage === "Finding singular vectors",
  );
});

test("an SVD in workers", async () => {
  const matrix = dense(1200, 1200);
  const isDue = (stage: string) => stage === "Finding singular vectors" && busyWorkers() > 0;
  expect(await expectStops((run) => matrix.svd(60, run), isDue)).toBeGreaterThan(0);
});

test("a reduction over a trillion absent elements", async () => {
  const empty = dk.DuckDBMatrix.fromCoo({ shape: [1e6, 1e6], rows: [], cols: [], values: [] });
  const centred = empty.sub({ rows: noise(1e6) });
  let ticks = 0;
  await expectStops(
    (run) => centred.colMins(run),
    () => ++ticks > 20,
  );
});

test("a search for neighbours", async () => {
  const points = dk.Embedding.fromDense(noise(200_000 * 10), [200_000, 10]);
  const isDue = (stage: string) => stage === "Finding neighbours";
  expect(
    await expectStops((run) => dk.buildKNNGraph(points, { ...run, exact: true }), isDue),
  ).toBeGreaterThan(0);
});

test("clustering", async () => {
  const ends = () => Int32Array.from(noise(1e6), (value) => value * 2e5);
  const graph = new dk.Graph({ from: ends(), to: ends() }, 2e5);
  await expectStops(
    (run) => dk.clusterGraph(graph, run),
    (stage) => stage === "Clustering",
  );
});

test.each([
  ["t-tests", dk.pairwiseTTests, "Scanning an array"],
  ["scores", dk.scoreMarkers, "Ranking the cells"],
  [
    "rank tests",
    (values, options) => dk.findMarkers(values, { ...options, testType: "wilcox" }),
    "Ranking the cells",
  ],
])("markers by %s", async (_, method, due) => {
  const [values, groups] = [dense(300, 400), Array.from({ length: 400 }, (_, cell) => cell % 100)];
  await expectStops(
    (run) => method(values, { ...run, groups }),
    (stage) => stage === due,
  );
});

test.each(["Quality control", "Finding singular vectors", "Clustering", "Finding markers"])(
  "analyze at the stage %s, which leaves nothing",
  async (due) => {
    const [input, out] = [experimentOf(simulatedCounts()), scratch()];
    await expectStops(
      (run) => dk.analyze(input, out, run),
      (stage) => stage === due,
    );
    expect(existsSync(out)).toBe(false);
  },
);
