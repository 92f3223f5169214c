// Within `function name() {}` used as a value, `name` means that function. V8's scopes leave such a name out, and
// show any outer variable of the same name instead, so it has to be found in the source.
import { type FunctionExpression, parse } from "acorn";
import { simple } from "acorn-walk";
import { scriptSource } from "./inspector.js";
import type { AnyRowFunction } from "./parse.js";

interface Script {
  readonly source: string;
  /** Every name after the word `function`, found without parsing. */
  readonly names: ReadonlySet<string>;
  /** Found on first need. `null` if the script cannot be parsed. */
  expressions?: readonly FunctionExpression[] | null;
}

const FUNCTION_NAME =
  /\bfunction\b(?=(?:[\s*]|\/\/.*\n|\/\*(?:(?!\*\/)[\s\S])*\*\/)*([\p{ID_Continue}$]+))/gu;
const MAX_SCRIPTS = 64;
/** From the oldest. */
const scripts = new Map<string, Script>();

/** Whether a name may be that of a function expression that holds `call`, or is `call`. */
export function mayBeOwnName(name: string, call: AnyRowFunction, scriptId: string): boolean {
  const script = scripts.get(scriptId) ?? loadScript(scriptId);
  if (!script) return true;
  if (!script.names.has(name)) return false;
  if (script.expressions === undefined) script.expressions = namedExpressions(script.source);
  const text = Function.prototype.toString.call(call);
  const holdsCall = ({ id, start, end }: FunctionExpression): boolean =>
    id?.name === name && script.source.slice(start, end).includes(text);
  return script.expressions?.some(holdsCall) ?? true;
}

function loadScript(scriptId: string): Script | undefined {
  const source = scriptSource(scriptId);
  if (source === undefined) return undefined;
  const script = { source, names: new Set(Array.from(source.matchAll(FUNCTION_NAME), ([, name]) => name)) };
  if (scripts.size === MAX_SCRIPTS) scripts.delete([...scripts.keys()][0]);
  scripts.set(scriptId, script);
  return script;
}

function namedExpressions(source: string): FunctionExpression[] | null {
  for (const sourceType of ["module", "script"] as const) {
    try {
      const found: FunctionExpression[] = [];
      // A CommonJS module is the body of a function.
      simple(parse(source, { ecmaVersion: "latest", sourceType, allowReturnOutsideFunction: true }), {
        FunctionExpression: (node) => void (node.id && found.push(node)),
      });
      return found;
    } catch {
      // It is the other kind, or has syntax that is newer than the parser.
    }
  }
  return null;
}
