import { runProgram } from "@duckomics/testing";

const MEMORY_CAP_BYTES = 2 ** 30;
/** Processor time, which a busy machine does not stretch as it does the clock's. */
const TIME_CAP_SECONDS = 20;

export interface Outcome {
  /** The error's code, or "OK" if the work finished. */
  code: string;
  message: string;
}

/**
 * Runs `work`, JavaScript that sees the facade as `duckomics` and `args` as an array, in a process whose
 * memory and processor time the kernel caps. A process that passes either cap dies, and that rejects.
 */
export async function underCap(work: string, ...args: string[]): Promise<Outcome> {
  const program = `
    import * as duckomics from ${JSON.stringify(new URL("../node_modules/duckomics/dist/index.js", import.meta.url))};
    const args = process.argv.slice(1);
    duckomics.configure({ threads: 2, memoryLimit: "400MB" });
    const outcome = await (async () => { ${work} })().then(
      () => ({ code: "OK", message: "" }),
      (error) => ({ code: error.code ?? error.name, message: error.message }),
    );
    console.log(JSON.stringify(outcome));`;
  const caps = [`--data=${MEMORY_CAP_BYTES}`, `--cpu=${TIME_CAP_SECONDS}`, "--core=0"];
  const node = [process.execPath, "--input-type=module", "--eval", program];
  return JSON.parse(await runProgram("prlimit", [...caps, ...node, "--", ...args]));
}
