// Installs the programs that `test:full` compares against, and with --bench those of the benchmarks too.
// System packages come from apt-get, through sudo for a user other than root, and only if one is missing.
// With --lint it installs only Python packages: the checkers, and the libraries whose types they read.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { PYTHON, REPOSITORY } from "../tools/testing/src/peers.js";

const { bench, lint } = parseArgs({
  options: { bench: { type: "boolean" }, lint: { type: "boolean" } },
}).values;
const listPath = (name: string): string => join(REPOSITORY, "scripts", "peers", `${name}.txt`);
const debianLists = lint ? [] : ["debian", ...(bench ? ["debian-bench"] : [])];
const pythonLists = ["python", ...(bench ? ["python-bench"] : []), ...(lint ? ["python-lint"] : [])];

function run(program: string, ...args: string[]): void {
  execFileSync(program, args, { stdio: "inherit" });
}

function aptGet(...args: string[]): void {
  const command = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", ...args];
  if (process.getuid?.() === 0) run("env", ...command);
  else run("sudo", "env", ...command);
}

function isInstalled(name: string): boolean {
  return /^Status: install ok installed$/m.test(spawnSync("dpkg", ["-s", name], { encoding: "utf8" }).stdout);
}

const wanted = debianLists.flatMap((list) =>
  readFileSync(listPath(list), "utf8").split("\n").filter(Boolean),
);
const missing = [...wanted, "python3-venv", "unzip"].filter((name) => !isInstalled(name));
if (missing.length > 0) {
  console.log(`Installing with apt-get: ${missing.join(" ")}`);
  aptGet("update");
  aptGet("install", "--yes", "--no-install-recommends", ...missing);
}

if (!existsSync(PYTHON)) run("python3", "-m", "venv", join(REPOSITORY, ".venv"));
run(PYTHON, "-m", "pip", "install", "--quiet", ...pythonLists.flatMap((list) => ["-r", listPath(list)]));
