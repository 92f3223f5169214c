import h5wasm from "hdf5-wasm/node";

await h5wasm.ready;

/**
 * Writes nested objects as groups, and arrays as datasets. A key that starts with @ is an attribute, and a function
 * is given the group and the name, to make the member itself.
 */
export function writeHdf5(path: string, tree: object) {
  const fill = (group, members) => {
    for (const [name, value] of Object.entries<object>(members)) {
      if (name.startsWith("@")) group.create_attribute(name.slice(1), value);
      else if (typeof value === "function") value(group, name);
      else if (Array.isArray(value) || ArrayBuffer.isView(value)) group.create_dataset({ name, data: value });
      else if (value) fill(group.create_group(name), value);
    }
  };
  const file = new h5wasm.File(path, "w");
  fill(file, tree);
  file.close();
  return path;
}

export const dataFrame = (index: string[], columns: object = {}) => ({
  "@_index": "_index",
  "@column-order": Object.keys(columns),
  _index: index,
  ...columns,
});

/** Two cells by three genes: [[1, 0, 2], [0, 3, 0]]. */
export const sparseX = {
  "@encoding-type": "csr_matrix",
  "@shape": [2, 3],
  data: [2, 1, 3],
  indices: [2, 0, 1],
  indptr: [0, 2, 3],
};

export const smallAnnData = { obs: dataFrame(["c1", "c2"]), var: dataFrame(["a", "b", "c"]), X: sparseX };
