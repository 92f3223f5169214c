import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { useScratch } from "@duckomics/testing";
import { expect, it } from "vitest";
import { brokenLinks } from "../src/site/broken-links.js";
import { copyPages } from "../src/site/copy-pages.js";
import { sidebar } from "../src/site/sidebar.js";

const scratch = useScratch();

it("the sidebar lists every page once", () => {
  const root = scratch();
  copyPages(root);
  const pages = readdirSync(root, { recursive: true }).filter((path) => /(?<!^index)\.md$/.test(path));
  const listed = sidebar(root).flatMap(({ items }) => items.map(({ link }) => link.slice(1)));
  expect(listed.sort()).toEqual(pages.sort());
});

it("the site's check finds missing pages, anchors and images", () => {
  const site = scratch();
  mkdirSync(join(site, "guide"), { recursive: true });
  const good = ["/", "../index.html#caf%C3%A9", "#here", "https://example.org/gone"];
  const bad = ["gone.html", "/index.html#gone", "#café"];
  const links = [...good, ...bad].map((link) => `<a class="link" href="${link}">a link</a>`);
  writeFileSync(join(site, "index.html"), '<h1 id="café">Home</h1>');
  writeFileSync(join(site, "guide", "page.html"), `<p id="here">${links.join("")}<img src="gone.png">`);
  expect(brokenLinks(site)).toEqual([...bad, "gone.png"].map((link) => ({ page: "guide/page.html", link })));
});
