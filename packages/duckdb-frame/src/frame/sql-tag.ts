import { invalid } from "@duckomics/core";
import { asSql, defaultSession, id, type Literal, type Session, type Sql } from "../engine/index.js";
import { strictest } from "../fallback/prudence.js";
import { SqlExpression, sqlQuery } from "../verbs/sql-step.js";
import { Frame } from "./frame.js";
import type { AnyRow } from "./row-types.js";

/** What can be interpolated: a value, a frame as a table, a name from `sql.id`, or a piece from `sql.expr`. */
export type SqlValue = Literal | Frame | Sql | SqlExpression;

export type QueryTag = <Row = AnyRow>(text: TemplateStringsArray, ...values: SqlValue[]) => Frame<Row>;

export interface SqlTag extends QueryTag {
  /** An expression over a frame's columns, for `filter`, `mutate` and `summarize`. It has SQL's rules. */
  expr(text: TemplateStringsArray, ...values: SqlValue[]): SqlExpression;
  /** A column's name. */
  id(name: string): Sql;
  /** The tag for another session. By default a query runs in that of its first frame. */
  using(session: Session): QueryTag;
}

function expr(text: TemplateStringsArray, ...values: SqlValue[]): SqlExpression {
  if (!Array.isArray(text?.raw)) {
    throw invalid(
      "sql is a template tag, so that values stay separate from the query.",
      "Write sql`SELECT ...` without brackets.",
    );
  }
  // Raw, so that a backslash means to DuckDB what it would in a file of SQL.
  const pieces = text.raw.map((piece, i) => (i === values.length ? piece.replace(/;\s*$/, "") : piece));
  if (pieces.some((piece, i) => i > 0 && piece.startsWith("'") && pieces[i - 1].endsWith("'"))) {
    throw invalid("An interpolated value is quoted already.", "Remove the quotes around it.");
  }
  const parts = values.map((value) =>
    value instanceof Frame ? value.plan : value instanceof SqlExpression ? value : asSql(value),
  );
  return new SqlExpression(pieces, parts);
}

function queryTag(session?: Session): QueryTag {
  return (text, ...values) => {
    const frames = values.filter((value) => value instanceof Frame);
    const prudence = strictest(frames.map((frame) => frame.prudence));
    return new Frame(
      sqlQuery(expr(text, ...values)),
      session ?? frames[0]?.session ?? defaultSession(),
      prudence,
    );
  };
}

/**
 * A lazy frame from a query. Interpolated values are always data, and frames are tables.
 *
 * The query's rows stream through `select`, `rename`, `head`, row functions and aggregates that ignore order. Any
 * other verb first copies them to a temporary table, to fix their order. `sql.id` quotes a name, and
 * `sql.using(session)` is the tag for another session. `sql.expr` gives one value for each row, so it cannot
 * `unnest`.
 *
 * @example
 * sql`SELECT CHROM, count(*) AS n FROM ${variants} WHERE QUAL > ${minimum} GROUP BY 1 ORDER BY 1`
 */
export const sql: SqlTag = Object.assign(queryTag(), {
  expr,
  id: (name: string) => id(name),
  using: queryTag,
});
