import { invalid } from "@duckomics/core";
import { type NumberList, toNumbers } from "../entries/from-memory.js";
import { apply, constant, type Expression, typeOf } from "../plan/expression.js";
import { castTo, OPERATIONS, type OperationName } from "../plan/operations.js";
import { axisName, checkAxis, type Plan } from "../plan/plan.js";
import { isValueType, type ValueType } from "../plan/value-type.js";

/** A number, an array of the same shape, or one value for each row, column or position on an axis. */
export type Operand =
  | number
  | boolean
  | Elementwise
  | { readonly rows: NumberList }
  | { readonly cols: NumberList }
  | { readonly axis: number; readonly values: NumberList };

const UNARY = [
  "abs",
  "sign",
  "floor",
  "ceil",
  "trunc",
  "round",
  "sqrt",
  "exp",
  "expm1",
  "log",
  "log1p",
  "log2",
  "log10",
  "sin",
  "cos",
  "tan",
  "asin",
  "acos",
  "atan",
  "sinh",
  "cosh",
  "tanh",
  "asinh",
] as const;

/**
 * A function of `Math` that arrays have too.
 *
 * @useDeclaredType
 */
export type MathFunction = (typeof UNARY)[number];

/**
 * The element-wise methods of arrays and matrices. All are lazy, and keep an array as sparse as it was.
 * Arithmetic gives doubles, comparisons give booleans, and a missing value stays missing.
 * A `float32` is widened exactly, so a stored 0.1 is a little more than the double 0.1.
 */
export abstract class Elementwise {
  /** @internal */
  readonly plan: Plan;

  /** @internal */
  constructor(plan: Plan) {
    this.plan = plan;
  }

  add(other: Operand): this {
    return this.#binary("add", other);
  }

  sub(other: Operand): this {
    return this.#binary("sub", other);
  }

  mul(other: Operand): this {
    return this.#binary("mul", other);
  }

  div(other: Operand): this {
    return this.#binary("div", other);
  }

  pow(other: Operand): this {
    return this.#binary("pow", other);
  }

  /** The remainder, with the sign of the dividend, as `%` gives it. */
  mod(other: Operand): this {
    return this.#binary("mod", other);
  }

  /** The smaller of each pair. */
  pmin(other: Operand): this {
    return this.#binary("pmin", other);
  }

  /** The larger of each pair. */
  pmax(other: Operand): this {
    return this.#binary("pmax", other);
  }

  eq(other: Operand): this {
    return this.#binary("eq", other);
  }

  ne(other: Operand): this {
    return this.#binary("ne", other);
  }

  lt(other: Operand): this {
    return this.#binary("lt", other);
  }

  le(other: Operand): this {
    return this.#binary("le", other);
  }

  gt(other: Operand): this {
    return this.#binary("gt", other);
  }

  ge(other: Operand): this {
    return this.#binary("ge", other);
  }

  /** False if either is zero, even if the other is missing. */
  and(other: Operand): this {
    return this.#binary("and", other);
  }

  /** True if either is true, even if the other is missing. */
  or(other: Operand): this {
    return this.#binary("or", other);
  }

  not(): this {
    return this.eq(0);
  }

  neg(): this {
    return this.mul(-1);
  }

  isMissing(): this {
    return this.#with(apply(OPERATIONS.isMissing, this.plan.expression));
  }

  fillMissing(other: Operand): this {
    return this.#binary("fillMissing", other);
  }

  /** Applies a function of `Math`, such as `"round"` or `"tanh"`. The common ones are methods too. */
  math(name: MathFunction): this {
    if (!UNARY.includes(name))
      throw invalid(`There is no function ${JSON.stringify(name)}.`, `Choose from ${UNARY.join(", ")}.`);
    return this.#with(apply(OPERATIONS[name], this.plan.expression));
  }

  abs(): this {
    return this.math("abs");
  }

  sqrt(): this {
    return this.math("sqrt");
  }

  exp(): this {
    return this.math("exp");
  }

  expm1(): this {
    return this.math("expm1");
  }

  log(): this {
    return this.math("log");
  }

  log1p(): this {
    return this.math("log1p");
  }

  log2(): this {
    return this.math("log2");
  }

  log10(): this {
    return this.math("log10");
  }

  /** To an integer type it drops fractions, and a value out of range is an error when it is read. */
  cast(type: ValueType): this {
    if (!isValueType(type))
      throw invalid(
        `${JSON.stringify(type)} is not a type of values.`,
        'Use one such as "int32" or "float64".',
      );
    return type === typeOf(this.plan.expression)
      ? this
      : this.#with(apply(castTo(type), this.plan.expression));
  }

  protected derive(plan: Plan): this {
    return new (this.constructor as new (plan: Plan) => this)(plan);
  }

  #with(expression: Expression): this {
    return this.derive({ ...this.plan, expression });
  }

  #binary(name: OperationName, other: Operand): this {
    const expression = apply(OPERATIONS[name], this.plan.expression, this.#operand(other));
    const labels = this.plan.labels.map(
      (names, axis) => names ?? (other instanceof Elementwise ? other.plan.labels[axis] : undefined),
    );
    return this.derive({ ...this.plan, expression, labels });
  }

  #operand(other: Operand): Expression {
    const { shape } = this.plan;
    if (typeof other === "number" || typeof other === "boolean") return constant(Number(other));
    if (other instanceof Elementwise) {
      if (String(other.plan.shape) === String(shape)) return other.plan.expression;
      throw invalid(`The shapes ${shape.join(" x ")} and ${other.plan.shape.join(" x ")} differ.`);
    }
    const {
      rows,
      cols,
      axis = rows ? 0 : 1,
      values = rows ?? cols,
    } = Object(other) as { rows?: NumberList; cols?: NumberList; axis?: number; values?: NumberList };
    if (!(Array.isArray(values) || ArrayBuffer.isView(values)) || (rows && cols)) {
      throw invalid(
        "An operand must be a number, an array of the same shape, or a vector with its axis.",
        "Write a vector as { rows: values } or { cols: values }.",
      );
    }
    if (values.length !== shape[checkAxis(axis, shape.length)]) {
      throw invalid(`There are ${values.length} values for ${shape[axis]} ${axisName(axis, shape.length)}.`);
    }
    return { kind: "vector", axis, values: new Float64Array(toNumbers(values)) };
  }
}
