import {
  addOuterProduct,
  createGramMultiplier,
  denseGram,
  fromPanels,
  GramBuilder,
  gramOrder,
  MAX_WORKSPACE_BYTES,
  multiplyColumns,
  toPanels,
  Workspace,
} from "@duckomics/numerics";
import { Basis, truncatedSvd } from "@duckomics/numerics/linalg";
import { randomLcg } from "d3-random";
import { Matrix, SingularValueDecomposition } from "ml-matrix";
import { describe, expect, it } from "vitest";

/** Small integers, so that every product is exact. */
function randomMatrix(rows, cols, density = 1) {
  const random = randomLcg(rows + cols);
  return Matrix.rand(rows, cols, { random: () => (random() < density ? Math.floor(9 * random()) - 4 : 0) });
}
const blockOf = (matrix) =>
  matrix
    .transpose()
    .to2DArray()
    .map((column) => Float64Array.from(column));
const errorOf = (block, wanted) => new Matrix(block).transpose().sub(wanted).abs().max();

function putColumns(workspace, matrix) {
  const columns = blockOf(matrix).map((column) => [...column.entries()].filter(([, x]) => x !== 0));
  const pointers = [0];
  for (const { length } of columns) pointers.push(pointers.at(-1) + length);
  return {
    cols: matrix.columns,
    count: pointers.at(-1),
    pointers: workspace.put(Int32Array.from(pointers)),
    indices: workspace.put(Int32Array.from(columns.flat(), ([row]) => row)),
    values: workspace.put(Float64Array.from(columns.flat(), ([, x]) => x)),
  };
}

describe.each([
  [1, 1, 1],
  [7, 5, 0.6],
  [16, 300, 0.5],
  [83, 700, 0.2],
  [131, 900, 0.004],
])("a matrix of %i x %i", (rows, cols, density) => {
  const a = randomMatrix(rows, cols, density);

  it("multiplies with a panel from both sides", () => {
    using workspace = Workspace.open();
    const [x, start] = [randomMatrix(rows, 3), randomMatrix(cols, 3)];
    const [t] = toPanels(blockOf(start));
    const y = multiplyColumns(
      workspace,
      putColumns(workspace, a),
      t,
      workspace.put(toPanels(blockOf(x))[0]),
      rows,
    );
    const wanted = a.transpose().mmul(x).add(start);
    expect([errorOf(fromPanels([t], 3), wanted), errorOf(fromPanels([y], 3), a.mmul(wanted))]).toEqual([
      0, 0,
    ]);
  });

  it.each(["float32", "float64"] as const)("gives its Gram matrix in %s, and multiplies with it", (type) => {
    using workspace = Workspace.open();
    const order = gramOrder(
      rows,
      Int32Array.from({ length: 3 * rows }, (_, k) => k ** 2 % rows),
    );
    const builder = new GramBuilder(workspace, { order, type });
    const b = randomMatrix(rows, 3, 0.5);
    builder.add(putColumns(workspace, b));
    builder.take();
    for (const part of [a, b]) builder.add(putColumns(workspace, part));
    const gram = { order, type, strips: builder.take() };
    const wanted = a.mmul(a.transpose()).add(b.mmul(b.transpose()));
    expect([...denseGram(gram)]).toEqual(wanted.to1DArray().map((value) => value + 0));
    const x = randomMatrix(rows, 3);
    const [extra] = blockOf(x);
    addOuterProduct(gram, extra, extra);
    wanted.add(Matrix.columnVector(extra).mmul(Matrix.rowVector(extra)));
    expect(errorOf(createGramMultiplier(workspace, gram)(blockOf(x)), wanted.mmul(x))).toBe(0);
  });
});

it("orders rows from the sparsest to the densest", () => {
  expect([...gramOrder(4, Int32Array.of(0, 2, 0, 3, 0, 2))]).toEqual([1, 3, 2, 0]);
});

it.each([2 ** 30, 400])("keeps a basis orthonormal, in segments of %i bytes", (segmentBytes) => {
  using basis = new Basis(23, 5, segmentBytes);
  const random = randomLcg(1);
  const q = new Matrix(Array.from({ length: 5 }, () => basis.pushRandom(random))).transpose();
  expect(errorOf(blockOf(q.transpose().mmul(q)), Matrix.eye(5))).toBeLessThan(1e-15);
  const x = randomMatrix(23, 1);
  const [rest] = blockOf(x);
  const parts = basis.orthogonalize(rest);
  expect(errorOf([parts], q.transpose().mmul(x))).toBeLessThan(1e-14);
  expect(q.transpose().mmul(Matrix.columnVector(rest)).abs().max()).toBeLessThan(1e-14);
  expect(errorOf([basis.addTo(rest, parts)], x)).toBeLessThan(1e-14);
});

it.each([2, 4])("finds the largest singular values with blocks of %i vectors", async (width) => {
  const a = randomMatrix(151, 190, 0.3);
  const gram = a.mmul(a.transpose());
  const times = (matrix) => async (block) => blockOf(matrix.mmul(new Matrix(block).transpose()));
  const problem = {
    shape: [a.rows, a.columns],
    gram: times(gram),
    width,
    transposedTimes: times(a.transpose()),
  };
  const { d, u, v } = await truncatedSvd(problem, 6);
  const wanted = new SingularValueDecomposition(a, { autoTranspose: true }).diagonal.slice(0, 6);
  expect(errorOf([d], Matrix.columnVector(wanted))).toBeLessThan(1e-9);
  expect(errorOf(await times(a)(v), new Matrix(u).transpose().mmul(Matrix.diag([...d])))).toBeLessThan(1e-5);
});

it("a workspace frees what a scope took, keeps its arrays as it grows, and refuses what it cannot address", () => {
  using workspace = Workspace.open();
  const kept = workspace.put(Int32Array.of(1, 2, 3));
  expect(workspace.scoped(() => workspace.allocate(2 ** 25))).toBe(workspace.allocate(8));
  expect([...workspace.view(Int32Array, kept, 3)]).toEqual([1, 2, 3]);
  expect(() => workspace.allocate(MAX_WORKSPACE_BYTES)).toThrow(/needs 2.15 GB of memory/);
  using other = Workspace.open();
  expect(other).not.toBe(workspace);
});
