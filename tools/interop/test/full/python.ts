import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { REPOSITORY, runProgram } from "@duckomics/testing";
import { runPython } from "@duckomics/testing/python";

/** Whatever a script printed as JSON. */
export type Printed = ReturnType<typeof JSON.parse>;

/** Runs a script of the folder `python`, and parses what it prints. */
export async function runScript(name: string, ...args: string[]) {
  return JSON.parse(await runPython([fileURLToPath(new URL(`python/${name}`, import.meta.url)), ...args]));
}

/** Runs the command line, which rejects if it fails. */
export const duckomics = (...args: string[]) =>
  runProgram(process.execPath, [join(REPOSITORY, "packages", "integration", "bin", "duckomics.js"), ...args]);
