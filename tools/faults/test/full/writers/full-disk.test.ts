import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { NEW, OLD } from "./data.js";
import { EVERY_WRITER, someSteps, startChild, useWriters } from "./harness.js";
import { canMount, onSmallDisks } from "./small-disk.js";

const { scratch, digestAfter } = useWriters();
const [disk, temporary] = [scratch("disk"), scratch("temporary")];
const PLENTY = 16_384;

describe.skipIf(!canMount)("on a full disk", () => {
  const child = canMount && startChild(temporary, afterAll, onSmallDisks("64m", disk, temporary));

  const leaveFree = (place, pages) => child.ask("leaveFree", { disk: place, pages });

  test.for(EVERY_WRITER)("$writer keeps the old data and names the cause", async ({ writer, isDatabase }) => {
    const [old, fresh] = [await digestAfter(writer), await digestAfter(writer, NEW)];
    const task = { writer, folder: join(disk, "case"), version: NEW };
    async function restart() {
      await child.ask("empty", task);
      expect(await child.write({ ...task, version: OLD })).toMatchObject({ code: "OK" });
    }
    async function writeWith(place, pages) {
      await leaveFree(place, pages);
      const { code, message } = await child.write(task).finally(() => leaveFree(place, PLENTY));
      const where = `${pages} pages free in ${place}: ${message}`;
      if (code === "OK") {
        expect((await child.read(task)).code, where).toBe(fresh);
        await restart();
        return false;
      }
      expect.soft(`${code} ${message}`, where).toMatch(/^IO .*(disk is full|no space left)/is);
      expect.soft(message, where).toContain(place);
      expect.soft(message, where).not.toContain(".duckomics-");
      expect((await child.read(task)).code, where).toBe(old);
      // A commit that fails may have gone through, so it takes the next one to clear its files.
      if (isDatabase) expect(await child.write(task), where).toMatchObject({ code: "OK" });
      expect.soft(await child.ask("leftovers", { ...task, hasCrashed: true }), where).toEqual([]);
      if (isDatabase) await restart();
      return true;
    }

    await restart();
    expect(await child.write(task)).toMatchObject({ code: "OK" });
    const needed = await leaveFree(disk, PLENTY);
    await restart();
    expect(await writeWith(disk, 0)).toBe(true);
    // The last page is where a footer, or what a library writes as it closes, is lost.
    for (const pages of new Set([...someSteps(writer, Array(needed)), needed - 1]))
      await writeWith(disk, pages);
    // Most writers need no temporary files.
    for (let pages = 0; await writeWith(temporary, pages); pages = 2 * pages + 1);
  });
});
