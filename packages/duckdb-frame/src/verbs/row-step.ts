// Applies a row function: as SQL where that is certain to give the same answer, and otherwise in JavaScript.

import { invalidColumn } from "../engine/columns/column-error.js";
import {
  cast,
  type Field,
  fieldNamed,
  id,
  type Relation,
  SCAN_ORDER,
  selectFrom,
  sql,
} from "../engine/index.js";
import { evaluate } from "../fallback/evaluate.js";
import { pinned } from "../fallback/pin.js";
import { permitFallback } from "../fallback/prudence.js";
import { reportFallback } from "../fallback/report.js";
import { alsoReads, type Demand, type Plan, type Run, step, withSortKeys } from "../plan/plan.js";
import { addColumn, hiddenName, sourceOf, where } from "../plan/project.js";
import { BOOLEAN, PENDING } from "../plan/types.js";
import { NOT_READ_YET, presentValues } from "../row-function/captured.js";
import { type Refusal, type RowCall, type Translation, translate } from "../row-function/translate.js";

export interface RowStep extends RowCall {
  readonly label: string;
  /** The column for the result. A test has none, and keeps rows instead. */
  readonly name?: string;
  /** Why it is not to be translated at all. */
  readonly refusal?: Refusal;
}

export function rowStep(input: Plan, call: RowStep): Plan {
  const rewrite = (shape: Relation): Relation => {
    const translation = pendingInput(shape, call)
      ? undefined
      : (call.refusal ?? translate(call, shape.fields, NOT_READ_YET));
    const isCertain = translation && "value" in translation && translation.hazards.length === 0;
    return applied(shape, call, isCertain ? translation : UNKNOWN);
  };
  const rowCount = call.name === undefined ? undefined : input.rowCount;
  const plan: Plan = {
    ...step(call.label, [input], rewrite, {
      demand: alsoReads(columnsRead(call)),
      rowCount,
      keepsRows: call.name !== undefined,
    }),
    open: async (run) => open(run, plan, await run.openUnkeyed(input), call),
  };
  return plan;
}

const UNKNOWN: Translation = { value: sql`NULL`, type: PENDING, hazards: [], reorders: false };

function columnsRead({ parsed, computed }: RowStep): Demand {
  return parsed.reads && [...parsed.reads, ...computed.values()];
}

function pendingInput({ fields }: Relation, call: RowStep): Field | undefined {
  for (const name of call.parsed.requires) if (!(name in Object.prototype)) fieldNamed(fields, name);
  for (const { column, value, operator, other } of call.parsed.comparisons ?? []) {
    if (!fields.some(({ name, type }) => name === column && type.kind === "list")) continue;
    const test = operator.startsWith("=")
      ? `${value}?.includes(${other})`
      : operator.startsWith("!")
        ? `!${value}?.includes(${other})`
        : `${value}?.some((x) => x ${operator} ${other})`;
    const remedy = `Write \`${test}\` for its items, or \`${value}?.[0] ${operator} ${other}\` for the first.`;
    throw invalidColumn(column, "it is a list, and cannot be compared with a single value.", remedy);
  }
  const names = columnsRead(call);
  return fields.find(({ name, type }) => type === PENDING && names?.includes(name));
}

function applied(input: Relation, call: RowStep, { value, type, reorders }: Translation): Relation {
  const { name } = call;
  const rows = reorders ? withSortKeys(input) : input;
  const result =
    name === undefined ? where(rows, value) : addColumn(rows, { name, type, value }, columnsRead(call));
  return reorders ? { ...result, sorted: false } : result;
}

async function open(run: Run, plan: Plan, input: Relation, call: RowStep): Promise<Relation> {
  const named = pendingInput(input, call);
  const translation = call.refusal ?? translate(call, input.fields, presentValues());
  // A helper that is given the row can read a column that the function does not name.
  const waits = "isPending" in translation && translation.isPending;
  const pending = named ?? (waits ? input.fields.find(({ type }) => type === PENDING) : undefined);
  if (pending && !call.refusal && ("value" in translation || translation.isPending)) {
    run.notes.set(
      plan,
      `DuckDB, if the type that ${JSON.stringify(pending.name)} turns out to have allows it`,
    );
    return applied(input, call, UNKNOWN);
  }
  // Before anything is awaited, so that both paths have the values of the same moment.
  const mayFallBack = !("value" in translation) || translation.hazards.length > 0;
  const inJavaScript = mayFallBack && !run.dry ? pinned(call) : call;
  const refusal =
    "value" in translation
      ? await firstHazard(run, sourceOf(input, columnsRead(call)), translation)
      : translation;
  run.notes.delete(plan);
  if (!refusal) return applied(input, call, translation as Translation);

  run.notes.set(plan, `fallback to JavaScript: ${refusal.cause}`);
  if (run.dry) return applied(await placeholder(run, input), call, UNKNOWN);
  await permitFallback(run, call.label, input, refusal);
  reportFallback(call.label, refusal.cause, run.execution.options);
  const name = hiddenName();
  const carried = input.fields.filter((field) => field.name !== call.name && run.isWanted(plan, field.name));
  const evaluated = await evaluate(run.execution, input, inJavaScript, { name, label: call.label }, carried);
  const { column, type } = fieldNamed(evaluated.fields, name);
  const rest = { ...evaluated, fields: evaluated.fields.slice(0, -1) };
  return applied(rest, call, { ...UNKNOWN, value: id(column), type });
}

/** Looks for a row on which the SQL would be wrong. Statistics often answer without a scan. */
async function firstHazard(
  run: Run,
  { query }: Relation,
  { hazards }: Translation,
): Promise<Refusal | undefined> {
  const probes = new Set<string>();
  for (const hazard of hazards) {
    const text = await run.execution.compile(hazard.rows);
    if (probes.has(text)) continue;
    probes.add(text);
    const probe = sql`SELECT 1 FROM (${query}) WHERE ${hazard.rows} LIMIT 1`;
    if ((await run.execution.query(probe)).length > 0) return hazard;
  }
  return undefined;
}

/** Stands for rows that have been through JavaScript, in a plan that is only described. */
async function placeholder(run: Run, input: Relation): Promise<Relation> {
  const table = await run.execution.createTable([{ name: "rows from JavaScript", type: BOOLEAN }]);
  run.execution.onClose(table.drop);
  const outputs = input.fields.map(({ name, type }) => ({
    name,
    type,
    value: type === PENDING ? sql`NULL` : cast(null, type),
  }));
  const facts = { ...SCAN_ORDER, positioned: true, rowCount: input.rowCount };
  return selectFrom(sql`${table.name} AS rows_from_javascript`, outputs, [{ value: sql`rowid` }], facts);
}
