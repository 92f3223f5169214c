import { createHash } from "node:crypto";
import { invalid } from "@duckomics/core";
import {
  countRows,
  firstRows,
  id,
  orderBy,
  outputsOf,
  type Relation,
  SCAN_ORDER,
  Selection,
  type Selector,
  type Sql,
  selectFrom,
  selectRows,
  sql,
  withPositions,
} from "../engine/index.js";
import { alsoReads, type Plan, step } from "../plan/plan.js";
import { reorder } from "../plan/project.js";

export function checkCount(what: string, count: number): number {
  if (Number.isSafeInteger(count) && count >= 0) return count;
  throw invalid(`${what} must be a whole number from 0 up, not ${count}.`);
}

function limit(relation: Relation, count: number): Relation {
  const { query, order, sorted, sortedAsSubquery, rowCount } = relation;
  const limited = sql`SELECT * FROM (${query}) ${orderBy(sorted ? [] : order)} LIMIT ${count}`;
  return {
    ...relation,
    ...SCAN_ORDER,
    query: sorted && !sortedAsSubquery ? firstRows(query, count) : limited,
    rowCount: rowCount && Math.min(rowCount, count),
  };
}

export function head(input: Plan, count: number): Plan {
  checkCount("The number of rows", count);
  const rowCount = input.rowCount && Math.min(input.rowCount, count);
  const facts = { demand: alsoReads([]), rowCount, preservesOrder: true };
  return step(`head ${count}`, [input], (relation) => limit(relation, count), facts);
}

/** A step that chooses rows once it knows how many there are. */
function counting(
  label: string,
  input: Plan,
  choose: (total: number) => { rowCount: number; apply(relation: Relation): Relation },
): Plan {
  const known = input.rowCount === undefined ? undefined : choose(input.rowCount);
  return {
    label,
    inputs: [input],
    fields: input.fields,
    rowCount: known?.rowCount,
    demand: alsoReads([]),
    open: async (run) => {
      const relation = await run.open(input);
      // The rows of a fallback that is only described cannot be counted.
      if (!known && run.dry && run.notes.size > 0) return { ...relation, rowCount: undefined };
      return (known ?? choose(await countRows(run.execution, relation))).apply(relation);
    },
  };
}

function selecting(label: string, input: Plan, selector: (total: number) => Selector | undefined): Plan {
  return counting(label, input, (total) => {
    const selection = Selection.of(selector(total), total);
    return { rowCount: selection.length, apply: (relation) => selectRows(relation, selection) };
  });
}

export function subset(input: Plan, rows: Selector | undefined): Plan {
  return rows === undefined ? input : selecting("subset", input, () => rows);
}

/** As an array's `slice`: `end` is excluded, and a negative position counts from the end. */
export function slice(input: Plan, start: number, end?: number): Plan {
  for (const position of [start, end ?? 0]) checkCount("The size of a position", Math.abs(position));
  // Rows past the end need not be counted.
  const source = start >= 0 && end !== undefined && end >= 0 ? head(input, end) : input;
  return selecting("slice", source, (total) => {
    const place = (position: number): number =>
      position < 0 ? Math.max(0, total + position) : Math.min(position, total);
    return { start: place(start), end: Math.max(place(start), place(end ?? total)) };
  });
}

export function tail(input: Plan, count: number): Plan {
  checkCount("The number of rows", count);
  return selecting(`tail ${count}`, input, (total) => ({ start: Math.max(0, total - count) }));
}

export interface SampleOptions {
  /** With one version of DuckDB, the same seed gives the same rows, in the same order. By default 1. */
  seed?: number;
  /** Whether a row can be drawn more than once. */
  replace?: boolean;
}

/** A pseudo-random number that depends only on the position and the seed. */
export function shuffled(position: Sql, seed = 1): Sql {
  const key = createHash("sha256").update(String(seed)).digest().readBigUInt64BE();
  return sql`hash(xor(hash(${position}), ${key}::UBIGINT))`;
}

export function sample(input: Plan, count: number, { seed, replace }: SampleOptions): Plan {
  checkCount("The number of rows", count);
  if (!replace) {
    const shuffle = (relation: Relation): Relation => {
      const rows = withPositions(relation);
      const position = id(rows.order[0].column);
      return reorder(rows, [{ value: shuffled(position, seed) }, { value: position }]);
    };
    return head(
      step("shuffle", [input], shuffle, { demand: alsoReads([]), rowCount: input.rowCount }),
      count,
    );
  }
  return counting(`sample ${count}`, input, (total) => {
    const rowCount = total === 0 ? 0 : count;
    const apply = (relation: Relation): Relation => {
      const { query, fields, order } = withPositions(relation);
      const drawn = sql`(${query}) AS source JOIN range(${rowCount}) AS draws(draw)
        ON source.${id(order[0].column)} = (${shuffled(sql`draws.draw`, seed)} % ${total}::UBIGINT)::BIGINT`;
      return selectFrom(drawn, outputsOf(fields, "source"), [{ value: sql`draws.draw` }], {
        positioned: true,
        rowCount,
      });
    };
    return { rowCount, apply };
  });
}
