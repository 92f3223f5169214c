import { readFileSync } from "node:fs";
import { join } from "node:path";
import { hasShared, sharedPath, useScratch } from "@duckomics/testing";
import { publishedProfiles } from "@duckomics/testing/published-profiles";
import { beforeAll, describe, expect, test } from "vitest";
import {
  assertDescriptor,
  encodeFolderName,
  foreignEntries,
  readDescriptor,
  resourceFiles,
  validateDescriptor,
  writeDescriptor,
} from "../src/index.js";
import { experiment, experimentWith } from "./samples.js";

const scratch = useScratch();
const readJson = (file: string) => JSON.parse(readFileSync(file, "utf8"));

function propertyPaths(value: unknown, prefix = ""): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, child]) => [
    prefix + key,
    ...propertyPaths(child, `${prefix}${key}.`),
  ]);
}

describe.skipIf(!hasShared)("the profiles of Frictionless and BiocDuckDB", () => {
  const fromR = sharedPath("data/biocduckdb/spatial_mase");
  let errorsOf: (value: unknown) => unknown[];

  beforeAll(() => {
    errorsOf = publishedProfiles();
  });

  test("accept what we write, and R's package once we have rewritten it", async () => {
    expect(errorsOf(readJson(join(fromR, "datapackage.json")))).not.toEqual([]);
    const oddPath = experimentWith("resources.0.path", encodeFolderName("~/../a\\b\n"));
    for (const descriptor of [experiment(), oddPath, await readDescriptor(fromR)]) {
      const dir = scratch();
      await writeDescriptor(dir, descriptor);
      expect(errorsOf(readJson(join(dir, "datapackage.json")))).toEqual([]);
    }
  });

  test("accept every change of one property that we accept, but for a layout of one's own", () => {
    const values = [
      undefined,
      null,
      true,
      0,
      -1,
      1.5,
      "",
      "x",
      "x y",
      "../x",
      "a/b",
      "integer",
      "string",
      "boolean",
      "date",
      "any",
      "array",
      [],
      [1],
      ["x"],
      ["x", "x"],
      ["x", 1],
      [[]],
      [{}],
      [{ value: 1 }],
      {},
      { name: "x" },
    ];
    const changed = propertyPaths(experiment())
      .filter((path) => !path.endsWith(".layout"))
      .flatMap((path) =>
        values.map((value) => ({
          path,
          value,
          json: JSON.parse(JSON.stringify(experimentWith(path, value))),
        })),
      );
    const accepted = changed.filter(({ json }) => validateDescriptor(json).length === 0);
    expect(accepted.length).toBeGreaterThan(300);
    const invalid = accepted.filter(({ json }) => errorsOf(assertDescriptor(json)).length > 0);
    expect(invalid.map(({ path, value }) => [path, value])).toEqual([]);
  });

  test("a package that R wrote reads, with all its files accounted for", async () => {
    const { model, resources } = await readDescriptor(fromR);
    expect(model).toBe("multi_assay_spatial_experiment");
    expect(resources[5].schema?.fields[0].categories?.[0]).toEqual({ value: 1, label: "G1" });
    for (const resource of resources) {
      expect(await resourceFiles(fromR, resource)).toEqual([join(fromR, resource.path, "part-0.parquet")]);
    }
    expect(await foreignEntries(fromR)).toEqual([]);
  });
});
