import { checkpoint, type RunOptions } from "@duckomics/core";
import { randomLcg } from "d3-random";
import { Basis } from "./basis.js";
import { topEigenvectors } from "./lanczos.js";
import { type Block, norm, PANEL, rescale } from "./vectors.js";

/** A matrix A, known by its products. */
export interface SvdProblem {
  readonly shape: readonly number[];
  /** A·Aᵀ·X */
  gram(block: Block): Block | Promise<Block>;
  /** Aᵀ·X */
  transposedTimes(block: Block): Promise<Block>;
  /** Vectors for each call of `gram`. More take fewer calls, and more arithmetic. By default 4. */
  readonly width?: number;
  /** Whether such a call costs so much that convergence is worth testing after each. */
  readonly isCostly?: boolean;
}

export interface TruncatedSvdOptions extends RunOptions {
  /** Each vector's residual, relative to its squared singular value. By default 1e-7. */
  tolerance?: number;
  /** Of the starting vectors. By default 1. */
  seed?: number;
}

/** Finds the left vectors as eigenvectors of A·Aᵀ, and then the rest from one product with Aᵀ. */
export async function truncatedSvd(
  { shape: [rows, cols], gram, transposedTimes, width = PANEL, isCostly = false }: SvdProblem,
  rank: number,
  options: TruncatedSvdOptions = {},
): Promise<{ d: Float64Array; u: Block; v: Block }> {
  const random = randomLcg(options.seed ?? 1);
  const left = await topEigenvectors({
    size: rows,
    wanted: rank,
    width,
    isCostly,
    tolerance: options.tolerance ?? 1e-7,
    random,
    multiply: (block) => checkpoint(options).then(() => gram(block)),
    onProgress: (fraction) => options.onProgress?.({ stage: "Finding singular vectors", fraction }),
  });
  const scaled = await transposedTimes(left);
  const sizes = scaled.map(norm);
  const order = sizes.map((_, j) => j).sort((a, b) => sizes[b] - sizes[a]);
  using basis = new Basis(cols, rank);
  const v: Block = [];
  for (const j of order) {
    await checkpoint(options);
    basis.orthogonalize(scaled[j]);
    const rest = norm(scaled[j]);
    // Beyond the matrix's rank there is no direction left to find, and any will do.
    v.push(
      rest > 1e-14 * sizes[order[0]] ? basis.push(rescale(scaled[j], 1 / rest)) : basis.pushRandom(random),
    );
  }
  return { d: Float64Array.from(order, (j) => sizes[j]), u: order.map((j) => left[j]), v };
}
