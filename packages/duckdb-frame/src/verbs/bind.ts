import { invalid } from "@duckomics/core";
import {
  cast,
  countRows,
  id,
  joinSql,
  keysOf,
  type Output,
  outputsOf,
  type Relation,
  SCAN_ORDER,
  type Sql,
  selectFrom,
  sql,
  withPositions,
} from "../engine/index.js";
import { combinedType, widen } from "../plan/convert.js";
import { alsoReads, type Plan, step } from "../plan/plan.js";
import { addColumn } from "../plan/project.js";
import { INT32, UNTYPED } from "../plan/types.js";

/** DuckDB plans a join of more tables than this slowly, so they are joined in groups. */
const MAX_JOINED = 16;

const stacks = new WeakSet<Plan>();
const pairings = new WeakSet<Plan>();

/** The inputs, with the earlier binds among them replaced by theirs, so that binding in a loop nests nothing. */
function flattened(inputs: readonly Plan[], binds: WeakSet<Plan>): Plan[] {
  return ([] as Plan[]).concat(...inputs.map((input) => (binds.has(input) ? input.inputs : input)));
}

function total(parts: readonly { rowCount?: number }[]): number | undefined {
  const sum = parts.reduce((rows, { rowCount }) => rows + (rowCount ?? Number.NaN), 0);
  return Number.isNaN(sum) ? undefined : sum;
}

function stack(...relations: Relation[]): Relation {
  const byName = relations.map(({ fields }) => new Map(fields.map((field) => [field.name, field])));
  const columns = [...new Set(byName.flatMap((fields) => [...fields.keys()]))].map((name) => {
    const types = byName.map((fields) => fields.get(name)?.type ?? UNTYPED);
    return { name, type: combinedType(name, types) };
  });
  const parts = relations.map((relation, part) => {
    const rows = withPositions(relation);
    const outputs = columns.map(({ name, type }) => {
      const field = byName[part].get(name);
      return {
        name,
        type,
        value: widen(field ? id(field.column) : cast(null, type), field?.type ?? UNTYPED, type),
      };
    });
    return selectFrom(sql`(${rows.query})`, outputs, [{ value: cast(part, INT32) }, ...keysOf(rows)]);
  });
  const queries = parts.map(({ query }) => query);
  return { ...parts[0], query: joinSql(queries, sql` UNION ALL `), rowCount: total(relations) };
}

/** One frame's rows after another's. Columns are matched by name, and are missing where a frame lacks them. */
export function bindRows(given: readonly Plan[]): Plan {
  const inputs = flattened(given, stacks);
  const plan: Plan = {
    ...step("bindRows", given, stack, { demand: alsoReads([]), rowCount: total(given) }),
    inputs,
    open: async (run) => stack(...(await run.openAll(inputs))),
  };
  stacks.add(plan);
  return plan;
}

function sideBySide(...relations: Relation[]): Relation {
  if (relations.length > MAX_JOINED) {
    const groups = Array.from({ length: Math.ceil(relations.length / MAX_JOINED) }, (_, i) =>
      sideBySide(...relations.slice(i * MAX_JOINED, (i + 1) * MAX_JOINED)),
    );
    return sideBySide(...groups);
  }
  const sides = relations.map(withPositions);
  const position = (i: number): Sql => id(`side${i}`, sides[i].order[0].column);
  // Rows that arrive in order are paired as they come, which needs neither a hash table nor a sort.
  const arriveInOrder = sides.every(({ sorted, sortedAsSubquery }) => sorted && sortedAsSubquery);
  const tables = sides.map(({ query }, i) => {
    const table = sql`(${query}) AS ${id(`side${i}`)}`;
    if (i === 0) return table;
    return arriveInOrder
      ? sql`POSITIONAL JOIN ${table}`
      : sql`JOIN ${table} ON ${position(0)} = ${position(i)}`;
  });
  const outputs = sides.flatMap(({ fields }, i) => outputsOf(fields, `side${i}`));
  return selectFrom(joinSql(tables, sql` `), outputs, [{ value: position(0) }], {
    ...(arriveInOrder && SCAN_ORDER),
    positioned: true,
  });
}

/** The columns that `sideBySide` would give. It builds no SQL for a few that join many, as in a loop. */
function withAllColumns(...outlines: Relation[]): Relation {
  const [first, ...others] = outlines;
  const added = others.flatMap(({ fields }) => outputsOf(fields));
  if (added.length > MAX_JOINED) return sideBySide(...outlines);
  const isNew = ({ name }: Output, i: number): boolean =>
    [...first.fields, ...added.slice(0, i)].every((field) => field.name !== name);
  return added.every(isNew)
    ? added.reduce((relation, output) => addColumn(relation, output), first)
    : sideBySide(...outlines);
}

function sameCount(counts: readonly (number | undefined)[]): number | undefined {
  const known = [...new Set(counts.filter((count) => count !== undefined))];
  if (known.length <= 1) return known[0];
  throw invalid(`Frames with ${known.join(" and ")} rows cannot be put side by side.`);
}

/** Frames of one length, side by side. */
export function bindCols(given: readonly Plan[]): Plan {
  const rowCount = sameCount(given.map((input) => input.rowCount));
  const inputs = flattened(given, pairings);
  const plan: Plan = {
    ...step("bindCols", given, withAllColumns, { demand: alsoReads([]), rowCount, keepsRows: true }),
    inputs,
    open: async (run) => {
      const relations = await run.openAll(inputs);
      const counts = run.dry
        ? []
        : await Promise.all(relations.map((relation) => countRows(run.execution, relation)));
      // Where only one frame has columns, there is nothing to join.
      const filled = relations.filter(({ fields }) => fields.length > 0);
      return { ...(filled.length === 1 ? filled[0] : sideBySide(...relations)), rowCount: sameCount(counts) };
    },
  };
  pairings.add(plan);
  return plan;
}
