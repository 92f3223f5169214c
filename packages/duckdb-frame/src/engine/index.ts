/**
 * The base of the other duckomics packages, and of yours: sessions, SQL nodes, columns, files and errors.
 *
 * @module
 */

export * from "@duckomics/core";
export * from "@duckomics/core/text";
export * from "./arrow/from-arrow.js";
export * from "./arrow/to-arrow.js";
export * from "./columns/column.js";
export * from "./columns/data-type.js";
export * from "./columns/from-values.js";
export * from "./columns/infer-type.js";
export * from "./columns/to-typed-array.js";
export { exactNumber, toRows, toValues } from "./columns/to-values.js";
export { placeOf } from "./files/damage.js";
export { prepareHttp } from "./files/http-settings.js";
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
export * from "./files/temporary-parquet.js";
export * from "./plan/relation.js";
export * from "./plan/selection.js";
export * from "./session/execution.js";
export * from "./session/memory-table.js";
export * from "./session/session.js";
export type { SessionOptions, SessionSettings } from "./session/settings.js";
export * from "./sql/names.js";
export * from "./sql/nodes.js";
