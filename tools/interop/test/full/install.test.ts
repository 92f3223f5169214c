import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { PYTHON, runProgram, useScratch } from "@duckomics/testing";
import { PYTHON_MODULE } from "@duckomics/testing/python";
import { SingleCellExperiment, writeParquet } from "duckomics";
import { beforeAll, expect, it } from "vitest";

const scratch = useScratch();
const target = scratch();

/** Runs a script that finds the module only where pip installed it, and cannot import the `absent` libraries. */
function runInstalled(script: string, absent: string[], ...args: string[]): Promise<string> {
  const setUp = `import sys; sys.path.insert(0, sys.argv[1]); sys.modules.update(dict.fromkeys(sys.argv[2].split()))`;
  return runProgram(PYTHON, ["-I", "-c", `${setUp}\n${script}`, target, absent.join(" "), ...args]);
}

beforeAll(async () => {
  const pip = (...args) =>
    runProgram(PYTHON, ["-m", "pip", ...args, "--no-deps", "--no-index", "--disable-pip-version-check"]);
  const wheels = scratch();
  await pip("wheel", "--no-build-isolation", "--wheel-dir", wheels, PYTHON_MODULE);
  const [wheel] = readdirSync(wheels);
  expect(wheel).toMatch(/^duckomics-.*-py3-none-any\.whl$/);
  await pip("install", "--target", target, join(wheels, wheel));
});

it("the wheel has its types, and each extra loads without the others", async () => {
  expect(existsSync(join(target, "duckomics", "py.typed"))).toBe(true);
  const load = (name: string, absent: string[]) =>
    runInstalled(`import ${name}; print(${name}.__file__)`, absent);
  expect(await load("duckomics.spark", ["anndata", "scipy"])).toContain(target);
  expect(await load("frictionless_duckomics", ["anndata", "pyspark"])).toContain(target);
});

it("the wheel reads a package that duckomics wrote", async () => {
  const folder = scratch();
  const counts = [
    [1, 0, 2],
    [0, 3, 4],
  ];
  await writeParquet(new SingleCellExperiment({ assays: { counts }, rowNames: ["a", "b"] }), folder);
  const script = `import json, duckomics.anndata as module
adata = module.read_anndata(sys.argv[3])
print(json.dumps([module.__file__, list(adata.var_names), adata.X.T.toarray().tolist()]))`;
  expect(JSON.parse(await runInstalled(script, ["pyspark"], folder))).toEqual([
    expect.stringContaining(target),
    ["a", "b"],
    counts,
  ]);
});
