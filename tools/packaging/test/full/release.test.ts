// Releases a copy of the workspace to a registry of the test's own, and installs each package from there.
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { REPOSITORY, useScratch } from "@duckomics/testing";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { readPages } from "../../../docs/src/pages.js";
import {
  compile,
  manifest,
  NODE_TYPES,
  newProject,
  PACKAGE_FOLDERS,
  run,
  runWith,
} from "../support/projects.js";
import { startRegistry } from "../support/registry.js";

const CHANGESET =
  '---\n"@duckomics/core": patch\n"@duckomics/datapackage": patch\n---\n\nA fix\nof two lines.\n';
const WITHOUT_DUCKDB = ["packages/core", "packages/numerics", "packages/datapackage"];

const scratch = useScratch();
const copy = scratch("workspace");
const tool = (name) => join(REPOSITORY, "node_modules", ".bin", name);
const registry = await startRegistry();
afterAll(registry.close);

/** An environment that knows of no other registry, and of nobody's credentials. */
function sealedEnvironment() {
  const HOME = scratch("home");
  mkdirSync(HOME);
  writeFileSync(join(HOME, ".npmrc"), `${registry.url.replace("http:", "")}:_authToken=test\n`);
  return {
    HOME,
    CI: "true",
    PATH: dirname(tool("pnpm")) + delimiter + process.env.PATH,
    npm_config_registry: registry.url,
    npm_config_update_notifier: "false",
  };
}

beforeAll(async () => {
  const tracked = (await run(REPOSITORY, "git", "ls-files", "-z")).split("\0").filter(Boolean);
  for (const path of [...tracked, ...PACKAGE_FOLDERS.map((folder) => `${folder}/dist`)]) {
    if (existsSync(join(REPOSITORY, path)))
      cpSync(join(REPOSITORY, path), join(copy, path), { recursive: true });
  }
  await run(copy, tool("pnpm"), "install", "--frozen-lockfile", "--prefer-offline", "--ignore-scripts");
  writeFileSync(join(copy, ".changeset", "test.md"), CHANGESET);

  const sealed = (...command) => runWith(sealedEnvironment(), copy, ...command);
  for (const client of ["npm", "pnpm"]) {
    expect((await sealed(client, "config", "get", "registry")).trim()).toBe(registry.url);
    expect((await sealed(client, "config", "get", "@duckomics:registry")).trim()).toBe("undefined");
  }
  await sealed("git", "init", "--quiet");
  await sealed("npm", "run", "release:version");
  await sealed("changeset", "publish", "--no-git-tag");
});

it("the changelog gains the new version, with each change once", () => {
  const read = (folder, path) => readFileSync(join(folder, path), "utf8");
  const { version } = registry.published("duckomics");
  const [, latest, ...older] = read(copy, "CHANGELOG.md").split(/^## /m);
  expect(latest.split("\n")[0]).toBe(version);
  expect(latest.split("- A fix\n  of two lines.\n")).toHaveLength(2);
  expect(older).toEqual(read(REPOSITORY, "CHANGELOG.md").split(/^## /m).slice(1));
  expect(manifest(copy).version).toBe(version);
  expect(read(copy, "interop/python/pyproject.toml")).toContain(`\nversion = "${version}"\n`);
});

describe.each(PACKAGE_FOLDERS)("%s", (folder) => {
  const before = manifest(join(REPOSITORY, folder));

  it("is published at the new version of all, and depends on that of the others", () => {
    const { version, dependencies } = registry.published(before.name);
    expect(version).not.toBe(before.version);
    expect(version).toBe(registry.published("duckomics").version);
    for (const [name, range] of Object.entries(before.dependencies ?? {})) {
      expect(dependencies[name]).toBe(range.replace("workspace:^", `^${version}`));
    }
  });

  it("installs alone, and its README's example type-checks and runs on its declared dependencies", async () => {
    const project = await newProject(
      scratch("project"),
      // Nothing is hoisted, so a package cannot find what only its dependencies declare.
      "--install-strategy=nested",
      `--@duckomics:registry=${registry.url}`,
      registry.published(before.name).dist.tarball,
      NODE_TYPES,
    );
    const example = readPages().find(({ path }) => path === `${folder}/README.md`).program;
    expect(example).toContain(`from "${before.name}`);
    writeFileSync(join(project, "example.ts"), example);
    await compile(project, "example.ts");
    await run(project, "node", "example.js");
    const installed = readFileSync(join(project, "package-lock.json"), "utf8");
    expect(installed.includes("node_modules/@duckdb/")).toBe(!WITHOUT_DUCKDB.includes(folder));
  });
});
