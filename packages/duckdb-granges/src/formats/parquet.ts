// Parquet files of ranges. Their footer keeps the seqinfo, which the columns cannot.
import {
  copyToParquet,
  type DataType,
  DuckomicsError,
  type Execution,
  literalPath,
  type OpenOptions,
  type Output,
  openParquet,
  orderedQuery,
  parquetRelation,
  type Relation,
  type Session,
  sql,
  toValues,
} from "@duckomics/duckdb-frame/engine";
import { type RangeTable, rangeOutputs, relationOf, type WidthBounds } from "../table/range-table.js";
import { mergeSeqinfo, type Seqinfo } from "../table/seqinfo.js";

const FOOTER_KEY = "duckomics.ranges";

interface Footer {
  readonly seqinfo: Seqinfo;
  readonly widths?: WidthBounds;
  /** The given names of columns that DuckDB could not tell apart from others, by their stored names. */
  readonly renamed: readonly [stored: string, given: string][];
}

export async function readParquetRanges(
  path: string,
  session: Session,
  options: OpenOptions,
): Promise<{ relation: Relation; seqinfo: Seqinfo; isOurs: boolean; widths?: WidthBounds }> {
  const source = await openParquet(path, { ...options, session });
  const files = source.files.map(literalPath);
  const footers = await session.query(sql`SELECT decode(value), starts_with(created_by, 'DuckDB')
    FROM parquet_kv_metadata(${files}) JOIN parquet_file_metadata(${files}) USING (file_name)
    WHERE key = encode(${FOOTER_KEY}) ORDER BY file_name`);
  // pyarrow carries a footer's keys over to a changed copy, and DuckDB does not.
  const isOurs = toValues(footers.columns[1]).filter(Boolean).length === files.length;
  try {
    const stored = toValues(footers.columns[0]).map((text) => JSON.parse(text as string) as Footer);
    const relation = parquetRelation(source);
    const given = new Map(stored.flatMap(({ renamed }) => renamed));
    const fields = relation.fields.map((field) => ({ ...field, name: given.get(field.name) ?? field.name }));
    return {
      relation: { ...relation, fields },
      seqinfo: mergeSeqinfo(...stored.map(({ seqinfo }) => seqinfo)),
      isOurs,
      widths: stored.length === 1 ? stored[0].widths : undefined,
    };
  } catch (cause) {
    const problem = `its seqinfo cannot be used (${(cause as Error).message})`;
    throw new DuckomicsError("INVALID_INPUT", problem, { file: path, cause });
  }
}

export function writeParquetRanges(execution: Execution, table: RangeTable, file: string): Promise<void> {
  const compact = (output: Output): Output => ({ ...output, value: sql`${output.value}::INTEGER` });
  const outputs = rangeOutputs(table).map((output, i) =>
    table.compact && (i === 1 || i === 2) ? compact(output) : output,
  );
  const relation = relationOf(table, outputs);
  const renamed = relation.fields.filter(({ name, column }) => name !== column);
  const footer: Footer = {
    seqinfo: table.seqinfo,
    widths: table.widths,
    renamed: renamed.map(({ name, column }) => [column, name]),
  };
  const metadata = { [FOOTER_KEY]: JSON.stringify(footer) };
  // With few values in a dictionary, coordinates are stored as differences: half the size, and faster to read.
  const isPackable = table.metadata.every(({ type }) => suitsVersion2(type));
  const tuning = isPackable ? { parquet_version: "v2", dictionary_size_limit: 4096 } : undefined;
  return execution.run(copyToParquet(orderedQuery(relation), file, { metadata, tuning }));
}

/** In Parquet 2, pyarrow cannot read DuckDB's widely spread 32-bit integers, nor Spark 3.5 any floats. */
function suitsVersion2(type: DataType): boolean {
  if (type.kind === "list") return suitsVersion2(type.item);
  if (type.kind === "struct") return type.fields.every((field) => suitsVersion2(field.type));
  return !["int32", "uint32", "float32", "float64"].includes(type.kind);
}
