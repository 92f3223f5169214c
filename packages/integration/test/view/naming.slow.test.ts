import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readdirSync, readFileSync, statSync, watch, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { askViewer as ask, useScratch } from "@duckomics/testing";
import { MultiAssayExperiment, readParquet, validatePackage, view, writeParquet } from "duckomics";
import { expect, test } from "vitest";
import { cells, counts, inCluster, smallStudy } from "./support.js";

const scratch = useScratch();
const stored = async (path, column = "type") => (await readParquet(path)).colData.pull(column);
const byCluster = (...names) => cells.map((cell) => names[cell % 3] ?? null);

async function savedStudy(study: unknown = smallStudy()) {
  const path = join(scratch(), "study");
  await writeParquet(study, path);
  return path;
}

/** A tab, which knows the revision that it last saw. */
async function tabOf(viewer) {
  const look = async () => (await ask(viewer, "overview")).revision;
  let revision = await look();
  return async (selection, name, column = "type") => {
    try {
      return (await ask(viewer, "nameCells", { selection, name, column, revision })).edit;
    } finally {
      revision = await look();
    }
  };
}

test("names go into the package, which keeps its other files and permissions, and come out again by undo", async () => {
  const path = await savedStudy();
  writeFileSync(join(path, "notes.txt"), "mine");
  for (const entry of ["samples", "."]) chmodSync(join(path, entry), 0o700);
  await using viewer = await view(path);
  const name = await tabOf(viewer);
  const first = await name(inCluster(0, 1), " T cells ");
  const second = await name(inCluster(1), "=B'");
  expect(await stored(path)).toEqual(byCluster("T cells", "=B'"));
  expect(await (await readParquet(path)).assay("counts").toArray()).toEqual(counts);
  expect(await validatePackage(path)).toEqual([]);
  expect(readFileSync(join(path, "notes.txt"), "utf8")).toBe("mine");
  expect([path, join(path, "samples")].map((folder) => statSync(folder).mode & 0o777)).toEqual([
    0o700, 0o700,
  ]);
  expect(readdirSync(dirname(path))).toEqual(["study"]);

  await expect(ask(viewer, "undo", { edit: first })).rejects.toThrow("named again since");
  await ask(viewer, "undo", { edit: second });
  expect(await stored(path)).toEqual(byCluster("T cells", "T cells"));
  await ask(viewer, "undo", { edit: first });
  expect(await (await readParquet(path)).colData.names()).toEqual(["cluster", "depth", "donor"]);
});

test("a factor gains a level, and numbers are not overwritten", async () => {
  const path = await savedStudy();
  await using viewer = await view(path);
  const name = await tabOf(viewer);
  await name(inCluster(2), "c", "donor");
  expect((await ask(viewer, "categories", { column: "donor" })).names).toEqual(["b", "a", "c"]);
  await expect(name(inCluster(2), "c", "cluster")).rejects.toThrow("other things than names");
});

test("tabs and other servers do not overwrite each other", async () => {
  const path = await savedStudy();
  await using viewer = await view(path);
  await using other = await view(path);
  const [first, second, third, elsewhere] = await Promise.all([viewer, viewer, viewer, other].map(tabOf));
  await Promise.all([first(inCluster(0), "T"), second(inCluster(1), "B")]);
  await expect(third(inCluster(1, 2), "NK")).rejects.toThrow(/^409 .*another tab/);
  await expect(elsewhere(inCluster(0), "NK")).rejects.toThrow(/^409 /);
  expect(await stored(path)).toEqual(byCluster("T", "B"));
  await elsewhere(inCluster(2), "NK");
  expect((await ask(viewer, "categories", { column: "type" })).names).toEqual(["B", "NK", "T"]);
});

test("names go into the chosen experiment of a study", async () => {
  const path = await savedStudy(
    new MultiAssayExperiment({ experiments: { a: smallStudy(), b: smallStudy() } }),
  );
  await expect(view(path, { experiment: "c" })).rejects.toThrow('"a", "b"');
  await using viewer = await view(path, { experiment: "b" });
  await (await tabOf(viewer))(inCluster(0), "T");
  const study = await readParquet<MultiAssayExperiment>(path);
  expect(await study.experiment("b").colData.pull("type")).toEqual(byCluster("T"));
  expect(await study.experiment("a").colData.names()).not.toContain("type");
  expect(await validatePackage(path)).toEqual([]);
});

test("the command prints its address, and loses no saved name when it is killed in the next save", async () => {
  const path = await savedStudy();
  const cli = fileURLToPath(new URL("../../bin/duckomics.js", import.meta.url));
  const server = spawn(process.execPath, [cli, "view", path, "--no-open"]);
  try {
    const name = await tabOf({ url: String(await once(server.stdout, "data")).trim() });
    await name(inCluster(0), "T");
    const watcher = watch(dirname(path));
    void name(inCluster(1), "B").catch(() => undefined);
    await once(watcher, "change");
    watcher.close();
  } finally {
    server.kill("SIGKILL");
  }
  await once(server, "exit");
  expect([byCluster("T"), byCluster("T", "B")]).toContainEqual(await stored(path));
  expect(await validatePackage(path)).toEqual([]);
});
