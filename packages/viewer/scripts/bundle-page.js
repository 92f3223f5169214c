// Bundles web/ into dist/page, with the licences of the libraries that it includes.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { librariesOf, licensesOf } from "../../../scripts/licenses.js";

const root = fileURLToPath(new URL("../", import.meta.url));
const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: ["web/main.tsx", "web/index.html"],
  outdir: "dist/page",
  loader: { ".html": "copy" },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  metafile: true,
});

writeFileSync(join(root, "dist/page/LICENSES.txt"), licensesOf(librariesOf(metafile, root)));
