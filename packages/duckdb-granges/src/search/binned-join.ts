// Plain overlaps of very many short ranges with far fewer others, as a hash join on bins. The many never
// cross to JavaScript, which is most of what an indexed search of them costs, unless they are `stored`.
import {
  cast,
  type Execution,
  queryNumbers,
  type Relation,
  sql,
  typeName,
} from "@duckomics/duckdb-frame/engine";
import { type RangeTable, SHORT_BITS, seqType, TEXT } from "../table/range-table.js";
import { commonSeqinfo } from "../table/seqinfo.js";
import { pairRelation, type Search } from "./search.js";

const MIN_ROWS = 100_000;
/** These bound the candidate pairs that do not overlap. Past them, the indexed search is used. */
const MAX_LONG_RANGES = 16;
const MAX_IN_A_BIN = 32;

/** The hits, or nothing where this is not the faster way. */
export async function binnedJoin(
  execution: Execution,
  query: RangeTable,
  subject: RangeTable,
  { plainGap, ignoreStrand = false }: Search,
): Promise<Relation | undefined> {
  const isQueryMany = (query.rowCount ?? 0) > (subject.rowCount ?? 0);
  const [many, few] = isQueryMany ? [query, subject] : [subject, query];
  const { rowCount = 0, widths } = many;
  const suits = rowCount >= MIN_ROWS && rowCount < 2 ** 31 && (few.rowCount ?? Infinity) * 10 <= rowCount;
  if (!suits || many.stored || plainGap === undefined || plainGap > 2 ** SHORT_BITS) return undefined;
  if (!many.compact || !few.compact || !widths || widths.long > MAX_LONG_RANGES) return undefined;

  // A short range is looked up by the bin of its start alone, so the others reach back by its width.
  const widened = sql`SELECT pos, enum_code(strand) AS strand, lo - 1 - ${plainGap} AS lo, hi + 1 + ${plainGap} AS hi,
    enum_code(TRY_CAST(${cast(sql`seq`, TEXT)} AS ${typeName(seqType(many.seqinfo))}))::BIGINT AS seq FROM (${few.query})`;
  const [first, last] = [sql`((lo - ${widths.short}) >> ${SHORT_BITS})`, sql`(hi >> ${SHORT_BITS})`];
  const [binCount] = await queryNumbers(
    execution,
    sql`SELECT sum(${last} - ${first} + 1)::DOUBLE FROM (${widened})`,
  );
  if (binCount > rowCount / 4) return undefined;
  const bins = await execution.materialize(
    sql`SELECT *, seq * ${2 ** 20} + unnest(range(${first}, ${last} + 1)) AS bin FROM (${widened}) WHERE seq IS NOT NULL`,
  );
  const [fullest] = await queryNumbers(
    execution,
    sql`SELECT max(n) FROM (SELECT count(*) AS n FROM ${bins} GROUP BY bin)`,
  );
  if (fullest > MAX_IN_A_BIN) return undefined;
  commonSeqinfo(query.seqinfo, subject.seqinfo, execution.options);

  const positions = isQueryMany
    ? sql`many.pos::INTEGER AS "query", few.pos::INTEGER AS subject`
    : sql`few.pos::INTEGER AS "query", many.pos::INTEGER AS subject`;
  // As one expression, these are not taken for join keys. The codes of opposite strands add up to 1.
  const meet = sql`(many.lo <= few.hi AND many.hi >= few.lo
    AND (${ignoreStrand} OR enum_code(many.strand) + few.strand <> 1)) = TRUE`;
  const isShort = sql`many.hi - many.lo < ${widths.short}`;
  const short = sql`SELECT ${positions} FROM (${many.query}) AS many
    JOIN ${bins} AS few ON few.bin = enum_code(many.seq)::BIGINT * ${2 ** 20} + (many.lo >> ${SHORT_BITS})
    WHERE ${meet} AND ${widths.long > 0 ? isShort : true}`;
  const long = sql` UNION ALL SELECT ${positions} FROM (${many.query}) AS many
    JOIN (${widened}) AS few ON few.seq = enum_code(many.seq) WHERE ${meet} AND NOT ${isShort}`;
  return pairRelation(widths.long > 0 ? sql`${short}${long}` : short, { kind: "int32" });
}
