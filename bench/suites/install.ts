// What it costs to add duckomics to an empty project, with an empty npm cache.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { INSTALL_SOURCES } from "@duckomics/testing/install-sources";
import type { Bench } from "../harness/bench.js";
import { sizeOf } from "../harness/measure.js";

const MB = 1e6;
const CHECK =
  'import { frame } from "duckomics"; console.log(...(await frame({ x: [2, 1] }).arrange("x").pull("x")));';

export default async function install(bench: Bench): Promise<void> {
  for (const [source, prepare] of Object.entries(INSTALL_SOURCES)) {
    const name = `Install from ${source}`;
    await bench.section(name, async () => {
      // Outside the checkout, whose node_modules would stand in for anything that the install left out.
      const folder = mkdtempSync(join(tmpdir(), "duckomics-install-"));
      try {
        await measure(bench, name, folder, await prepare(join(folder, "packed")));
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
