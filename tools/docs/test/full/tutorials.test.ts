// When a change rightly alters a tutorial's output, `npx vitest run full/tutorials -u` rewrites its page and pictures.
// Then read the page again, since its words must still fit them.
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { hasShared, REPOSITORY, sharedPath, useScratch } from "@duckomics/testing";
import { describe, expect, it } from "vitest";
import { followTutorial } from "../../src/follow-tutorial.js";

const TUTORIALS = join(REPOSITORY, "docs", "tutorials");

/** The files that each tutorial downloads, and their copies among the public data sets. */
const DOWNLOADS = {
  "single-cell.md": { kang: "singlecell/kang" },
  "bulk.md": {
    "airway_rawcounts.csv": "bulk/airway/airway_rawcounts.csv",
    "airway_metadata.csv": "bulk/airway/airway_metadata.csv",
  },
  "eqtl.md": {
    "genotypes.chr22.vcf.gz": "vcf/1kg_geuvadis_chr22.vcf.gz",
    "genes.50percent.chr22.bed.gz": "bulk/geuvadis_chr22_expression.bed.gz",
    "genes.covariates.pc50.txt.gz": "bulk/geuvadis_covariates.txt.gz",
  },
};

const scratch = useScratch();

/** Stands in for `npm install`, which tools/packaging tests. */
function install(folder) {
  mkdirSync(join(folder, "node_modules", ".bin"), { recursive: true });
  symlinkSync(join(REPOSITORY, "packages", "integration"), join(folder, "node_modules", "duckomics"));
  symlinkSync("../duckomics/bin/duckomics.js", join(folder, "node_modules", ".bin", "duckomics"));
}

describe.skipIf(!hasShared)("every command, number and picture comes out as shown", () => {
  it.each(readdirSync(TUTORIALS).filter((name) => name.endsWith(".md")))("in %s", async (name) => {
    const text = readFileSync(join(TUTORIALS, name), "utf8");
    const folder = scratch(/^mkdir (\S+)/m.exec(text)[1]);
    install(folder);
    for (const [file, copy] of Object.entries(DOWNLOADS[name]))
      symlinkSync(sharedPath("data", copy), join(folder, file));

    const { page, pictures, unprintedNumbers } = await followTutorial(text, folder);
    await expect.soft(page).toMatchFileSnapshot(join(TUTORIALS, name));
    expect(pictures.size).toBe(text.match(/\]\(\S+\.svg/g).length);
    for (const [link, svg] of pictures) await expect.soft(svg).toMatchFileSnapshot(join(TUTORIALS, link));
    expect(unprintedNumbers).toEqual([]);
  });
});
