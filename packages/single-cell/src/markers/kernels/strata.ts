// Nothing in this folder loads DuckDB, so a worker starts quickly.

/** The cells divided by group and block. Group `g` in block `b` is stratum `b * groups.length + g`. */
export interface Strata {
  readonly geneCount: number;
  readonly groups: readonly string[];
  readonly blockCount: number;
  /** The number of cells in each stratum. */
  readonly sizes: Float64Array;
}

/** The weight of a block with these numbers of cells; 0 if the test cannot be made. */
export type BlockWeight = (firstSize: number, secondSize: number) => number;

/** The two groups' strata in each block that gives their comparison any weight. */
export function sharedBlocks(
  { groups, blockCount, sizes }: Strata,
  first: number,
  second: number,
  weightOf: BlockWeight,
): { a: number; b: number; weight: number }[] {
  return Array.from({ length: blockCount }, (_, block) => {
    const [a, b] = [block * groups.length + first, block * groups.length + second];
    return { a, b, weight: sizes[a] > 0 && sizes[b] > 0 ? weightOf(sizes[a], sizes[b]) : 0 };
  }).filter(({ weight }) => weight > 0);
}

export function otherGroups({ groups }: Strata, group: number): number[] {
  return [...groups.keys()].filter((other) => other !== group);
}

/** Only the strata of a design, without what cannot be sent to another thread. */
export function strataOf({ geneCount, groups, blockCount, sizes }: Strata): Strata {
  return { geneCount, groups, blockCount, sizes };
}

export function missingValues({ geneCount }: Strata): Float64Array {
  return new Float64Array(geneCount).fill(Number.NaN);
}
