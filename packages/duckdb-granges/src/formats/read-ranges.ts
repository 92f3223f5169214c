import { Frame } from "@duckomics/duckdb-frame";
import {
  defaultSession,
  isParquetPath,
  type OpenOptions,
  type TextOptions,
} from "@duckomics/duckdb-frame/engine";
import { GRanges } from "../granges.js";
import { checkChoice } from "../table/arguments.js";
import { findRoles, frameOpener, type RangeColumns } from "../table/from-relation.js";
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
}

export const RANGE_FORMATS: readonly string[] = [...Object.keys(BED_COLUMNS), "gtf", "gff3", "parquet"];

/**
 * Reads BED and its relatives, GTF or GFF3, gzipped or not, or opens Parquet ranges or variants.
 *
 * @example
 * const genes = await readRanges("gencode.gtf.gz");
 */
export async function readRanges(path: string, options: ReadRangesOptions = {}): Promise<GRanges> {
  const { format, session = defaultSession(), seqinfo = [] } = options;
  checkChoice("format", format, RANGE_FORMATS);
  if (format === "parquet" || (format === undefined && (await isParquetPath(path)))) {
    const stored = await readParquetRanges(path, session, options);
    const roles = findRoles(stored.relation.fields, options);
    const frame = Frame.fromRelation(stored.relation, session, path);
    const columns = { ...options, seqinfo: mergeSeqinfo(seqinfo, stored.seqinfo) };
    const asWritten = [roles.seqnames, roles.start, roles.end, roles.strand].every(
      (field, i) => field === stored.relation.fields[i],
    );
    // What writeRanges wrote was checked then, and its footer lists every sequence.
    const compact = [roles.start, roles.end].every((field) => field?.type.kind === "int32");
    const facts =
      stored.isOurs && asWritten && !options.zeroBased
        ? { seqinfo: columns.seqinfo, compact, widths: stored.widths }
        : undefined;
    return new GRanges(frameOpener(frame, columns, facts), session, frame.knownRowCount);
  }
  const { relation, lengths } = await readTextRanges(path, session, { ...options, format });
  const columns = { seqnames: "seqnames", start: "start", end: "end", strand: "strand" };
  return GRanges.fromFrame(Frame.fromRelation(relation, session, path), {
    ...columns,
    names: options.names ?? false,
    seqinfo: mergeSeqinfo(seqinfo, lengths),
  });
}
