// What the packages' build scripts need to ship the licences of the libraries that they bundle.
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** The folders of the libraries in a bundle, from the metafile of an esbuild that worked in `root`. */
export function librariesOf(metafile, root) {
  return Object.keys(metafile.inputs)
    .flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [])
    .map((folder) => resolve(root, folder));
}

/** Each library's name and licence, as one text. */
export function licensesOf(libraries) {
  const notices = [...new Set(libraries)].map((folder) => {
    const read = (file) => readFileSync(join(folder, file), "utf8");
    const { name, license } = JSON.parse(read("package.json"));
    const texts = readdirSync(folder)
      .filter((file) => /^licen[cs]e/i.test(file))
      .map(read);
    return [`${name} (${license})`, ...texts].join("\n\n");
  });
  return notices.sort().join("\n\n");
}
