import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { useScratch } from "@duckomics/testing";
import { expect, it } from "vitest";
import {
  bindSamples,
  listParts,
  MultiAssayExperiment,
  modelNamed,
  readDescriptor,
  readParquet,
  registerLayout,
  registerModel,
  SummarizedExperiment,
  validatePackage,
  writeParquet,
} from "../../src/index.js";

const scratch = useScratch();

class TreeExperiment extends SummarizedExperiment {
  constructor(init) {
    super(init);
    this.tree = init.tree;
  }
  get model() {
    return "tree_experiment";
  }
  get parts() {
    return { ...super.parts, tree: this.tree };
  }
}

const newick = {
  name: "newick",
  async write(tree, { folder }) {
    await writeFile(join(folder, "tree.nwk"), tree);
    return { format: "newick", parts: await listParts(folder) };
  },
  read: async (resource, reader) => text((await reader.files(resource)).get("tree.nwk")()),
  async check(resource, reader) {
    if (!(await reader.read(resource)).endsWith(";"))
      throw reader.error(resource, "does not end in a semicolon.");
  },
};
const base = modelNamed("summarized_experiment");
registerLayout(newick);
registerModel({
  names: ["tree_experiment"],
  nameFor: (value) => (value instanceof TreeExperiment ? value.model : undefined),
  async write(experiment, writer) {
    await writer.add(newick, experiment.tree, { name: "tree", dimension: "feature" });
    return base.write(experiment, writer);
  },
  async read(reader) {
    const tree = await reader.read(reader.resource("tree"));
    return new TreeExperiment({ ...(await base.read(reader)).parts, tree });
  },
});

const gut = (tree = "(a,b);") =>
  new TreeExperiment({
    assays: {
      counts: [
        [1, 2],
        [3, 4],
      ],
    },
    rowNames: ["a", "b"],
    colNames: ["x", "y"],
    tree,
  });

it("stores a downstream model with a layout of its own, alone and in a study", async () => {
  const path = scratch();
  await writeParquet(gut(), path);
  await writeParquet((await readParquet(path)).subset({ cols: [1] }), path, { overwrite: true });
  expect((await readDescriptor(path)).model).toBe("tree_experiment");
  const study = scratch();
  await writeParquet(new MultiAssayExperiment({ experiments: { gut: await readParquet(path) } }), study);
  const found = (await readParquet(study)).experiment("gut");
  expect(found).toBeInstanceOf(TreeExperiment);
  expect([found.tree, await found.assay().toArray()]).toEqual(["(a,b);", [[2], [4]]]);
  expect(await validatePackage(study)).toEqual([]);
});

it("runs a downstream layout's check, and does not guess how to bind its part", async () => {
  const path = scratch();
  await writeParquet(gut("(a,b"), path);
  expect(await validatePackage(path)).toEqual([expect.stringContaining("semicolon")]);
  await expect(bindSamples([gut(), gut()], { prefixes: ["1", "2"] })).rejects.toThrow(
    /no rule for the parts "tree"/,
  );
});
