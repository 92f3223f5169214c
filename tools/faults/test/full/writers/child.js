// A process that acts on its parent's messages, with a fault at a given step.
import { execFileSync } from "node:child_process";
import { mkdirSync, readSync, rmSync, statfsSync } from "node:fs";
import { leftovers, read, write } from "./actions.js";
import { HALT, withSteps } from "./steps.js";

const die = () => process.kill(process.pid, "SIGKILL");

/** Runs `write` or `read`, and gives its outcome with its steps. The `fault` strikes before step `at`. */
function run({ action, fault, at, delay, ...task }) {
  const controller = new AbortController();
  const cancel = () => controller.abort(new Error("The test's own reason"));
  const steps = [];
  return new Promise((resolve) => {
    const faults = {
      cancel,
      halt: () => resolve({ code: "HALTED", steps }),
      kill(start) {
        // DuckDB's threads carry the step out, while this one only waits.
        if (delay !== undefined) start();
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delay ?? 0);
        die();
      },
      pause() {
        process.send({ code: "PAUSED" });
        readSync(0, Buffer.alloc(1));
      },
    };
    const halted = () => (fault === "halt" && steps.length > at ? HALT : undefined);
    const onStep = (label, start) => {
      // How a stream groups its writes depends on timing, and a step's number must not.
      if (/^writev?$/.test(label) && steps.some((step) => /^writev?$/.test(step))) return halted();
      if (steps.push(label) - 1 === at) faults[fault](start);
      return halted();
    };
    if (at === -1) cancel();
    withSteps(task.folder, onStep, () =>
      ({ read, write })[action]({ ...task, signal: controller.signal }),
    ).then((outcome) => resolve({ ...outcome, steps }));
  });
}

const REQUESTS = {
  run,
  leftovers,

  empty({ folder }) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
  },

  /** Resizes the small disk that the parent mounted for this process, and gives the pages in use. */
  leaveFree({ disk, pages }) {
    const { blocks, bfree, bsize } = statfsSync(disk);
    execFileSync("mount", ["-o", `remount,size=${Math.max(1, blocks - bfree + pages) * bsize}`, disk]);
    return blocks - bfree;
  },
};

process.on("message", async ({ request, ...details }) => {
  process.send({ result: await REQUESTS[request](details) });
});
