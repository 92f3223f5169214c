// Source text cannot tell the global Math from a variable of that name, or a built-in from its replacement.
import { enclosingOf } from "./enclosing.js";
import type { AnyRowFunction } from "./parse.js";

/** Only the variables' names are kept, so that their values can be collected. */
const known = new WeakMap<
  AnyRowFunction,
  { names: ReadonlySet<string>; isHidden(name: string): boolean } | undefined
>();

/** Whether the name, used freely in the function, is certain to mean the global of that name. */
export function meansGlobal(call: AnyRowFunction, name: string): boolean {
  if (!known.has(call)) {
    const found = enclosingOf(call);
    known.set(call, found && { names: new Set(found.variables.keys()), isHidden: found.isHidden });
  }
  const enclosing = known.get(call);
  return enclosing !== undefined && !enclosing.names.has(name) && !enclosing.isHidden(name);
}

/** Whether the object's member of that name is still the built-in function. */
export function isBuiltIn(owner: object, name: string): boolean {
  const { value } = Object.getOwnPropertyDescriptor(owner, name) ?? {};
  return (
    typeof value === "function" &&
    Function.prototype.toString.call(value) === `function ${name}() { [native code] }`
  );
}
