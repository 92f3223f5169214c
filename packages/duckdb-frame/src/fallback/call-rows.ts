import { type Column, toValues } from "../engine/index.js";
import type { RowCall } from "../row-function/translate.js";

type RowMaker = (columns: readonly ArrayLike<unknown>[], row: number) => object;

/** Gives the function that calls the user's on each row of a batch whose first columns have these names. */
export function rowCaller(
  call: RowCall,
  names: readonly string[],
): (columns: readonly Column[], length: number) => unknown[] {
  const computed = [...call.computed].map(([name, hidden]) => ({ name, at: names.indexOf(hidden) }));
  const makeRow = rowMaker(
    names.flatMap((name, at) => (computed.some((parameter) => parameter.at === at) ? [] : [{ name, at }])),
  );
  const userFunction = call.parsed.call;
  const keepsValues = call.use === "value";
  return (columns, length) => {
    const values = names.map((_, at) => valuesOf(columns[at]));
    const results = new Array(length);
    for (let i = 0; i < length; i++) {
      let { parameters } = call;
      for (const { name, at } of computed) parameters = { ...parameters, [name]: values[at][i] };
      const result = userFunction(makeRow(values, i), parameters);
      results[i] = keepsValues && typeof result === "object" ? snapshot(result) : result;
    }
    return results;
  };
}

function valuesOf(column: Column): ArrayLike<unknown> {
  const readsAsStored =
    column.layout === "fixed" && !column.missing && /^(u?int(8|16|32)|float64)$/.test(column.type.kind);
  return readsAsStored ? column.values : toValues(column, { missing: undefined });
}

/** An object literal is several times quicker than setting keys one by one. Names enter it only as JSON strings. */
function rowMaker(members: readonly { name: string; at: number }[]): RowMaker {
  // Only in brackets is __proto__ an ordinary key.
  const key = (name: string): string => (name === "__proto__" ? '["__proto__"]' : JSON.stringify(name));
  const literal = members.map(({ name, at }) => `${key(name)}: columns[${at}][row]`).join(", ");
  return new Function("columns", "row", `return { ${literal} };`) as RowMaker;
}

/** A function may return the same array each time, and change it in between. */
function snapshot(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(snapshot);
  if (value instanceof Date || ArrayBuffer.isView(value)) return structuredClone(value);
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, snapshot(member)]));
}
