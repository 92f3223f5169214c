// Dense vectors, and the interleaved panels in which kernels take them.
import { newShared } from "../kernels/entries.js";
import { PANEL } from "../kernels/products.js";

/** The columns of a tall, narrow matrix. */
export type Block = Float64Array[];

export function dot(a: Float64Array, b: Float64Array): number {
  let even = 0;
  let odd = 0;
  let i = 0;
  for (; i + 1 < a.length; i += 2) {
    even += a[i] * b[i];
    odd += a[i + 1] * b[i + 1];
  }
  return even + odd + (i < a.length ? a[i] * b[i] : 0);
}

export function norm(a: Float64Array): number {
  return Math.sqrt(dot(a, a));
}

export function addScaled(target: Float64Array, weight: number, a: Float64Array): void {
  for (let i = 0; i < target.length; i++) target[i] += weight * a[i];
}

export function rescale(target: Float64Array, weight: number): Float64Array {
  for (let i = 0; i < target.length; i++) target[i] *= weight;
  return target;
}

/** Adds the weighted sum of the vectors to `target`, four at a time. */
export function addCombination(
  target: Float64Array,
  vectors: readonly Float64Array[],
  weights: ArrayLike<number>,
): Float64Array {
  let j = 0;
  for (; j + 4 <= vectors.length; j += 4) {
    const [a, b, c, d] = vectors.slice(j, j + 4);
    const [p, q, r, s] = [weights[j], weights[j + 1], weights[j + 2], weights[j + 3]];
    for (let i = 0; i < target.length; i++) target[i] += p * a[i] + q * b[i] + r * c[i] + s * d[i];
  }
  for (; j < vectors.length; j++) addScaled(target, weights[j], vectors[j]);
  return target;
}

/** Takes out of `target` its parts along orthonormal vectors, and gives their sizes. Twice is enough. */
export function orthogonalize(target: Float64Array, basis: readonly Float64Array[]): Float64Array {
  const total = new Float64Array(basis.length);
  for (let round = 0; round < 2; round++) {
    const parts = Float64Array.from(basis, (vector) => -dot(vector, target));
    addCombination(target, basis, parts);
    addScaled(total, -1, parts);
  }
  return total;
}

/** A unit vector at right angles to the basis, which must not span the whole space. */
export function freshDirection(
  size: number,
  basis: readonly Float64Array[],
  random: () => number,
): Float64Array {
  const vector = new Float64Array(size).map(() => random() - 0.5);
  orthogonalize(vector, basis);
  return rescale(vector, 1 / norm(vector));
}

export function newPanels(width: number, size: number): Float64Array[] {
  return Array.from({ length: Math.ceil(width / PANEL) }, () => newShared(Float64Array, PANEL * size));
}

export function toPanels(block: Block, panels = newPanels(block.length, block[0].length)): Float64Array[] {
  for (const [j, vector] of block.entries()) {
    const panel = panels[Math.floor(j / PANEL)];
    for (let i = 0, slot = j % PANEL; i < vector.length; i++, slot += PANEL) panel[slot] = vector[i];
  }
  return panels;
}

export function fromPanels(panels: readonly Float64Array[], width: number): Block {
  return Array.from({ length: width }, (_, j) => {
    const panel = panels[Math.floor(j / PANEL)];
    const vector = new Float64Array(panel.length / PANEL);
    for (let i = 0, slot = j % PANEL; i < vector.length; i++, slot += PANEL) vector[i] = panel[slot];
    return vector;
  });
}
