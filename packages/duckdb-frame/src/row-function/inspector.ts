// Asks V8's inspector about a function: in this process, with no port.
import { createRequire } from "node:module";
import type { AnyRowFunction } from "./parse.js";

/** One of V8's scopes. Its object is a copy of the variables, made when it was asked for. */
export interface V8Scope {
  readonly description: string;
  readonly object: object;
}

export interface Surroundings {
  /** From the innermost to the global one. */
  readonly scopes: readonly V8Scope[];
  /** Names the file, or the evaluated text, that defines the function. */
  readonly scriptId: string;
}

type Ask = <Answer>(method: string, parameters?: object) => Answer;
type InternalProperty = { name: string; value: { objectId: string; value: { scriptId: string } } };

const HANDOVER = "duckomics.rowFunction";
const SLOT = `globalThis[Symbol.for("${HANDOVER}")]`;

export function surroundingsOf(call: AnyRowFunction): Surroundings | undefined {
  const slot: { call: AnyRowFunction; scopes?: V8Scope[] } = { call };
  Reflect.set(globalThis, Symbol.for(HANDOVER), slot);
  try {
    return inspect((ask) => {
      const { objectId } = ask<{ result: { objectId: string } }>("Runtime.evaluate", {
        expression: `${SLOT}.call`,
      }).result;
      const { internalProperties } = ask<{ internalProperties: InternalProperty[] }>(
        "Runtime.getProperties",
        {
          objectId,
          ownProperties: true,
        },
      );
      const [scopes, location] = ["[[Scopes]]", "[[FunctionLocation]]"].map(
        (wanted) => internalProperties.find(({ name }) => name === wanted)?.value,
      );
      ask("Runtime.callFunctionOn", {
        objectId: scopes?.objectId,
        functionDeclaration: `function () { ${SLOT}.scopes = Array.from(this); }`,
      });
      return slot.scopes && location && { scopes: slot.scopes, scriptId: location.value.scriptId };
    });
  } finally {
    Reflect.deleteProperty(globalThis, Symbol.for(HANDOVER));
  }
}

/** A script's text as V8 compiled it. This takes tens of milliseconds, since the debugger lists every script first. */
export function scriptSource(scriptId: string): string | undefined {
  return inspect((ask) => {
    ask("Debugger.enable");
    return ask<{ scriptSource: string }>("Debugger.getScriptSource", { scriptId }).scriptSource;
  });
}

/** Gives nothing if the inspector is not there, or does not answer. */
function inspect<T>(work: (ask: Ask) => T): T | undefined {
  try {
    // Not imported, since that throws in a Node built without it.
    const inspector: typeof import("node:inspector") = createRequire(import.meta.url)("node:inspector");
    const session = new inspector.Session();
    const ask: Ask = <Answer>(method: string, parameters = {}) => {
      let answer: unknown;
      // A session on its own thread answers before `post` returns.
      session.post(method, parameters, (_, result) => {
        answer = result;
      });
      return answer as Answer;
    };
    session.connect();
    try {
      return work(ask);
    } finally {
      session.disconnect();
    }
  } catch {
    return undefined;
  }
}
