import fc from "fast-check";
import { expect, test } from "vitest";
import { encodeFolderName, UniqueNames, validateDescriptor } from "../src/index.js";

test.each([
  ["log counts.v2", "log counts.v2"],
  ["Größe_細胞", "Größe_細胞"],
  ["a/b\\c", "a%2Fb%5Cc"],
  ["..", "%2E%2E"],
  [".a ", "%2Ea%20"],
  ["k=50%*", "k%3D50%25%2A"],
  ["nul.txt", "%6Eul.txt"],
  ["_INCOMPLETE", "%5FINCOMPLETE"],
  ["", "%"],
])("%j is stored as %j", (name, folder) => {
  expect(encodeFolderName(name)).toBe(folder);
});

test("any name gives one portable segment, which decodes unless it was cut", () => {
  const unit = fc.oneof(
    fc.constantFrom(..."./\\~ :%=*[\n\u2028a"),
    fc.string({ unit: "binary", maxLength: 1 }),
  );
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 80, size: "max" }), (name) => {
      const path = encodeFolderName(name);
      expect(path).not.toMatch(/[/\\<>:"|?*=[\]{}\p{Cc}]|\.\.|[. ]$/u);
      expect(Buffer.byteLength(path)).toBeLessThanOrEqual(120);
      expect(validateDescriptor({ resources: [{ name, path }] })).toEqual([]);
      if (name && !path.includes("~")) expect(decodeURIComponent(path)).toBe(name);
    }),
    { seed: 3, numRuns: 500 },
  );
});

test("long names that differ at the end stay distinct", () => {
  expect(encodeFolderName(`${"x".repeat(300)}a`)).not.toBe(encodeFolderName(`${"x".repeat(300)}b`));
});

test("names are unique whatever their case and normalisation", () => {
  const names = new UniqueNames(["features"]);
  const wanted = ["Features", "a", "a_1", "A", "a", "\u00e9", "e\u0301"];
  expect(wanted.map((name) => names.claim(name))).toEqual([
    "Features_1",
    "a",
    "a_1",
    "A_2",
    "a_3",
    "\u00e9",
    "e\u0301_1",
  ]);
});

test("each claim gives what a search from _1 would", () => {
  fc.assert(
    fc.property(fc.array(fc.stringMatching(/^[aA](_[12]){0,2}$/), { size: "medium" }), (wanted) => {
      const names = new UniqueNames();
      const taken = new Set<string>();
      for (const name of wanted) {
        let expected = name;
        for (let n = 1; taken.has(expected.toLowerCase()); n++) expected = `${name}_${n}`;
        taken.add(expected.toLowerCase());
        expect(names.claim(name)).toBe(expected);
      }
    }),
    { seed: 4 },
  );
});
