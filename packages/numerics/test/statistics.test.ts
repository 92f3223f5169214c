import { Workspace } from "@duckomics/numerics";
import {
  bestRanks,
  createRanker,
  logBinomialTail,
  logGammaTail,
  logNormalTail,
  logStudentTail,
  normalDeviate,
  orderOf,
  sortedAcross,
  welchTails,
} from "@duckomics/numerics/statistics";
import fc from "fast-check";
import { expect, test } from "vitest";

const seeded = { seed: 1, numRuns: 100 };
const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);

test("orderOf is a stable sort with NaNs last", () => {
  const value = fc.oneof(
    fc.double(),
    fc.constantFrom(0, -0, 1, Number.NaN),
    fc.integer({ min: -(2 ** 31), max: 2 ** 31 }).map((k) => Math.sign(k) + k * 2 ** -52),
  );
  fc.assert(
    fc.property(fc.array(value, { maxLength: 600, size: "max" }), (values) => {
      const compare = (a: number, b: number) => +Number.isNaN(a) - +Number.isNaN(b) || +(a > b) - +(a < b);
      expect([...orderOf(values)]).toEqual([...values.keys()].sort((a, b) => compare(values[a], values[b])));
    }),
    seeded,
  );
});

const awkward = fc.oneof(
  fc.double(),
  fc.constantFrom(0, -0, 1, Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY),
  fc.integer({ min: -99, max: 99 }).map((k) => 1 + k * 2 ** -40),
);
const tables = (maxArrays: number, lengths: number[]) =>
  fc.constantFrom(...lengths).chain((length) =>
    fc.array(
      fc.array(awkward, { minLength: length, maxLength: length }).map((values) => Float64Array.from(values)),
      { minLength: 1, maxLength: maxArrays, size: "max" },
    ),
  );

test("sortedAcross sorts each position's values, without NaNs", () => {
  fc.assert(
    fc.property(fc.oneof(tables(140, [1, 9]), tables(4, [0, 300])), (arrays) => {
      const found = Array.from(arrays[0], (): number[] => []);
      sortedAcross(arrays, (sorted, count, at) =>
        found[at].push(...sorted.slice(0, count).map((x) => x + 0)),
      );
      const known = (at: number) => arrays.map((values) => values[at] + 0).filter((x) => !Number.isNaN(x));
      expect(found).toEqual(found.map((_, at) => [...Float64Array.from(known(at)).sort()]));
    }),
    { ...seeded, numRuns: 60 },
  );
});

test("the best rank is one more than the fewest values that come before", () => {
  const ways = [fc.constantFrom("first", "min"), fc.constantFrom(1, -1)] as const;
  fc.assert(
    fc.property(tables(4, [0, 1, 20, 400]), ...ways, (arrays, ties, sign) => {
      const rank = (values: Float64Array, at: number) =>
        1 +
        values.filter(
          (x, i) => sign * x < sign * values[at] || (ties === "first" && i < at && x === values[at]),
        ).length;
      const expected = arrays[0].map((_, at) => {
        const ranks = arrays.filter((values) => !Number.isNaN(values[at])).map((values) => rank(values, at));
        return ranks.length > 0 ? Math.min(...ranks) : Number.NaN;
      });
      expect(bestRanks(arrays, ties, sign)).toEqual(expected);
    }),
    { ...seeded, numRuns: 40 },
  );
});

test("rank sums are the counts over all pairs of cells", () => {
  const value = fc.oneof(
    { weight: 60, arbitrary: fc.constantFrom(0, 0, 0, 1, 2, 2.5, -1, Number.POSITIVE_INFINITY) },
    { weight: 30, arbitrary: fc.integer({ min: -99, max: 99 }).map((k) => k / 4) },
    { weight: 1, arbitrary: fc.constant(Number.NaN) },
  );
  const cell = fc.tuple(fc.integer({ min: -1, max: 11 }), value, value);
  const cells = fc.array(cell, { maxLength: 150, size: "max" });
  fc.assert(
    fc.property(cells, fc.constantFrom(2, 3, 5), fc.constantFrom(0, 1, -0.5), (cells, groups, shift) => {
      const strata = Int32Array.from(cells, ([code]) => code % (2 * groups));
      const members = Array.from({ length: 2 * groups }, (_, a) => cells.filter((_, i) => strata[i] === a));
      const sizes = Float64Array.from(members, ({ length }) => length);
      const stored = [1, 2].map((row) => [...cells.keys()].filter((i) => cells[i][row] !== 0));
      using workspace = Workspace.open();
      const found = createRanker(workspace, { strata, sizes, groups, shift })({
        pointers: [7, 7 + stored[0].length, 7 + stored.flat().length],
        indices: stored.flat(),
        values: stored.flatMap((some, row) => some.map((i) => cells[i][row + 1])),
      });
      const [wins, ties] = [[], []];
      for (const row of [1, 2]) {
        for (const a of members.keys()) {
          for (let b = a - (a % groups), end = b + groups; b < end; b++) {
            const [xs, ys] = [
              members[a].map((each) => each[row] - shift),
              members[b].map((each) => each[row]),
            ];
            const both = [...xs, ...ys];
            const missing = both.some(Number.isNaN) ? Number.NaN : 0;
            wins.push(missing + sum(xs.flatMap((x) => ys.map((y) => (x === y ? 0.5 : +(x > y))))));
            ties.push(missing + sum(both.map((x) => both.filter((y) => y === x).length ** 2 - 1)));
          }
        }
      }
      expect([[...found.wins], [...found.ties]]).toEqual([wins, ties]);
    }),
    seeded,
  );
});

test("the normal tail is the integral of the density", () => {
  for (let z = 0; z < 12; z += 0.173) {
    // Simpson's rule, over the density divided by its value at z.
    const weights = Array.from({ length: 40_001 }, (_, i) => (i === 0 ? 1 : 2 + 2 * (i % 2)) / 12_000);
    const area = sum(weights.map((weight, i) => weight * Math.exp((-i / 4000) * (z + i / 8000))));
    expect(logNormalTail(z)).toBeCloseTo(Math.log(area / Math.sqrt(2 * Math.PI)) - (z * z) / 2, 11);
  }
  expect(
    [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY, Number.NaN].map((z) => Math.exp(logNormalTail(z))),
  ).toEqual([1, 0, Number.NaN]);
});

test("Student's tail of even degrees of freedom is a finite sum", () => {
  for (const df of [4, 38, 40, 200]) {
    for (const t of [-2, 0, 0.3, 1.7, 3]) {
      let [term, total] = [1, 0];
      for (let j = 0; j < df / 2; j++, term *= ((1 - 0.5 / j) * df) / (df + t * t)) total += term;
      expect(logStudentTail(t, df)).toBeCloseTo(Math.log((1 - (total * t) / Math.sqrt(df + t * t)) / 2), 10);
    }
  }
});

test("binomial and gamma tails are sums of probabilities", () => {
  fc.assert(
    fc.property(fc.nat(40), fc.nat(40), fc.constantFrom(0.1, 1, 3), (successes, failures, odds) => {
      const trials = successes + failures;
      const [terms, poisson] = [[(1 + odds) ** -trials], [Math.exp(-odds * failures)]];
      for (let k = 1; k <= trials; k++) terms.push((terms[k - 1] * odds * (trials - k + 1)) / k);
      for (let k = 1; k <= successes; k++) poisson.push((poisson[k - 1] * odds * failures) / k);
      expect(logBinomialTail(successes, trials, odds)).toBeCloseTo(Math.log(sum(terms.slice(successes))), 11);
      expect(logGammaTail(odds * failures, successes + 1)).toBeCloseTo(Math.log(sum(poisson)), 11);
    }),
    seeded,
  );
});

test("tails agree with their closed forms", () => {
  fc.assert(
    fc.property(fc.double({ min: 0.01, max: 500, noNaN: true }), (t) => {
      const root = Math.sqrt(2 + t * t);
      const ours = [
        logStudentTail(t, 1),
        logStudentTail(t, 2),
        logStudentTail(t, 1e18),
        logBinomialTail(5000, 5000, t),
        normalDeviate(logNormalTail(t)),
      ];
      const known = [
        Math.log(Math.atan(1 / t) / Math.PI),
        -Math.log(root * (root + t)),
        logNormalTail(t),
        -5000 * Math.log1p(1 / t),
        t,
      ];
      for (const [i, value] of known.entries())
        expect(Math.abs(ours[i] - value)).toBeLessThanOrEqual(1e-9 * Math.max(1e-6, Math.abs(value)));
    }),
    seeded,
  );
});

test("Welch's tests of many genes at once are Student's tail of each", () => {
  // An odd number that spans several tiles, with every way of working out the tail.
  const differences = Float64Array.from({ length: 301 }, (_, i) =>
    i === 5 ? Number.NaN : ((i % 41) - 20) ** 3 / 200,
  );
  const first = differences.map((_, i) => 0.01 + (i % 7));
  const second = differences.map((_, i) => 0.02 + (i % 5));
  for (const sizes of [
    [12, 300],
    [900, 2000],
  ] as const) {
    for (const sign of [-1, 0, 1]) {
      const expected = differences.map((difference, i) => {
        const both = first[i] + second[i];
        const df = both ** 2 / (first[i] ** 2 / (sizes[0] - 1) + second[i] ** 2 / (sizes[1] - 1));
        return logStudentTail((sign === 0 ? Math.abs(difference) : sign * difference) / Math.sqrt(both), df);
      });
      const found = welchTails(differences, [first, second], sizes, 0, sign);
      expect(found[5]).toBeNaN();
      const errors = found.map((value, i) =>
        i === 5 || value === expected[i] ? 0 : Math.abs(value / expected[i] - 1),
      );
      expect(Math.max(...errors)).toBeLessThan(1e-11);
    }
  }
});
