import type { NumberArray } from "@duckomics/duckdb-frame/engine";
import type { Entries } from "../entries/entries.js";
import type { Operation } from "./operations.js";
import type { ValueType } from "./value-type.js";
import { sameView, type View } from "./view.js";

/** A view's stored value where it has one, and `fill` elsewhere. */
export interface Input {
  readonly kind: "input";
  readonly view: View;
  readonly fill: Expression;
}

export interface Vector {
  readonly kind: "vector";
  readonly axis: number;
  readonly values: Float64Array | Int32Array;
}

/** An element's value, as a function of what is stored there and of its position. */
export type Expression =
  | Input
  | Vector
  | { readonly kind: "constant"; readonly value: number }
  | { readonly kind: "call"; readonly operation: Operation; readonly args: readonly Expression[] };

export function constant(value: number): Expression {
  return { kind: "constant", value };
}

export function apply(operation: Operation, ...args: Expression[]): Expression {
  return { kind: "call", operation, args };
}

export function isZero(expression: Expression): boolean {
  return expression.kind === "constant" && expression.value === 0;
}

export function typeOf(expression: Expression): ValueType {
  if (expression.kind === "input") return expression.view.source.valueType;
  return expression.kind === "call" ? expression.operation.type : "float64";
}

/** Folds an expression from its leaves up. A node that is shared, as in `x.mul(x)`, is visited once. */
export function fold<T>(root: Expression, visit: (node: Expression, of: (child: Expression) => T) => T): T {
  const results = new Map<Expression, T>();
  const of = (node: Expression): T => {
    if (!results.has(node)) results.set(node, visit(node, of));
    return results.get(node) as T;
  };
  return of(root);
}

/** The same calls over other views and vectors. */
export function mapLeaves(
  root: Expression,
  mapView: (view: View) => View,
  mapVector: (vector: Vector) => Vector,
): Expression {
  return fold<Expression>(root, (node, of) => {
    if (node.kind === "call") return { ...node, args: node.args.map(of) };
    if (node.kind === "input") return { ...node, view: mapView(node.view), fill: of(node.fill) };
    return node.kind === "vector" ? mapVector(node) : node;
  });
}

/** The distinct views that an expression reads. */
export function viewsOf(root: Expression): View[] {
  const views: View[] = [];
  fold<void>(root, (node, of) => {
    if (node.kind === "call") node.args.forEach(of);
    if (node.kind === "input" && !views.some((view) => sameView(view, node.view))) views.push(node.view);
  });
  return views;
}

/**
 * The value of the elements that nothing stores: a constant or a vector if it can be, and else calls
 * over vectors along several axes.
 */
export function fillOf(root: Expression): Expression {
  return fold<Expression>(root, (node, of) => {
    if (node.kind === "input") return of(node.fill);
    if (node.kind !== "call") return node.kind === "vector" ? collapse(node) : node;
    const args = node.args.map(of);
    const vectors = args.filter((arg) => arg.kind === "vector");
    const filled = { ...node, args };
    if (args.some((arg) => arg.kind === "call") || vectors.some(({ axis }) => axis !== vectors[0].axis)) {
      return filled;
    }
    const operands = args.map((arg) => (arg.kind === "constant" ? arg.value : (arg as Vector).values));
    const values = compute(node.operation, operands, vectors[0]?.values.length ?? 1);
    return collapse({ kind: "vector", axis: vectors[0]?.axis ?? 0, values });
  });
}

function collapse(vector: Vector): Expression {
  const first = vector.values[0] ?? 0;
  const isUniform = vector.values.every((value) => Object.is(value + 0, first + 0));
  return isUniform ? constant(first + 0) : vector;
}

/** The expression's values at the given entries, which are those of its one view. */
export function evaluate(root: Expression, { coords, values }: Entries): NumberArray {
  const { length } = values;
  const result = fold<NumberArray | number>(root, (node, of) => {
    if (node.kind === "input") return values;
    if (node.kind === "constant") return node.value;
    if (node.kind === "call") return compute(node.operation, node.args.map(of), length);
    const positions = coords[node.axis];
    const gathered = new Float64Array(length);
    for (let k = 0; k < length; k++) gathered[k] = node.values[positions[k]];
    return gathered;
  });
  return typeof result === "number" ? new Float64Array(length).fill(result) : result;
}

function compute(operation: Operation, operands: (NumberArray | number)[], length: number): Float64Array {
  const results = new Float64Array(length);
  // A mask of 0 makes every index 0, so one loop serves arrays and constants.
  const [a, b = a, c = a] = operands.map((operand) =>
    typeof operand === "number"
      ? Float64Array.of(operand)
      : operand instanceof Float64Array
        ? operand
        : new Float64Array(operand),
  );
  const [maskA, maskB, maskC] = [a, b, c].map((operand) => (operand.length === length ? -1 : 0));
  const { compute: at } = operation;
  for (let k = 0; k < length; k++) results[k] = at(a[k & maskA], b[k & maskB], c[k & maskC]);
  return results;
}
