/**
 * Lazy data frames with dplyr's verbs, whose row functions are ordinary JavaScript.
 *
 * @module frames
 */
export {
  configure,
  type DataType,
  DuckomicsError,
  type ErrorCode,
  type OpenOptions,
  type Progress,
  type RunOptions,
  type S3Options,
  type Selector,
  Session,
  type SessionOptions,
  type SparkOptions,
  type WriteOptions,
  which,
} from "./engine/index.js";
export type { Prudence } from "./fallback/prudence.js";
export {
  type FallbackConfig,
  type FallbackSitrep,
  fallbackConfig,
  fallbackSitrep,
} from "./fallback/report.js";
export { type FrameOptions, factor, frame, frameFromBatches } from "./frame/create.js";
export { Frame, type FrameSource, type GroupedFrame } from "./frame/frame.js";
export type * as RowTypes from "./frame/row-types.js";
export type { AnyRow, RowFunction } from "./frame/row-types.js";
export { type QueryTag, type SqlTag, type SqlValue, sql } from "./frame/sql-tag.js";
export type { PrintOptions } from "./frame/table-outputs.js";
export * as agg from "./operations/aggregates.js";
export type { Operation, TypeOf } from "./operations/operation.js";
export * as win from "./operations/windows.js";
export { lastRelation, type RelationRecord } from "./plan/explain.js";
export { formatTable, type TableFormat } from "./print/format-table.js";
export type { ColumnType, FrameFormat, ReadFrameOptions } from "./read/options.js";
export { readFrame } from "./read/read-frame.js";
export { type Descending, desc, type SortBy } from "./verbs/arrange.js";
export type { Placement as ColumnPlacement } from "./verbs/columns.js";
export type { JoinBy, JoinOptions } from "./verbs/join.js";
export type { PivotLongerOptions } from "./verbs/pivot-longer.js";
export type { PivotWiderOptions } from "./verbs/pivot-wider.js";
export type { SampleOptions } from "./verbs/rows.js";
export type { SqlExpression } from "./verbs/sql-step.js";
export type { UnnestOptions } from "./verbs/unnest.js";
export type { WriteDelimitedOptions } from "./write/delimited.js";
export type { WriteJsonOptions } from "./write/json.js";
export type { FrameParquetOptions } from "./write/parquet.js";
