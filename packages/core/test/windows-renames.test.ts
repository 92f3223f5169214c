// Atomic output on a file system that follows Windows' rules for MoveFileEx: a folder is never replaced, and nothing
// is moved or replaced while it, or a file below it, is open.
import fs, { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { dirname, join } from "node:path";
import { useScratch } from "@duckomics/testing";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { writeAtomically } from "../src/output/atomic-output.js";
import { writeFileSet } from "../src/output/file-set.js";
import { renamePath } from "../src/output/rename.js";

const windows = { refuses: (_from: string, _to: string): boolean => false };
const { renameSync } = fs;
fs.renameSync = (from, to) => {
  if (fs.statSync(to, { throwIfNoEntry: false })?.isDirectory() || windows.refuses(from, to))
    throw Object.assign(new Error("EPERM: operation not permitted, rename"), {
      code: "EPERM",
      errno: -4048,
      syscall: "rename",
      path: from,
      dest: to,
    });
  renameSync(from, to);
};
syncBuiltinESMExports();

const scratch = useScratch();
const { platform } = process;
let folder: string;
beforeEach(() => {
  folder = scratch("out");
  mkdirSync(folder);
  windows.refuses = () => false;
  Object.defineProperty(process, "platform", { value: "win32" });
  vi.spyOn(Atomics, "wait").mockReturnValue("timed-out");
});
afterEach(() => {
  Object.defineProperty(process, "platform", { value: platform });
  vi.restoreAllMocks();
});

const read = (...path) => readFileSync(join(folder, ...path), "utf8");
const FOLDER = { kind: "folder", overwrite: true, foreignEntries: async () => [] } as const;
const OUTPUTS = {
  file: {
    write: (text) =>
      writeAtomically(join(folder, "a"), { kind: "file", overwrite: true }, async (file) =>
        writeFileSync(file, text),
      ),
    content: () => [read("a")],
  },
  folder: {
    write: (text) =>
      writeAtomically(join(folder, "a"), FOLDER, async (staging) =>
        writeFileSync(join(staging, "part"), text),
      ),
    content: () => [read("a", "part")],
  },
  "set of files": {
    write: (text) =>
      writeFileSet([join(folder, "a"), join(folder, "b")], { overwrite: true }, async (files) => {
        for (const file of files) writeFileSync(file, text);
      }),
    content: () => [read("a"), read("b")],
  },
};
const hidden = () => readdirSync(folder).filter((name) => name.startsWith("."));

it.each(Object.entries(OUTPUTS))(
  "a %s is replaced though a scanner holds up each rename",
  async (_, { write, content }) => {
    await write("old");
    let attempts = 0;
    windows.refuses = () => ++attempts % 4 !== 0;
    await write("new");
    expect([new Set(content()), hidden()]).toEqual([new Set(["new"]), []]);
    expect(attempts).toBeGreaterThan(3);
  },
);

it.each(Object.entries(OUTPUTS))(
  "a %s stays whole if the old or the new is kept open",
  async (_, { write, content }) => {
    await write("old");
    const target = join(folder, "a");
    const holdsOld = (from, to) => from === target || to === target;
    const holdsNew = (from, to) => to === target && !from.endsWith("old");
    for (const refuses of [holdsOld, holdsNew]) {
      windows.refuses = refuses;
      await expect(write("new")).rejects.toMatchObject({
        code: "IO",
        file: target,
        problem: expect.stringContaining("open in a program"),
      });
      expect([new Set(content()), hidden()]).toEqual([new Set(["old"]), []]);
    }
  },
);

it("an empty folder is replaced, and one that holds something is not", async () => {
  mkdirSync(join(folder, "a"));
  await OUTPUTS.folder.write("first");
  mkdirSync(join(folder, "b"));
  expect(() => renamePath(join(folder, "b"), join(folder, "a"))).toThrow(/ENOTEMPTY/);
  expect(read("a", "part")).toBe("first");
});

it("a folder that cannot be put back at once is put back by the next write", async () => {
  await OUTPUTS.folder.write("old");
  windows.refuses = (_, to) => to === join(folder, "a");
  await expect(OUTPUTS.folder.write("new")).rejects.toMatchObject({ code: "IO" });
  windows.refuses = () => false;
  await expect(
    writeAtomically(join(folder, "a"), { ...FOLDER, overwrite: false }, async () => undefined),
  ).rejects.toMatchObject({ code: "TARGET_EXISTS" });
  expect(read("a", "part")).toBe("old");
});

it("the old files of a set are kept, and named, if they cannot be put back", async () => {
  await OUTPUTS["set of files"].write("old");
  windows.refuses = (_, to) => dirname(to) === folder;
  const { remedy } = await OUTPUTS["set of files"].write("new").catch((error) => error);
  const kept = hidden().map((name) => join(name, "old"));
  expect(kept.map((file) => read(file))).toEqual(["old", "old"]);
  for (const file of kept) expect(remedy).toContain(file);
});
