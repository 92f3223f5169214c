import { checkFits, limitExceeded } from "@duckomics/core";
import { invalidColumn } from "../engine/columns/column-error.js";
import {
  allOf,
  cast,
  columnsOf,
  type Field,
  freshName,
  fromValues,
  id,
  joinSql,
  type Literal,
  literal,
  orderedQuery,
  queryNumbers,
  type Relation,
  type Sql,
  selectFrom,
  sql,
  toValues,
  withPositions,
} from "../engine/index.js";
import { combinedType, widen } from "../plan/convert.js";
import type { Plan } from "../plan/plan.js";
import { revealedType, STRING, unsized } from "../plan/types.js";
import { fieldsExcept, fieldsNamed, select } from "./columns.js";
import { distinct } from "./distinct.js";

export interface PivotWiderOptions<Name extends string = string> {
  namesFrom: Name;
  valuesFrom: Name;
  /** The columns that tell the rows apart. By default all the others. */
  by?: readonly Name[];
  /** Put before each new name. */
  prefix?: string;
  /** The value where there is no row. By default it is missing. */
  fill?: Literal;
}

const MAX_COLUMNS = 10_000;
/** The minimum size of a cell in the lists that rows are gathered in. */
const CELL_BYTES = 8;
const TOO_WIDE = "Keep the table in long form, or use a matrix.";

/** Its columns depend on the data, which it reads even to be explained. */
export function pivotWider(input: Plan, options: PivotWiderOptions): Plan {
  const { namesFrom, valuesFrom, by, prefix = "", fill } = options;
  const differentNames = distinct(select(input, [namesFrom]));
  return {
    label: "pivotWider",
    inputs: [input],
    open: async (run) => {
      const { query, fields, order } = withPositions(await run.live.open(input));
      const [name, value] = fieldsNamed(fields, [namesFrom, valuesFrom]);
      const ids = by ? fieldsNamed(fields, by) : fieldsExcept(fields, [namesFrom, valuesFrom]);
      const names = await run.live.open(differentNames);
      const listed = orderedQuery(names, [
        ...columnsOf(names.fields),
        sql`CAST(${id(names.fields[0].column)} AS VARCHAR)`,
      ]);
      const found = await run.execution.query(sql`${listed} LIMIT ${MAX_COLUMNS + 1}`);
      if (found.length > MAX_COLUMNS) {
        const details = { column: namesFrom, remedy: TOO_WIDE };
        throw limitExceeded("it has", MAX_COLUMNS, "different values to make columns of", details);
      }
      const [rows, maxPerCell] = await queryNumbers(run.execution, cellCounts(query, ids, name));
      if (maxPerCell > 1)
        throw invalidColumn(
          valuesFrom,
          "several rows would fill one cell.",
          "Combine them with groupBy and summarize first.",
        );
      // DuckDB cannot spill the lists that the rows are gathered in.
      checkFits(
        run.execution.session,
        `A table of ${rows} rows and ${found.length} new columns`,
        rows * found.length * CELL_BYTES,
        TOO_WIDE,
      );

      const texts = toValues<string | null>(found.columns[1]);
      const labels = toValues(found.columns[0]).map(
        (shown, i) => prefix + (typeof shown === "number" ? String(shown) : (texts[i] ?? "NA")),
      );
      return spread({ query, order, fields: [name, value, ...ids] }, texts, labels, fill);
    },
  };
}

/** A query of the wide table's number of rows, and of the highest number of values for one cell. */
function cellCounts(query: Sql, ids: readonly Field[], name: Field): Sql {
  const size = id(freshName("size", ids));
  const keys = ids.map(({ column }) => id("long", column));
  const cells = sql`SELECT ${joinSql([...keys, sql`count(*) AS ${size}`])} FROM (${query}) AS long
    GROUP BY ${joinSql([...keys, id("long", name.column)])}`;
  return sql`SELECT count(*), max(n) FROM (SELECT max(${size}) AS n FROM (${cells}) AS long GROUP BY (${joinSql(keys)}))`;
}

/** From the fields name, value and ids, fills a grid of all the cells and cuts its rows into columns. */
function spread(
  { query, fields, order }: Relation,
  texts: readonly (string | null)[],
  labels: readonly string[],
  fill: Literal,
): Relation {
  const [name, value, ...ids] = fields;
  const position = id(order[0].column);
  const fillType = revealedType(fromValues([fill]));
  const type = unsized(combinedType(value.name, [value.type, fillType]));
  const keys = ids.map((_, i) => id(`key${i}`));
  const renamed = ids.map(({ column }, i) => sql`source.${id(column)} AS ${keys[i]}`);
  const rows = sql`SELECT ${joinSql([...renamed, sql`min(${position}) AS first_row`])} FROM (${query}) AS source GROUP BY ALL HAVING count(*) > 0`;
  const matches = [
    ...ids.map(({ column }, i) => sql`wide.${keys[i]} IS NOT DISTINCT FROM long.${id(column)}`),
    sql`heading.text IS NOT DISTINCT FROM ${cast(id("long", name.column), STRING)}`,
  ];
  const cell = sql`CASE WHEN long.${position} IS NULL THEN ${widen(literal(fill), fillType, type)}
    ELSE ${widen(id("long", value.column), value.type, type)} END`;
  const grid = sql`(
    SELECT wide.*, list(${cell} ORDER BY heading.place) AS cells FROM (${rows}) AS wide
    CROSS JOIN unnest(${texts}::VARCHAR[]) WITH ORDINALITY AS heading(text, place)
    LEFT JOIN (${query}) AS long ON ${allOf(matches)} GROUP BY ALL)`;
  const outputs = [
    ...ids.map((field, i) => ({ name: field.name, type: field.type, value: keys[i] })),
    ...labels.map((label, i) => ({ name: label, type, value: sql`cells[${i + 1}]` })),
  ];
  return selectFrom(grid, outputs, [{ value: sql`first_row` }]);
}
