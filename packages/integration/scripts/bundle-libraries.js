// Puts into dist/bundled the parts that we use of three large libraries. Installed whole, they take 30 MB in some
// sixty packages. Their declarations are in src/bundled.
import { copyFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { librariesOf, licensesOf } from "../../../scripts/licenses.js";

const root = fileURLToPath(new URL("../", import.meta.url));
const out = join(root, "dist", "bundled");

const libraries = [];
for (const [name, contents] of [
  ["plot", 'export * from "@observablehq/plot";'],
  ["linkedom", 'export { parseHTML } from "linkedom";'],
]) {
  const { metafile } = await build({
    absWorkingDir: root,
    stdin: { contents, resolveDir: root },
    outfile: join(out, `${name}.js`),
    bundle: true,
    minify: true,
    platform: "node",
    format: "esm",
    external: ["canvas"],
    metafile: true,
  });
  libraries.push(...librariesOf(metafile, root));
}

// Of h5wasm's three builds, the one for Node, unchanged.
const h5wasm = fileURLToPath(import.meta.resolve("hdf5-wasm/node"));
copyFileSync(h5wasm, join(out, "h5wasm.js"));
copyFileSync(join(dirname(h5wasm), "hdf5_util.js"), join(out, "hdf5_util.js"));
libraries.push(join(h5wasm, "..", "..", ".."));

writeFileSync(join(out, "LICENSES.txt"), licensesOf(libraries));
