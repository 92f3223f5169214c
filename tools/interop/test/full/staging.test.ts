import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { useScratch } from "@duckomics/testing";
import { runPython } from "@duckomics/testing/python";
import { expect, it } from "vitest";

const scratch = useScratch();
const write = (target: string, inside: string) =>
  runPython([
    "-c",
    `import os, sys
from pathlib import Path
from duckomics.staging import staged_folder
with staged_folder(Path(sys.argv[1])) as stage:
    (stage / "data").touch()
    ${inside}`,
    target,
  ]);

it("a killed writer leaves no target, and the next one clears its folder but not a live writer's", async () => {
  const target = scratch("first");
  await expect(write(target, "os.kill(os.getpid(), 9)")).rejects.toThrow(/SIGKILL/);
  expect(readdirSync(dirname(target))).toEqual([expect.stringMatching(/^\.duckomics-/)]);

  await write(target, `with staged_folder(stage.with_name("second")): pass`);
  expect(readdirSync(dirname(target), { recursive: true }).sort()).toEqual(["first", "first/data", "second"]);
});
