// All arithmetic is on doubles, as in JavaScript, so nothing overflows and division by zero has a value.
import { cast, isInteger, rawSql, type Sql, sql } from "../engine/index.js";
import { FLOAT64, INT32, INT64 } from "../plan/types.js";
import type { Scope } from "./scope.js";
import {
  type Bounds,
  concrete,
  constant,
  describe,
  familyOf,
  integerBounds,
  NAN,
  refuse,
  type Term,
} from "./term.js";

/** Half of the safe range, so that the sum of two such integers is still known to be safe. */
const USUAL_LIMIT = 2 ** 52 - 1;

/** The same number as a DOUBLE. */
export function asDouble(term: Term, scope: Scope): Term {
  if (term.type.kind === "float64") return term;
  if (term.type.kind === "float32") {
    refuse(
      "a FLOAT is read as its shortest decimal, which DuckDB cannot always find",
      "Compare it with a constant, or compute with sql.expr`...`.",
    );
  }
  let { bounds } = term;
  if (bounds && bounds.limit > Number.MAX_SAFE_INTEGER) {
    // Two tests, since DuckDB answers each from a Parquet file's statistics.
    const cause = "a 64-bit integer is too large to be sure of as a double";
    scope.unless(sql`${term.sql} > ${USUAL_LIMIT}`, cause);
    scope.unless(sql`${term.sql} < ${-USUAL_LIMIT}`, cause);
    bounds = { ...bounds, limit: USUAL_LIMIT };
  }
  return { ...term, sql: cast(term.sql, FLOAT64), type: FLOAT64, bounds };
}

/** JavaScript's conversion to a number, in which undefined becomes NaN. */
export function toNumber(term: Term, scope: Scope): Term {
  const family = familyOf(term);
  if (term.absent === "null" || term.absent === "nullish") refuse("null counts as 0 in arithmetic");
  if (family === "nothing") return constant(Number.NaN);
  if (family === "boolean") {
    const { sql: value, absent } = concrete(term);
    const bounds = { limit: 1, whole: true, negativeZero: false };
    return { sql: cast(value, FLOAT64), type: FLOAT64, absent: absent && "NaN", bounds };
  }
  if (family !== "number") refuse(`converting a ${describe(term)} to a number is not translated`);
  return { ...asDouble(term, scope), absent: term.absent && "NaN" };
}

/** A computed number, which is NaN wherever one of its operands is. */
export function computed(value: Sql, operands: readonly Term[], bounds?: Bounds): Term {
  const finite = bounds && Number.isFinite(bounds.limit) ? bounds : undefined;
  return {
    sql: sql`(${value})`,
    type: FLOAT64,
    absent: operands.some((operand) => operand.absent) ? "NaN" : undefined,
    nan: !finite || operands.some((operand) => operand.nan),
    bounds: finite,
  };
}

export function isSafeWhole({ bounds }: Term): boolean {
  return bounds?.whole === true && bounds.limit <= Number.MAX_SAFE_INTEGER;
}

const FOLDS: Record<string, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "**": (a, b) => a ** b,
};

export function arithmetic(operator: string, left: Term, right: Term, scope: Scope): Term {
  if (!Object.hasOwn(FOLDS, operator)) refuse(`the operator ${operator} is not translated`);
  const [a, b] = [toNumber(left, scope), toNumber(right, scope)];
  if (a.constant && b.constant) return constant(FOLDS[operator](numberOf(a), numberOf(b)));
  if (operator === "**")
    refuse("powers can differ in the last bit between V8 and DuckDB", "Multiply, or use sql.expr`...`.");
  const bounds = a.bounds && b.bounds && boundsOf(operator, a, b, a.bounds, b.bounds);
  if (operator === "%" && bounds && isSafeWhole(a) && isSafeWhole(b) && !a.nan && !a.bounds?.negativeZero) {
    // The remainder of integers is many times quicker. It has the dividend's sign, even when it is zero.
    const size = cast(sql`abs(${cast(a.sql, INT64)}) % ${Math.abs(numberOf(b))}`, FLOAT64);
    return computed(sql`CASE WHEN ${a.sql} < 0 THEN -${size} ELSE ${size} END`, [a], bounds);
  }
  return computed(sql`${a.sql} ${rawSql(operator)} ${b.sql}`, [a, b], bounds);
}

/** A constant's number, and NaN for any other term. */
function numberOf(term: Term): number {
  return Number(term.constant?.value);
}

function boundsOf(operator: string, left: Term, right: Term, a: Bounds, b: Bounds): Bounds | undefined {
  const whole = a.whole && b.whole;
  // Scaling by a positive constant makes no -0 of its own, as long as nothing underflows.
  const keepsSign = (scaled: Bounds, by: Term): boolean =>
    scaled.whole && !scaled.negativeZero && numberOf(by) > 1e-100 && numberOf(by) < 1e100;
  const divisor = Math.abs(numberOf(right));
  switch (operator) {
    case "+":
      return { limit: a.limit + b.limit, whole, negativeZero: a.negativeZero && b.negativeZero };
    case "-":
      return { limit: a.limit + b.limit, whole, negativeZero: a.negativeZero };
    case "*":
      return { limit: a.limit * b.limit, whole, negativeZero: !keepsSign(a, right) && !keepsSign(b, left) };
    case "/":
      return divisor > 0
        ? { limit: a.limit / divisor, whole: false, negativeZero: !keepsSign(a, right) }
        : undefined;
    default:
      return divisor > 0 ? { limit: divisor, whole, negativeZero: true } : undefined;
  }
}

export function negate(term: Term, scope: Scope): Term {
  const a = toNumber(term, scope);
  if (a.constant) return constant(-numberOf(a));
  return computed(sql`-${a.sql}`, [a], a.bounds && { ...a.bounds, negativeZero: true });
}

/** `&`, `|` and `^`, on integers, which JavaScript cuts to 32 bits. */
export function bitwise(operator: string, left: Term, right: Term, scope: Scope): Term {
  const [a, b] = [left, right].map((term) => {
    const number = toNumber(term, scope);
    if (!isSafeWhole(number)) refuse("a bitwise operator is translated only on integers");
    if (isInteger(term.type) && (term.bounds as Bounds).limit <= 2 ** 31 && term.type.kind !== "int64")
      return sql`coalesce(${cast(term.sql, INT32)}, 0)`;
    const whole = sql`coalesce(${cast(sql`nullif(${number.sql}, ${NAN})`, INT64)}, 0)`;
    return cast(sql`((${whole} + ${2 ** 31}) & ${2 ** 32 - 1}) - ${2 ** 31}`, INT32);
  });
  const value = operator === "^" ? sql`xor(${a}, ${b})` : sql`(${a} ${rawSql(operator)} ${b})`;
  return { sql: value, type: INT32, bounds: integerBounds(INT32) };
}
