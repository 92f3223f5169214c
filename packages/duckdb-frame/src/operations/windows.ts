import { invalid } from "@duckomics/core";
import {
  cast,
  type DataType,
  type Field,
  fromValues,
  id,
  isFloat,
  type Literal,
  literal,
  rawSql,
  type Sql,
  sql,
} from "../engine/index.js";
import { combinedType, widen, withoutNaN } from "../plan/convert.js";
import { COUNT, FLOAT64, revealedType } from "../plan/types.js";
import { type SortBy, sortedName, sortKey } from "../verbs/arrange.js";
import { checkCount } from "../verbs/rows.js";
import { exactMean, exactSum } from "./exact-sum.js";
import { type Computed, numbersOf, Operation, sumType, type TypeOf } from "./operation.js";

export type Window<Name extends string, Value> = Operation<"window", Name, Value>;

/** Each row's 0-based position in its group. */
export function position(): Window<never, number> {
  return new Operation("window", [], (_, { over, order }) => ({
    value: sql`(row_number() ${over(order)} - 1)`,
    type: COUNT,
  }));
}

/** A missing value has no rank, and does not count towards the others'. */
function ranking<Name extends string>(
  by: SortBy<Name>,
  call: Sql,
  type: DataType,
  breaksTies = false,
): Window<Name, number | null> {
  return new Operation("window", [sortedName(by) as Name], (columns, { over, order }) => {
    const key = sortKey(columns, by);
    const window = over(breaksTies ? [key, ...order] : [key], { splitBy: sql`${key.value} IS NULL` });
    return { value: sql`CASE WHEN ${key.value} IS NOT NULL THEN ${call} ${window} END`, type };
  });
}

/** The rank from 1, with ties in row order. */
export function rowNumber<Name extends string>(by: SortBy<Name>): Window<Name, number | null> {
  return ranking(by, sql`row_number()`, COUNT, true);
}

/** The rank from 1. Ties share the lowest, and leave a gap. */
export function rank<Name extends string>(by: SortBy<Name>): Window<Name, number | null> {
  return ranking(by, sql`rank()`, COUNT);
}

/** The rank from 1, with no gaps after ties. */
export function denseRank<Name extends string>(by: SortBy<Name>): Window<Name, number | null> {
  return ranking(by, sql`dense_rank()`, COUNT);
}

/** (rank - 1) / (n - 1), and 0 for a lone value. */
export function percentRank<Name extends string>(by: SortBy<Name>): Window<Name, number | null> {
  return ranking(by, sql`percent_rank()`, FLOAT64);
}

/** The share of the values that sort no later than this one. */
export function cumeDist<Name extends string>(by: SortBy<Name>): Window<Name, number | null> {
  return ranking(by, sql`cume_dist()`, FLOAT64);
}

/** The bucket, from 1, among `count` of near-equal size. */
export function ntile<Name extends string>(by: SortBy<Name>, count: number): Window<Name, number | null> {
  if (checkCount("The number of buckets", count) === 0)
    throw invalid("ntile needs a bucket count of 1 or more.");
  return ranking(by, sql`ntile(${count})`, COUNT, true);
}

function shifted<Name extends string>(
  which: "lag" | "lead",
  name: Name,
  rows: number,
  fill: Literal,
): Window<Name, TypeOf<Name>> {
  checkCount("The number of rows", rows);
  const fillType = revealedType(fromValues([fill]));
  return new Operation("window", [name], ([field], { over, order }) => {
    const type = combinedType(name, [field.type, fillType]);
    const filler = cast(widen(literal(fill), fillType, type), type);
    const call = sql`${rawSql(which)}(${widen(id(field.column), field.type, type)}, ${rows}, ${filler})`;
    return { value: sql`${call} ${over(order)}`, type };
  });
}

/** The value `rows` rows earlier, or `fill` where there is no such row. */
export function lag<Name extends string>(name: Name, rows = 1, fill?: Literal): Window<Name, TypeOf<Name>> {
  return shifted("lag", name, rows, fill);
}

/** The value `rows` rows later, or `fill` where there is no such row. */
export function lead<Name extends string>(name: Name, rows = 1, fill?: Literal): Window<Name, TypeOf<Name>> {
  return shifted("lead", name, rows, fill);
}

/** As in R, the result is missing from the first missing value on. */
function running<Name extends string, Value>(
  name: Name,
  build: (field: Field, window: Sql, isGrouped: boolean) => Computed,
): Window<Name, Value> {
  return new Operation("window", [name], ([field], { over, order, isGrouped }) => {
    const window = over(order, { running: true });
    const { value, type } = build(field, window, isGrouped);
    const isWhole = sql`bool_and(${withoutNaN(field)} IS NOT NULL) ${window}`;
    return { value: sql`CASE WHEN ${isWhole} THEN ${cast(value, type)} END`, type };
  });
}

export function cumsum<Name extends string>(name: Name): Window<Name, number | null> {
  return running(name, (field, window, isGrouped) => {
    const { value, type } = numbersOf(field);
    const total =
      isGrouped && isFloat(type) ? exactSum(cast(value, FLOAT64), window) : sql`sum(${value}) ${window}`;
    return { value: total, type: sumType(type) };
  });
}

export function cummean<Name extends string>(name: Name): Window<Name, number | null> {
  return running(name, (field, window, isGrouped) => {
    const { value, type } = numbersOf(field);
    const mean =
      isGrouped && isFloat(type) ? exactMean(cast(value, FLOAT64), window) : sql`avg(${value}) ${window}`;
    return { value: mean, type: FLOAT64 };
  });
}

export function cummin<Name extends string>(name: Name): Window<Name, TypeOf<Name>> {
  return running(name, ({ column, type }, window) => ({ value: sql`min(${id(column)}) ${window}`, type }));
}

export function cummax<Name extends string>(name: Name): Window<Name, TypeOf<Name>> {
  return running(name, ({ column, type }, window) => ({ value: sql`max(${id(column)}) ${window}`, type }));
}
