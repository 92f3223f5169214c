import {
  arrivalOrder,
  type ComputedKey,
  cast,
  deferred,
  type Field,
  id,
  joinSql,
  type NamedType,
  type Output,
  outputsOf,
  project,
  type Relation,
  type Sql,
  selectFrom,
  sql,
  sqlNames,
} from "../engine/index.js";
import { sameType } from "./types.js";

/** A column that was added or replaced, with those before it that share its SELECT from `base`. */
interface Addition {
  readonly base: Relation;
  readonly output: Output;
  readonly before?: Addition;
}

const additions = new WeakMap<Relation, Addition>();

/**
 * Adds or replaces a column that is computed from those in `reads`, or from any. Columns that do not read each
 * other share a SELECT, since DuckDB allows only a few hundred nested ones. Its SQL is written only if a query
 * needs it, so that a chain of these does not list all the columns at each step.
 */
export function addColumn(
  relation: Relation,
  output: Output,
  reads?: readonly string[],
  facts: Pick<Relation, "sorted"> = {},
): Relation {
  const { name, type } = output;
  const { order, positioned, rowCount } = relation;
  const at = relation.fields.findIndex((field) => field.name === name);
  const column = at < 0 ? name : relation.fields[at].column;
  const others = at < 0 ? [...relation.fields, ...order] : order;
  if (!isFreeName(column, others)) {
    const outputs = outputsOf(relation.fields);
    return { ...project(relation, at < 0 ? [...outputs, output] : outputs.with(at, output)), ...facts };
  }
  const field = { name, type, column };
  const fields = at < 0 ? [...relation.fields, field] : relation.fields.with(at, field);
  const before = sharedWith(relation, reads);
  const addition = { base: before?.base ?? relation, output, before };
  const result = {
    query: deferred(async () => selectOf(addition, fields)),
    fields,
    order,
    positioned,
    rowCount,
    ...arrivalOrder(relation),
    ...facts,
  };
  additions.set(result, addition);
  return result;
}

/** Whether a column can have this name in SQL, with none of the others renamed. */
function isFreeName(name: string, others: readonly { readonly column: string }[]): boolean {
  const folded = name.toLowerCase();
  return sqlNames([name])[0] === name && others.every(({ column }) => column.toLowerCase() !== folded);
}

/** The relation's last addition, if a column that reads these can join its SELECT. */
function sharedWith(relation: Relation, reads?: readonly string[]): Addition | undefined {
  const last = reads && additions.get(relation);
  for (let addition = last; addition; addition = addition.before)
    if (reads?.includes(addition.output.name)) return undefined;
  return last;
}

function selectOf(last: Addition, fields: readonly Field[]): Sql {
  const values = new Map<string, Sql>();
  for (let addition: Addition | undefined = last; addition; addition = addition.before)
    if (!values.has(addition.output.name)) values.set(addition.output.name, addition.output.value);
  const list = fields.map(({ name, column }) => sql`${values.get(name) ?? id(column)} AS ${id(column)}`);
  const listed = new Set(fields.map(({ column }) => column));
  const keys = [...new Set(last.base.order.map(({ column }) => column))].filter((key) => !listed.has(key));
  return sql`SELECT ${joinSql([...list, ...keys.map((key) => id(key))])} FROM (${last.base.query})`;
}

/** The relation's rows with at least the columns in `reads`, and without later ones where that makes a shorter query. */
export function sourceOf(relation: Relation, reads?: readonly string[]): Relation {
  return sharedWith(relation, reads)?.base ?? relation;
}

/** Whether `addColumn` put the relation's last column in the SELECT of the one before. */
export function sharesSelect(relation: Relation): boolean {
  return additions.get(relation)?.before !== undefined;
}

/** The rows for which the condition is true. */
export function where(relation: Relation, condition: Sql): Relation {
  const { query, fields, order } = relation;
  return {
    query: sql`SELECT * FROM (${query}) WHERE ${condition}`,
    fields,
    order,
    ...arrivalOrder(relation),
  };
}

let hiddenNames = 0;

/** A name for a column that lives only inside a verb. No file gives a name with a NUL in it. */
export function hiddenName(): string {
  return `\0hidden${++hiddenNames}`;
}

export function isHidden(name: string): boolean {
  return name.startsWith("\0hidden");
}

/** The same rows, with each field under the name and in the type that `wanted` has at its position. */
export function castFields(relation: Relation, wanted: readonly NamedType[]): Relation {
  const outputs = wanted.map(({ name, type }, i) => {
    const from = relation.fields[i];
    return { name, type, value: sameType(from.type, type) ? id(from.column) : cast(id(from.column), type) };
  });
  return project(relation, outputs);
}

/** The same rows in the order of other keys. Nothing is sorted until they are read. */
export function reorder({ query, fields, rowCount }: Relation, keys: readonly ComputedKey[]): Relation {
  return selectFrom(sql`(${query})`, outputsOf(fields), keys, { rowCount });
}
