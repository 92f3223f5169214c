// What is loaded before any work. bench/suites/start.ts has the times.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { useScratch } from "@duckomics/testing";
import { expect, it } from "vitest";
import { COMMANDS } from "../../src/cli/command-list.js";
import { CLI, duckomics } from "../support/cli.js";

const scratch = useScratch();

/** The files that a run of Node loads, from V8's coverage, which has ES modules and CommonJS alike. */
function loadedBy(...args) {
  const folder = scratch("coverage");
  execFileSync(process.execPath, args, { env: { ...process.env, NODE_V8_COVERAGE: folder } });
  return readdirSync(folder)
    .flatMap((name) => JSON.parse(readFileSync(join(folder, name), "utf8")).result)
    .map(({ url }) => url)
    .filter((url) => url.startsWith("file:"));
}

it.each(["--version", "--help"])("%s loads the list of commands, and none of the library", (flag) => {
  const ours = loadedBy(CLI, flag).filter((url) => !url.includes("/commander/"));
  expect(ours.map((url) => url.split("/").at(-1)).sort()).toEqual([
    "command-list.js",
    "duckomics.js",
    "main.js",
  ]);
});

it("importing the library loads no heavy dependency", () => {
  const loaded = loadedBy(CLI.replace(/bin.duckomics\.js$/, "dist/index.js"));
  expect(loaded.filter((url) => url.includes("/duckdb-frame/"))).not.toEqual([]);
  const heavy = /node_modules\/(ajv|apache-arrow|ml-matrix|zarrita|@duckdb)\/|dist\/bundled\//;
  expect(loaded.filter((url) => heavy.test(url))).toEqual([]);
});

it("prints the package's version, and every command in the help", async () => {
  const { version } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));
  expect(await duckomics("--version")).toEqual({ status: 0, stdout: `${version}\n`, stderr: "" });
  const { stdout } = await duckomics("--help");
  const files = readdirSync(new URL("../../src/cli/commands", import.meta.url)).filter((name) =>
    name.endsWith(".ts"),
  );
  for (const file of files) expect(stdout).toContain(`\n  ${file.replace(".ts", "")} `);
});

it("lists each command under its own name", async () => {
  for (const { name, description, load } of COMMANDS) expect((await load())(description).name()).toBe(name);
});

it("gives a command's own help both ways, and suggests a command for a slip", async () => {
  const help = await duckomics("help", "validate");
  expect(help).toMatchObject({ status: 0, stdout: expect.stringContaining("--threads") });
  expect(await duckomics("validate", "--help")).toEqual(help);
  expect(await duckomics("improt")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Did you mean import?"),
  });
});
