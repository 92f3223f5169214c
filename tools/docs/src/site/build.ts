// `npm run docs`: builds the manual as a static site, and fails if one of its links leads nowhere.
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { REPOSITORY } from "@duckomics/testing/peers";
import { build } from "vitepress";
import { writeApiReference } from "./api-reference.js";
import { brokenLinks } from "./broken-links.js";
import { commandReference } from "./command-reference.js";
import { copyPages } from "./copy-pages.js";

/** VitePress works on a copy of the pages, in a folder from which it can find its own dependencies. */
const SOURCE = join(REPOSITORY, "tools", "docs", ".site");
const SITE = join(REPOSITORY, "site");

rmSync(SOURCE, { recursive: true, force: true });
copyPages(SOURCE);
appendFileSync(join(SOURCE, "reference", "commands.md"), await commandReference());
// VitePress copies `public` into the site as it is.
appendFileSync(join(SOURCE, "reference", "api.md"), await writeApiReference(join(SOURCE, "public", "api")));
mkdirSync(join(SOURCE, ".vitepress"));
writeFileSync(
  join(SOURCE, ".vitepress", "config.ts"),
  'export { default } from "../../src/site/config.js";\n',
);
await build(SOURCE);

const broken = brokenLinks(SITE);
for (const { page, link } of broken) console.error(`${page} has a broken link: ${link}`);
if (broken.length > 0) process.exit(1);
console.log(`The site is in ${relative(process.cwd(), SITE)}/. To read it: npm run docs:serve`);
