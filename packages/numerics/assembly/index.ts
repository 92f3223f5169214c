// The kernels' entry point. An argument of type `usize` is the address of an array in the workspace.

export * from "./across";
export * from "./association/chain";
export * from "./association/entries";
export * from "./association/logistic";
export * from "./cells/ambient";
export * from "./cells/mix-cells";
export * from "./cells/quantile";
export * from "./cells/shortlist";
export * from "./cells/wide-products";
export * from "./count-model";
export * from "./distributions";
export * from "./embeddings/harmony";
export * from "./embeddings/umap";
export * from "./genotypes/convert";
export * from "./genotypes/count";
export * from "./genotypes/pairs";
export * from "./genotypes/products";
export * from "./linalg/cross-products";
export * from "./linalg/gram";
export * from "./linalg/products";
export * from "./linalg/tridiagonal";
export * from "./linalg/vectors";
export * from "./neighbor-blocks";
export { keepNearest } from "./neighbors";
export * from "./overlaps";
export * from "./rank-sums";
export * from "./scan/columns";
export * from "./scan/decode";
export { add, findDistinct } from "./scan/elementwise";
export * from "./scan/encode";
export * from "./scan/program";
export * from "./scan/select";
export * from "./scan/tally";
export * from "./scan/unshuffle";
export { sortPositions } from "./sort";
export * from "./vcf/calls";
export * from "./vcf/info";
export * from "./vcf/samples";

/** Where the compiler's own constants end, and the workspace's arrays may start. */
export function heapStart(): usize {
  return __heap_base;
}
