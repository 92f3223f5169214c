/** Hubert and Arabie's adjusted Rand index of two labellings: 1 for the same partition, and about 0 by chance. */
export function adjustedRandIndex(first: ArrayLike<unknown>, second: ArrayLike<unknown>): number {
  const pairsWithin = (labelOf: (i: number) => unknown): number => {
    const seen = new Map<unknown, number>();
    let pairs = 0;
    for (let i = 0; i < first.length; i++) {
      const label = labelOf(i);
      const earlier = seen.get(label) ?? 0;
      pairs += earlier;
      seen.set(label, earlier + 1);
    }
    return pairs;
  };
  const [a, b] = [first, second].map((labels) => pairsWithin((i) => labels[i]));
  const both = pairsWithin((i) => JSON.stringify([first[i], second[i]]));
  const expected = (a * b) / pairsWithin(() => 0);
  return (both - expected) / ((a + b) / 2 - expected);
}
