// The only two ways to depend on the order in which rows arrive. See `Relation.sorted` for when that is safe.
import { deferred, type Sql, sql } from "../sql/nodes.js";

/**
 * Makes a query behave as it would as a whole statement, wherever it is put. Below a join or a grouping, DuckDB
 * runs the branches of a union at once, even into a window or a limit. A materialized CTE is planned apart from
 * what reads it. The word in a name or a value costs a needless copy, but never a wrong answer.
 */
function fenced(query: Sql): Sql {
  return deferred(async (execution) =>
    /\bunion\b/i.test(await execution.compile(query))
      ? sql`WITH __in_order__ AS MATERIALIZED (${query}) SELECT * FROM __in_order__`
      : query,
  );
}

/** A query that numbers sorted rows as they come. `build` is given the expression of the 0-based position. */
export function numberAsTheyCome(build: (position: Sql) => Sql): Sql {
  return fenced(build(sql`row_number() OVER () - 1`));
}

/** The first rows of a sorted query. */
export function firstRows(query: Sql, count: number): Sql {
  return fenced(sql`SELECT * FROM (${query}) LIMIT ${count}`);
}
