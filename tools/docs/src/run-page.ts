import { execFile } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { REPOSITORY } from "@duckomics/testing/peers";
import ts from "typescript";
import type { Page } from "./pages.js";

const HERE = join(REPOSITORY, "tools", "docs");

/** Saves a page's code where it can import the packages by name. */
export function saveModule(page: Page, code: string, extension: string): string {
  const file = join(HERE, ".examples", page.path.replaceAll("/", "_") + extension);
  mkdirSync(join(HERE, ".examples"), { recursive: true });
  writeFileSync(file, `${code}\nexport {};\n`);
  return file;
}

/** Runs a page's program and its commands, each in a new folder that holds the samples. A failure rejects. */
export async function runPage(page: Page, newPath: () => string): Promise<void> {
  const run = async (program: string, ...args: string[]): Promise<void> => {
    const cwd = newPath();
    cpSync(join(HERE, "samples"), cwd, { recursive: true });
    const PATH = join(HERE, "node_modules", ".bin") + delimiter + process.env.PATH;
    await promisify(execFile)(program, args, { cwd, env: { ...process.env, PATH } });
  };
  if (page.program) {
    const code = ts.transpile(page.program, { target: ts.ScriptTarget.ES2023, module: ts.ModuleKind.ESNext });
    await run(process.execPath, saveModule(page, code, ".js"));
  }
  if (page.commands.length > 0) await run("bash", "-euo", "pipefail", "-c", page.commands.join("\n"));
}
