import {
  cast,
  type DataType,
  DuckomicsError,
  type Field,
  id,
  isFloat,
  isInteger,
  type Sql,
  sql,
  typeLabel,
} from "../engine/index.js";
import { commonType, FLOAT64, limitOf, PENDING, sameType, UNTYPED } from "./types.js";

/** The type in which columns can be stacked or matched. */
export function combinedType(column: string, types: readonly DataType[]): DataType {
  return types.reduce((a, b) => {
    const common = commonType(a, b);
    if (common) return common;
    throw new DuckomicsError("INVALID_ARGUMENT", `${typeLabel(a)} and ${typeLabel(b)} cannot be combined.`, {
      column,
      remedy: "Convert one of them with mutate first.",
    });
  }, UNTYPED);
}

/** A value in the wider type that `commonType` chose, where it reads as it did before. */
export function widen(value: Sql, from: DataType, to: DataType): Sql {
  if (to === PENDING) return sql`NULL`;
  if (sameType(from, to)) return value;
  if (from === UNTYPED) return cast(null, to);
  if (from.kind === "list" && to.kind === "list")
    return cast(sql`list_transform(${value}, lambda item: ${widen(sql`item`, from.item, to.item)})`, to);
  // By way of text, so that a FLOAT 0.01 stays 0.01.
  if (from.kind === "float32") return cast(sql`CAST(${value} AS VARCHAR)`, to);
  if (isInteger(from) && isFloat(to) && limitOf(from) > 2 ** 53) {
    const problem = "An integer past 2^53 would be rounded in a column that also holds fractions.";
    return sql`CASE WHEN abs(CAST(${value} AS HUGEINT)) > ${2n ** 53n} THEN error(${problem})
      ELSE ${cast(value, FLOAT64)} END`;
  }
  return cast(value, to);
}

/** A column's value with a stored NaN as missing. */
export function withoutNaN({ column, type }: Field): Sql {
  // NaN is greater than all else in DuckDB, and comparing is quicker than isnan.
  return isFloat(type)
    ? sql`CASE WHEN ${id(column)} < ${cast(Number.NaN, type)} THEN ${id(column)} END`
    : id(column);
}
