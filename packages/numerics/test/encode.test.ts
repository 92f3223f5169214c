// The decoder is the oracle here. Its own tests write every kind of page a bit at a time.
import {
  decodeColumn,
  encodeAsDeltas,
  encodeAsRuns,
  encodeValues,
  putColumn,
  viewColumn,
  Workspace,
} from "@duckomics/numerics";
import { randomLcg } from "d3-random";
import { describe, expect, it } from "vitest";

const UNCOMPRESSED = { id: 0, compress: (page) => page };
const [PLAIN, DELTA, DICTIONARY] = [0, 5, 8];

/** Checks that the items and their bounds come back, and gives the chunk. */
function roundTrip(items, encode) {
  using workspace = Workspace.open();
  const column = putColumn(workspace, items);
  const chunk = encode(
    workspace,
    encode === encodeValues ? column : column.address,
    items.length,
    UNCOMPRESSED,
  );
  const format = { type: column.type, isOptional: true, isCompressed: false };
  const decoded = decodeColumn(workspace, chunk.bytes, format, items.length);
  expect(viewColumn(workspace, decoded, items.length).join()).toBe(items.join());
  const sorted = items.filter((item) => !Number.isNaN(item)).sort();
  expect(chunk.bounds.map((bound) => new items.constructor(bound.slice().buffer)[0] + 0)).toEqual([
    sorted[0],
    sorted.at(-1),
  ]);
  return chunk;
}

it.each(Array.from({ length: 33 }, (_, width) => width))("packs deltas of %i bits", (width) => {
  const random = randomLcg(width + 1);
  for (const length of [1, 2, 33, 129, 130, 300]) {
    let sum = 7;
    const step = (k) => (k % 5 === 0 ? 2 ** width - 1 : k % 5 === 1 ? 0 : Math.floor(random() * 2 ** width));
    const items = Int32Array.from({ length }, (_, k) => {
      sum = (sum - 3 + step(k)) | 0;
      return sum;
    });
    const { bytes } = roundTrip(items, encodeAsDeltas);
    if (length === 129) expect(bytes.length).toBeLessThan(16 * width + 50);
  }
});

it.each([
  [1, 1, DELTA],
  [1, 32, DICTIONARY],
  [3, 40, DICTIONARY],
  [300, 40, DICTIONARY],
  [300, 3, DELTA],
])("stores %i runs of %i", (runs, length, encoding) => {
  const items = Int32Array.from({ length: runs * length }, (_, k) => 5 + 3 * Math.floor(k / length));
  expect(roundTrip(items, encodeAsRuns).encoding).toBe(encoding);
});

describe.each([Int32Array, Float32Array, Float64Array])("values in %o", (Type) => {
  it.each([1, 2, 3, 16, 17, 256, 257, 65_536, 65_537])("stores %i different ones", (size) => {
    const items = Type.from({ length: 2 * size + 101 }, (_, k) => 1.5 * ((k * 7919) % size) - 9);
    expect(roundTrip(items, encodeValues).encoding).toBe(size > 65_536 ? PLAIN : DICTIONARY);
  });

  it("stores a single one", () => {
    expect(roundTrip(Type.of(4), encodeValues).encoding).toBe(PLAIN);
  });
});

it("stores NaN as null", () => {
  for (const items of [Float32Array.of(1, NaN, 2), Float64Array.of(NaN, 3, 3, 3, 3, NaN)])
    expect(roundTrip(items, encodeValues).missing).toBe(items.filter(Number.isNaN).length);
});
