// Parquet files of ranges. Their footer keeps the seqinfo, which the columns cannot.
import {
  copyToParquet,
  DuckomicsError,
  type Execution,
  literalPath,
  type OpenOptions,
  openParquet,
  orderedQuery,
  parquetRelation,
  type Relation,
  type Session,
  sql,
  toValues,
} from "@duckomics/duckdb-frame/engine";
import { type RangeTable, rangeOutputs, relationOf } from "../table/range-table.js";
import { mergeSeqinfo, type Seqinfo } from "../table/seqinfo.js";

const SEQINFO_KEY = "duckomics.seqinfo";

export async function readParquetRanges(
  path: string,
  session: Session,
  options: OpenOptions,
): Promise<{ relation: Relation; seqinfo: Seqinfo }> {
  const source = await openParquet(path, { ...options, session });
  const footers =
    await session.query(sql`SELECT decode(value) FROM parquet_kv_metadata(${source.files.map(literalPath)})
    WHERE key = encode(${SEQINFO_KEY}) ORDER BY file_name`);
  try {
    const stored = toValues(footers.columns[0]).map((text) => JSON.parse(text as string) as Seqinfo);
    return { relation: parquetRelation(source), seqinfo: mergeSeqinfo(...stored) };
  } catch (cause) {
    const problem = `its seqinfo cannot be used (${(cause as Error).message})`;
    throw new DuckomicsError("INVALID_INPUT", problem, { file: path, cause });
  }
}

export function writeParquetRanges(execution: Execution, table: RangeTable, file: string): Promise<void> {
  const relation = relationOf(table, rangeOutputs(table));
  const metadata = { [SEQINFO_KEY]: JSON.stringify(table.seqinfo) };
  return execution.run(copyToParquet(orderedQuery(relation), file, { metadata }));
}
