import { useScratch } from "@duckomics/testing";
import { afterAll, describe, expect, it } from "vitest";
import {
  copyToParquet,
  firstRows,
  id,
  openParquet,
  orderedQuery,
  parquetRelation,
  Session,
  sql,
  toFields,
  toValues,
  withPositions,
} from "../../src/engine/index.js";

const scratch = useScratch();
const session = new Session({ threads: 4 });
afterAll(() => session.close());

const ROWS = 120_000;
const FIRST = 70_000;
const fields = toFields([{ name: "k", type: { kind: "int64" } }]);
const count = async (query) => Number(toValues((await session.query(query)).columns[0])[0]);

/** Two files of many row groups, in which k is the position. */
async function halves() {
  const files = [scratch("a.parquet"), scratch("b.parquet")];
  for (const [i, file] of files.entries()) {
    const rows = sql`SELECT range AS k FROM range(${(i * ROWS) / 2}, ${((i + 1) * ROWS) / 2})`;
    await session.run(copyToParquet(rows, file, { rowGroupSize: 2048 }));
  }
  const both = await openParquet(files, { session });
  const [a, b] = files.map((file) => both.scanWith({ files: [file] }));
  return { a, b, both };
}

describe.each([
  ["several files", ({ both }) => sql`SELECT k FROM ${both.scan} WHERE k % 7 < 9`],
  ["a union", ({ a, b }) => sql`SELECT k FROM ${a} UNION ALL SELECT k FROM ${b}`],
  ["an unnest", ({ a }) => sql`SELECT unnest([2 * k, 2 * k + 1]) AS k FROM ${a}`],
  [
    "a sorted join",
    ({ both }) => sql`SELECT k FROM ${both.scan} JOIN range(${ROWS}) ON k = range ORDER BY k`,
  ],
])("the sorted rows of %s", (_, build) => {
  it("are numbered and cut in order, wherever the result is put", async () => {
    const query = build(await halves());
    const relation = withPositions({ query, fields, order: [{ column: "k" }], sorted: true });
    const numbered = sql`(SELECT k, ${id(relation.order[0].column)} AS p FROM (${relation.query}))`;
    const first = sql`(${firstRows(query, FIRST)})`;
    const few = sql`(SELECT range AS wanted FROM range(0, ${ROWS}, 7))`;
    const misplaced = {
      belowJoin: sql`${numbered} JOIN ${few} ON p = wanted WHERE k <> p`,
      twice: sql`${numbered} AS x JOIN ${numbered} AS y USING (k) WHERE x.p <> k OR y.p <> k`,
      besideSource: sql`${numbered} JOIN (SELECT k FROM (${query}) GROUP BY k) USING (k) WHERE k <> p`,
      besideLimit: sql`${numbered} FULL JOIN ${first} AS y USING (k) WHERE k <> p OR y.k >= ${FIRST}`,
      limitBelowJoin: sql`${first} JOIN ${few} ON k = wanted WHERE k + wanted >= ${2 * FIRST}`,
      limitOfNumbered: sql`(${firstRows(relation.query, FIRST)}) JOIN ${numbered} USING (k) WHERE k >= ${FIRST}`,
    };
    for (const [use, rows] of Object.entries(misplaced))
      expect.soft([use, await count(sql`SELECT count(*) FROM ${rows}`)]).toEqual([use, 0]);
    for (const [rows, length] of [
      [orderedQuery(relation), ROWS],
      [sql`FROM ${first}`, FIRST],
    ]) {
      const values = toValues((await session.query(rows)).columns[0]);
      expect([values.length, values.findIndex((k, i) => Number(k) !== i)]).toEqual([length, -1]);
    }
  });
});

it("neither sorts nor copies a plain scan", async () => {
  const scan = { ...parquetRelation((await halves()).both), positioned: false };
  const plan = await session.query(sql`EXPLAIN ${firstRows(withPositions(scan).query, 5)}`);
  const text = toValues(plan.columns[1]).join();
  expect(text).toMatch(/PARQUET/);
  expect(text).not.toMatch(/ORDER_BY|TOP_N|CTE| WINDOW/);
});
