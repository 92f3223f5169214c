// Summaries of stored entries in DuckDB. Its threads add in no fixed order, so nothing is added as a double:
// integers are summed exactly, and doubles are first rounded to integers on a grid that only depends on the
// cell's own values. docs/arrays.md states the accuracy.
import { type Execution, id, joinSql, type Sql, sql, toFloat64 } from "@duckomics/duckdb-frame/engine";
import { entrySql, indexColumn, lookupTable } from "../entries/entry-sql.js";
import { type Expression, typeOf } from "../plan/expression.js";
import type { Plan } from "../plan/plan.js";
import { isWhole, limitsOf } from "../plan/value-type.js";
import { type Cells, cellCount, emptySummary, type Needs, type Summary } from "./cells.js";

/** A cell whose largest magnitude lies within these, as log-expression does, is done in the first scan. */
const USUAL_LEAST = 2 ** -3;
const USUAL_BOUND = 2 ** 5;
/** Where the spread is a smaller share than this of the sum of squares, it is taken again about the mean. */
const LEAST_SPREAD_SHARE = 2 ** -8;
/** A value within ±1 times this fits a BIGINT. */
const GRID = 2 ** 62;

type Aggregates = Partial<Record<keyof Summary, Sql>>;

/** Summarises `measure`, which is the plan's expression or a part of it, over the plan's stored entries. */
export async function sqlSummary(
  execution: Execution,
  plan: Plan,
  measure: Expression,
  cells: Cells,
  needs: Needs,
): Promise<Summary> {
  const { groups } = cells;
  const outputs: Record<string, Expression> = { value: measure };
  if (groups) outputs.code = { kind: "vector", axis: groups.axis, values: groups.codes };
  const entries = sql`(${entrySql(plan, outputs)})`;
  const run = (from: Sql, aggregates: Aggregates): Promise<Summary> =>
    aggregate(execution, from, cells, aggregates);

  const type = typeOf(measure);
  const isComplete = neverMissing(measure);
  const common: Aggregates = {
    count: isComplete ? sql`count(*)` : sql`count(value)`,
    missing: isComplete ? undefined : sql`count(*) - count(value)`,
    nonZero: needs.nonZero ? sql`sum((value <> 0)::TINYINT)` : undefined,
  };
  const range = { min: sql`min(value)`, max: sql`max(value)` };
  const exact = { ...common, ...(needs.range ? range : {}) };
  if (!needs.sum && !needs.spread) return run(entries, exact);
  if (isWhole(type) && !needs.spread) {
    return run(entries, { ...exact, count: needs.count ? common.count : undefined, sum: sql`sum(value)` });
  }
  if (isWhole(type) && limitsOf(type)[1] < 2 ** 31) {
    const squares = sql`sum(value::BIGINT * value::BIGINT)`;
    const spread = sql`(${common.count} * ${squares} - sum(value) * sum(value))::DOUBLE / ${common.count}`;
    return run(entries, { ...exact, sum: sql`sum(value)`, spread });
  }

  // A value beyond the grid is dropped here, and its cell is done again.
  const scaled = sql`(SELECT *, value::DOUBLE * ${1 / USUAL_BOUND} AS unit FROM ${entries})`;
  const summary = await run(scaled, { ...common, ...range, ...gridSums(needs) });
  const redo = settle(summary, needs);
  if (redo.length === 0) return summary;
  await refine(summary, redo, needs, (table) =>
    run(
      sql`(SELECT *, (value::DOUBLE - center) * inverse AS unit FROM ${entries}
        JOIN ${table} ON cell = ${indexColumn(cells.axis)} - 1${groups ? sql` + code * ${cells.length}` : sql``})`,
      gridSums(needs),
    ),
  );
  return summary;
}

function neverMissing(expression: Expression): boolean {
  return expression.kind === "input" && expression.view.source.complete === true;
}

/** The sums of `unit` and of its square, in `sum` and `spread`. */
function gridSums(needs: Needs): Aggregates {
  const onGrid = (value: Sql): Sql =>
    sql`sum(CASE WHEN abs(unit) <= 1 THEN (${value} * ${GRID})::BIGINT END)::DOUBLE / ${GRID}`;
  return { sum: onGrid(sql`unit`), spread: needs.spread ? onGrid(sql`unit * unit`) : undefined };
}

/** Turns the first scan's sums into results, and gives the cells that its grid did not suit. */
function settle({ count, sum, spread, min, max }: Summary, needs: Needs): number[] {
  const redo: number[] = [];
  for (let cell = 0; cell < count.length; cell++) {
    if (count[cell] === 0) continue;
    const size = Math.max(-min[cell], max[cell]);
    const squares = spread[cell] * USUAL_BOUND ** 2;
    sum[cell] *= USUAL_BOUND;
    spread[cell] = squares - sum[cell] ** 2 / count[cell];
    if (!Number.isFinite(size)) {
      sum[cell] = min[cell] + max[cell];
      spread[cell] = Number.NaN;
    } else if (min[cell] === max[cell]) {
      sum[cell] = min[cell] * count[cell];
      spread[cell] = 0;
    } else if (size < USUAL_LEAST || size > USUAL_BOUND) redo.push(cell);
    else if (needs.spread && spread[cell] < LEAST_SPREAD_SHARE * squares) redo.push(cell);
  }
  return redo;
}

/** Sums the given cells again, each on a grid of its own, and about a value of its own if all lie close to that. */
async function refine(
  summary: Summary,
  redo: readonly number[],
  needs: Needs,
  scan: (table: Sql) => Promise<Summary>,
): Promise<void> {
  const { count, sum, spread, min, max } = summary;
  // Within a factor of two of each other, values subtract exactly. The mean of a first try is closest to all.
  const center = Float64Array.from(redo, (cell) =>
    max[cell] - min[cell] <= Math.min(Math.abs(min[cell]), Math.abs(max[cell])) ? min[cell] : 0,
  );
  let pending = redo.map((_, i) => i);
  for (let round = 0; round < 2 && pending.length > 0; round++) {
    const cell = Int32Array.from(pending, (i) => redo[i]);
    const centers = Float64Array.from(pending, (i) => center[i]);
    const inverse = centers.map((middle, i) => {
      const reach = Math.max(max[cell[i]] - middle, middle - min[cell[i]]);
      return 2 ** -Math.max(-1000, Math.floor(Math.log2(reach)) + 1);
    });
    const found = await scan(lookupTable({ cell, center: centers, inverse }, []));
    pending = pending.filter((slot, i) => {
      const at = cell[i];
      const [first, second] = [found.sum[at], found.spread[at]];
      const unitSpread = Math.max(0, second - first ** 2 / count[at]);
      if (round === 0) sum[at] = centers[i] * count[at] + first / inverse[i];
      spread[at] = unitSpread / inverse[i] / inverse[i];
      center[slot] = sum[at] / count[at];
      return needs.spread && Number.isFinite(center[slot]) && unitSpread < LEAST_SPREAD_SHARE * second;
    });
  }
}

async function aggregate(
  execution: Execution,
  from: Sql,
  cells: Cells,
  aggregates: Aggregates,
): Promise<Summary> {
  const wanted = Object.entries(aggregates).filter(([, value]) => value) as [keyof Summary, Sql][];
  const keys = [indexColumn(cells.axis), ...(cells.groups ? [id("code")] : [])];
  const select = [...keys, ...wanted.map(([, value]) => sql`(${value})::DOUBLE`)];
  const { length, columns } = await execution.query(
    sql`SELECT ${joinSql(select)} FROM ${from} GROUP BY ${joinSql(keys)}`,
  );
  const [kept, codes] = columns.slice(0, keys.length).map(toFloat64);
  const summary = emptySummary(cellCount(cells));
  for (const [i, [name]] of wanted.entries()) {
    const found = toFloat64(columns[keys.length + i]);
    const target = summary[name];
    for (let k = 0; k < length; k++) {
      // NULL is the aggregate of no values.
      if (!Number.isNaN(found[k])) target[kept[k] - 1 + (codes ? codes[k] * cells.length : 0)] = found[k];
    }
  }
  return summary;
}
