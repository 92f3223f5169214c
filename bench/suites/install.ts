// What it costs to add duckomics to an empty project, with an empty npm cache. A git URL installs the last commit.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { REPOSITORY, runProgram } from "@duckomics/testing/peers";
import type { Bench } from "../harness/bench.js";
import { sizeOf } from "../harness/measure.js";

const MB = 1e6;
const CHECK =
  'import { frame } from "duckomics"; console.log(...(await frame({ x: [2, 1] }).arrange("x").pull("x")));';

const SOURCES: Record<string, (folder: string) => Promise<string[]>> = {
  async tarballs(folder) {
    const packed = join(folder, "packed");
    const pnpm = join(REPOSITORY, "node_modules", ".bin", "pnpm");
    await runProgram(pnpm, [
      "--dir",
      REPOSITORY,
      "--filter",
      "./packages/*",
      "pack",
      "--pack-destination",
      packed,
    ]);
    return readdirSync(packed).map((name) => join(packed, name));
  },
  "a git URL": async () => [`git+${pathToFileURL(REPOSITORY).href.replace(/\/$/, "")}`],
};

export default async function install(bench: Bench): Promise<void> {
  for (const [source, prepare] of Object.entries(SOURCES)) {
    const name = `Install from ${source}`;
    await bench.section(name, async () => {
      // Outside the checkout, whose node_modules would stand in for anything that the install left out.
      const folder = mkdtempSync(join(tmpdir(), "duckomics-install-"));
      try {
        await measure(bench, name, folder, await prepare(folder));
      } finally {
        rmSync(folder, { recursive: true });
      }
    });
  }
}

async function measure(bench: Bench, name: string, folder: string, packages: string[]): Promise<void> {
  const [project, cache, times] = ["project", "cache", "times"].map((part) => join(folder, part));
  const run = (program: string, ...args: string[]): Promise<{ stdout: string }> =>
    promisify(execFile)(program, args, { cwd: project });
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), "{}");

  const npm = ["npm", "install", "--cache", cache, "--no-audit", ...packages];
  await run("/usr/bin/time", "-f", "%U %S", "-o", times, ...npm);
  const { stdout } = await run(process.execPath, "--input-type=module", "-e", CHECK);
  if (stdout !== "1 2\n") throw new Error(`${name}: the installed library printed ${stdout}`);

  const [user, system] = readFileSync(times, "utf8").split(" ").map(Number);
  const modules = join(project, "node_modules");
  bench.figure(`${name}, CPU time`, user + system, "s");
  bench.figure(`${name}, added to npm's cache`, sizeOf(cache) / MB, "MB");
  bench.figure(`${name}, installed`, sizeOf(modules) / MB, "MB");
  bench.figure(`${name}, DuckDB's share of that`, sizeOf(join(modules, "@duckdb")) / MB, "MB");
}
