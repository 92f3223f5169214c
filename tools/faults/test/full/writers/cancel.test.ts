import { readdirSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { leftovers, read } from "./actions.js";
import { NEW } from "./data.js";
import { EVERY_WRITER, placingSteps, someSteps, startChild, useWriters } from "./harness.js";

const { scratch, prepare, digestAfter } = useWriters();
const temporary = scratch();
const child = startChild(temporary, afterAll);

const BEFORE_THE_CALL = -1;
const lastWriteOf = (steps) =>
  steps.findLastIndex(
    (label) => /^(COPY|CALL|COMMENT|MERGE|write|appendFile)/.test(label) && !label.endsWith(".lock"),
  );

test.for(EVERY_WRITER.filter(({ takesNoSignal }) => !takesNoSignal))(
  "$writer, cancelled",
  async ({ writer, extends: isExtending }) => {
    const [old, fresh] = [await digestAfter(writer), await digestAfter(writer, NEW)];
    const { steps } = await child.write({ writer, folder: await prepare(writer), version: NEW });
    const [placing] = placingSteps(steps);
    const lastWrite = lastWriteOf(steps);
    const moments = new Set([
      BEFORE_THE_CALL,
      steps.indexOf("ATTACH"),
      ...someSteps(writer, steps.slice(0, lastWrite)),
      lastWrite,
    ]);

    // A cancelled write changes nothing, so one folder serves for all.
    const task = { writer, folder: await prepare(writer), version: NEW };
    for (const at of moments) {
      const step = `before step ${at}, ${steps[at]}`;
      expect(await child.write({ ...task, fault: "cancel", at }), step).toMatchObject({ code: "CANCELLED" });
      expect(await leftovers(task), step).toEqual([]);
      expect(await read(task), step).toEqual({ code: old });
    }
    // Too late to stop it, and then it must not claim to have stopped.
    expect(await child.write({ ...task, fault: "cancel", at: placing })).toMatchObject({ code: "OK" });
    expect(await read(task)).toEqual({ code: fresh });

    if (isExtending) return;
    const intoNothing = async (fault) => {
      const folder = await prepare(writer, { isEmpty: true });
      return {
        ...(await child.write({ writer, folder, version: NEW, ...fault })),
        left: readdirSync(folder),
      };
    };
    const at = lastWriteOf((await intoNothing()).steps);
    expect(await intoNothing({ fault: "cancel", at })).toMatchObject({ code: "CANCELLED", left: [] });
  },
);

test("the process can exit after all that, and leaves no temporary files", async () => {
  await child.write({ writer: "frame.writeCSV", folder: await prepare("frame.writeCSV"), version: NEW });
  expect([await child.finish(), readdirSync(temporary)]).toEqual([0, []]);
});
