import { fileError } from "@duckomics/core";
import { ParquetFileWriter, type RowGroup } from "@duckomics/core/parquet";
import {
  type Column,
  cast,
  copyToParquet,
  type Execution,
  fromTypedArray,
  id,
  joinSql,
  type NamedType,
  type Sql,
  sql,
  WRITER_KEY,
} from "@duckomics/duckdb-frame/engine";
import { indexColumn, indexNames } from "../entries/entry-sql.js";
import { regroup } from "../entries/regroup.js";
import type { PartColumn } from "../kernels/encode.js";
import { columnMajor, concatEntries, type Entries, MAX_INT32, sliceEntries } from "../kernels/entries.js";
import { ENCODE_ENTRIES, MIN_THREADED_ENTRIES } from "../kernels/names.js";
import { isWhole, type ValueType } from "../plan/value-type.js";
import type { CoordColumns } from "./footers.js";
import { ORDER_KEY } from "./footers.js";

/** Entries in a part. Where a part is gathered before it is encoded, this bounds a write's memory. */
export const PART_ENTRIES: number = 2 ** 22;
/** Small enough that a run of columns reads little else, and large enough to keep footers short. */
export const ROW_GROUP_ENTRIES = 245_760;
const BUFFERED_BYTES = 2 ** 22;
const MIN_ROW_GROUPS = 256;
/** In smaller row groups, dictionaries and footers would outweigh the entries. */
const MIN_ROW_GROUP_ENTRIES = 2 ** 14;
/** Values and the sorted index fit a dictionary of this size. The other index does not, and is delta-packed. */
const DICTIONARY_ENTRIES = 2048;

export interface PartLayout extends CoordColumns {
  readonly columnOrder: readonly string[];
  readonly indexType: "int32" | "int64";
  readonly valueType: ValueType;
  /** The maximum value minus the minimum, where it is known. */
  readonly valueSpan?: number;
  /** Whether entries are sorted from the first axis to the last, and not the other way. */
  readonly byRow?: boolean;
  readonly rowGroupEntries?: number;
}

/** The axes that sort a part's entries, slowest first. */
export function orderOf({ keycols, byRow }: PartLayout): number[] {
  const order = columnMajor(keycols.length);
  return byRow ? order.reverse() : order;
}

/** The entries in a row group of an array that is sorted by row: so few that one row reads a small share of all. */
export function rowGroupEntriesByRow(count: number): number {
  return Math.min(ROW_GROUP_ENTRIES, Math.max(MIN_ROW_GROUP_ENTRIES, Math.ceil(count / MIN_ROW_GROUPS)));
}

export function indexTypeFor(shape: readonly number[]): PartLayout["indexType"] {
  return Math.max(...shape) > MAX_INT32 ? "int64" : "int32";
}

export function fieldsOf({ columnOrder, datacol, indexType, valueType }: PartLayout): NamedType[] {
  return columnOrder.map((name) => ({ name, type: { kind: name === datacol ? valueType : indexType } }));
}

/** The statement that writes a part from a query of 1-based `index1`, `index2`... and `value`. */
export function copyPart(
  query: Sql,
  file: string,
  layout: PartLayout,
  metadata: Record<string, string>,
): Sql {
  const columns = fieldsOf(layout).map(({ name, type }) => {
    const source = name === layout.datacol ? id("value") : indexColumn(layout.keycols.indexOf(name));
    return sql`${cast(source, type)} AS ${id(name)}`;
  });
  // Version 2 would store floats as BYTE_STREAM_SPLIT, which Spark 3.5 cannot read. And DuckDB packs the
  // deltas of widely spread 32-bit integers in 33 bits, which pyarrow cannot.
  const { valueType, valueSpan = Number.POSITIVE_INFINITY } = layout;
  const isPackable = isWhole(valueType) && (!valueType.endsWith("32") || valueSpan < 2 ** 30);
  const encodings = isPackable ? { parquet_version: "v2", dictionary_size_limit: DICTIONARY_ENTRIES } : {};
  return copyToParquet(sql`SELECT ${joinSql(columns)} FROM (${query})`, file, {
    rowGroupSize: layout.rowGroupEntries ?? ROW_GROUP_ENTRIES,
    metadata,
    tuning: { ...encodings, write_bloom_filter: false },
  });
}

export function orderMetadata(layout: PartLayout): Record<string, string> {
  return { [ORDER_KEY]: JSON.stringify(orderOf(layout).map((axis) => layout.keycols[axis])) };
}

export function spanOf(values: Entries["values"]): number {
  let min = 0;
  let max = 0;
  for (let k = 0; k < values.length; k++) {
    if (values[k] < min) min = values[k];
    if (values[k] > max) max = values[k];
  }
  return max - min;
}

/** Writes distinct entries that are in the layout's order. */
export async function writePart(
  execution: Execution,
  entries: Entries,
  file: string,
  layout: PartLayout,
  metadata: Record<string, string> = {},
): Promise<void> {
  const { coords, values } = entries;
  const footer = { ...orderMetadata(layout), ...metadata };
  const encoded = encodedColumns(layout);
  if (encoded) {
    const size = layout.rowGroupEntries ?? ROW_GROUP_ENTRIES;
    const groups = Array.from({ length: Math.ceil(values.length / size) }, (_, i) => ({
      entries: sliceEntries(entries, i * size, (i + 1) * size),
      startsPart: false,
    }));
    return encodeGroups(execution, groups, values.length, encoded, () => ({ file, footer }));
  }
  const names = [...indexNames(coords.length), "value"];
  const columns: Column[] = [...coords, values].map(fromTypedArray);
  const options = { signal: execution.options.signal };
  // An execution of its own frees the staged table as soon as the part is written.
  await execution.session.execute(async (part) => {
    const table = await part.stage({ length: values.length, names, columns });
    const indices = coords.map(
      (_, axis) => sql`${cast(indexColumn(axis), { kind: layout.indexType })} + 1 AS ${indexColumn(axis)}`,
    );
    const query = sql`SELECT ${joinSql(indices)}, value FROM ${table}`;
    await part.run(copyPart(query, file, { ...layout, valueSpan: spanOf(values) }, footer));
  }, options);
}

/** The columns for our own encoder, which writes the usual types without DuckDB. */
export function encodedColumns(layout: PartLayout): PartColumn[] | undefined {
  const kind = (["int32", "float32", "float64"] as const).find((name) => name === layout.valueType);
  if (!kind || layout.indexType !== "int32") return undefined;
  return layout.columnOrder.map((column): PartColumn => {
    const axis = layout.keycols.indexOf(column);
    if (axis < 0) return { column, kind, list: false };
    return { column, kind: "int32", list: false, axis, isMajor: axis === orderOf(layout)[0] };
  });
}

/** The entries of a row group. */
export interface Group {
  readonly entries: Entries;
  /** Whether the part before it ends. */
  readonly startsPart: boolean;
}

export interface EncodedGroup extends Pick<Group, "startsPart"> {
  readonly group: RowGroup;
}

/** Names the next part, and gives its footer's metadata. */
type NextPart = () => { file: string; footer: Record<string, string> };

/** Encodes about `count` entries into one part or more, and holds only the row groups that are in flight. */
export async function encodeGroups(
  { session, options }: Execution,
  groups: AsyncIterable<Group> | Iterable<Group>,
  count: number,
  columns: PartColumn[],
  nextPart: NextPart,
): Promise<void> {
  const starts: boolean[] = [];
  async function* tasks(): AsyncGenerator<Entries> {
    for await (const { entries, startsPart } of groups) {
      starts.push(startsPart);
      yield entries;
    }
  }
  const pass = {
    kernel: ENCODE_ENTRIES,
    params: columns,
    tasks: tasks(),
    inline: count < MIN_THREADED_ENTRIES,
  };
  async function* encoded(): AsyncGenerator<EncodedGroup> {
    for await (const group of session.executor.run(pass, options))
      yield { group, startsPart: starts.shift() as boolean };
  }
  await writeGroups(encoded(), columns, nextPart);
}

/** Writes row groups into one part or more. */
export async function writeGroups(
  groups: AsyncIterable<EncodedGroup>,
  columns: PartColumn[],
  nextPart: NextPart,
): Promise<void> {
  let part = nextPart();
  let writer = new ParquetFileWriter(part.file, BUFFERED_BYTES);
  const fail = (error: unknown): Promise<never> => Promise.reject(fileError(error, part.file));
  const finish = (): Promise<void> =>
    writer.finish(columns, { ...part.footer, [WRITER_KEY]: "1" }).catch(fail);
  for await (const { group, startsPart } of groups) {
    if (startsPart) {
      await finish();
      part = nextPart();
      writer = new ParquetFileWriter(part.file, BUFFERED_BYTES);
    }
    await writer.add(group).catch(fail);
  }
  await finish();
}

/** Regroups sorted blocks into row groups. These, and so the parts, end between lines unless a line is too long. */
export async function* inGroups(blocks: AsyncIterable<Entries>, layout: PartLayout): AsyncGenerator<Group> {
  const [major] = orderOf(layout);
  const size = layout.rowGroupEntries ?? ROW_GROUP_ENTRIES;
  const startsPart = partCutter();
  for await (const entries of regroup(blocks, major, size, 2 * size)) {
    const lines = entries.coords[major];
    yield { entries, startsPart: startsPart(lines.length, lines[0], lines[lines.length - 1]) };
  }
}

/** Gives a function that says of each row group in turn whether a new part starts with it. */
export function partCutter(): (entries: number, firstLine: number, lastLine: number) => boolean {
  let [count, lineBefore] = [0, -1];
  return (entries, firstLine, lastLine) => {
    const startsPart = count >= (firstLine === lineBefore ? 2 : 1) * PART_ENTRIES;
    count = (startsPart ? 0 : count) + entries;
    lineBefore = lastLine;
    return startsPart;
  };
}

/** Regroups blocks into parts, at least one. Parts end between lines, so that footers can prove their order. */
export async function* inParts(
  blocks: AsyncIterable<Entries>,
  rank: number,
  major: number,
): AsyncGenerator<Entries> {
  let isEmpty = true;
  for await (const part of regroup(blocks, major, PART_ENTRIES, 2 * PART_ENTRIES)) {
    isEmpty = false;
    yield part;
  }
  if (isEmpty) yield concatEntries([], rank);
}
