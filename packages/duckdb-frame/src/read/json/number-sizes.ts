// Finds the numbers that are too large for the usual types.
import { joinSql, type RunOptions, type Session, type Sql, sql, toFloat64 } from "../../engine/index.js";
import { isNumber, itemAt, mapItems, type NumberShape, pointerTo, type Shape } from "./json-shape.js";

/** The bits of a number's size: what it does not fit. */
export const PAST_INT32 = 1;
export const PAST_DOUBLE = 2;
export const PAST_INT64 = 4;

/** A test of a row's `json`. Long fractions, which are common, do not pass it. */
export const MAY_HAVE_LONG_NUMBER: Sql = sql`regexp_matches(json, '[^.\\d]\\d{10}|[eE]\\+?\\d{3}')`;

/** A place in a row that holds numbers, and a list of those in one row, as text. */
interface NumberPlace {
  readonly shape: NumberShape;
  readonly texts: Sql;
}

export function numberPlaces(shape: Shape, json: Sql, depth = 0): NumberPlace[] {
  if (shape.kind === "list") {
    return numberPlaces(shape.item, itemAt(depth), depth + 1).map((place) => ({
      ...place,
      texts: sql`flatten(${mapItems(json, depth, place.texts)})`,
    }));
  }
  if (shape.kind === "object") {
    return [...shape.members].flatMap(([key, member]) =>
      numberPlaces(member, sql`json_extract(${json}, ${pointerTo(key)})`, depth),
    );
  }
  return isNumber(shape) ? [{ shape, texts: sql`[CAST(${json} AS VARCHAR)]` }] : [];
}

/** The size bits of each place. One aggregate serves all, since DuckDB plans many in quadratic time. */
export async function measureNumbers(
  places: readonly NumberPlace[],
  rows: Sql,
  session: Session,
  options: RunOptions,
): Promise<Map<NumberShape, number>> {
  if (places.length === 0) return new Map();
  const size = sql`CASE WHEN isinf(TRY_CAST(text AS DOUBLE)) AND contains(text, 'e') THEN ${PAST_DOUBLE}
    WHEN text IS NULL OR strlen(text) < 10 OR NOT regexp_full_match(text, '-?\\d+') THEN 0
    WHEN TRY_CAST(text AS BIGINT) IS NULL THEN ${PAST_INT64 | PAST_DOUBLE}
    WHEN TRY_CAST(text AS BIGINT) NOT BETWEEN ${-(2n ** 53n)} AND ${2n ** 53n} THEN ${PAST_INT32 | PAST_DOUBLE}
    ELSE ${PAST_INT32} END`;
  const lists = sql`SELECT unnest(range(${places.length})) AS place,
    unnest([${joinSql(places.map(({ texts }) => texts))}]) AS texts FROM ${rows}`;
  const { columns } = await session.query(
    sql`SELECT place, bit_or(${size}) FROM (SELECT place, unnest(texts) AS text FROM (${lists})) GROUP BY place`,
    options,
  );
  const [found, sizes] = columns.map(toFloat64);
  return new Map(Array.from(found, (place, i) => [places[place].shape, sizes[i]]));
}
