import { expect, it } from "vitest";
import { readPages } from "../src/pages.js";
import { saveModule } from "../src/run-page.js";
import { typeErrors } from "../src/type-errors.js";

it("the manual's examples type-check", () => {
  const files = readPages()
    .filter((page) => page.checked)
    .map((page) => saveModule(page, page.checked, ".ts"));
  expect(files.length).toBeGreaterThan(0);
  expect(typeErrors(files)).toBe("");
});
