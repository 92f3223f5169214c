// A program that follows a release's manual keeps working, so that manual's examples run against today's packages.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { REPOSITORY, useScratch } from "@duckomics/testing";
import { describe, expect, it } from "vitest";
import { readPages } from "../../src/pages.js";
import { runPage, saveModule } from "../../src/run-page.js";
import { typeErrors } from "../../src/type-errors.js";

const RELEASE = "627ce95";
const SAMPLES = "tools/docs/samples";
/** The steps that the changelog asks of a program, each as the text before and after. */
const UPGRADES = {
  "docs/genotype-storage.md": [["duckomics geno ri.geno ri", "duckomics geno ri.geno ri --long"]],
};
const scratch = useScratch();
const gitSucceeds = (...args) => spawnSync("git", args, { cwd: REPOSITORY }).status === 0;

if (gitSucceeds("cat-file", "-e", `${RELEASE}^{commit}`)) {
  describe(`the manual of ${RELEASE}`, () => {
    const root = scratch();
    mkdirSync(root);
    const archive = scratch("manual.tar");
    execFileSync("git", ["archive", "-o", archive, RELEASE, "*.md", SAMPLES], { cwd: REPOSITORY });
    execFileSync("tar", ["-xf", archive, "-C", root]);
    for (const [path, steps] of Object.entries(UPGRADES)) {
      const upgraded = steps.reduce(
        (text, [from, to]) => text.replace(from, to),
        readFileSync(join(root, path), "utf8"),
      );
      writeFileSync(join(root, path), upgraded);
    }
    // Under another name, so that their modules do not replace those of today's pages.
    const pages = readPages(root).map((page) => ({ ...page, path: `${RELEASE}/${page.path}` }));
    const runnable = ({ program, commands, python }) => [program, commands.join("\n"), python];
    const sameSamples = gitSucceeds("diff", "--quiet", "--diff-filter=a", RELEASE, "--", SAMPLES);
    const runToday = sameSamples ? readPages().map(runnable) : [];

    it("type-checks", () => {
      const typed = pages.filter(({ checked }) => checked);
      expect(typed.length).toBeGreaterThan(20);
      expect(typeErrors(typed.map((page) => saveModule(page, page.checked, ".ts")))).toBe("");
    });

    for (const page of pages.filter((found) => runnable(found).some(Boolean))) {
      if (runToday.some((examples) => isDeepStrictEqual(examples, runnable(page)))) continue;
      it(`the examples of ${page.path} run`, () =>
        expect(runPage(page, scratch, join(root, SAMPLES))).resolves.toBeUndefined());
    }
  });
} else it.skip(`the manual of ${RELEASE}, which this checkout's history lacks`);
