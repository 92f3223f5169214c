// Fails when source imports what the architecture (docs/contributing/architecture.md) does not allow, or imports in a circle.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { REPOSITORY } from "../tools/testing/src/peers.js";

const MAY_IMPORT: Record<string, string[]> = {
  core: [],
  numerics: ["core"],
  datapackage: ["core"],
  "duckdb-frame": ["core"],
  "duckdb-array": ["core", "numerics", "duckdb-frame"],
  "duckdb-granges": ["core", "numerics", "duckdb-frame"],
  "vcf-ingest": ["core", "numerics", "duckdb-frame", "datapackage"],
  "single-cell": ["core", "numerics", "duckdb-frame", "duckdb-array"],
  genetics: ["core", "numerics", "duckdb-frame", "duckdb-array", "duckdb-granges"],
  viewer: ["core", "numerics", "duckdb-frame", "duckdb-array", "single-cell"],
};
MAY_IMPORT.integration = Object.keys(MAY_IMPORT);

/** The only folder that may import each of these. */
const OWNERS: Record<string, string> = {
  "@duckdb/": "duckdb-frame/src/engine/driver",
  "node:worker_threads": "core/src/executor",
};
/** The module that an `import`, an `export ... from` or an `import()` names, in source that biome has formatted. */
const SPECIFIER = /(?<=^import "|^(?:import |export |\} )(?:.* )?from "|\bimport\(\s*")[^"]+/gm;
const PACKAGES = join(process.argv[2] ?? REPOSITORY, "packages");

function objection(folder: string, file: string, specifier: string): string | undefined {
  const root = join(PACKAGES, folder);
  for (const [prefix, owner] of Object.entries(OWNERS))
    if (specifier.startsWith(prefix) && !file.startsWith(join(PACKAGES, owner) + sep))
      return `only ${owner} may`;
  if (specifier.startsWith("node:")) return undefined;
  if (specifier.startsWith(".")) {
    return resolve(dirname(file), specifier).startsWith(root + sep) ? undefined : "it is outside the package";
  }
  const [first, second] = specifier.split("/");
  if (first === "@duckomics" && !MAY_IMPORT[folder]?.includes(second))
    return `${folder} may not depend on it`;
  const { dependencies = {} } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const name = first.startsWith("@") ? `${first}/${second}` : first;
  return name in dependencies ? undefined : "it is not among the package's dependencies";
}

/** One circle for each import that leads back to a file on the current path. Imports of types count too. */
function findCircles(imports: ReadonlyMap<string, readonly string[]>): string[][] {
  const circles: string[][] = [];
  const finished = new Set<string>();
  const visit = (file: string, path: readonly string[]): void => {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file]);
    else if (!finished.has(file)) {
      for (const next of new Set(imports.get(file))) visit(next, [...path, file]);
      finished.add(file);
    }
  };
  for (const file of imports.keys()) visit(file, []);
  return circles;
}

const problems: string[] = [];
const imports = new Map<string, string[]>();
for (const folder of readdirSync(PACKAGES)) {
  const source = join(PACKAGES, folder, "src");
  for (const name of readdirSync(source, { recursive: true, encoding: "utf8" }).sort()) {
    // A declaration file stands for a library that is bundled, and so is no dependency.
    if (!name.endsWith(".ts") || name.endsWith(".d.ts")) continue;
    const file = join(source, name);
    const specifiers = readFileSync(file, "utf8").match(SPECIFIER) ?? [];
    for (const specifier of specifiers) {
      const reason = objection(folder, file, specifier);
      if (reason) problems.push(`${relative(PACKAGES, file)} imports "${specifier}": ${reason}.`);
    }
    const local = specifiers.filter((specifier) => specifier.startsWith("."));
    imports.set(
      file,
      local.map((specifier) => resolve(dirname(file), specifier.replace(/\.js$/, ".ts"))),
    );
  }
}
for (const circle of findCircles(imports))
  problems.push(`A circle of imports: ${circle.map((file) => relative(PACKAGES, file)).join(" -> ")}`);

for (const problem of problems) console.error(problem);
console.log(`Checked the imports of ${imports.size} files, and found ${problems.length} problems.`);
if (problems.length > 0) process.exitCode = 1;
