// Turns the pending changesets into the next version, and into its entry in CHANGELOG.md. The packages share one
// changelog, since changesets would repeat a change in the changelog of each package that it touches.
import { execSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const FRONT_MATTER = /^---\n(.*?)^---\n/ms;

const read = (path: string): string => readFileSync(path, "utf8").replaceAll("\r\n", "\n");

const changesets = readdirSync(".changeset")
  .filter((name) => name.endsWith(".md"))
  .map((name) => read(`.changeset/${name}`));
const isPatch = (changeset: string): boolean =>
  !/: "?(minor|major)/.test(FRONT_MATTER.exec(changeset)?.[1] ?? "");

function section(title: string, texts: readonly string[]): string {
  const summaries = texts.map((text) => text.replace(FRONT_MATTER, "").trim()).filter(Boolean);
  const items = summaries.map((summary) => `- ${summary.replace(/\n(?=.)/g, "\n  ")}\n`);
  return items.length === 0 ? "" : `### ${title}\n\n${items.join("")}\n`;
}

const entry =
  section(
    "New and changed",
    changesets.filter((text) => !isPatch(text)),
  ) + section("Fixes and improvements", changesets.filter(isPatch));

execSync("changeset version", { stdio: "inherit" });
const { version } = JSON.parse(read("packages/integration/package.json"));

// Changesets leaves out the umbrella at the root, which is the workspace itself, and the Python module.
const edit = (path: string, pattern: RegExp, text: string): void =>
  writeFileSync(
    path,
    read(path).replace(pattern, () => text),
  );
edit("package.json", /"version": ".*"/, `"version": "${version}"`);
edit("interop/python/pyproject.toml", /^version = ".*"/m, `version = "${version}"`);
if (entry) edit("CHANGELOG.md", /^(?=## )/m, `## ${version}\n\n${entry}`);
