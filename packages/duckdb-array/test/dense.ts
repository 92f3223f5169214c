// The plain dense version that the lazy one is compared with.
import { randomLcg } from "d3-random";
import { expect } from "vitest";

export interface Dense {
  shape: number[];
  at(position: number[]): number;
}

export function positionsOf(shape: readonly number[]): number[][] {
  return shape.reduce<number[][]>(
    (all, extent) => all.flatMap((head) => Array.from({ length: extent }, (_, i) => [...head, i])),
    [[]],
  );
}

/** Works every element out at once, in row-major order. */
export function dense(shape: number[], element: (position: number[]) => number): Dense {
  const values = new Map(positionsOf(shape).map((position) => [String(position), element(position)]));
  return { shape, at: (position) => values.get(String(position)) as number };
}

export const flat = (d: Dense): number[] => positionsOf(d.shape).map(d.at);

export const linesOf = (d: Dense, axis: number): number[][] =>
  Array.from({ length: d.shape[axis] }, (_, i) =>
    positionsOf(d.shape)
      .filter((position) => position[axis] === i)
      .map(d.at),
  );

export const sum = (x: number[]): number => x.reduce((a, b) => a + b, 0);
const unlessEmpty = (f: (x: number[]) => number) => (x: number[]) => (x.length > 0 ? f(x) : Number.NaN);
const variance = (x: number[]): number => {
  const mean = sum(x) / x.length;
  return x.length < 2 ? Number.NaN : sum(x.map((value) => (value - mean) ** 2)) / (x.length - 1);
};

export const STATISTICS = {
  sum,
  mean: (x: number[]) => sum(x) / x.length,
  variance,
  min: unlessEmpty((x) => Math.min(...x)),
  max: unlessEmpty((x) => Math.max(...x)),
  nonZero: (x: number[]) => x.filter((value) => value !== 0).length,
};

export const quantile = (p: number) =>
  unlessEmpty((x) => {
    const sorted = Float64Array.from(x).sort();
    const h = (x.length - 1) * p;
    const [low, high] = [sorted[Math.floor(h)], sorted[Math.ceil(h)]];
    return low === high ? low : (1 - (h % 1)) * low + (h % 1) * high;
  });

export const withMissing = (f: (x: number[]) => number, skip: boolean) => (x: number[]) =>
  !skip && x.some(Number.isNaN) ? Number.NaN : f(x.filter((value) => !Number.isNaN(value)));

export function product(a: number[][], b: number[][]): number[][] {
  return a.map((row) => b[0].map((_, j) => sum(row.map((value, k) => value * b[k][j]))));
}

export const transpose = (a: number[][]): number[][] => a[0].map((_, j) => a.map((row) => row[j]));

export function expectClose(
  actual: ArrayLike<number>,
  wanted: ArrayLike<number>,
  tolerance = 1e-9,
  what = "",
): void {
  expect(actual.length, what).toBe(wanted.length);
  for (let i = 0; i < wanted.length; i++) {
    const [a, b] = [actual[i], wanted[i]];
    if (
      Object.is(a + 0, b + 0) ||
      (Number.isFinite(b) && Math.abs(a - b) <= tolerance * Math.max(1, Math.abs(b)))
    )
      continue;
    expect.fail(`${what} at ${i}: got ${a}, wanted ${b}`);
  }
}

/** Seeded rows with the given share of entries, which are small counts. */
export function randomRows(rows: number, cols: number, density: number, seed = 1): number[][] {
  const random = randomLcg(seed);
  return Array.from({ length: rows }, () =>
    Array.from({ length: cols }, () => (random() < density ? 1 + Math.floor(9 * random() ** 3) : 0)),
  );
}
