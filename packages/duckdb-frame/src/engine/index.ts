/**
 * The base of the other duckomics packages, and of yours: sessions, SQL nodes, columns, files and errors.
 *
 * @module
 */
export * from "./arrow/from-arrow.js";
export * from "./arrow/to-arrow.js";
export * from "./choices.js";
export * from "./columns/column.js";
export * from "./columns/data-type.js";
export * from "./columns/from-values.js";
export * from "./columns/infer-type.js";
export * from "./columns/numbers.js";
export * from "./columns/to-typed-array.js";
export { toRows, toValues } from "./columns/to-values.js";
export * from "./errors.js";
export * from "./files/atomic-output.js";
export { damagedParquet, placeOf } from "./files/damage.js";
export * from "./files/gzip.js";
export * from "./files/owner.js";
export {
  type FileAccess,
  guardFiles,
  listParquetFiles,
  literalPath,
  type OpenParquetOptions,
  openParquet,
  openParquetAt,
  type ParquetInput,
  type ParquetSource,
} from "./files/parquet-source.js";
export * from "./files/parquet-writer.js";
export * from "./files/read-bytes.js";
export * from "./files/read-whole.js";
export * from "./files/s3.js";
export { recoverOutput } from "./files/staging.js";
export * from "./files/temporary-parquet.js";
export * from "./plan/arrival.js";
export * from "./plan/relation.js";
export * from "./plan/selection.js";
export * from "./progress.js";
export * from "./session/check-fits.js";
export * from "./session/execution.js";
export * from "./session/memory-table.js";
export { releaseWith, removeWith } from "./session/release.js";
export * from "./session/session.js";
export { formatBytes, type SessionOptions, type SessionSettings } from "./session/settings.js";
export * from "./sql/names.js";
export * from "./sql/nodes.js";
export * from "./text/number-reader.js";
export * from "./text/read-lines.js";
export * from "./text/record-splitter.js";
export type { LayoutOptions, TableLayout } from "./text/table-layout.js";
export * from "./text/text-table.js";
export * from "./text/visible.js";
export * from "./workers.js";
