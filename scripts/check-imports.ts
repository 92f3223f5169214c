// Fails when a package's source imports what the architecture (docs/architecture.md) does not allow it.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import ts from "typescript";
import { REPOSITORY } from "../tools/testing/src/peers.js";

const MAY_IMPORT: Record<string, string[]> = {
  datapackage: [],
  "duckdb-frame": [],
  "duckdb-array": ["duckdb-frame"],
  "duckdb-granges": ["duckdb-frame"],
  "vcf-ingest": ["duckdb-frame", "datapackage"],
  integration: ["datapackage", "duckdb-frame", "duckdb-array", "duckdb-granges", "vcf-ingest"],
};
const DRIVER = join(REPOSITORY, "packages/duckdb-frame/src/engine/driver") + sep;

function objection(folder: string, file: string, specifier: string): string | undefined {
  const root = join(REPOSITORY, "packages", folder);
  if (specifier.startsWith("node:") || specifier.startsWith("#")) return undefined;
  if (specifier.startsWith(".")) {
    return resolve(dirname(file), specifier).startsWith(root + sep) ? undefined : "it is outside the package";
  }
  const [first, second] = specifier.split("/");
  if (first === "@duckdb" && !file.startsWith(DRIVER)) return "only the engine's driver talks to DuckDB";
  if (first === "@duckomics" && !MAY_IMPORT[folder]?.includes(second))
    return `${folder} may not depend on it`;
  const { dependencies = {} } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const name = first.startsWith("@") ? `${first}/${second}` : first;
  return name in dependencies ? undefined : "it is not among the package's dependencies";
}

let checked = 0;
for (const folder of readdirSync(join(REPOSITORY, "packages"))) {
  const source = join(REPOSITORY, "packages", folder, "src");
  for (const name of readdirSync(source, { recursive: true, encoding: "utf8" })) {
    if (!name.endsWith(".ts")) continue;
    const file = join(source, name);
    checked++;
    for (const { fileName } of ts.preProcessFile(readFileSync(file, "utf8")).importedFiles) {
      const reason = objection(folder, file, fileName);
      if (reason === undefined) continue;
      console.error(`packages/${folder}/src/${name} imports "${fileName}": ${reason}.`);
      process.exitCode = 1;
    }
  }
}
console.log(`Checked the imports of ${checked} files.`);
