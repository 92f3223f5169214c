// Files only reach a few bit widths, so every width is packed here, one bit at a time.
import { randomLcg } from "d3-random";
import { expect, it } from "vitest";
import { decodeDeltas, decodeRuns, PADDING, type Reader } from "../src/kernels/parquet/encodings.js";

const WIDTHS = Array.from({ length: 33 }, (_, width) => width);
const PACKED = 32;

function draw(width: number): number[] {
  const random = randomLcg(width + 1);
  return Array.from({ length: PACKED }, (_, k) =>
    k % 5 ? Math.floor(random() * 2 ** width) : 2 ** width - 1,
  );
}

function pack(header: number[], values: number[], width: number): Reader {
  const bytes = new Uint8Array(header.length + (PACKED * width) / 8 + PADDING);
  bytes.set(header);
  for (let bit = 0; bit < PACKED * width; bit++)
    bytes[header.length + (bit >> 3)] |=
      ((values[Math.floor(bit / width)] >>> (bit % width)) & 1) << (bit & 7);
  return { view: new DataView(bytes.buffer), offset: 0 };
}

it.each(WIDTHS)("adds up deltas of %i bits", (width) => {
  const deltas = draw(width);
  const expected = [7];
  for (const delta of deltas) expected.push((expected[expected.length - 1] - 3 + delta) | 0);
  for (const count of [2, 9, 28, 33]) {
    const out = new Int32Array(count);
    // One miniblock; the first value is 8 and the least delta -3, in zigzag form.
    decodeDeltas(pack([PACKED, 1, count, 16, 5, width], deltas, width), out, -1);
    expect([...out]).toEqual(expected.slice(0, count));
  }
});

it.each(WIDTHS.slice(0, 23))("looks up codes of %i bits", (width) => {
  const codes = draw(width);
  const dictionary = new Int32Array(2 ** width);
  for (const code of codes) dictionary[code] = 5 - code;
  for (const count of [1, 8, 27, 32]) {
    const out = new Int32Array(count);
    decodeRuns(pack([((PACKED / 8) << 1) | 1], codes, width), width, out, dictionary);
    expect([...out]).toEqual(codes.slice(0, count).map((code) => 5 - code));
  }
});
