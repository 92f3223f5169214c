// The code that travels with a job. Each package is sent once, with links to those that it depends on, so that a
// worker needs nothing installed and loads each module once.
import { readdirSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { invalid } from "../../errors.js";
import { dependenciesOf, packageOf } from "../../installed-packages.js";
import type { Field } from "./wire.js";

/** What Node loads. A user's own package may hold data beside its kernels, and that stays here. */
const CODE_FILE = /\.([cm]?js|json|wasm|node|dylib|dll|so(\.\d+)*)$/;
const SKIPPED_FOLDER = /^(\.|node_modules$)/;

export class Shipment {
  /** For each package's folder, its folder on a worker. */
  readonly #places = new Map<string, string>();

  /** The path of a module on a worker, and the entries that the workers still lack for it: see RunBundle.scala. */
  add(module: string): { path: string; entries: Field[] } {
    const file = fileURLToPath(module);
    const folder = packageOf(file);
    if (folder === undefined)
      throw invalid(`The kernel in ${file} cannot be sent to Spark.`, "Put a package.json in its folder.");
    const entries: Field[] = [];
    return {
      path: `${this.#place(folder, entries)}/${relative(folder, file).replaceAll(sep, "/")}`,
      entries,
    };
  }

  #place(folder: string, entries: Field[]): string {
    const known = this.#places.get(folder);
    if (known !== undefined) return known;
    const place = String(this.#places.size);
    this.#places.set(folder, place);
    for (const path of codeFiles(folder))
      entries.push(`${place}/${path}`, "file", readFileSync(join(folder, path)));
    for (const [name, needed] of dependenciesOf(folder)) {
      const target = this.#place(needed, entries);
      entries.push(`${place}/node_modules/${name}`, "link", target);
    }
    return place;
  }
}

function* codeFiles(folder: string, prefix = ""): Generator<string> {
  for (const entry of readdirSync(join(folder, prefix), { withFileTypes: true })) {
    if (!entry.isDirectory()) {
      if (CODE_FILE.test(entry.name)) yield prefix + entry.name;
    } else if (!SKIPPED_FOLDER.test(entry.name)) yield* codeFiles(folder, `${prefix}${entry.name}/`);
  }
}
