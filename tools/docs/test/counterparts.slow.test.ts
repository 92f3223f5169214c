// Every name in the tables of equivalents under docs/coming-from must exist, with the options that it is shown with.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { REPOSITORY } from "@duckomics/testing";
import * as duckomics from "duckomics";
import { expect, it } from "vitest";
import { readPages } from "../src/pages.js";
import { saveModule } from "../src/run-page.js";
import { typeErrors } from "../src/type-errors.js";

/** The variables that the tables use. */
const VARIABLES = `
  declare const sce: SingleCellExperiment, cohort: RangedSummarizedExperiment, mae: MultiAssayExperiment;
  declare const m: DuckDBMatrix, df: Frame, gr: GRanges, grl: GRangesList, lake: DuckLake;
  declare const path: string, x: number, rows: number[], cols: number[], groups: string[], values: number[];`;

const codeIn = (cell = "") => [...cell.matchAll(/`(.+?)`/g)].map(([, code]) => code);

/** The code in the column "duckomics" of a page's tables. A command gains the flags in the column "Options". */
function counterparts(page) {
  const tables = readFileSync(join(REPOSITORY, page.path), "utf8").match(/(^\|.*\n)+/gm);
  return tables.flatMap((table) => {
    const [header, , ...rows] = table.split("\n").map((line) => line.split("|").map((cell) => cell.trim()));
    return rows.flatMap((cells) =>
      codeIn(cells[header.indexOf("duckomics")]).map((code) =>
        [code, ...codeIn(cells[header.indexOf("Options")])].join(" "),
      ),
    );
  });
}

const pages = readPages().filter(({ path }) => path.startsWith("docs/coming-from/"));
const shown = pages.flatMap(counterparts);
const isCommand = (code) => code.startsWith("duckomics ");

it("each page has a table of equivalents", () => {
  expect(pages.length).toBe(6);
  for (const page of pages) expect(counterparts(page).length, page.path).toBeGreaterThan(15);
});

it("every function and method exists, with its options", () => {
  const program = [
    `import { ${Object.keys(duckomics)}, type DuckLake } from "duckomics";`,
    VARIABLES,
    ...shown.filter((code) => !isCommand(code)).map((code) => `void (${code});`),
  ];
  expect(typeErrors([saveModule(pages[0], program.join("\n"), ".tables.ts")])).toBe("");
});

it("every command exists, with its flags", async () => {
  const program = join(REPOSITORY, "tools", "docs", "node_modules", ".bin", "duckomics");
  const helps = new Map();
  for (const line of shown.filter(isCommand)) {
    const [command] = line.match(/(?<=^duckomics )(ranges )?\w+/);
    if (!helps.has(command))
      helps.set(command, (await promisify(execFile)(program, [...command.split(" "), "--help"])).stdout);
    const help = helps.get(command);
    expect(help).toContain(`Usage: duckomics ${command} `);
    // The range commands take bedtools' -wa for --wa.
    for (const [, flag] of line.matchAll(/ (-[\w-]+)/g))
      expect(help, line).toMatch(RegExp(`^ +-?${flag}[ ,]`, "m"));
  }
  expect(helps.size).toBeGreaterThan(5);
});
