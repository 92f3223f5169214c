import { expect, it } from "vitest";
import { Selection, which } from "../../src/engine/index.js";

const letters = [..."abcde"];

it("takes positions, masks and runs, and composes them", () => {
  const first = Selection.of([4, 4, 0, 2], 5);
  expect(first.pick(letters)).toEqual([..."eeac"]);
  expect(first.subset([true, false, true, true]).subset({ start: 1 }).pick(letters)).toEqual([..."ac"]);
  expect(Selection.of(Int32Array.of(1, 2, 3), 5)).toMatchObject({
    start: 1,
    length: 3,
    positions: undefined,
  });
  expect(Selection.of([], 5).length).toBe(0);
  expect(which(Float64Array.of(5, 1, 7), (value) => value > 2)).toEqual([0, 2]);
});

it.each([
  [Float64Array.of(0, 1), /which\(/],
  [[5], /5 is not a 0-based position among 5/],
  [[-1], /-1 is not/],
  [[0.5], /0.5 is not/],
  [[true], /mask has 1 values/],
  [["a"], /filter\(\)/],
  [{ start: 2, end: 9 }, /not a run/],
  [Promise.resolve([1]), /pass positions/],
])("refuses %o", (selector, message) => {
  expect(() => Selection.of(selector, 5)).toThrow(message);
});
