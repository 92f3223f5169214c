import { invalid } from "@duckomics/core";
import { joinSql, orderedQuery, type Relation, rawSql, Sql, sql, toFields } from "../engine/index.js";
import type { Computed } from "../operations/operation.js";
import { type Plan, type Run, step } from "../plan/plan.js";
import { addColumn, sourceOf, where } from "../plan/project.js";
import { PENDING } from "../plan/types.js";

/** What was interpolated: a nested expression, a frame's plan, or a name or value as SQL. */
type Part = SqlExpression | Plan | Sql;

/** SQL as a user wrote it, with what was interpolated. */
export class SqlExpression {
  readonly #text: readonly string[];
  readonly #values: readonly Part[];

  /** @internal */
  constructor(text: readonly string[], values: readonly Part[]) {
    this.#text = text;
    this.#values = values;
  }

  /** @internal The frames that it reads. */
  get inputs(): Plan[] {
    return this.#values.flatMap((value) =>
      value instanceof SqlExpression ? value.inputs : value instanceof Sql ? [] : [value],
    );
  }

  /** @internal */
  async resolve(run: Run): Promise<Sql> {
    const parts = [rawSql(this.#text[0])];
    for (const [i, value] of this.#values.entries()) {
      if (value instanceof SqlExpression) parts.push(sql`(${await value.resolve(run)})`);
      else if (value instanceof Sql) parts.push(value);
      else parts.push(sql`(${orderedQuery(await run.openUnkeyed(value))})`);
      parts.push(rawSql(this.#text[i + 1]));
    }
    // The line break ends a closing comment.
    return sql`${joinSql(parts, sql``)}\n`;
  }

  /** @internal The expression and its type over `source`. `rest` is what else the SELECT list will hold. */
  async bind(run: Run, source: Sql, rest = sql``): Promise<Computed> {
    const value = sql`(${await this.resolve(run)})`;
    // DuckDB is asked, since a macro can hide an unnest and a subquery may have one. QUALIFY takes windows, but no unnest.
    const probe = sql`SELECT 1 FROM ${source} QUALIFY count(*) OVER () > 0 AND ${value} IS NULL`;
    await run.execution.describe(probe).catch((error) => {
      // Any other error is reported by the query itself.
      if (!/^[^\n]*UNNEST[^\n]* not supported/i.test(error.message)) return;
      throw invalid(
        "An SQL expression must give one value a row, so it cannot unnest.",
        "Make a list column, and then call the frame's unnest verb.",
      );
    });
    const [{ type }] = await run.execution.describe(sql`SELECT ${value}${rest} FROM ${source}`);
    return { value, type };
  }
}

export function hasPending({ fields }: Relation): boolean {
  return fields.some(({ type }) => type === PENDING);
}

/** A whole query. Its rows are in the order in which DuckDB gives them. */
export function sqlQuery(expression: SqlExpression): Plan {
  const { inputs } = expression;
  return {
    label: "sql",
    inputs,
    open: async (run) => {
      const relations = await run.openAll(inputs);
      const query = await expression.resolve(relations.some(hasPending) ? run.live : run);
      // A name that DuckDB could not tell from another goes back to what it was.
      const renamed = relations.flatMap(({ fields }) => fields.filter(({ name, column }) => name !== column));
      const fields = toFields(await run.execution.describe(query));
      const taken = new Set(fields.map(({ name }) => name));
      const restored = fields.map((field) => {
        const name = renamed.find(({ column }) => column === field.column)?.name;
        return name === undefined || taken.has(name) ? field : { ...field, name };
      });
      return { query, fields: restored, order: [], sorted: true };
    },
  };
}

/** SQL that can read a column without naming it, or that depends on the order in which rows arrive. */
const NEEDS_OWN_SELECT = /#|\b(columns|over|select|from|unnamed_subquery\d*)\b/i;

/** The columns that an expression may read, and perhaps others. It gives nothing if that could be any of them. */
function columnsNamedIn(text: string, { fields }: Relation): string[] | undefined {
  if (NEEDS_OWN_SELECT.test(text)) return undefined;
  // A quote within a name is doubled in SQL.
  const fold = (some: string): string => some.toLowerCase().replace(/["']/g, "");
  const folded = fold(text);
  return fields.filter(({ column }) => folded.includes(fold(column))).map(({ name }) => name);
}

/** A filter, or with `name` a new column, from an SQL expression. */
export function sqlStep(input: Plan, expression: SqlExpression, label: string, name?: string): Plan {
  // The expression may hold a window, a subquery or a long IN list, none of which preserves the arrival order.
  const added = (relation: Relation, value: Sql, type = PENDING, reads?: readonly string[]): Relation =>
    name === undefined
      ? { ...where(relation, value), sorted: false }
      : addColumn(relation, { name, type, value }, reads, { sorted: false });
  const rowCount = name === undefined ? undefined : input.rowCount;
  return {
    ...step(label, [input], (shape) => added(shape, sql``), { rowCount, keepsRows: name !== undefined }),
    inputs: [input, ...expression.inputs],
    rowInputs: [input],
    open: async (run) => {
      const relation = await run.open(input);
      if (hasPending(relation)) return added(relation, sql`NULL`);
      const reads = columnsNamedIn(await run.execution.compile(await expression.resolve(run)), relation);
      const source = sql`(${sourceOf(relation, reads).query})`;
      const { value, type } = await expression.bind(run, source, sql` AS "value", *`);
      if (name === undefined && type.kind !== "boolean")
        throw invalid("The SQL of a filter must give true or false.");
      return added(relation, value, type, reads);
    },
  };
}
