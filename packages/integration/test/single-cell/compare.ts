import { expect } from "vitest";

type Value = number | string | boolean | null;
export type Table = Record<string, ArrayLike<Value>>;

/** Each value is within `tolerance` of the expected one, relative to the larger of that and `floor`. */
export function expectClose(
  what: string,
  actual: ArrayLike<Value>,
  expected: ArrayLike<Value>,
  tolerance = 1e-6,
  floor = 1e-6,
) {
  expect(actual?.length, `the length of ${what}`).toBe(expected.length);
  const wrong = [];
  for (let i = 0; i < expected.length; i++) {
    const [ours, theirs] = [actual[i] ?? Number.NaN, expected[i] ?? Number.NaN];
    if (Object.is(ours, theirs)) continue;
    if (typeof ours === "number" && typeof theirs === "number" && Number.isFinite(theirs)) {
      if (Math.abs(ours - theirs) <= tolerance * Math.max(floor, Math.abs(theirs))) continue;
    }
    wrong.push({ at: i, ours, theirs });
  }
  expect(wrong.slice(0, 4), `${wrong.length} values of ${what}`).toEqual([]);
}

export function expectTable(actual: Table, expected: Table, tolerance?: number, floor?: number) {
  expect(Object.keys(actual)).toEqual(Object.keys(expected));
  for (const name of Object.keys(expected)) expectClose(name, actual[name], expected[name], tolerance, floor);
}

export function without(table: Table, ...names: string[]): Table {
  return Object.fromEntries(Object.entries(table).filter(([name]) => !names.includes(name)));
}

/** The rows with these names, in their order. */
export function byName(table: Table, names: ArrayLike<Value>): Table {
  const rows = new Map(Array.from(table.name, (name, row) => [name, row]));
  return Object.fromEntries(
    Object.entries(table).map(([column, values]) => [
      column,
      Array.from(names, (name) => values[rows.get(name) as number]),
    ]),
  );
}
