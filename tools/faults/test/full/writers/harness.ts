import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { useScratch } from "@duckomics/testing";
import { beforeAll, expect } from "vitest";
import { read, write } from "./actions.js";
import { OLD, saveInputs } from "./data.js";
import { convertInputs, WRITERS } from "./table.js";

/** How many moments of a writer each fault is tried at, besides those at which its output is put in place. */
const MOMENTS = Number(process.env.DUCKOMICS_FAULT_MOMENTS ?? 2);

export const EVERY_WRITER = Object.entries(WRITERS).map(([writer, traits]) => ({ ...traits, writer }));

/** Call once at the top of a test file. */
export function useWriters() {
  const scratch = useScratch();
  process.env.FAULT_INPUTS = scratch("inputs");
  beforeAll(() => {
    saveInputs(process.env.FAULT_INPUTS);
    return convertInputs();
  });

  async function writtenAnew(writer, versions) {
    const folder = dirname(scratch());
    for (const version of versions) expect(await write({ writer, folder, version })).toEqual({ code: "OK" });
    return folder;
  }

  const models = new Map();
  function model(writer, versions) {
    const key = JSON.stringify([writer, versions]);
    if (!models.has(key)) models.set(key, writtenAnew(writer, versions));
    return models.get(key);
  }

  return {
    scratch,

    /** A new folder with the writer's old data, or with none. */
    async prepare(writer, { isEmpty = false } = {}) {
      // A lake records where its files are, so it cannot be copied.
      if (isEmpty || WRITERS[writer].isDatabase) return writtenAnew(writer, isEmpty ? [] : [OLD]);
      const folder = dirname(scratch());
      cpSync(await model(writer, [OLD]), folder, { recursive: true });
      return folder;
    },

    /** What `read` gives once the versions are written over the old data, in turn and without a fault. */
    async digestAfter(writer, ...versions) {
      const all = [OLD, ...versions];
      const folder = await model(writer, WRITERS[writer].extends ? all : all.slice(-1));
      const { code, message } = await read({ writer, folder });
      expect(message).toBeUndefined();
      return code;
    },
  };
}

/** The steps that make the output visible, or commit it. */
export function placingSteps(steps) {
  const placing = /^COMMIT|^(rename|link) (out[^/ ]* |\S+ out[^/]*$|\S+ out\/datapackage.json$)/;
  return steps.flatMap((label, at) => (placing.test(label) ? [at] : []));
}

/** Seeded by the writer's name: one moment from each of some equal stretches of the steps. */
export function someSteps(writer, steps, count = MOMENTS) {
  const wanted = Math.min(steps.length, WRITERS[writer].isSlow ? Math.ceil(count / 2) : count);
  const offset = (([...writer].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) * 0.618) % 1) * 0.999;
  return Array.from({ length: wanted }, (_, i) => Math.floor(((i + offset) * steps.length) / wanted));
}

/** Starts child.js, which is killed at the `end` of the test or file. `prefix` is a command to start it through. */
export function startChild(temporary, end, prefix = []) {
  mkdirSync(temporary, { recursive: true });
  const [program, ...args] = [
    ...prefix,
    process.execPath,
    fileURLToPath(new URL("child.js", import.meta.url)),
  ];
  const child = spawn(program, args, {
    stdio: ["pipe", "inherit", "inherit", "ipc"],
    env: { ...process.env, TMPDIR: temporary },
  });
  const ended = once(child, "exit").then(([status, signal]) => signal ?? status);
  const kill = () => {
    child.kill("SIGKILL");
    return ended;
  };
  end(kill);
  const reply = () =>
    Promise.race([
      once(child, "message").then(([message]) => ("code" in message ? message : message.result)),
      ended.then((code) => ({ code })),
    ]);
  const ask = (request, details) => {
    child.send({ request, ...details });
    return reply();
  };
  return {
    ask,
    write: (task) => ask("run", { action: "write", ...task }),
    read: (task) => ask("run", { action: "read", ...task }),
    resume() {
      child.stdin.write("\n");
      return reply();
    },
    /** Gives the exit status, once nothing keeps the process alive. */
    finish() {
      child.disconnect();
      return ended;
    },
  };
}
