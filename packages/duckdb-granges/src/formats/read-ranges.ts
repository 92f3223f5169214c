import {
  checkOptions,
  isParquetPath,
  isUrl,
  oneOf,
  readWhole,
  redactPath,
  type S3Options,
  withLocalFiles,
} from "@duckomics/core";
import type { TextOptions } from "@duckomics/core/text";
import { Frame } from "@duckomics/duckdb-frame";
import { defaultSession, type OpenOptions, withSession } from "@duckomics/duckdb-frame/engine";
import { GRanges } from "../granges.js";
import { COLUMN_OPTIONS } from "../options.js";
import { frameOpener, type RangeColumns } from "../table/from-relation.js";
import { mergeSeqinfo } from "../table/seqinfo.js";
import { BED_COLUMNS } from "./bed.js";
import { readParquetRanges } from "./parquet.js";
import { readTextRanges, type TextFormat } from "./read-text.js";

/** @useDeclaredType */
export type RangeFormat = TextFormat | "parquet";

/** The options that name columns are for Parquet, except `names`, which serves every format. */
export interface ReadRangesOptions extends OpenOptions, TextOptions, RangeColumns {
  /** By default the content decides, and the file's name or track line tells BED's relatives apart. */
  format?: RangeFormat;
  /** For an `s3://` URL. By default, the `AWS_` variables. */
  s3?: S3Options;
}

const checkReading = checkOptions<ReadRangesOptions>()(
  ...COLUMN_OPTIONS,
  "zeroBased",
  "format",
  "encoding",
  "session",
  "s3",
);

const RANGE_FORMATS: readonly string[] = [...Object.keys(BED_COLUMNS), "gtf", "gff3", "parquet"];

/**
 * Reads BED and its relatives, GTF or GFF3, gzipped or not, or opens Parquet ranges or variants.
 *
 * @example
 * const genes = await readRanges("gencode.gtf.gz");
 */
export async function readRanges(path: string, options: ReadRangesOptions = {}): Promise<GRanges> {
  const { format } = checkReading(options);
  oneOf("format", format, RANGE_FORMATS);
  if (isUrl(path))
    return withLocalFiles([path], withSession(options), ([local]) => readRanges(local, options));
  return readWhole([path], async () => {
    if (format === "parquet" || (format === undefined && (await isParquetPath(path))))
      return readParquetRanges(path, options);
    const { session = defaultSession(), seqinfo = [], names = false } = options;
    const { relation, lengths, facts } = await readTextRanges(path, session, { ...options, format });
    const frame = Frame.fromRelation(relation, session, redactPath(path));
    const declared = mergeSeqinfo(seqinfo, lengths);
    const known = facts && { ...facts, seqinfo: mergeSeqinfo(declared, facts.seqinfo) };
    return new GRanges(frameOpener(frame, { names, seqinfo: declared }, known), session, frame.knownRowCount);
  });
}
