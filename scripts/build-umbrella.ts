// Makes the repository itself installable, with `npm install git+...`: compiles every package, with their imports
// of each other as relative paths. npm runs this as the root's `prepare`.
import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const PACKAGES = join(ROOT, "packages");
const MODULES = join(ROOT, "node_modules");
/** Written when a build has ended. */
const STAMP = join(MODULES, ".umbrella-built");
const SCOPE = "@duckomics/";
const WORKSPACE_IMPORT = /(?<=(?:from |import\(?\s*)")@duckomics\/([\w-]+)([^"]*)(?=")/g;

const filesBelow = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name));

interface Manifest {
  dependencies: Record<string, string>;
  exports: Record<string, { default: string }>;
  scripts: { build: string };
}

const manifestOf = (name: string): Manifest =>
  JSON.parse(readFileSync(join(PACKAGES, name, "package.json"), "utf8"));

const built = new Set<string>();

/** Builds a package after those that it depends on, whose types its own declarations need. */
async function build(name: string): Promise<void> {
  if (built.has(name)) return;
  built.add(name);
  const folder = join(PACKAGES, name);
  const { dependencies, scripts } = manifestOf(name);
  for (const dependency of Object.keys(dependencies))
    if (dependency.startsWith(SCOPE)) await build(dependency.slice(SCOPE.length));

  // In this process, so that the AssemblyScript compiler loads once.
  for (const script of scripts.build.match(/scripts\/\S+\.js/g) ?? [])
    await import(pathToFileURL(join(folder, script)).href);
  // The workspace's build checks the types. Here the packages' own development dependencies are absent.
  const tsc = [
    join(MODULES, "typescript", "bin", "tsc"),
    "--project",
    folder,
    "--noCheck",
    "--singleThreaded",
  ];
  execFileSync(process.execPath, tsc, { stdio: "inherit" });

  const link = join(MODULES, SCOPE, name);
  mkdirSync(dirname(link), { recursive: true });
  if (!existsSync(link)) symlinkSync(folder, link, "junction");
}

function makeImportsRelative(file: string): void {
  const toPath = (_: string, name: string, subpath: string): string => {
    const target = manifestOf(name).exports[`.${subpath}`].default;
    return relative(dirname(file), join(PACKAGES, name, target)).replaceAll("\\", "/");
  };
  writeFileSync(file, readFileSync(file, "utf8").replace(WORKSPACE_IMPORT, toPath));
}

function isUpToDate(): boolean {
  if (!existsSync(STAMP)) return false;
  const { mtimeMs } = statSync(STAMP);
  return filesBelow(PACKAGES).every((file) => statSync(file).mtimeMs <= mtimeMs);
}

// pnpm and npx run `prepare` too, in a workspace that turbo builds. For a git URL, npm runs it twice.
const isWorkspace = existsSync(join(MODULES, ".pnpm"));
if (isWorkspace ? process.env.npm_command === "pack" : !isUpToDate()) {
  for (const name of readdirSync(PACKAGES)) await build(name);
  for (const name of built)
    for (const file of filesBelow(join(PACKAGES, name, "dist")))
      if (/\.[jt]s$/.test(file)) makeImportsRelative(file);
  writeFileSync(STAMP, "");
}
