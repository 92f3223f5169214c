import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "@duckomics/testing";
import * as duckomics from "duckomics";
import { expect, it } from "vitest";
import { readPages } from "../src/pages.js";
import { saveModule } from "../src/run-page.js";
import { typeErrors } from "../src/type-errors.js";

const PAGE = "docs/coming-from/bioconductor.md";

/** The code in the column "duckomics" of each table of names. */
function counterparts(text: string): string[] {
  return (text.match(/(^\|.*\n)+/gm) ?? []).flatMap((table) => {
    const [header, , ...rows] = table.split("\n").map((line) => line.split("|").map((cell) => cell.trim()));
    if (!header.includes("Note")) return [];
    return rows
      .flatMap((cells) => [...(cells[header.indexOf("duckomics")] ?? "").matchAll(/`(.+?)`/g)])
      .map(([, code]) => code);
  });
}

it("every counterpart of an R or scanpy name exists, with its options", () => {
  const page = readPages().find(({ path }) => path === PAGE);
  const found = counterparts(readFileSync(join(REPOSITORY, PAGE), "utf8"));
  expect(found.length).toBeGreaterThan(200);
  const program = [
    `import { ${Object.keys(duckomics)}, type DuckLake } from "duckomics";`,
    ...page.checked.split("\n").filter((line) => line.startsWith("declare")),
    ...found.map((code) => `void (${code});`),
  ];
  expect(typeErrors([saveModule(page, program.join("\n"), ".tables.ts")])).toBe("");
});
