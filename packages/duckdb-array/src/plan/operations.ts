// Each element-wise operation twice, side by side: for JavaScript, where NaN is missing, and for SQL, where
// NULL and NaN both are. SQL arguments are column names or constants, so repeating one costs nothing.
import { call, cast, DuckomicsError, type Sql, sql } from "@duckomics/duckdb-frame/engine";
import { isWhole, limitsOf, type ValueType } from "./value-type.js";

export interface Operation {
  readonly type: ValueType;
  compute(a: number, b: number, c: number): number;
  toSql(a: Sql, b: Sql, c: Sql): Sql;
  /** Its SQL takes arguments of any numeric type, with NULL in place of NaN. Others take doubles. */
  readonly wantsNull?: boolean;
}

const { NaN: MISSING, POSITIVE_INFINITY: INFINITY, isNaN: isMissing } = Number;

function real(compute: Operation["compute"], toSql: Operation["toSql"]): Operation {
  return { type: "float64", compute, toSql };
}

function test(compute: Operation["compute"], toSql: Operation["toSql"]): Operation {
  return { type: "boolean", compute, toSql: (a, b, c) => sql`(${toSql(a, b, c)})::TINYINT`, wantsNull: true };
}

function comparison(holds: (a: number, b: number) => boolean, operator: Sql): Operation {
  return test(
    (a, b) => (isMissing(a) || isMissing(b) ? MISSING : +holds(a, b)),
    (a, b) => sql`${a} ${operator} ${b}`,
  );
}

function plain(compute: (a: number) => number, name: string): Operation {
  return real(compute, (a) => call(name, a));
}

/** DuckDB raises an error outside a function's domain, where JavaScript gives NaN or an infinity. */
function logarithm(compute: (a: number) => number, name: string): Operation {
  return real(
    compute,
    (a) => sql`CASE WHEN ${a} > 0 THEN ${call(name, a)} WHEN ${a} = 0 THEN ${-INFINITY} END`,
  );
}

function periodic(compute: (a: number) => number, name: string): Operation {
  return real(compute, (a) => sql`CASE WHEN isfinite(${a}) THEN ${call(name, a)} END`);
}

export const OPERATIONS = {
  add: real(
    (a, b) => a + b,
    (a, b) => sql`${a} + ${b}`,
  ),
  sub: real(
    (a, b) => a - b,
    (a, b) => sql`${a} - ${b}`,
  ),
  mul: real(
    (a, b) => a * b,
    (a, b) => sql`${a} * ${b}`,
  ),
  // An absent entry cannot keep the sign of a zero, so adding 0 drops it wherever it would show.
  div: real(
    (a, b) => a / (b + 0),
    (a, b) => sql`${a} / (${b} + 0)`,
  ),
  pow: real(
    (a, b) => (Math.abs(a) === 1 && Math.abs(b) === INFINITY ? 1 : isMissing(a) ? a : (a + 0) ** b),
    (a, b) => sql`CASE WHEN NOT (isnan(${a}) OR isnan(${b})) THEN pow(${a} + 0, ${b}) END`,
  ),
  mod: real(
    (a, b) => a % b,
    (a, b) => sql`${a} % ${b}`,
  ),
  pmin: {
    ...real(
      (a, b) => Math.min(a, b),
      (a, b) => sql`(CASE WHEN ${a} < ${b} THEN ${a} WHEN ${a} >= ${b} THEN ${b} END)::DOUBLE`,
    ),
    wantsNull: true,
  },
  pmax: {
    ...real(
      (a, b) => Math.max(a, b),
      (a, b) => sql`(CASE WHEN ${a} > ${b} THEN ${a} WHEN ${a} <= ${b} THEN ${b} END)::DOUBLE`,
    ),
    wantsNull: true,
  },
  eq: comparison((a, b) => a === b, sql`=`),
  ne: comparison((a, b) => a !== b, sql`<>`),
  lt: comparison((a, b) => a < b, sql`<`),
  le: comparison((a, b) => a <= b, sql`<=`),
  gt: comparison((a, b) => a > b, sql`>`),
  ge: comparison((a, b) => a >= b, sql`>=`),
  and: test(
    (a, b) => (a === 0 || b === 0 ? 0 : isMissing(a) || isMissing(b) ? MISSING : 1),
    (a, b) => sql`${a} <> 0 AND ${b} <> 0`,
  ),
  or: test(
    (a, b) => (a || b ? 1 : isMissing(a) || isMissing(b) ? MISSING : 0),
    (a, b) => sql`${a} <> 0 OR ${b} <> 0`,
  ),
  isMissing: test(
    (a) => +isMissing(a),
    (a) => sql`${a} IS NULL`,
  ),
  fillMissing: {
    ...real(
      (a, b) => (isMissing(a) ? b : a),
      (a, b) => sql`coalesce(${a}::DOUBLE, ${b}::DOUBLE)`,
    ),
    wantsNull: true,
  },
  /** Its first argument is never missing. */
  choose: real(
    (a, b, c) => (a ? b : c),
    (a, b, c) => sql`CASE WHEN ${a} <> 0 THEN ${b} ELSE ${c} END`,
  ),
  abs: plain(Math.abs, "abs"),
  sign: { ...real(Math.sign, (a) => sql`sign(${a})::DOUBLE`), wantsNull: true },
  floor: plain(Math.floor, "floor"),
  ceil: plain(Math.ceil, "ceil"),
  trunc: plain(Math.trunc, "trunc"),
  round: real(Math.round, (a) => sql`floor(${a}) + (${a} - floor(${a}) BETWEEN ${0.5} AND 1)::TINYINT`),
  sqrt: real(Math.sqrt, (a) => sql`CASE WHEN ${a} >= 0 THEN sqrt(${a}) END`),
  exp: plain(Math.exp, "exp"),
  // DuckDB lacks expm1 and log1p. These forms stay accurate near zero.
  expm1: real(
    Math.expm1,
    (a) => sql`CASE WHEN abs(${a}) < 1 THEN 2 * sinh(${a} / 2) * exp(${a} / 2) ELSE exp(${a}) - 1 END`,
  ),
  log1p: real(
    Math.log1p,
    (a) => sql`CASE WHEN ${a} > ${2 ** -6} THEN ln(1 + ${a})
      WHEN ${a} > -1 THEN ln(1 + ${a}) - (((1 + ${a}) - 1) - ${a}) / (1 + ${a})
      WHEN ${a} = -1 THEN ${-INFINITY} END`,
  ),
  log: logarithm(Math.log, "ln"),
  log2: logarithm(Math.log2, "log2"),
  log10: logarithm(Math.log10, "log10"),
  sin: periodic(Math.sin, "sin"),
  cos: periodic(Math.cos, "cos"),
  tan: periodic(Math.tan, "tan"),
  asin: real(Math.asin, (a) => sql`CASE WHEN abs(${a}) <= 1 THEN asin(${a}) END`),
  acos: real(Math.acos, (a) => sql`CASE WHEN abs(${a}) <= 1 THEN acos(${a}) END`),
  atan: plain(Math.atan, "atan"),
  sinh: plain(Math.sinh, "sinh"),
  cosh: plain(Math.cosh, "cosh"),
  tanh: plain(Math.tanh, "tanh"),
  asinh: plain(Math.asinh, "asinh"),
} satisfies Record<string, Operation>;

export type OperationName = keyof typeof OPERATIONS;

/** A cast. To an integer it drops the fraction, and a value out of range is an error. */
export function castTo(type: ValueType): Operation {
  if (type === "boolean")
    return test(
      (a) => (isMissing(a) ? a : +(a !== 0)),
      (a) => sql`${a} <> 0`,
    );
  if (type === "float64")
    return real(
      (a) => a,
      (a) => a,
    );
  if (!isWhole(type)) {
    const toSql = (a: Sql): Sql => sql`coalesce(TRY_CAST(${a} AS FLOAT), (${a} * ${INFINITY})::FLOAT)`;
    return { type, compute: Math.fround, toSql };
  }
  const [least, greatest] = limitsOf(type);
  const compute = (a: number): number => {
    const whole = Math.trunc(a);
    if (!(whole < least || whole > greatest)) return whole;
    throw new DuckomicsError("LIMIT_EXCEEDED", `The value ${a} is out of range for ${type}.`, {
      remedy: "Cast to a wider type.",
    });
  };
  return { type, compute, toSql: (a) => cast(sql`trunc(${a})`, { kind: type }), wantsNull: true };
}
