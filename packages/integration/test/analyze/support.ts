import { randomLcg, randomPoisson } from "d3-random";
import { DuckDBMatrix, SingleCellExperiment } from "duckomics";

/** Cell `c` is of type `c % types`, and genes 10t to 10t + 9 mark type t. Cell 0 is empty, and in cell 1 the last gene is high. */
export function simulatedCounts({ genes = 60, cells = 90, types = 3 } = {}): number[][] {
  const poisson = randomPoisson.source(randomLcg(2));
  return Array.from({ length: genes }, (_, gene) =>
    Array.from({ length: cells }, (_, cell) => {
      if (cell < 2 && (cell === 0 || gene === genes - 1)) return 300 * cell;
      return poisson((1 + (gene % 7)) * (Math.floor(gene / 10) === cell % types ? 6 : 1))();
    }),
  );
}

export function experimentOf(counts: number[][], parts = {}): SingleCellExperiment {
  return new SingleCellExperiment({
    assays: { counts: DuckDBMatrix.fromRows(counts) },
    rowNames: counts.map((_, gene) => `ID${gene}`),
    colNames: counts[0].map((_, cell) => `cell${cell}`),
    ...parts,
  });
}
