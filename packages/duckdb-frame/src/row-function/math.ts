import { type Sql, sql } from "../engine/index.js";
import { computed, toNumber } from "./numbers.js";
import type { Scope } from "./scope.js";
import { condition, constant, eitherBounds, familyOf, NAN, not, refuse, type Term } from "./term.js";

function rounding(write: (x: Sql) => Sql, makesNegativeZero: boolean): (x: Term) => Term {
  return (x) => {
    const { bounds } = x;
    if (bounds?.whole) return x;
    const negativeZero = makesNegativeZero || bounds?.negativeZero === true;
    return computed(
      write(x.sql),
      [x],
      bounds && { limit: Math.ceil(bounds.limit), whole: true, negativeZero },
    );
  };
}

/** Only those that IEEE 754 defines to the last bit. */
const UNARY: Record<string, (x: Term) => Term> = {
  abs: (x) => computed(sql`abs(${x.sql})`, [x], x.bounds && { ...x.bounds, negativeZero: false }),
  floor: rounding((x) => sql`floor(${x})`, false),
  ceil: rounding((x) => sql`ceil(${x})`, true),
  trunc: rounding((x) => sql`trunc(${x})`, true),
  // Halves go up in JavaScript, and away from zero in SQL.
  round: rounding(
    (x) => sql`CASE WHEN ${x} - floor(${x}) >= 0.5::DOUBLE THEN ceil(${x}) ELSE floor(${x}) END`,
    true,
  ),
  sqrt: (x) => computed(sql`CASE WHEN ${x.sql} < 0 THEN ${NAN} ELSE sqrt(${x.sql}) END`, [x]),
  sign: (x) => ({
    ...computed(sql`CASE WHEN ${x.sql} = 0 OR isnan(${x.sql}) THEN ${x.sql} ELSE sign(${x.sql}) END`, [x]),
    nan: x.nan,
    bounds: { limit: 1, whole: true, negativeZero: x.bounds?.negativeZero ?? true },
  }),
};

/** SQL's least and greatest skip a missing value, put NaN last and take -0 for 0. */
function extreme(name: string, a: Term, b: Term): Term {
  const [low, high] = name === "min" ? [a.sql, b.sql] : [b.sql, a.sql];
  const bounds = eitherBounds(a, b);
  const ifNaN = a.nan || b.nan ? sql`WHEN isnan(${a.sql}) OR isnan(${b.sql}) THEN ${NAN}` : sql``;
  const value = sql`CASE ${ifNaN} WHEN ${a.sql} < ${b.sql} OR (${a.sql} = ${b.sql} AND signbit(${a.sql})) THEN ${low}
    WHEN ${a.sql} >= ${b.sql} THEN ${high} END`;
  return computed(value, [a, b], bounds);
}

export function mathFunction(name: string, terms: readonly Term[], scope: Scope): Term {
  const numbers = terms.map((term) => toNumber(term, scope));
  if (name !== "random" && numbers.every((number) => number.constant))
    return constant(Reflect.get(Math, name)(...numbers.map((number) => number.constant?.value)));
  if (Object.hasOwn(UNARY, name)) return UNARY[name](numbers[0]);
  if (name === "min" || name === "max") return numbers.reduce((a, b) => extreme(name, a, b));
  return refuse(`Math.${name} is not certain to give the same bits in DuckDB`, "Use sql.expr`...`.");
}

/** Number.isNaN, Number.isFinite and Number.isInteger, which convert nothing. */
export function numberTest(name: string, term: Term): Term {
  if (!["isNaN", "isFinite", "isInteger"].includes(name) || familyOf(term) !== "number")
    refuse(`Number.${name} is not translated here`);
  const x = term.sql;
  if (name === "isNaN")
    return condition(term.absent === "NaN" ? not(sql`NOT isnan(${x})`) : sql`isnan(${x})`);
  if ((term.bounds?.limit ?? 0) > Number.MAX_SAFE_INTEGER && term.type.kind !== "float64")
    return condition(sql`${x} BETWEEN ${Number.MIN_SAFE_INTEGER} AND ${Number.MAX_SAFE_INTEGER}`);
  return condition(name === "isFinite" ? sql`isfinite(${x})` : sql`isfinite(${x}) AND ${x} = floor(${x})`);
}
