import {
  type Column,
  cast,
  type DataType,
  DuckomicsError,
  type Execution,
  type Field,
  fromValues,
  id,
  isInteger,
  orderedQuery,
  type Relation,
  sql,
  toValues,
  typeLabel,
} from "../engine/index.js";
import { isHidden, type Output, selectFrom } from "../plan/project.js";
import {
  BOOLEAN,
  commonType,
  containsType,
  mapLeaves,
  revealedType,
  STRING,
  UNTYPED,
} from "../plan/types.js";
import type { RowCall } from "../row-function/translate.js";
import { Spool } from "./spool.js";

/** Row objects and values die young if a batch is small. */
const BATCH_CELLS = 2 ** 17;

/**
 * Calls the function once on each row, in order, and gives the rows with its results as a last column,
 * `result`. Only `carried` columns keep their values; they pass by as raw memory, never as JavaScript values.
 */
export async function evaluate(
  execution: Execution,
  input: Relation,
  call: RowCall,
  result: { name: string; label: string },
  carried: readonly Field[],
): Promise<Relation> {
  const hidden = new Set(call.computed.values());
  const { reads } = call.parsed;
  const isRead = (name: string): boolean => hidden.has(name) || (reads?.includes(name) ?? !isHidden(name));
  const read = input.fields.filter(({ name }) => isRead(name));
  const selected = read.map(({ column }) => id(column));
  const carriedAt = carried.map((field) => {
    const isLoadable = !containsType(field.type, ({ kind }) => kind === "other");
    if (isLoadable && read.includes(field)) return read.indexOf(field);
    return selected.push(isLoadable ? id(field.column) : cast(id(field.column), loadable(field.type))) - 1;
  });

  const spool = new Spool(execution);
  let type = call.use === "test" ? BOOLEAN : UNTYPED;
  const batchRows = Math.ceil(BATCH_CELLS / (selected.length + 2));
  for await (const { columns, length } of execution.stream(orderedQuery(input, selected), { batchRows })) {
    const values = callOnRows(call, read, columns, length);
    const packed = call.use === "test" ? packTests(values) : pack(values, type, result.label);
    type = packed.type;
    await spool.add([...carriedAt.map((at) => columns[at]), packed], length);
  }

  const rows = await spool.finish([...carried.map((field) => loadable(field.type)), type]);
  const outputs: Output[] = input.fields.map((field) => {
    const at = carried.indexOf(field);
    return { name: field.name, type: field.type, value: cast(at < 0 ? null : id(`c${at}`), field.type) };
  });
  outputs.push({ name: result.name, type, value: id(`c${carried.length}`) });
  const facts = { sorted: true, positioned: true, rowCount: spool.rowCount };
  return selectFrom(sql`(${rows})`, outputs, [{ value: sql`position` }], facts);
}

/** The type with text in place of what cannot be loaded, such as DECIMAL. Text holds those exactly. */
function loadable(type: DataType): DataType {
  return mapLeaves(type, (leaf) => (leaf.kind === "other" ? STRING : leaf));
}

function callOnRows(
  call: RowCall,
  read: readonly Field[],
  columns: readonly Column[],
  length: number,
): unknown[] {
  const valuesOf = new Map(read.map(({ name }, i) => [name, toValues(columns[i], { missing: undefined })]));
  const computed = [...call.computed].map(([name, hidden]) => {
    const values = valuesOf.get(hidden) as unknown[];
    valuesOf.delete(hidden);
    return { name, values };
  });
  const names = [...valuesOf.keys()];
  const values = [...valuesOf.values()];
  // Copying a template defines every key as the row's own, so that a column named __proto__ is data.
  const template = Object.fromEntries<unknown>(names.map((name) => [name, undefined]));
  const userFunction = call.parsed.call;
  const results = new Array(length);
  for (let i = 0; i < length; i++) {
    const row = { ...template };
    for (let k = 0; k < names.length; k++) row[names[k]] = values[k][i];
    let { parameters } = call;
    for (const { name, values } of computed) parameters = { ...parameters, [name]: values[i] };
    const result = userFunction(row, parameters);
    results[i] = typeof result === "object" && call.use === "value" ? snapshot(result) : result;
  }
  return results;
}

/** A function may return the same array each time, and change it in between. */
function snapshot(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(snapshot);
  if (value instanceof Date || ArrayBuffer.isView(value)) return structuredClone(value);
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, snapshot(member)]));
}

function packTests(results: readonly unknown[]): Column {
  const values = new Uint8Array(results.length);
  for (let i = 0; i < values.length; i++) values[i] = results[i] ? 1 : 0;
  return { layout: "fixed", type: BOOLEAN, length: values.length, values };
}

/** The results in a type that holds them and all the earlier ones. */
function pack(results: readonly unknown[], earlier: DataType, label: string): Column {
  try {
    const column = fromValues(results);
    const revealed = revealedType(column);
    const type =
      [earlier, revealed].find(({ kind }) => kind === "uint64" && [earlier, revealed].every(isInteger)) ??
      commonType(earlier, revealed);
    if (type)
      return JSON.stringify(type) === JSON.stringify(column.type)
        ? { ...column, type }
        : fromValues(results, type);
    throw new DuckomicsError(
      "INVALID_ARGUMENT",
      `it mixes ${typeLabel(earlier)} and ${typeLabel(revealed)} values.`,
      {
        remedy: "Convert them to one type.",
      },
    );
  } catch (error) {
    if (!(error instanceof DuckomicsError)) throw error;
    throw new DuckomicsError(error.code, `The result of ${label} cannot be stored: ${error.message}`);
  }
}
