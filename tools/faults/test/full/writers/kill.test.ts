import { readdirSync } from "node:fs";
import { Session } from "duckomics";
import { expect, onTestFinished, test } from "vitest";
import { leftovers, read, write } from "./actions.js";
import { NEW, RIVAL } from "./data.js";
import { EVERY_WRITER, placingSteps, someSteps, startChild, useWriters } from "./harness.js";

const { scratch, prepare, digestAfter } = useWriters();

// Starting a process costs more than most writes. So each one halts several writes, each in a folder of its own and
// at another step, and then dies in the middle of one more.
test.for(EVERY_WRITER)("$writer, killed", async ({ writer, extends: isExtending, isDatabase }) => {
  const temporary = scratch();
  const child = startChild(temporary, onTestFinished);
  const cases = [];
  const strike = async (details, steps, fault) => {
    const task = { writer, folder: await prepare(writer, details), version: NEW };
    const { code } = await child.write({ ...task, ...fault });
    cases.push({ task, ...details, step: `before step ${fault.at}, ${steps[fault.at]}` });
    return code;
  };

  let steps = [];
  for (const isEmpty of isExtending ? [false] : [true, false]) {
    ({ steps } = await child.write({ writer, folder: await prepare(writer, { isEmpty }), version: NEW }));
    const placing = placingSteps(steps);
    expect(placing).not.toEqual([]);
    const moments = isEmpty ? someSteps(writer, steps).filter((_, i) => i % 2) : someSteps(writer, steps);
    if (!isEmpty) moments.push(placing[0], placing.at(-1) + 1);
    for (const at of new Set(moments.filter((step) => step < steps.length - 1))) {
      expect(await strike({ isEmpty }, steps, { fault: "halt", at })).toBe("HALTED");
    }
  }
  // Between the two renames of a folder, or else within DuckDB's last write.
  const placing = placingSteps(steps);
  const native = steps.findLastIndex((label) => /^(COPY|COMMIT)/.test(label));
  const moment =
    placing.length === 2 || native < 0 ? { at: placing.at(-1) } : { at: native, delay: native % 5 };
  expect(await strike({}, steps, { fault: "kill", ...moment })).toBe("SIGKILL");
  const visible = (folder) => readdirSync(folder).filter((name) => !name.startsWith("."));
  if (placing.length === 2 && !isDatabase) expect(visible(cases.at(-1).task.folder)).toEqual([]);
  const hidden = (folder) => readdirSync(folder, { recursive: true }).filter((path) => /(^|\/)\./.test(path));
  if (!isDatabase || writer.startsWith("ducklakeLoadVcf"))
    expect(cases.flatMap(({ task }) => hidden(task.folder))).not.toEqual([]);

  const [old, fresh] = [await digestAfter(writer), await digestAfter(writer, NEW)];
  expect(old).not.toBe(fresh);
  for (const { task, isEmpty, step } of cases) {
    const found = await read(task);
    expect(isEmpty ? [fresh, "NOT_FOUND", "INCOMPLETE", "ENOENT"] : [old, fresh], step).toContain(found.code);
    expect(await write({ ...task, version: RIVAL }), step).toEqual({ code: "OK" });
    const expected = await digestAfter(writer, ...(found.code === fresh ? [NEW] : []), RIVAL);
    expect(await read(task), step).toEqual({ code: expected });
    expect(await leftovers({ ...task, hasCrashed: true }), step).toEqual([]);
  }

  const next = new Session({ tempDirectory: temporary });
  next.tempPath();
  await next.close();
  await expect.poll(() => readdirSync(temporary), { timeout: 30_000 }).toEqual([]);
});
