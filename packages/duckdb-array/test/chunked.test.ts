import { readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { DuckDBMatrix, matrixFromChunked, writeCoordParts } from "@duckomics/duckdb-array";
import { openParquet, Session } from "@duckomics/duckdb-frame/engine";
import { useScratch } from "@duckomics/testing";
import fc from "fast-check";
import { expect, it } from "vitest";

const scratch = useScratch();
const KINDS = { int32: Int32Array, int64: BigInt64Array, float32: Float32Array, float64: Float64Array };

/** Writes an array in chunks, the last one first. */
function store(name, kind, items, chunkLength = 3, filter = "none") {
  const size = KINDS[kind].BYTES_PER_ELEMENT;
  const chunks: Uint8Array[] = [];
  for (let start = 0; start < items.length; start += chunkLength) {
    const padded = new KINDS[kind](chunkLength);
    const some = items.slice(start, start + chunkLength);
    padded.set(kind === "int64" ? some.map(BigInt) : some);
    let bytes = new Uint8Array(padded.buffer);
    const plain = bytes;
    if (filter === "shuffle")
      bytes = plain.map((_, at) => plain[(at % chunkLength) * size + Math.floor(at / chunkLength)]);
    chunks.push(filter === "none" ? bytes : deflateSync(bytes));
  }
  const path = scratch(name);
  writeFileSync(path, Buffer.concat(chunks.toReversed()));
  const sizes = Float64Array.from(chunks, ({ length }) => length);
  const offsets = sizes.map((_, i) => sizes.subarray(i + 1).reduce((a, b) => a + b, 0));
  const deflatedSizes = filter === "none" ? undefined : sizes;
  return { file: path, name, kind, chunkLength, offsets, deflatedSizes, isShuffled: filter === "shuffle" };
}

const small = (changes = {}) => ({
  shape: [3, 2],
  pointers: Int32Array.of(0, 2, 4),
  indices: store("rows", "int32", [0, 2, 0, 1]),
  values: store("data", "int32", [1, 2, 3, 4]),
  ...changes,
});

it("reads any layout, with entries in any order, zeros and missing values", async () => {
  const rows = fc.shuffledSubarray([...Array(40).keys()]);
  const layout = fc.tuple(fc.integer({ min: 1, max: 70 }), fc.constantFrom("none", "deflate", "shuffle"));
  const cases = fc.record({
    columns: fc.array(rows, { minLength: 1, maxLength: 6 }),
    pool: fc.array(fc.constantFrom(0, 1, 2, -7, 70_000, 0.5, Number.NaN), { minLength: 1, maxLength: 5 }),
    isSorted: fc.boolean(),
    kinds: fc.tuple(fc.constantFrom("int32", "int64"), fc.constantFrom("int32", "float32", "float64")),
    layouts: fc.tuple(layout, layout),
  });
  for (const { columns, pool, isSorted, kinds, layouts } of fc.sample(cases, {
    seed: 1,
    numRuns: 40,
    unbiased: true,
  })) {
    const indices = columns.flatMap((some) => (isSorted ? some.toSorted((a, b) => a - b) : some));
    const values = KINDS[kinds[1]].from(indices, (_, k) => pool[k % pool.length]);
    const pointers = Int32Array.from([0, ...columns.map((_, j) => columns.slice(0, j + 1).flat().length)]);
    const shape = [40, columns.length];
    const matrix = await matrixFromChunked({
      shape,
      pointers,
      indices: store("rows", kinds[0], indices, ...layouts[0]),
      values: store("data", kinds[1], values, ...layouts[1]),
    });
    const dense = new Float64Array(40 * columns.length);
    for (const j of columns.keys())
      for (let k = pointers[j]; k < pointers[j + 1]; k++) dense[40 * j + indices[k]] = values[k];
    expect([matrix.valueType, await matrix.toDense()]).toEqual([kinds[1], dense]);
    const folder = scratch();
    await writeCoordParts(matrix, folder, { keycols: ["__feature__", "__sample__"], datacol: "value" });
    const { rowCount } = await openParquet(folder);
    expect(rowCount).toBe(dense.filter((value) => value !== 0).length);
  }
});

it.each([
  ["int32", [0, 3, 0, 1], /"rows" has 3, on an axis of length 3/],
  ["int32", [0, 1, 0, -1], /"rows" has -1, on/],
  ["int64", [0, 2 ** 32 + 1, 0, 1], /"rows" has 4294967297, on/],
  ["int64", [0, 1, -(2 ** 32), 1], /"rows" has -4294967296, on/],
  ["int32", [0, 1, 2, 2], /row 3, column 2 \(counting from 1\) is given more than once/],
  ["float32", [0, 1, 0, 1], /the indices integers/],
])("refuses the %s indices %j", async (kind, rows, message) => {
  await expect(matrixFromChunked(small({ indices: store("rows", kind, rows) }))).rejects.toThrow(message);
});

it("refuses pointers that do not fit", async () => {
  const withPointers = (...pointers) => matrixFromChunked(small({ pointers: Float64Array.from(pointers) }));
  await expect(withPointers(0, 4, 4)).rejects.toThrow(/some come more than once/);
  await expect(withPointers(0, 3, 2)).rejects.toThrow(/pointers must never decrease/);
  await expect(withPointers(0, 1.5, 4)).rejects.toThrow(/not whole/);
  await expect(withPointers(0, 4)).rejects.toThrow(/must be 3 pointers/);
});

it("refuses chunks that are damaged, missing or of the wrong length", async () => {
  const refusal = (values) => matrixFromChunked(small({ values }), { file: "x.h5" }).catch((error) => error);
  const deflated = (chunkLength) => store("data", "int32", [1, 2, 3, 4], chunkLength, "deflate");
  const [cut, changed] = [store("data", "int32", [1, 2, 3, 4]), deflated(4)];
  truncateSync(cut.file, 20);
  const bytes = readFileSync(changed.file);
  writeFileSync(changed.file, bytes.with(-1, bytes.at(-1) ^ 1));
  for (const [values, reason] of [
    [cut, "the file ends too soon"],
    [changed, "incorrect data check"],
    [{ ...deflated(3), chunkLength: 2 }, "a chunk is too long"],
    [{ ...deflated(3), chunkLength: 4 }, "a chunk is too short"],
    [store("data", "int32", [1, 2, 3]), "it has too few chunks"],
  ]) {
    const problem = `"data" cannot be read, and may be damaged: ${reason}.`;
    expect(await refusal(values)).toMatchObject({ code: "INVALID_INPUT", file: "x.h5", problem });
  }
});

it("writes the same bytes on any number of threads", async () => {
  const [width, each] = [4500, 1000];
  const rows = new Int32Array(width * each).map((_, k) => 3 * (k % each) + (k % 7 === 0 ? 1 : 0));
  const counts = rows.map((_, k) => 1 + (k % 13));
  const stored = {
    shape: [3 * each, width],
    pointers: Int32Array.from({ length: width + 1 }, (_, j) => j * each),
    indices: store("rows", "int32", rows, 80_000, "deflate"),
    values: store("data", "int32", counts, 17_000),
  };
  const columns = { keycols: ["__feature__", "__sample__"], datacol: "value" };
  const folders = [scratch(), scratch()];
  for (const [i, threads] of [1, 3].entries()) {
    await using session = new Session({ threads });
    await writeCoordParts(await matrixFromChunked(stored, { session }), folders[i], columns);
  }
  expect(readdirSync(folders[0])).toEqual(["part-0.parquet", "part-1.parquet"]);
  for (const part of readdirSync(folders[0]))
    expect(readFileSync(join(folders[0], part)).equals(readFileSync(join(folders[1], part)))).toBe(true);
  const sums = new Float64Array(3 * each);
  for (let k = 0; k < rows.length; k++) sums[rows[k]] += counts[k];
  const matrix = await DuckDBMatrix.open(folders[1], { ...columns, shape: stored.shape });
  expect(await matrix.rowSums()).toEqual(sums);
});
