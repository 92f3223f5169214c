// Loaded into the Node processes of a test's Spark cluster. It strikes once for each kernel that SABOTAGE names, when a
// bundle's work is done and its reply is about to be sent, so that the work has to be done again.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { Deserializer } from "node:v8";

const { marks, dieAfter = [], loseMachineAfter, hangAfter } = JSON.parse(process.env.SABOTAGE);
const kernels = new Map();
let pass = null;

const { readValue } = Deserializer.prototype;
Deserializer.prototype.readValue = function () {
  const value = readValue.call(this);
  if (value?.open) pass = value.pass;
  if (value?.runtime) kernels.set(pass, value.kernel?.name);
  return value;
};

function isFirstFor(kernel) {
  try {
    mkdirSync(join(marks, kernel));
    return true;
  } catch {
    return false;
  }
}

const { cork } = process.stdout;
process.stdout.cork = function () {
  const kernel = kernels.get(pass);
  if (dieAfter.includes(kernel) && isFirstFor(kernel)) process.kill(process.pid, "SIGKILL");
  // The test's workers each lead a process group, which holds their executor and this process.
  if (kernel && kernel === loseMachineAfter && isFirstFor(kernel)) process.kill(0, "SIGKILL");
  if (kernel && kernel === hangAfter && isFirstFor(kernel)) for (;;);
  cork.call(this);
};
