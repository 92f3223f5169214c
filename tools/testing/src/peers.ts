import { execFile } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const REPOSITORY: string = fileURLToPath(new URL("../../..", import.meta.url));

/** The interpreter that `npm run setup:peers` gives the Python peers to. */
export const PYTHON: string = join(REPOSITORY, ".venv", "bin", "python");

/** Runs a program without a shell and gives its standard output. A non-zero exit rejects. */
export async function runProgram(program: string, args: readonly string[] = []): Promise<string> {
  const { stdout } = await promisify(execFile)(program, args, { maxBuffer: 2 ** 29 });
  return stdout;
}
