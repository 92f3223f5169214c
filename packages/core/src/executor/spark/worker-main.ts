// The entry point of a Node process that a Spark executor starts. It answers on standard output until its input ends.
import { Console } from "node:console";
import { existsSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { serialize } from "node:v8";
import { DuckomicsError } from "../../errors.js";
import { type Runner, startKernel } from "../kernel.js";
import { packError } from "../messages.js";
import { checkVisible } from "./shared-files.js";
import {
  type Bundle,
  type BundleReply,
  deserialize,
  MessageReader,
  type PassStart,
  RUNTIME,
  writeMessage,
} from "./wire.js";

const [codeFolder] = process.argv.slice(2);
const input = new MessageReader(process.stdin);
const passes = new Map<number, { readonly cwd: string; readonly runner?: Runner }>();
// What a kernel prints belongs in the executor's log.
globalThis.console = new Console(process.stderr);

for (;;) {
  const reply = await run(await receive<Bundle>());
  writeMessage(process.stdout, [serialize(reply)]);
}

async function receive<T>(): Promise<T> {
  const message = await input.message();
  return message ? deserialize(message[1]) : process.exit(0);
}

async function run({ pass, open, files, tasks }: Bundle): Promise<BundleReply> {
  for (const [id, { runner }] of passes) {
    if (open.includes(id)) continue;
    passes.delete(id);
    runner?.close();
  }
  const results: unknown[] = [];
  try {
    const known = passes.get(pass);
    const start = known ? undefined : await askForParams();
    const cwd = (known ?? (start as PassStart)).cwd;
    process.chdir(existsSync(cwd) ? cwd : codeFolder);
    files.forEach(checkVisible);
    const runner = start ? await startPass(start) : known?.runner;
    passes.set(pass, { cwd, runner });
    const began = performance.now();
    for (const task of tasks) {
      results.push(await runner?.run(deserialize(task)));
      // Node frees the buffers of native addons, such as zstd's, only between turns of the event loop.
      await nextTurn();
    }
    return { results, seconds: (performance.now() - began) / 1000 };
  } catch (error) {
    return { results, failure: packError(error), seconds: 0 };
  }
}

function askForParams(): Promise<PassStart> {
  writeMessage(process.stdout, []);
  return receive();
}

async function startPass({ kernel, params, runtime }: PassStart): Promise<Runner | undefined> {
  if (runtime !== RUNTIME)
    throw new DuckomicsError(
      "UNSUPPORTED",
      `The Spark worker on ${hostname()} has ${RUNTIME}, and this machine has ${runtime}.`,
      {
        remedy: "Install the same on both, or name the workers' Node with the setting spark.duckomics.node.",
      },
    );
  return (
    kernel && startKernel({ ...kernel, module: pathToFileURL(join(codeFolder, kernel.module)).href }, params)
  );
}
