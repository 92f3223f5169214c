/**
 * Parquet's pages in and out, without DuckDB.
 *
 * @module core/parquet
 */
export * from "./byte-writer.js";
export * from "./column-builder.js";
export * from "./compress.js";
export * from "./file-writer.js";
export * from "./format.js";
export { type Codes, widthFor, writeHybrid, writeRun } from "./hybrid.js";
export * from "./read-file.js";
export * from "./read-pages.js";
export * from "./read-thrift.js";
export * from "./row-group.js";
export * from "./row-picker.js";
export { type ReadRanges, readSeal, type SealIndex, verifySeal } from "./seal.js";
export * from "./seal-file.js";
export * from "./text-dictionary.js";
export type { Relocatable } from "./thrift.js";
export type { Dictionary, ValueEncoding } from "./value-encoding.js";
export type { Page } from "./write-pages.js";
export { compressZstd, decompressZstd } from "./zstd.js";
