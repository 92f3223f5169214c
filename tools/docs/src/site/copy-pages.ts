import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { REPOSITORY } from "@duckomics/testing/peers";

const CODE_BLOCK_OR_LINK = /^```[\s\S]*?^```$|\[([^\]]*)\]\((?!https?:|#)([^)#\s]+)(#[^)\s]*)?\)/gm;

/** Copies the manual and the packages' READMEs to `root`, with their links adjusted to the site's folders. */
export function copyPages(root: string): void {
  cpSync(join(REPOSITORY, "docs"), root, { recursive: true });
  const places = placesInSite();
  for (const [file, place] of places) {
    if (!file.endsWith(".md")) continue;
    const text = readFileSync(join(REPOSITORY, file), "utf8").replace(
      CODE_BLOCK_OR_LINK,
      (whole: string, label?: string, path?: string, anchor = "") => {
        if (path === undefined) return whole;
        const target = join(dirname(file), path);
        if (target === "README.md") return `[${label}](/index.md)`;
        const targetPlace = places.get(target);
        if (targetPlace) return `[${label}](./${relative(dirname(place), targetPlace)}${anchor})`;
        // Source files are not part of the site, so the reader is told where to find them.
        return existsSync(join(REPOSITORY, target)) ? `${label} (\`${target}\` in the repository)` : whole;
      },
    );
    mkdirSync(dirname(join(root, place)), { recursive: true });
    writeFileSync(join(root, place), text);
  }
}

/** For each file of the repository that the site shows, its path in the site. */
function placesInSite(): Map<string, string> {
  const docs = readdirSync(join(REPOSITORY, "docs"), { recursive: true, encoding: "utf8" });
  const packages = readdirSync(join(REPOSITORY, "packages"));
  return new Map([
    ...docs.map((path): [string, string] => [`docs/${path}`, path]),
    ...packages.map((name): [string, string] => [`packages/${name}/README.md`, `packages/${name}.md`]),
    ["interop/python/README.md", "packages/python.md"],
    ["bench/README.md", "contributing/benchmarks.md"],
  ]);
}
