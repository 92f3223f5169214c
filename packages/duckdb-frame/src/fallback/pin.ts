// SQL holds the values that a function's variables had when its step began. A fallback takes many turns of the event
// loop, in which the program may change them, so it runs a copy of the function over a copy of those values.
import { types } from "node:util";
import type { AnyNode } from "acorn";
import { full } from "acorn-walk";
import { enclosingOf } from "../row-function/enclosing.js";
import { GLOBALS } from "../row-function/members.js";
import { type AnyRowFunction, keyName, readSource } from "../row-function/parse.js";
import { namesIn } from "../row-function/patterns.js";
import type { RowCall } from "../row-function/translate.js";

/** Past this many values, a copy would take too much time and memory. */
const MAX_VALUES = 1_000_000;

const HARMLESS_GLOBALS = new Set([...GLOBALS, "parseInt", "parseFloat", "BigInt", "Date", "RegExp"]);
const READING_METHODS = new Set([
  ...Object.getOwnPropertyNames(String.prototype),
  ..."has get test exec getTime join some every find findIndex filter map reduce".split(" "),
]);
const BUILT_IN_METHODS = new Set(
  [Object, Function, Array, Set, Map, Date, RegExp].flatMap(({ prototype }) =>
    Object.getOwnPropertyNames(prototype),
  ),
);
/** Syntax that changes something, or whose meaning a copy would lose. */
const UNCOPYABLE = /^(Assignment|Update|This|Import|TaggedTemplate)Expression$|^(Super|MetaProperty|For)/;

class Uncopyable extends Error {}

/** The same call on the present values. A function that may have an effect is left as it is, with the real ones. */
export function pinned(call: RowCall): RowCall {
  const original = call.parsed.call;
  const copier = new Copier();
  try {
    const copy = copier.copy(original) as AnyRowFunction;
    // An aggregate among the parameters is replaced on each row.
    const plain =
      call.computed.size > 0 &&
      Object.fromEntries(Object.entries(call.parameters).filter(([name]) => !call.computed.has(name)));
    const parameters = copier.copy(plain || call.parameters) as object;
    const guarded: AnyRowFunction = (row, given) => {
      try {
        return copy(row, given);
      } catch (error) {
        // The original's exception has the user's file and line in its stack.
        original(row, given);
        throw error;
      }
    };
    return { ...call, parameters, parsed: { ...call.parsed, call: copy === original ? original : guarded } };
  } catch {
    // Besides Uncopyable, data may be nested too deeply, or source may not be valid in strict mode.
    return call;
  }
}

class Copier {
  /** Holds undefined for a copy that is under way. */
  readonly #copies = new Map<object, object | undefined>();
  #values = 0;

  copy(value: unknown): unknown {
    need(++this.#values <= MAX_VALUES);
    if (Object(value) !== value || value === Math) return value;
    const object = value as object;
    need(!types.isProxy(object));
    if (!this.#copies.has(object)) {
      this.#copies.set(object, undefined);
      this.#copies.set(
        object,
        typeof value === "function" ? this.#function(value as AnyRowFunction) : this.#data(object),
      );
    }
    const copy = this.#copies.get(object);
    need(copy !== undefined);
    return copy;
  }

  #data(value: object): object {
    const prototype = Object.getPrototypeOf(value);
    const each = (item: unknown): unknown => this.copy(item);
    if (prototype === Object.prototype || prototype === null) {
      const copy = Object.create(prototype);
      for (const key of Reflect.ownKeys(value)) {
        const own = Object.getOwnPropertyDescriptor(value, key) as PropertyDescriptor;
        const copied = "value" in own ? { value: each(own.value) } : { get: each(own.get) as () => unknown };
        Object.defineProperty(copy, key, { ...own, ...copied });
      }
      return copy;
    }
    if (prototype === Array.prototype) {
      const array = value as unknown[];
      need(array.length <= MAX_VALUES && Object.keys(array).length === array.length);
      return array.map(each);
    }
    need(Object.keys(value).length === 0);
    if (prototype === Set.prototype) return new Set(Array.from(value as Set<unknown>, each));
    if (prototype === Map.prototype)
      return new Map(Array.from(value as Map<unknown, unknown>, ([key, item]) => [each(key), each(item)]));
    if (prototype === Date.prototype) return new Date(value as Date);
    // With the flag g or y, a regular expression remembers its last match.
    need(prototype === RegExp.prototype && !/[gy]/.test((value as RegExp).flags));
    return value;
  }

  #function(call: AnyRowFunction): AnyRowFunction {
    if (Reflect.get(Math, call.name) === call && !readSource(call).tree) return call;
    const { source, tree } = readSource(call);
    need(tree !== undefined && Object.keys(call).length === 0);
    const names = new Set<string>();
    full(tree as AnyNode, (visited, _, role) => {
      const node = visited as AnyNode;
      need(onlyReads(node));
      if (node.type === "Identifier" && role === "Identifier") names.add(node.name);
    });
    for (const name of tree.params.flatMap(namesIn)) names.delete(name);
    if (names.size === 0) return call;

    const enclosing = enclosingOf(call);
    need(enclosing !== undefined && !names.has("arguments") && ![...names].some(enclosing.isHidden));
    const { variables } = enclosing;
    const values = new Map<string, unknown>();
    for (const name of names) {
      if (!variables.has(name) && (HARMLESS_GLOBALS.has(name) || !(name in globalThis))) continue;
      const value = variables.has(name)
        ? variables.get(name)
        : Object.getOwnPropertyDescriptor(globalThis, name)?.value;
      // Its declaration may not have run, which only the original can tell.
      need(value !== undefined);
      values.set(name, this.copy(value));
    }
    if (values.size === 0) return call;
    const made = new Function(...values.keys(), `"use strict"; return ${source};`)(...values.values());
    if (typeof made === "function") return made;
    // The source of a method or a getter stands inside an object.
    const [own] = Object.values(Object.getOwnPropertyDescriptors(made));
    return own.value ?? own.get;
  }
}

function onlyReads(node: AnyNode): boolean {
  if (node.type === "UnaryExpression") return node.operator !== "delete";
  if (node.type !== "CallExpression" || node.callee.type !== "MemberExpression")
    return !UNCOPYABLE.test(node.type);
  const name = keyName(node.callee.property, node.callee.computed);
  // Other names are those of Math and of numbers, or of helpers, which are checked when their object is copied.
  return name !== undefined && (READING_METHODS.has(name) || !BUILT_IN_METHODS.has(name));
}

function need(condition: boolean): asserts condition {
  if (!condition) throw new Uncopyable();
}
