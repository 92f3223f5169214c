// Folds a function's parameters and statements into one term.
import type { AnyNode, Function as FunctionNode } from "acorn";
import type { Sql } from "../engine/index.js";
import { choose } from "./choice.js";
import { destructured } from "./parse.js";
import type { Binding, Scope } from "./scope.js";
import { constant, not, refuse, type Term, truthy } from "./term.js";

/** Whether a value is needed, or only whether it is truthy, which lets `&&` and `||` mix types. */
export type Use = "value" | "test";

/** The function's text, and the translation of the expressions in it. */
export interface Reader {
  readonly source: string;
  term(node: AnyNode, scope: Scope, use?: Use): Term;
}

/** The result of calling a function with the given arguments. */
export function applyFunction(
  reader: Reader,
  { params, body, id }: FunctionNode,
  args: readonly Binding[],
  outer: Scope,
  use: Use,
): Term {
  let scope = id ? outer.with(id.name, unusable) : outer;
  for (const [i, parameter] of params.entries()) {
    const argument = args[i] ?? refuse("it takes more arguments than are translated");
    if (parameter.type === "Identifier") scope = scope.with(parameter.name, argument);
    else {
      const keys = destructured(parameter);
      if (!keys || typeof argument !== "function") refuse("its parameters have defaults or patterns");
      for (const [name, key] of keys) scope = scope.with(name, argument(key));
    }
  }
  return body.type === "BlockStatement"
    ? block(reader, body.body, scope, use)
    : reader.term(body, scope, use);
}

/** A run of `const`, `if` and `return`. `after` gives the result where it ends without returning. */
function block(
  reader: Reader,
  statements: readonly AnyNode[],
  outer: Scope,
  use: Use,
  after = (_: Sql[]): Term => constant(undefined),
): Term {
  // A name is the block's own from its first line, not only from its declaration.
  const declared = statements.flatMap((node) =>
    node.type === "VariableDeclaration" ? node.declarations : [],
  );
  if (statements.some(({ type }) => !/^(Return|If|Block|Empty)Statement$|^VariableDeclaration$/.test(type)))
    refuse("it has statements other than const, if and return");
  let start = outer;
  for (const { id } of declared)
    start = start.with(id.type === "Identifier" ? id.name : refuse("it destructures"), unusable);

  const from = (index: number, reached: Scope, path: Sql[]): Term => {
    const node = statements[index];
    if (!node) return after(path);
    let scope = reached;
    const rest = (more: Sql[]): Term =>
      from(
        index + 1,
        more.reduce((at, test) => at.when(test), scope),
        [...path, ...more],
      );
    if (node.type === "ReturnStatement")
      return node.argument ? reader.term(node.argument, scope, use) : constant(undefined);
    if (node.type === "BlockStatement") return block(reader, node.body, scope, use, rest);
    if (node.type === "IfStatement") {
      const test = truthy(reader.term(node.test, scope, "test"));
      const branch = (body: AnyNode | null | undefined, taken: Sql): Term =>
        block(reader, body ? [body] : [], scope.when(taken), use, (more) => rest([taken, ...more]));
      return choose(test, branch(node.consequent, test), branch(node.alternate, not(test)), scope);
    }
    if (node.type === "VariableDeclaration") {
      for (const { id, init } of node.declarations) {
        if (!["const", "let"].includes(node.kind) || !init || id.type !== "Identifier")
          refuse("it declares with var, or without a value");
        scope = scope.with(id.name, reader.term(init, scope));
      }
    }
    return rest([]);
  };
  // A var in a branch that is never reached would still be hoisted.
  if (/\b(var|function)\b/.test(reader.source.slice(statements[0]?.start ?? 0, statements.at(-1)?.end ?? 0)))
    refuse("it declares with var or function");
  return from(0, start, []);
}

function unusable(): never {
  return refuse("it uses a name before it has a value");
}
