import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, describe, expect, test } from "vitest";
import { leftovers, read, write } from "./actions.js";
import { NEW, RIVAL } from "./data.js";
import { EVERY_WRITER, placingSteps, someSteps, startChild, useWriters } from "./harness.js";
import { WRITERS } from "./table.js";

const { scratch, prepare, digestAfter } = useWriters();
const child = startChild(scratch(), afterAll);

/** Pauses the child before a step, does the work meanwhile, and gives both outcomes. */
async function interleave(started, work, patience) {
  expect(await started).toEqual({ code: "PAUSED" });
  const working = work();
  // The work may rightly wait for the child.
  await Promise.race([working, sleep(patience, undefined, { ref: false })]);
  return [await child.resume(), await working];
}

/** Twice as long as the work takes undisturbed, so that it is over by then unless it waits. */
async function withPatience(work) {
  const start = performance.now();
  const { steps } = await work();
  return { steps, patience: Math.min(1500, 2 * (performance.now() - start)) };
}

/** The output holds the work of just those writers that reported success, and at least one did. */
async function expectWinners(task, outcomes, step) {
  const winners = [NEW, RIVAL].filter((_, i) => outcomes[i].code === "OK");
  expect(winners, step).not.toEqual([]);
  for (const { code, message } of outcomes) {
    if (code !== "OK") expect(`${code} ${message}`, step).toMatch(REFUSAL);
  }
  const { code } = await read(task);
  const orders = [winners, winners.toReversed()];
  if (WRITERS[task.writer].mayDropRival) orders.push(...winners.map((version) => [version]));
  const allowed = [];
  for (const order of orders)
    if (!allowed.includes(code)) allowed.push(await digestAfter(task.writer, ...order));
  expect(allowed, step).toContain(code);
  expect(await leftovers(task), step).toEqual([]);
}

const REFUSAL =
  /^STALE_SOURCE|^TARGET_EXISTS .*(already exists|another writer)|^IO .*Could not set lock|Unique file handle conflict/;

describe.for(EVERY_WRITER)(
  "$writer",
  ({ writer, extends: isExtending, isExclusive, isDatabase, hasNoReader }) => {
    test("meets a second writer in its process", async () => {
      const task = {
        writer,
        folder: await prepare(writer, { isEmpty: !isExtending }),
        overwrite: Boolean(isExtending),
      };
      const outcomes = await Promise.all([NEW, RIVAL].map((version) => write({ ...task, version })));
      await expectWinners(task, outcomes);
      if (!isExtending) expect(outcomes.map(({ code }) => code).sort()).toEqual(["OK", "TARGET_EXISTS"]);
    });

    test("meets a writer in another process", async () => {
      const folder = await prepare(writer);
      const { steps, patience } = await withPatience(() => child.write({ writer, folder, version: NEW }));
      for (const at of new Set([...someSteps(writer, steps).slice(1), ...placingSteps(steps)])) {
        const task = { writer, folder: await prepare(writer) };
        const started = child.write({ ...task, version: NEW, fault: "pause", at });
        const outcomes = await interleave(started, () => write({ ...task, version: RIVAL }), patience);
        await expectWinners(task, outcomes, `before step ${at}, ${steps[at]}`);
      }
    });

    if (isExclusive || hasNoReader) return;

    test("is read while it overwrites", async () => {
      const allowed = [await digestAfter(writer), await digestAfter(writer, NEW), "STALE_SOURCE"];
      const folder = await prepare(writer);
      const { steps } = await child.read({ writer, folder });
      // The reader stands still, and the whole write happens.
      for (const at of someSteps(writer, steps)) {
        const task = { writer, folder: await prepare(writer) };
        const started = child.read({ ...task, fault: "pause", at });
        const [found, written] = await interleave(started, () => write({ ...task, version: NEW }), 60_000);
        expect(written).toEqual({ code: "OK" });
        expect.soft(allowed, `before step ${at}, ${steps[at]}: ${found.message}`).toContain(found.code);
      }
      // The writer stands still at its last step, which for a folder is between its two renames.
      const at = placingSteps((await child.write({ writer, folder, version: NEW })).steps).at(-1);
      const task = { writer, folder: await prepare(writer) };
      const started = child.write({ ...task, version: NEW, fault: "pause", at });
      const [written, found] = await interleave(started, () => read(task), isDatabase ? 1000 : 100);
      expect(written.code).toBe("OK");
      expect(allowed, found.message).toContain(found.code);
    });
  },
);

test("a new streamed table that is overwritten midway puts no part into its successor", async () => {
  const writer = "writeStreamingResource";
  const { steps } = await child.write({
    writer,
    folder: await prepare(writer, { isEmpty: true }),
    version: NEW,
  });
  const task = { writer, folder: await prepare(writer, { isEmpty: true }) };
  const started = child.write({ ...task, version: NEW, fault: "pause", at: steps.lastIndexOf("COPY") });
  const outcomes = await interleave(started, () => write({ ...task, version: RIVAL }), 60_000);
  expect(outcomes.map(({ code }) => code)).toEqual(["STALE_SOURCE", "OK"]);
  await expectWinners(task, outcomes);
});

test("of two processes that load one file into a lake at once, one is refused", async () => {
  const writer = "ducklakeLoadVcf in partitions";
  const { steps } = await child.write({ writer, folder: await prepare(writer), version: NEW });
  const task = { writer, folder: await prepare(writer), version: NEW };
  const started = child.write({ ...task, fault: "pause", at: steps.indexOf("COMMIT") });
  const outcomes = await interleave(started, () => write(task), 3000);
  expect(outcomes.map(({ code }) => code).sort()).toEqual(["OK", "TARGET_EXISTS"]);
  expect(await read(task)).toEqual({ code: await digestAfter(writer, NEW) });
  expect(await leftovers(task)).toEqual([]);
});
