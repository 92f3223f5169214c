import { invalid, listNames, oneOf } from "@duckomics/core";
import {
  allOf,
  fieldNamed,
  freshName,
  id,
  keysOf,
  makeUnique,
  type Output,
  outputsOf,
  type Relation,
  rawSql,
  type Sql,
  selectFrom,
  sql,
} from "../engine/index.js";
import { combinedType, widen } from "../plan/convert.js";
import { type Demand, type Plan, type Run, step } from "../plan/plan.js";
import { unsized } from "../plan/types.js";
import { fieldsNamed } from "./columns.js";

export type JoinKind = "inner" | "left" | "right" | "full" | "semi" | "anti" | "cross";

/** The columns to match: names that both frames have, or each left name with its right one. */
export type JoinBy<Left extends string = string, Right extends string = string> =
  (Left & Right) | readonly (Left & Right)[] | { readonly [Name in Left]?: Right };

export interface JoinOptions {
  /** Added to the other names that both frames have. By default `["_x", "_y"]`. */
  suffix?: readonly [string, string];
  /** Whether a missing key matches a missing key, as in dplyr (the default), or nothing, as in SQL. */
  missing?: "match" | "never";
}

function pairsOf(by: JoinBy): [string, string][] {
  if (typeof by === "string") return [[by, by]];
  return Array.isArray(by) ? by.map((name) => [name, name]) : (Object.entries(by) as [string, string][]);
}

/** Without `by`, all the names that both frames have are matched. */
export function join(
  kind: JoinKind,
  left: Plan,
  right: Plan,
  by: JoinBy | undefined,
  options: JoinOptions = {},
): Plan {
  const { suffix = ["_x", "_y"] } = options;
  const missing = oneOf("missing", options.missing, ["match", "never"]);
  const given = kind === "cross" ? [] : by === undefined ? undefined : pairsOf(by);
  // A wanted name may be an input's name with a suffix or a number added.
  const stems = (name: string): string[] =>
    Array.from({ length: name.length + 1 }, (_, end) => name.slice(0, end));
  const demand = (wanted: Demand): Demand => wanted && given && [...wanted.flatMap(stems), ...given.flat()];

  const pairsIn = (x: Relation, y: Relation): [string, string][] => {
    const rightNames = new Set(y.fields.map(({ name }) => name));
    return given ?? pairsOf(x.fields.map(({ name }) => name).filter((name) => rightNames.has(name)));
  };
  // Only a cross join's number of rows follows from those of its sides.
  const countOf = ({ rowCount: a }: Plan | Relation, { rowCount: b }: Plan | Relation): number | undefined =>
    kind === "cross" && a !== undefined && b !== undefined ? a * b : undefined;

  const rewrite = (x: Relation, y: Relation, matchesMissing = true): Relation => {
    const pairs = pairsIn(x, y);
    if (pairs[0]?.[0] === "by" && !x.fields.some(({ name }) => name === "by")) {
      throw invalid(
        'There is no column "by": the columns to join by are the second argument, and not an option.',
        'Write leftJoin(other, "id"), leftJoin(other, ["a", "b"]) or, for different names, leftJoin(other, { id: "key" }).',
      );
    }
    if (pairs.length === 0 && kind !== "cross") {
      throw invalid(
        "The frames have no column in common to be joined by.",
        `Name the pair, as in { id: "key" }, or use crossJoin. The right frame has ${listNames(y.fields.map(({ name }) => name))}.`,
      );
    }
    const keys = pairs.map(([a, b]) => {
      const [left, right] = [fieldNamed(x.fields, a), fieldNamed(y.fields, b)];
      const type = unsized(combinedType(left.name, [left.type, right.type]));
      const [fromX, fromY] = [
        widen(id("x", left.column), left.type, type),
        widen(id("y", right.column), right.type, type),
      ];
      return { left, right, type, fromX, fromY };
    });
    const equals = matchesMissing ? sql`IS NOT DISTINCT FROM` : sql`=`;
    const on = allOf(keys.map(({ fromX, fromY }) => sql`${fromX} ${equals} ${fromY}`));
    const source = (leftQuery: Sql): Sql =>
      sql`(${leftQuery}) AS x ${rawSql(kind === "cross" ? "inner" : kind)} JOIN (${y.query}) AS y ON ${on}`;
    if (kind === "semi" || kind === "anti")
      return selectFrom(source(x.query), outputsOf(x.fields, "x"), keysOf(x, "x"));

    const addsRows = kind === "right" || kind === "full";
    const fromLeft = outputsOf(x.fields, "x").map((output): Output => {
      const key = addsRows ? keys.find(({ left }) => left.name === output.name) : undefined;
      if (!key) return output;
      const { type, fromX, fromY } = key;
      return { ...output, type, value: sql`CASE WHEN ${fromX} IS NULL THEN ${fromY} ELSE ${fromX} END` };
    });
    const rest = y.fields.filter((field) => !keys.some((key) => key.right === field));
    const outputs = withSuffixes(fromLeft, outputsOf(rest, "y"), suffix, pairs);
    const order = [...keysOf(x, "x"), ...keysOf(y, "y")];
    if (!addsRows) return selectFrom(source(x.query), outputs, order, { rowCount: countOf(x, y) });
    // Rows that only the right frame has come last.
    const present = id(freshName("__present__", [...x.fields, ...x.order]));
    return selectFrom(source(sql`SELECT *, TRUE AS ${present} FROM (${x.query})`), outputs, [
      { value: sql`x.${present}` },
      ...order,
    ]);
  };
  return {
    ...step(`${kind}Join`, [left, right], (x, y) => rewrite(x, y), {
      demand,
      rowCount: countOf(left, right),
    }),
    open: async (run) => {
      const [x, y] = await run.openAll([left, right]);
      const pairs = pairsIn(x, y);
      const [leftKeys, rightKeys] = [0, 1].map((side) => pairs.map((pair) => pair[side]));
      const isPlain =
        missing === "never" || (await isComplete(run, y, rightKeys)) || (await isComplete(run, x, leftKeys));
      return rewrite(x, y, !isPlain);
    },
  };
}

/**
 * Whether the keys are certain to have no missing value, in which case `=` serves, and is up to twice as quick.
 * Only a relation that is close to its source is asked, since statistics usually answer for that.
 */
async function isComplete(
  run: Run,
  { query, fields, sorted, positioned }: Relation,
  keys: readonly string[],
): Promise<boolean> {
  if (run.dry || !sorted || !positioned) return false;
  for (const { column } of fieldsNamed(fields, keys)) {
    const probe = sql`SELECT 1 FROM (${query}) WHERE ${id(column)} IS NULL LIMIT 1`;
    if ((await run.execution.query(probe)).length > 0) return false;
  }
  return true;
}

function withSuffixes(
  left: readonly Output[],
  right: readonly Output[],
  suffix: readonly [string, string],
  pairs: readonly [string, string][],
): Output[] {
  const keys = pairs.map(([name]) => name);
  const [leftNames, rightNames] = [left, right].map((side) => new Set(side.map(({ name }) => name)));
  const names = makeUnique([
    ...left.map(({ name }) => (rightNames.has(name) && !keys.includes(name) ? name + suffix[0] : name)),
    ...right.map(({ name }) => (leftNames.has(name) ? name + suffix[1] : name)),
  ]);
  return [...left, ...right].map((output, i) => ({ ...output, name: names[i] }));
}
