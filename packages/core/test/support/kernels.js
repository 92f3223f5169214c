import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { threadId } from "node:worker_threads";
import { DuckomicsError } from "../../dist/index.js";

export const scale = ({ factor, log }, scope) => {
  if (log) scope.onClose(() => appendFileSync(log, "closed\n"));
  if (log) appendFileSync(log, "started\n");
  return async ({ values, wait = 0, fail }) => {
    await sleep(wait);
    if (log) appendFileSync(log, "ran\n");
    if (fail === "ours")
      throw new DuckomicsError("INVALID_INPUT", "it is wrong.", {
        file: "f",
        line: values[0],
        remedy: "Mend it.",
      });
    if (fail === "system")
      throw Object.assign(new RangeError("no room"), { code: "ENOSPC", syscall: "write" });
    if (fail === "exit") process.exit(3);
    while (fail === "hang");
    return { values: values.map((value) => value * factor), received: values.buffer.byteLength, threadId };
  };
};

export function count(start) {
  let total = start;
  return (step) => {
    total += step;
    return total;
  };
}

export function refuse() {
  throw new DuckomicsError("UNSUPPORTED", "It cannot start.");
}

/** Says where it ran. With `dies`, the first attempt ends its process, or its whole process group, after the work. */
export const report = (params) => {
  console.log("A kernel may print.");
  return async ({ id, file, log, wait = 0, bytes = 0, dies }) => {
    if (log) appendFileSync(log, `${id}\n`);
    await sleep(wait);
    const text = file && readFileSync(file, "utf8");
    if (dies && !existsSync(`${log}.${id}`)) {
      appendFileSync(`${log}.${id}`, "");
      process.kill(dies === "machine" ? 0 : process.pid, "SIGKILL");
    }
    return { id, text, params, pid: process.pid, module: import.meta.url, filler: new Uint8Array(bytes) };
  };
};
