import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { REPOSITORY } from "@duckomics/testing";
import Slugger from "github-slugger";
import { expect, it } from "vitest";

const pages = execFileSync("git", ["ls-files", "*.md"], { cwd: REPOSITORY, encoding: "utf8" })
  .trim()
  .split("\n");
const proseOf = (page) => readFileSync(join(REPOSITORY, page), "utf8").replace(/^```[\s\S]*?^```$/gm, "");

function linksOf(page) {
  const targets = proseOf(page).match(/(?<=\]\()(?!https?:)[^)\s]+/g) ?? [];
  return targets.map((target) => {
    const [path, anchor] = target.split("#");
    return { page, file: path ? join(dirname(page), path) : page, anchor };
  });
}

function anchorsOf(page) {
  const slugger = new Slugger();
  return proseOf(page)
    .match(/(?<=^#+ ).*/gm)
    .map((heading) => slugger.slug(heading));
}

it("every link leads to a file, and to a heading if it names one", () => {
  const broken = pages
    .flatMap(linksOf)
    .filter(
      ({ file, anchor }) =>
        !existsSync(join(REPOSITORY, file)) || (anchor && !anchorsOf(file).includes(anchor)),
    );
  expect(broken).toEqual([]);
});
