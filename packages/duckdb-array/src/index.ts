/**
 * Lazy sparse arrays and matrices over coordinate-form Parquet, with reductions and linear algebra.
 *
 * @module
 */
export { DuckDBArray, type Fill, type NestedNumbers } from "./api/array.js";
export type { Elementwise, MathFunction, Operand } from "./api/elementwise.js";
export { Embedding, type EmbeddingOptions } from "./api/embedding.js";
export { matrixFromChunked, matrixFromEntries } from "./api/from-entries.js";
export { type CompressedInput, DuckDBMatrix } from "./api/matrix.js";
export type { DenseOrder, MemoryOptions, NumberList } from "./entries/from-memory.js";
export type { BlockOptions, MatrixBlock } from "./entries/line-blocks.js";
export type { CompressedMatrix } from "./entries/realize.js";
export { countAlleles } from "./genotypes/allele-counts.js";
export type { PackedGenotypes } from "./genotypes/blocks.js";
export { type FromGenotypesOptions, matrixFromGenotypes, openGenotypeParts } from "./genotypes/matrix.js";
export { isPacked, type PackOptions, packedGenotypes } from "./genotypes/packed.js";
export { checkGenotypeParts, writeGenotypeParts } from "./genotypes/stored-parts.js";
export type { AlleleCounts } from "./kernels/allele-counts.js";
export type { ChunkedArray } from "./kernels/chunked-array.js";
export type { Entries, IndexArray } from "./kernels/entries.js";
export type { Svd, SvdOptions } from "./linalg/svd.js";
export { readMatrixMarket } from "./matrix-market/read.js";
export { writeMatrixMarket } from "./matrix-market/write.js";
export type { AxisLabels } from "./plan/plan.js";
export type { ValueType } from "./plan/value-type.js";
export type { DevianceOptions } from "./reduce/deviance.js";
export type { GroupedStatistics, GroupLabel, ReduceOptions, Statistic } from "./reduce/statistics.js";
export { type AttachOptions, checkCoordArray } from "./storage/attach.js";
export type { CoordColumns } from "./storage/footers.js";
export type { ChunkedMatrix, FromChunkedOptions } from "./storage/from-chunked.js";
export type { EntryBlock, FromEntriesOptions } from "./storage/from-entries.js";
export { appendCoordArray, type WriteArrayOptions, writeCoordArray } from "./storage/write-array.js";
export { type WritePartsOptions, writeCoordParts } from "./storage/write-parts.js";
