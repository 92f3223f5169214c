import { readFileSync } from "node:fs";
import { join } from "node:path";
import { hasShared, useScratch } from "@duckomics/testing";
import { publishedProfiles } from "@duckomics/testing/published-profiles";
import fc from "fast-check";
import { expect, it } from "vitest";
import { readParquet, validatePackage, writeParquet } from "../../src/index.js";
import { build, flatten, plainExperiment, selector, subsetPlain } from "../support/experiments.js";

const scratch = useScratch();

async function stored(experiment) {
  const path = scratch();
  await writeParquet(experiment, path);
  return { path, back: await readParquet(path) };
}

it("any small experiment survives the round trip, and is valid", async () => {
  await fc.assert(
    fc.asyncProperty(plainExperiment, async (plain) => {
      const { path, back } = await stored(build(plain));
      expect(await flatten(back)).toEqual(plain);
      expect(await validatePackage(path)).toEqual([]);
    }),
    { seed: 11, numRuns: 20, endOnFailure: true },
  );
});

it("any chain of subsets equals the same chain on plain arrays: lazy, realized and written again", async () => {
  await fc.assert(
    fc.asyncProperty(plainExperiment, fc.gen(), async (start, draw) => {
      let plain = start;
      let { back: sce } = await stored(build(start));
      for (let step = draw(fc.integer, { min: 1, max: 3 }); step > 0; step--) {
        const [rows, keepRows] = draw(selector, plain.rows.length);
        const [cols, keepCols] = draw(selector, plain.cols.length);
        sce = sce.subset({ rows, cols });
        plain = subsetPlain(plain, keepRows, keepCols);
      }
      expect(await flatten(sce)).toEqual(plain);
      const other = draw(fc.boolean) ? await sce.realize() : (await stored(sce)).back;
      expect(await flatten(other)).toEqual(plain);
    }),
    { seed: 12, numRuns: 20, endOnFailure: true },
  );
});

it.skipIf(!hasShared)(
  "our descriptors are valid under the schemas of Frictionless and BiocDuckDB",
  async () => {
    const errorsOf = publishedProfiles();
    for (const plain of fc.sample(plainExperiment, { seed: 13, numRuns: 6 })) {
      const { path } = await stored(build(plain));
      expect(errorsOf(JSON.parse(readFileSync(join(path, "datapackage.json"), "utf8")))).toEqual([]);
    }
  },
);
