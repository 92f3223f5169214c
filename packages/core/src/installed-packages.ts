// Finds packages on disk, for the two cases in which our code has to travel: beside a bundle, and to a cluster.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** The members of a package.json that say what a package is and needs. */
interface Manifest {
  name?: string;
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
}

export function readManifest(folder: string): Manifest {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

/** The real folder of a package, as Node would find it from the folder `from`. */
export function findPackage(name: string, from: string): string | undefined {
  const places = createRequire(join(from, "package.json")).resolve.paths(`${name}/package.json`) ?? [];
  const found = places
    .map((place) => join(place, name))
    .find((folder) => existsSync(join(folder, "package.json")));
  return found && realpathSync(found);
}

/** The names and folders of the packages that one depends on, without those for other platforms. */
export function dependenciesOf(folder: string): [name: string, folder: string][] {
  const { dependencies, optionalDependencies } = readManifest(folder);
  return Object.keys({ ...dependencies, ...optionalDependencies }).flatMap((name): [string, string][] => {
    const found = findPackage(name, folder);
    return found === undefined ? [] : [[name, found]];
  });
}

/** The folder of the package that a file is part of, if any. */
export function packageOf(file: string): string | undefined {
  // Installed from git, all our packages are folders of one.
  let folder = /^.*[\\/]node_modules[\\/]duckomics(?=[\\/]packages[\\/])/.exec(file)?.[0] ?? dirname(file);
  while (!existsSync(join(folder, "package.json"))) {
    if (folder === dirname(folder)) return undefined;
    folder = dirname(folder);
  }
  return folder;
}
