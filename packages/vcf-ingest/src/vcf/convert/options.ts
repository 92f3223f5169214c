import { checkOptions, invalid, oneOf, type S3Options, type WriteOptions } from "@duckomics/core";
import { CODECS } from "@duckomics/core/parquet";
import type { Compression, NamedType, OpenOptions } from "@duckomics/duckdb-frame/engine";
import type { VcfField } from "../schema/field.js";

/** Every field of some inputs, with the type that holds all its values. It is plain JSON. */
export interface VcfSchema {
  readonly fields: readonly VcfField[];
}

export interface ReadVcfOptions extends OpenOptions {
  /** One row for each record and sample, with `SAMPLE_ID` and `FORMAT_<tag>`. */
  tidyFormat?: boolean;
  /** Such as `chr1`, `chr1:1000-2000` (1-based, closed), or several. Records stay in the file's order. */
  region?: string | readonly string[];
  /** The path or URL of the .tbi or .csi for `region`, if it is not beside the input. For a list of inputs, one each. */
  index?: string | readonly string[];
  /** The columns to keep, in this order. In the wide form, `FORMAT_<tag>` means that tag of every sample. */
  columns?: readonly string[];
  /**
   * The samples to keep. They stay in the file's order, and INFO's `AC`, `AN` and `AF` become theirs, except in a
   * record without `GT`. An empty list gives only the sites, with the file's own counts.
   */
  samples?: readonly string[];
  /** By default the session's, or as many as its memory limit allows. */
  threads?: number;
  /** For an `s3://` input. */
  s3?: S3Options;
}

export interface VcfToParquetOptions extends ReadVcfOptions, WriteOptions {
  /** By default zstd. lz4_raw is not available. */
  compression?: Compression;
  /** The maximum number of rows in a row group. A record's rows are never split. */
  rowGroupSize?: number;
  /** Makes the output a folder of `COLUMN=value` folders. The columns stay in the files too. */
  partitionBy?: string | readonly string[];
  /** `[i, n]` converts part `i` of `n`, counted from 0. In order, the parts equal the whole. */
  shard?: readonly [index: number, count: number];
  /** From `scanVcf`. With it, or with `shard`, a value that does not fit its column is an error. */
  schema?: VcfSchema;
  /** The columns of a table that the output will join. A numeric tag takes its column's type if that is wider. */
  alongside?: readonly NamedType[];
}

/** The options that choose what is read of the inputs. */
export const INPUT_OPTIONS = ["session", "s3", "region", "index", "samples"] as const;
export const READ_OPTIONS = [...INPUT_OPTIONS, "threads", "tidyFormat", "columns"] as const;

export const checkConversion = checkOptions<VcfToParquetOptions>()(
  ...READ_OPTIONS,
  "overwrite",
  "compression",
  "rowGroupSize",
  "partitionBy",
  "shard",
  "schema",
  "alongside",
);

const KINDS = ["boolean", "int32", "int64", "float32", "float64", "string"];

export function checkValues(options: VcfToParquetOptions): void {
  const { compression, shard, schema, columns, samples } = options;
  oneOf("compression", compression, Object.keys(CODECS));
  for (const name of ["threads", "rowGroupSize"] as const) {
    const value = options[name];
    if (value !== undefined && !(Number.isSafeInteger(value) && value > 0)) {
      throw invalid(`${name} must be a whole number from 1 up, not ${value}.`);
    }
  }
  if (
    shard &&
    !(shard.length === 2 && shard.every(Number.isSafeInteger) && shard[0] >= 0 && shard[0] < shard[1])
  ) {
    throw invalid(`shard must be [i, n], with i from 0 to n - 1, not ${JSON.stringify(shard)}.`);
  }
  if (columns !== undefined && !(Array.isArray(columns) && columns.length > 0)) {
    throw invalid("columns must be a list of one name or more.");
  }
  if (samples !== undefined && !Array.isArray(samples)) throw invalid("samples must be a list of names.");
  if (schema !== undefined && !(Array.isArray(schema?.fields) && schema.fields.every(isField))) {
    throw invalid("schema must be a result of scanVcf.");
  }
}

function isField(field: VcfField | null): boolean {
  const named = typeof field?.tag === "string" && ["INFO", "FORMAT", "VEP"].includes(field.group);
  return named && KINDS.includes(field.kind) && typeof field.list === "boolean";
}
