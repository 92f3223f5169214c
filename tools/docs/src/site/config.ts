import { fileURLToPath } from "node:url";
import { slug } from "github-slugger";
import { defineConfig } from "vitepress";
import { sidebar } from "./sidebar.js";

export default defineConfig({
  title: "duckomics",
  description: "Single-cell, bulk and genetic studies that are larger than memory",
  outDir: "../../../site",
  // The figures are drawn for a white page.
  appearance: false,
  // The default column is too narrow for the examples' lines.
  head: [
    [
      "style",
      {},
      ".VPDoc .content-container { max-width: 940px !important; } .vp-doc pre { font-size: 14px; }",
    ],
  ],
  // brokenLinks checks the finished site instead, with its anchors and typedoc's pages.
  ignoreDeadLinks: true,
  // Headings get the anchors that GitHub gives them, so that a link works in both places.
  markdown: { anchor: { slugify: slug } },
  // The search index is one large chunk, which loads only when someone searches.
  vite: { build: { chunkSizeWarningLimit: 4000 } },
  themeConfig: {
    nav: [
      { text: "Tutorials", link: "/tutorials/single-cell" },
      { text: "Commands", link: "/reference/commands" },
      { text: "API", link: "/reference/api" },
    ],
    sidebar: sidebar(fileURLToPath(new URL("../../.site", import.meta.url))),
    search: { provider: "local", options: { detailedView: true } },
  },
});
