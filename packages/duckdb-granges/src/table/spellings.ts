// Between text and the ENUMs of sequences and strands.
import { cast, type DataType, isFloat, type Sql, sql } from "@duckomics/duckdb-frame/engine";
import { STRAND_TYPE } from "./range-table.js";

const STRAND_SPELLINGS = new Map([
  ...["+", "1"].map((text) => [text, "+"] as const),
  ...["-", "-1"].map((text) => [text, "-"] as const),
  ...["*", ".", "?", "", "0"].map((text) => [text, "*"] as const),
]);

/** A value as text. A chromosome or a strand that is held as a float is `1`, as in JavaScript, and not `1.0`. */
export function asText(value: Sql, type: DataType | undefined): Sql {
  const text = sql`${value}::VARCHAR`;
  return type && isFloat(type) ? sql`regexp_replace(${text}, '\\.0$', '')` : text;
}

/** DuckDB calls a function once for each entry of a Parquet dictionary, but casts every row. */
export function lookUp(
  text: Sql,
  spellings: readonly (string | null)[],
  values: readonly string[],
  type: DataType,
): Sql {
  return sql`${cast(values, { kind: "list", item: type })}[list_position(${spellings}::VARCHAR[], ${text})]`;
}

/** The ENUM for a strand in text, or NULL if it is none. A missing strand is `*`. */
export function strandOf(text: Sql): Sql {
  const spellings = [...STRAND_SPELLINGS.keys(), null];
  return lookUp(text, spellings, [...STRAND_SPELLINGS.values(), "*"], STRAND_TYPE);
}
