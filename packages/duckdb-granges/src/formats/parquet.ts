// Parquet files of ranges. Their footer keeps the seqinfo, which the columns cannot.

import { checkpoint, invalidInput } from "@duckomics/core";
import { readFooter } from "@duckomics/core/parquet";
import { type Frame, readFrame } from "@duckomics/duckdb-frame";
import {
  cast,
  containsType,
  copyToParquet,
  type DataType,
  type Execution,
  FIELDS_KEY,
  listParquetFiles,
  type OpenOptions,
  type Output,
  orderedQuery,
  storableType,
} from "@duckomics/duckdb-frame/engine";
import { GRanges } from "../granges.js";
import { listStoredGroups, type StoredGroup } from "../scan/stored-group.js";
import { findRoles, frameOpener, type RangeColumns } from "../table/from-relation.js";
import {
  COORDINATE,
  type Opener,
  type RangeTable,
  rangeOutputs,
  relationOf,
  TEXT,
  type WidthBounds,
} from "../table/range-table.js";
import { mergeSeqinfo, type Seqinfo } from "../table/seqinfo.js";

const FOOTER_KEY = "duckomics.ranges";

interface Footer {
  readonly seqinfo: Seqinfo;
  readonly widths?: WidthBounds;
  /** In a file without `FIELDS_KEY`: the given names of columns that are stored under others. */
  readonly renamed?: readonly [stored: string, given: string][];
}

interface StoredFile {
  /** A `Footer` as JSON, if it has one. */
  readonly footer?: string;
  readonly isOurs: boolean;
  readonly groups?: readonly StoredGroup[];
}

function describeFile(file: string): StoredFile {
  const parquet = readFooter(file);
  const value = parquet.metadata.get(FOOTER_KEY);
  // pyarrow carries a footer's keys over to a changed copy, and DuckDB does not.
  const isOurs = value !== undefined && parquet.createdBy.startsWith("DuckDB");
  const footer = value && new TextDecoder().decode(value);
  return { footer, isOurs, groups: isOurs ? listStoredGroups(file, parquet) : undefined };
}

export async function readParquetRanges(path: string, options: OpenOptions & RangeColumns): Promise<GRanges> {
  const { session, signal } = options;
  let frame: Frame = await readFrame(path, { format: "parquet", session, signal });
  const files: StoredFile[] = [];
  for (const file of await listParquetFiles(path)) {
    await checkpoint(options);
    files.push(describeFile(file));
  }
  const isOurs = files.every((file) => file.isOurs);
  let stored: Footer;
  try {
    const all = files.flatMap(({ footer }) => (footer === undefined ? [] : (JSON.parse(footer) as Footer)));
    const names = new Set(frame.knownFields?.map(({ name }) => name));
    const renames = all.flatMap(({ renamed = [] }) => renamed).filter(([name]) => names.has(name));
    if (renames.length > 0) frame = frame.rename(Object.fromEntries(renames));
    stored = {
      seqinfo: mergeSeqinfo(...all.map(({ seqinfo }) => seqinfo)),
      widths: all.length === 1 ? all[0].widths : undefined,
    };
  } catch (cause) {
    const problem = `its seqinfo cannot be used (${(cause as Error).message})`;
    throw invalidInput(problem, { file: path, cause });
  }
  const fields = await frame.fields();
  const { seqnames, start, end, strand } = findRoles(fields, options);
  const seqinfo = mergeSeqinfo(options.seqinfo ?? [], stored.seqinfo);
  const isAsWritten = [seqnames, start, end, strand].every((field, i) => field === fields[i]);
  const compact = [start, end].every((field) => field?.type.kind === "int32");
  // What writeRanges wrote was checked then, and its footer lists every sequence.
  const facts =
    isOurs && isAsWritten && !options.zeroBased ? { seqinfo, compact, widths: stored.widths } : undefined;
  const open = frameOpener(frame, { ...options, seqinfo }, facts);
  const groups =
    facts && files.every((file) => file.groups) ? files.flatMap((file) => file.groups ?? []) : undefined;
  const openStored: Opener = async (execution) => ({ ...(await open(execution)), stored: groups });
  return new GRanges(openStored, frame.session, frame.knownRowCount);
}

export function writeParquetRanges(execution: Execution, table: RangeTable, file: string): Promise<void> {
  const coordinate: DataType = table.compact ? { kind: "int32" } : COORDINATE;
  const outputs = rangeOutputs(table).map((output, i): Output => {
    const type = i === 1 || i === 2 ? coordinate : storableType(output.type);
    // The sequence and the strand come back as text, which is quicker to look up than to cast.
    return i === 0 || i === 3
      ? { ...output, type: TEXT }
      : { ...output, type, value: cast(output.value, type) };
  });
  const relation = relationOf(table, outputs);
  const footer: Footer = { seqinfo: table.seqinfo, widths: table.widths };
  const metadata = { [FOOTER_KEY]: JSON.stringify(footer), [FIELDS_KEY]: JSON.stringify(relation.fields) };
  // With few values in a dictionary, coordinates are stored as differences: half the size, and faster to read.
  // But in Parquet 2, pyarrow cannot read DuckDB's widely spread 32-bit integers, nor Spark 3.5 any floats.
  const isUnreadable = ({ kind }: DataType): boolean =>
    ["int32", "uint32", "float32", "float64"].includes(kind);
  const isPackable = !table.metadata.some(({ type }) => containsType(type, isUnreadable));
  const tuning = isPackable ? { parquet_version: "v2", dictionary_size_limit: 4096 } : undefined;
  return execution.run(copyToParquet(orderedQuery(relation), file, { metadata, tuning }));
}
