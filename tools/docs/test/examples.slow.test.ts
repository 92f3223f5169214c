import { useScratch } from "@duckomics/testing";
import { expect, it } from "vitest";
import { readPages } from "../src/pages.js";
import { runPage } from "../src/run-page.js";

const scratch = useScratch();

for (const page of readPages().filter(({ full, program, commands }) => !full && (program || commands[0]))) {
  it(`the examples of ${page.path} run`, () => expect(runPage(page, scratch)).resolves.toBeUndefined());
}
