// Source text cannot tell the global Math from a variable of that name, or a built-in from its replacement.
import { createRequire } from "node:module";
import type { AnyRowFunction } from "./parse.js";

const enclosing = new WeakMap<AnyRowFunction, ReadonlySet<string> | undefined>();

/** Whether the name, used freely in the function, is certain to mean the global of that name. */
export function meansGlobal(call: AnyRowFunction, name: string): boolean {
  if (!enclosing.has(call)) enclosing.set(call, call instanceof Function ? enclosingNames(call) : undefined);
  return enclosing.get(call)?.has(name) === false;
}

/** Whether the object's member of that name is still the built-in function. */
export function isBuiltIn(owner: object, name: string): boolean {
  const { value } = Object.getOwnPropertyDescriptor(owner, name) ?? {};
  return (
    typeof value === "function" &&
    Function.prototype.toString.call(value) === `function ${name}() { [native code] }`
  );
}

const HANDOVER = "duckomics.rowFunction";

/** Runs on V8's list of scopes. The last is the global one, and a `with` block could come to hold any name. */
const LIST_NAMES = `function () {
  const scopes = Array.from(this).slice(0, -1);
  if (scopes.some((scope) => scope.description.startsWith("With"))) return undefined;
  return scopes.flatMap((scope) => Object.getOwnPropertyNames(scope.object));
}`;

/** The variables of the scopes around a function, from V8's inspector: in this process, with no port. */
function enclosingNames(call: AnyRowFunction): ReadonlySet<string> | undefined {
  try {
    // Not imported, since that throws in a Node built without it.
    const inspector: typeof import("node:inspector") = createRequire(import.meta.url)("node:inspector");
    const session = new inspector.Session();
    const ask = <Answer>(method: string, parameters: object): Answer => {
      let answer: unknown;
      // A session on its own thread answers before `post` returns.
      session.post(method, parameters, (_, result) => {
        answer = result;
      });
      return answer as Answer;
    };
    session.connect();
    try {
      Reflect.set(globalThis, Symbol.for(HANDOVER), call);
      const { objectId } = ask<{ result: { objectId: string } }>("Runtime.evaluate", {
        expression: `globalThis[Symbol.for("${HANDOVER}")]`,
      }).result;
      const scopes = ask<{ internalProperties: { name: string; value: { objectId: string } }[] }>(
        "Runtime.getProperties",
        { objectId, ownProperties: true },
      ).internalProperties.find(({ name }) => name === "[[Scopes]]");
      const names = ask<{ result: { value?: string[] } }>("Runtime.callFunctionOn", {
        objectId: scopes?.value.objectId,
        functionDeclaration: LIST_NAMES,
        returnByValue: true,
      }).result.value;
      return Array.isArray(names) ? new Set(names) : undefined;
    } finally {
      Reflect.deleteProperty(globalThis, Symbol.for(HANDOVER));
      session.disconnect();
    }
  } catch {
    return undefined;
  }
}
