/**
 * WebAssembly SIMD kernels, and the mathematics on them. Typed arrays go in and come out.
 *
 * @module numerics
 */
export * from "./genotypes/hardy-weinberg.js";
export * from "./genotypes/linkage.js";
export * from "./linalg/gram.js";
export * from "./linalg/products.js";
export * from "./linalg/vectors.js";
export * from "./scan/column.js";
export * from "./scan/decode.js";
export * from "./scan/encode.js";
export * from "./scan/program.js";
export * from "./scan/select.js";
export * from "./scan/summary.js";
export * from "./scan/tally.js";
export type { WasmExports } from "./wasm/exports.generated.js";
export * from "./wasm/workspace.js";
