// Files only reach a few bit widths and page kinds, so every one is written here, a bit at a time.
import { crc32 } from "node:zlib";
import { compressZstd } from "@duckomics/core/parquet";
import { decodeColumn, viewColumn, Workspace } from "@duckomics/numerics";
import { randomLcg } from "d3-random";
import { describe, expect, it } from "vitest";

const WIDTHS = Array.from({ length: 33 }, (_, width) => width);
const [PLAIN, DELTA, DICTIONARY] = [0, 5, 8];

const varint = (n) => (n < 128 ? [n] : [128 + (n % 128), ...varint(Math.floor(n / 128))]);
const zigzag = (n) => varint(n < 0 ? -2 * n - 1 : 2 * n);
const bytesOf = (items) => [...new Uint8Array(items.buffer)];

function draw(width, length) {
  const random = randomLcg(width + 1);
  return Array.from({ length }, (_, k) => (k % 5 ? Math.floor(random() * 2 ** width) : 2 ** width - 1));
}

function pack(values, width) {
  const bytes = new Uint8Array(Math.ceil(values.length / 8) * width);
  for (let bit = 0; bit < values.length * width; bit++)
    bytes[bit >> 3] |= ((values[Math.floor(bit / width)] >>> (bit % width)) & 1) << (bit & 7);
  return [...bytes];
}
const packedRun = (values, width) => [
  ...varint(2 * Math.ceil(values.length / 8) + 1),
  ...pack(values, width),
];
const repeatedRun = (value, count, width) => [
  ...varint(2 * count),
  ...bytesOf(Int32Array.of(value)).slice(0, (width + 7) >> 3),
];

/** Thrift's compact form of a struct of integers and structs. */
function struct(fields) {
  let last = 0;
  const encoded = Object.entries(fields).flatMap(([field, value]) => {
    const step = (field - last) << 4;
    last = field;
    return typeof value === "number" ? [step | 5, ...zigzag(value)] : [step | 12, ...struct(value)];
  });
  return [...encoded, 0];
}
function page(type, details, body, { levels = [], compress = false, checksum } = {}) {
  const stored = Uint8Array.from([...levels, ...(compress ? compressZstd(Uint8Array.from(body)) : body)]);
  const crc = checksum ? { 4: checksum(stored) | 0 } : {};
  return [
    ...struct({ 1: type, 2: levels.length + body.length, 3: stored.length, ...crc, ...details }),
    ...stored,
  ];
}
const dataPage = (count, encoding, body, options) => page(0, { 5: { 1: count, 2: encoding } }, body, options);
const dictionaryPage = (items, options) =>
  page(2, { 7: { 1: items.length, 2: PLAIN } }, bytesOf(items), options);

function decode(pages, count, { shift = 0, ...format } = {}) {
  using workspace = Workspace.open();
  const chunk = Uint8Array.from(pages.flat());
  const column = decodeColumn(
    workspace,
    chunk,
    { type: "int32", isOptional: false, isCompressed: false, ...format },
    count,
    shift,
  );
  return [...viewColumn(workspace, column, count)];
}

/** Blocks of two miniblocks of 16. The first value is 8, and the smallest delta -3. */
function deltaBody(deltas, width) {
  const body = [32, 2, ...varint(deltas.length + 1), ...zigzag(8)];
  for (let at = 0; at < deltas.length; at += 32)
    body.push(...zigzag(-3), width, width, ...pack(deltas.slice(at, at + 32), width));
  return body;
}

it.each(WIDTHS)("adds up deltas of %i bits", (width) => {
  for (const count of [1, 2, 9, 17, 28, 33, 80]) {
    const deltas = draw(width, count - 1);
    const expected = [7];
    for (const delta of deltas) expected.push((expected.at(-1) - 3 + delta) | 0);
    expect(decode([dataPage(count, DELTA, deltaBody(deltas, width))], count, { shift: -1 })).toEqual(
      expected,
    );
  }
});

describe.each([
  ["int32", Int32Array],
  ["float32", Float32Array],
  ["float64", Float64Array],
])("a column of %s", (type, Type) => {
  it.each(WIDTHS)("looks up codes of %i bits", (width) => {
    const used = Math.min(width, 10);
    const dictionary = Type.from({ length: 2 ** used }, (_, code) => 5 - 1.5 * code);
    for (const tail of [1, 8, 27]) {
      const [head, last, repeated] = [draw(used, 16), draw(used, tail).reverse(), 2 ** used - 1];
      const body = [
        width,
        ...packedRun(head, width),
        ...repeatedRun(repeated, 5, width),
        ...packedRun(last, width),
      ];
      const codes = [...head, ...Array(5).fill(repeated), ...last];
      const pages = [dictionaryPage(dictionary), dataPage(codes.length, DICTIONARY, body)];
      expect(decode(pages, codes.length, { type })).toEqual(codes.map((code) => dictionary[code]));
    }
  });

  it("has NaN for nulls, in compressed pages of both versions", () => {
    const levels = packedRun([1, 0, 0, 1, 1], 1);
    const options = { compress: true };
    const pages = [
      page(3, { 8: { 1: 70, 4: PLAIN, 5: 3 } }, bytesOf(new Type(70)), {
        ...options,
        levels: repeatedRun(1, 70, 1),
      }),
      dataPage(5, PLAIN, [levels.length, 0, 0, 0, ...levels, ...bytesOf(Type.of(1, 2, 3))], options),
      page(3, { 8: { 1: 2, 4: PLAIN, 5: 2 } }, [], { levels: repeatedRun(0, 2, 1) }),
      page(3, { 8: { 1: 2, 4: PLAIN, 5: 2 } }, bytesOf(Type.of(4, 5)), {
        ...options,
        levels: repeatedRun(1, 2, 1),
      }),
    ];
    expect(decode(pages, 79, { type, isOptional: true, isCompressed: true })).toEqual([
      ...Array(70).fill(0),
      1,
      NaN,
      NaN,
      2,
      3,
      NaN,
      NaN,
      4,
      5,
    ]);
  });
});

it("shifts plain values and those of a dictionary", () => {
  const pages = [
    dictionaryPage(Int32Array.of(10, 20)),
    dataPage(3, DICTIONARY, [1, ...packedRun([1, 0, 1], 1)]),
    dataPage(5, PLAIN, bytesOf(Int32Array.of(1, 2, 3, 4, 5))),
  ];
  expect(decode(pages, 8, { shift: -1 })).toEqual([19, 9, 19, 0, 1, 2, 3, 4]);
});

const THREE = dictionaryPage(Int32Array.of(1, 2, 3));
const ONE = bytesOf(Int32Array.of(1));
const EIGHT = bytesOf(new Int32Array(8));
it.each([
  [
    "a packed code past the dictionary",
    [THREE, dataPage(8, DICTIONARY, [2, ...packedRun([0, 1, 2, 0, 0, 3, 0, 0], 2)])],
    /dictionary lacks/,
  ],
  [
    "a repeated code past the dictionary",
    [THREE, dataPage(8, DICTIONARY, [2, ...repeatedRun(3, 8, 2)])],
    /dictionary lacks/,
  ],
  [
    "too few codes",
    [dictionaryPage(Int32Array.of(1, 2, 3, 4)), dataPage(8, DICTIONARY, [2, 3, 0])],
    /ends too soon/,
  ],
  ["codes without a dictionary", [dataPage(8, DICTIONARY, [2, ...repeatedRun(0, 8, 2)])], /encoding 8/],
  ["a short dictionary", [page(2, { 7: { 1: 2, 2: PLAIN } }, ONE)], /too few/],
  ["too few deltas", [dataPage(8, DELTA, deltaBody(draw(9, 7), 9).slice(0, -2))], /wrong deltas/],
  ["another count of deltas", [dataPage(8, DELTA, deltaBody(draw(9, 8), 9))], /wrong deltas/],
  ["too few plain values", [dataPage(8, PLAIN, ONE)], /too few/],
  ["too few pages", [dataPage(1, PLAIN, ONE)], /ends too soon/],
  ["too many pages", [dataPage(1, PLAIN, ONE), dataPage(8, PLAIN, EIGHT)], /too many/],
  ["a page that is cut short", [dataPage(8, PLAIN, EIGHT).slice(0, -1)], /wrong header/],
  ["a wrong checksum", [dataPage(8, PLAIN, EIGHT, { checksum: (bytes) => crc32(bytes) ^ 1 })], /checksum/],
])("refuses %s", (_, pages, message) => {
  expect(() => decode(pages, 8)).toThrow(message);
});

it("accepts a right checksum", () => {
  expect(decode([dataPage(1, PLAIN, ONE, { checksum: crc32 })], 1)).toEqual([1]);
});
