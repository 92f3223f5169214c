import { join } from "node:path";
import { REPOSITORY } from "@duckomics/testing";
import ts from "typescript";
import { expect, it } from "vitest";
import { readPages } from "../src/pages.js";
import { saveModule } from "../src/run-page.js";

it("the manual's examples type-check", () => {
  const files = readPages()
    .filter((page) => page.checked)
    .map((page) => saveModule(page, page.checked, ".ts"));
  const { config } = ts.readConfigFile(join(REPOSITORY, "tsconfig.base.json"), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, REPOSITORY);
  const program = ts.createProgram(files, { ...options, noEmit: true, declaration: false });
  expect(files.length).toBeGreaterThan(0);
  expect(ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), ts.createCompilerHost(options))).toBe("");
});
