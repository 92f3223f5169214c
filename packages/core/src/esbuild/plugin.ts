// Threads, WebAssembly, native addons and the viewer's page are loaded by path, which a bundler does not follow. So
// the packages that hold them are copied beside the bundle, and each bundled module is told where its copy is.
import { readFileSync, rmSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { invalid } from "../errors.js";
import { findPackage, packageOf, readManifest } from "../installed-packages.js";
import { copyPackages } from "./copy-packages.js";

const FOLDER = "duckomics-files";
const COPIES = `./${FOLDER}/node_modules`;
/** The native addon that is imported by name. The others are required from their importer's copy. */
const ADDON = /^@napi-rs\/xattr$/;
/** Bundled CommonJS needs a `require`, which an ES module does not have. */
const REQUIRE_BANNER =
  'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);';

/** What the plugin uses of esbuild's `PluginBuild`, so that esbuild need not be installed with this package. */
export interface EsbuildBuild {
  initialOptions: {
    platform?: string;
    format?: string;
    outfile?: string;
    outdir?: string;
    absWorkingDir?: string;
    write?: boolean;
    metafile?: boolean;
    ignoreAnnotations?: boolean;
    banner?: Record<string, string>;
  };
  onResolve(
    options: { filter: RegExp; namespace?: string },
    callback: (args: {
      path: string;
      resolveDir: string;
    }) => { path: string; namespace?: string; external?: boolean } | undefined,
  ): void;
  onLoad(
    options: { filter: RegExp; namespace?: string },
    callback: (args: { path: string }) => { contents: string } | undefined,
  ): void;
  onEnd(callback: (result: { metafile?: { outputs: object } }) => void): void;
}

/** An entry for esbuild's `plugins`. */
export interface EsbuildPlugin {
  name: string;
  setup(build: EsbuildBuild): void;
}

/**
 * Lets esbuild bundle a program that uses duckomics, as an ES module or as CommonJS. It writes the folder
 * `duckomics-files` beside the bundle, and the two run without any installed package.
 *
 * @example
 * await build({ entryPoints: ["app.js"], bundle: true, platform: "node", outdir: "out", plugins: [duckomicsPlugin()] });
 */
export function duckomicsPlugin(): EsbuildPlugin {
  return { name: "duckomics", setup };
}

function setup(build: EsbuildBuild): void {
  const options = build.initialOptions;
  if (options.platform !== "node" || options.write === false || !(options.outfile ?? options.outdir))
    throw invalid(
      "duckomics can only be bundled for Node, into a folder.",
      'Set platform: "node", and outfile or outdir.',
    );
  const isModule = options.format === "esm";
  const banner = options.banner?.js ?? "";
  if (isModule && !/\brequire\s*=/.test(banner))
    options.banner = { ...options.banner, js: `${banner}\n${REQUIRE_BANNER}`.trimStart() };
  options.metafile = true;
  // Trusting `sideEffects: false`, esbuild drops the call that initialises a module which is imported both through
  // `export *` and lazily.
  options.ignoreAnnotations = true;

  const packages = new Map<string, string>();
  const copyOf = (name: string, folder: string): string => {
    if ((packages.get(name) ?? folder) !== folder)
      throw invalid(`The program uses two installations of ${name}.`, "Install one version of it.");
    packages.set(name, folder);
    return `${COPIES}/${name}`;
  };

  build.onLoad({ filter: /[\\/]dist[\\/].*\.js$/, namespace: "file" }, ({ path }) => {
    const source = readFileSync(path, "utf8");
    const owner = source.includes("import.meta.url") ? ownPackageOf(path) : undefined;
    if (!owner) return undefined;
    const copy = JSON.stringify(
      [copyOf(owner.name, owner.folder), ...relative(owner.folder, path).split(sep)].join("/"),
    );
    if (isModule)
      return {
        contents: source.replaceAll("import.meta.url", () => `new URL(${copy}, import.meta.url).href`),
      };
    const url = `__pathToFileURL(__dirname + "/" + ${copy}).href`;
    return {
      contents: `import { pathToFileURL as __pathToFileURL } from "node:url";${source.replaceAll("import.meta.url", () => url)}`,
    };
  });

  // Through a module of one line, since an external import would be loaded at the start of the bundle.
  build.onResolve({ filter: ADDON }, ({ path, resolveDir }) => {
    const folder = findPackage(path, resolveDir);
    return folder === undefined ? undefined : { path: copyOf(path, folder), namespace: FOLDER };
  });
  build.onLoad({ filter: /./, namespace: FOLDER }, ({ path }) => ({
    contents: `module.exports = require(${JSON.stringify(path)});`,
  }));
  build.onResolve({ filter: /./, namespace: FOLDER }, ({ path }) => ({ path, external: true }));

  build.onEnd(({ metafile }) => {
    const scripts = Object.keys(metafile?.outputs ?? {}).filter((file) => !/\.(map|css|txt)$/.test(file));
    for (const folder of new Set(
      scripts.map((file) => dirname(resolve(options.absWorkingDir ?? "", file))),
    )) {
      rmSync(join(folder, COPIES), { recursive: true, force: true });
      copyPackages(packages, join(folder, COPIES));
    }
  });
}

/** The duckomics package that a file is part of, if any. */
function ownPackageOf(file: string): { name: string; folder: string } | undefined {
  const folder = packageOf(file);
  if (folder === undefined) return undefined;
  const { name = "" } = readManifest(folder);
  return /^(duckomics$|@duckomics\/)/.test(name) ? { name, folder } : undefined;
}
