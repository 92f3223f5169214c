// Reports which lines of the packages' source the tests run, in worker threads and child processes too. Arguments go
// to vitest. Tests load dist, which therefore has source maps while they run; the published packages have none.
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "../tools/testing/src/peers.js";

function compileAll(inlineSourceMap: boolean): void {
  for (const name of readdirSync(join(REPOSITORY, "packages"))) {
    const flags = [
      "--project",
      join("packages", name),
      "--noCheck",
      "--inlineSourceMap",
      `${inlineSourceMap}`,
    ];
    execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...flags], {
      cwd: REPOSITORY,
      stdio: "inherit",
    });
  }
}

const filters = process.argv.length > 2 ? process.argv.slice(2) : ["--project", "quick"];
const c8 = [
  "--all",
  "--merge-async",
  "--include=packages/*/dist/**/*.js",
  "--reporter=text",
  "--reporter=html",
];
const command = [
  "node_modules/c8/bin/c8.js",
  ...c8,
  process.execPath,
  "node_modules/vitest/vitest.mjs",
  "run",
];
// Ctrl-C stops the tests, and this process lives on to take the maps out.
process.on("SIGINT", () => undefined);
compileAll(true);
const { status } = spawnSync(process.execPath, [...command, ...filters], {
  cwd: REPOSITORY,
  stdio: "inherit",
});
compileAll(false);
process.exitCode = status ?? 1;
