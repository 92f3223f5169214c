// The variables around a function.
import { surroundingsOf } from "./inspector.js";
import { mayBeOwnName } from "./own-names.js";
import type { AnyRowFunction } from "./parse.js";

export interface Enclosing {
  /** The variables that the function can see, globals aside, with their present values. */
  readonly variables: ReadonlyMap<string, unknown>;
  /** Whether a name may mean a function expression around it, which hides any variable or global of that name. */
  isHidden(name: string): boolean;
}

/** Nothing if the variables are not certain. */
export function enclosingOf(call: AnyRowFunction): Enclosing | undefined {
  // A function from another realm has other globals.
  const found = call instanceof Function ? surroundingsOf(call) : undefined;
  const scopes = found?.scopes.slice(0, -1);
  // A `with` block could come to hold any name.
  if (!found || !scopes || scopes.some(({ description }) => description.startsWith("With"))) return undefined;
  const variables = new Map<string, unknown>();
  for (const { description, object } of scopes.reverse()) {
    // A function that calls `eval` is not in the evaluated text, so there only its scope tells its name.
    const ownName = /^Closure \((.+)\)$/.exec(description)?.[1] ?? "";
    if (variables.has(ownName) && typeof variables.get(ownName) !== "function")
      variables.set(ownName, undefined);
    for (const name of Object.getOwnPropertyNames(object)) variables.set(name, valueIn(object, name));
  }
  const { scriptId } = found;
  return { variables, isHidden: (name) => mayBeOwnName(name, call, scriptId) };
}

/** Some versions of V8 throw for a variable that has no value yet, and others give undefined. */
function valueIn(scope: object, name: string): unknown {
  try {
    return Reflect.get(scope, name);
  } catch {
    return undefined;
  }
}
