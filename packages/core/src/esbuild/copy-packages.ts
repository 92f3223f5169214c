import { cpSync } from "node:fs";
import { basename, join } from "node:path";
import { dependenciesOf } from "../installed-packages.js";

/** Types, TypeScript sources and source maps, which nothing reads at run time. */
const UNUSED_FILE = /\.([cm]?ts|map)$/;

/** A node_modules folder of the copy, with the source folder of each package in it. */
interface Level {
  readonly folder: string;
  readonly sources: Map<string, string>;
}

/**
 * Copies packages, given as folders by name, and all that they depend on into a node_modules folder without links. As
 * npm does, it puts a package at the top unless another version of it is in the way.
 */
export function copyPackages(packages: ReadonlyMap<string, string>, folder: string): void {
  const top: Level = { folder, sources: new Map(packages) };
  // Each entry has the levels that its package sees, nearest first. The list grows as it is walked.
  const queue = [...packages].map(([name, source]) => ({ name, source, levels: [top] }));
  for (const { name, source, levels } of queue) {
    const target = join(levels[0].folder, name);
    cpSync(source, target, {
      recursive: true,
      dereference: true,
      filter: (path) => path === source || (basename(path) !== "node_modules" && !UNUSED_FILE.test(path)),
    });
    const visible = [{ folder: join(target, "node_modules"), sources: new Map<string, string>() }, ...levels];
    for (const [needed, found] of dependenciesOf(source)) {
      const nearest = visible.find(({ sources }) => sources.has(needed))?.sources.get(needed);
      if (found === nearest) continue;
      const place = nearest === undefined ? [top] : visible;
      place[0].sources.set(needed, found);
      queue.push({ name: needed, source: found, levels: place });
    }
  }
}
