import { execFile } from "node:child_process";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { REPOSITORY, samplePath } from "@duckomics/testing";

export const manifest = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
export const PACKAGE_FOLDERS = readdirSync(join(REPOSITORY, "packages")).map((name) => `packages/${name}`);

// Without the settings that `npm run` exports, which would tie a new project to this one.
const OUTSIDE = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(config_(local_)?prefix|package_)/.test(name)),
);

export async function runWith(env, cwd, program, ...args) {
  try {
    return (await promisify(execFile)(program, args, { cwd, env })).stdout;
  } catch (error) {
    // tsc and pnpm report on standard output.
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

export const run = (cwd, program, ...args) => runWith(OUTSIDE, cwd, program, ...args);

/** Makes a project outside the checkout that holds the manual's samples, and runs `npm install` in it. */
export async function newProject(folder, ...installArguments) {
  cpSync(samplePath(), folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  await run(folder, "npm", "install", "--prefer-offline", ...installArguments);
  return folder;
}

export const NODE_TYPES = `@types/node@${manifest(REPOSITORY).devDependencies["@types/node"]}`;

/** Compiles a file of a project that has `NODE_TYPES`, and checks the declarations of all that it imports. */
export function compile(project, file) {
  const tsc = join(REPOSITORY, "node_modules", ".bin", "tsc");
  return run(project, tsc, "--strict", "--module", "nodenext", "--types", "node", file);
}
