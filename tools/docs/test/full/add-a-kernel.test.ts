// The page's two files belong inside the numerics package, so they are built in a copy of it.
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Executor } from "@duckomics/core";
import { REPOSITORY, runProgram } from "@duckomics/testing/peers";
import ts from "typescript";
import { expect, it } from "vitest";
import { typeErrors } from "../../src/type-errors.js";

it("the kernel of docs/contributing/add-a-kernel.md compiles, and adds up squares", async () => {
  const copy = join(REPOSITORY, "tools", "docs", ".examples", "numerics");
  rmSync(copy, { recursive: true, force: true });
  mkdirSync(copy, { recursive: true });
  for (const part of ["assembly/memory.ts", "scripts", "src/wasm", "dist/wasm", "package.json"])
    cpSync(join(REPOSITORY, "packages", "numerics", part), join(copy, part), { recursive: true });
  const page = readFileSync(join(REPOSITORY, "docs", "contributing", "add-a-kernel.md"), "utf8");
  for (const [, file, code] of page.matchAll(/`(\S+)`:\n\n```typescript\n([\s\S]*?)^```$/gm))
    writeFileSync(join(copy, file), code);
  // The other kernels are left out, since they take long to compile.
  const index = 'export * from "./squares"; export function heapStart(): usize { return __heap_base; }';
  writeFileSync(join(copy, "assembly", "index.ts"), index);
  await runProgram(process.execPath, [join(copy, "scripts", "compile-kernels.js")]);

  const [source, built] = [join(copy, "src", "squares.ts"), join(copy, "dist", "squares.js")];
  expect(typeErrors([source])).toBe("");
  const options = { target: ts.ScriptTarget.ES2023, module: ts.ModuleKind.ESNext };
  writeFileSync(built, ts.transpile(readFileSync(source, "utf8"), options));
  const { sumOfSquares } = await import(built);
  await using executor = new Executor();
  const blocks = [[], [1], [2, 3], [4, 5, 6]].map((block) => Float64Array.from(block));
  expect(await sumOfSquares(executor, blocks)).toBe(91);
});
