// Installs the programs that `test:full` compares against, and with --bench those of the benchmarks too.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PYTHON, REPOSITORY } from "../tools/testing/src/peers.js";

const suffixes = process.argv.includes("--bench") ? ["", "-bench"] : [""];
const lists = (kind: string): string[] =>
  suffixes.map((suffix) => join(REPOSITORY, "scripts", "peers", `${kind}${suffix}.txt`));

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

const wanted = lists("debian").flatMap((list) => readFileSync(list, "utf8").split("\n").filter(Boolean));
const missing = [...wanted, "python3-venv", "unzip"].filter((name) => !isInstalled(name));
if (missing.length > 0) {
  aptGet("update");
  aptGet("install", "--yes", "--no-install-recommends", ...missing);
}

if (!existsSync(PYTHON)) run("python3", "-m", "venv", join(REPOSITORY, ".venv"));
run(PYTHON, "-m", "pip", "install", "--quiet", ...lists("python").flatMap((list) => ["-r", list]));
