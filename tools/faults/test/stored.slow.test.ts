// What release 627ce95 stored must open whole. stored-627ce95.json has what that release's own code reads from
// it, by `partDigests`, and must never be recorded again with later code.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { hasShared, sharedPath, useScratch } from "@duckomics/testing";
import * as d from "duckomics";
import { beforeAll, describe, expect, test } from "vitest";
import { digest, partDigests, STORED } from "./support/stored.js";

const dir = useScratch()();
const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));
const RECORDED = readJson(new URL("stored-627ce95.json", import.meta.url));

describe.skipIf(!hasShared)("what 627ce95 stored", () => {
  beforeAll(() => {
    mkdirSync(dir);
    execFileSync("tar", ["-xzf", sharedPath("data/stored/627ce95.tar.gz"), "-C", dir]);
  });

  test.each(Object.keys(STORED))("%s opens with every part as it was", async (name) => {
    expect(await partDigests(await STORED[name](dir))).toEqual(RECORDED[name]);
  });

  test("the archive has no other outputs, and its tables have the digests that it states", async () => {
    const stated = readJson(join(dir, "digests.json"));
    expect(Object.keys(stated)).toEqual(Object.keys(STORED));
    expect(digest(await (await STORED.variants(dir)).toRows())).toBe(stated.variants);
    expect(digest(await (await STORED.ranges(dir)).toFrame().toRows())).toBe(stated.ranges);
  });

  test.each(["analysis", "anndata", "ranged", "dosage", "panel"])("%s is valid", async (name) => {
    expect(await d.validatePackage(join(dir, name))).toEqual([]);
  });

  test.each(["analysis", "anndata", "ranged", "dosage"])(
    "the sums of %s are those of its entries",
    async (name) => {
      const assay = (await STORED[name](dir)).assay();
      const { coords, values } = await assay.toCoordinates();
      const sums = new Float64Array(assay.shape[1]);
      for (const [i, column] of coords[1].entries()) sums[column] += values[i];
      const close = Array.from(sums, (sum) => (Number.isNaN(sum) ? sum : expect.closeTo(sum, 8)));
      expect([...(await assay.colSums())]).toEqual(close);
    },
  );
});
