import { type Enclosing, enclosingOf } from "./enclosing.js";
import type { AnyRowFunction } from "./parse.js";
import { refuse } from "./term.js";

/** Gives the value of a variable that a function uses and does not declare. */
export type Captured = (call: AnyRowFunction, name: string) => unknown;

const USE_PARAMETERS = "Pass values as parameters, as in (d, $) => d.x > $.min, { min }.";

/** For the time before a result is asked for, when a variable may yet change, even in its type. */
export const NOT_READ_YET: Captured = () => refuse("a variable from outside has not been read yet");

/** Reads variables as they are now. Each function's scopes are looked up once. */
export function presentValues(): Captured {
  const known = new Map<AnyRowFunction, Enclosing | undefined>();
  return (call, name) => {
    if (name === "arguments") refuse("it is not translated", "Name the function's parameters.");
    if (!known.has(call)) known.set(call, enclosingOf(call));
    const { variables, isHidden } =
      known.get(call) ?? refuse("the variables around it cannot be read", USE_PARAMETERS);
    if (isHidden(name)) refuse("a function expression around it may have that name", USE_PARAMETERS);
    const value = variables.has(name)
      ? variables.get(name)
      : Object.getOwnPropertyDescriptor(globalThis, name)?.value;
    // V8 shows undefined for a variable whose declaration has not run, where JavaScript throws.
    if (value === undefined)
      refuse("it is undefined, or not declared yet", "Use null for no value, or pass it as a parameter.");
    return value;
  };
}
