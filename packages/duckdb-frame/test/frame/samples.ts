import { batchOf, fromValues } from "../../src/engine/index.js";
import { Frame } from "../../src/index.js";

/** A column of each type, with a missing value in each. */
export const everyType = Frame.fromBatch(
  batchOf({
    flag: [true, null, false],
    small: fromValues([-1, 2, null], { kind: "int8" }),
    big: [2n ** 60n + 1n, null, -5n],
    af: new Float32Array([0.01, NaN, 1]),
    AF: [-0, 0, null],
    text: ['é😀, "long enough to be apart"', "", null],
    level: fromValues(["low", null, "high"], {
      kind: "factor",
      levels: ["low", "mid", "high"],
      ordered: true,
    }),
    day: fromValues([new Date("1969-12-31"), null, new Date("2024-02-29")], { kind: "date" }),
    time: fromValues([null, new Date(1_700_000_000_123), new Date(0)], { kind: "timestamp", unit: "ns" }),
    bytes: [Uint8Array.of(0, 255), null, Uint8Array.of()],
    list: [[1.5, null], null, []],
    pair: fromValues([[1, 2], [3, null], null], { kind: "list", item: { kind: "int32" }, length: 2 }),
    struct: [{ a: 1, b: ["x"] }, null, { a: null, b: [] }],
  }),
);
