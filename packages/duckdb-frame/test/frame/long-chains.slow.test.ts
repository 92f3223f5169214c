import { useScratch } from "@duckomics/testing";
import { randomLcg } from "d3-random";
import { expect, it } from "vitest";
import { desc, frame, readFrame, sql } from "../../src/index.js";

const scratch = useScratch();

it("runs a chain that is deeper than DuckDB can nest", async () => {
  let rows = [3, 1, 2, 5, 4].map((x) => ({ x, label: `row ${x}` }));
  let chain = frame(rows);
  for (let i = 0; i < 300; i++) {
    chain = chain
      .mutate({ x: (d) => (d.x * 7 + 1) % 11 })
      .filter((d) => d.x >= 0)
      .arrange(desc("x"));
    rows = rows.map((row) => ({ ...row, x: (row.x * 7 + 1) % 11 })).sort((a, b) => b.x - a.x);
  }
  expect(await chain.toRows()).toEqual(rows);
  expect(await chain.pull("label")).toEqual(rows.map(({ label }) => label));
  expect(await chain.nrow()).toBe(5);
});

it("binds rows in a long loop", async () => {
  let all = frame({ i: [0] });
  for (let i = 1; i < 250; i++) all = all.bindRows(frame({ i: [i] }));
  expect(await all.pull("i")).toEqual([...Array(250).keys()]);
  expect((await all.explain()).match(/^bindRows/gm)).toHaveLength(1);
});

it("binds columns in a long loop, and refuses a name that is taken", async () => {
  let all = frame({ x: [2, 1] }).arrange("x");
  for (let i = 0; i < 40; i++) all = all.bindCols(frame({ [`c${i}`]: [i, -i - 1] }));
  const rows = (await all.toRows()).map((row) => Object.values(row));
  expect(rows).toEqual([
    [1, ...Array(40).keys()],
    [2, ...Array.from({ length: 40 }, (_, i) => -i - 1)],
  ]);
  expect(() => all.bindCols(frame({ c7: [0, 0] }))).toThrow('Two columns would be named "c7"');
  expect(() => all.bindCols(frame({ y: [0, 0] }), frame({ y: [0, 0] }))).toThrow('named "y"');
});

it("gives each added or replaced column the values of its moment, whichever share a SELECT", async () => {
  const names = ["x", "y", "xy", 'a"b', "__row__", "__order0__", "z"];
  for (let seed = 1; seed <= 12; seed++) {
    const random = randomLcg(seed / 13);
    const pick = (items) => items[Math.floor(random() * items.length)];
    let rows = [2, 1, 3].map((x) => ({ x }));
    let chain = frame(rows).arrange("x");
    rows.sort((a, b) => a.x - b.x);
    for (let step = 0; step < 12; step++) {
      const [name, read] = [pick(names), pick(Object.keys(rows[0]))];
      const call = new Function("d", `return d[${JSON.stringify(read)}] + ${step}`);
      chain = chain.mutate({ [name]: random() < 0.5 ? call : sql.expr`${sql.id(read)} + ${step}` });
      rows = rows.map((row) => ({ ...row, [name]: call(row) }));
    }
    expect(JSON.stringify(await chain.toRows()), `seed ${seed}`).toBe(JSON.stringify(rows));
  }
});

it("shows the columns added before it to SQL that names none", async () => {
  const chain = frame({ x: [1] }).mutate({ y: sql.expr`x + 1`, last: sql.expr`greatest(*COLUMNS(*))` });
  expect(await chain.pull("last")).toEqual([2]);
});

it("pairs the rows of files side by side, whatever follows", async () => {
  const file = scratch("numbers.parquet");
  await sql`SELECT range::INTEGER AS a FROM range(300000)`.writeParquet(file, { rowGroupSize: 10_000 });
  const numbers = await readFrame<{ a: number }>(file);
  const late = numbers.filter((d) => d.a >= 100_000).rename({ a: "b" });
  const both = numbers.slice(0, 200_000).bindCols(late);
  expect(await both.nrow()).toBe(200_000);
  expect(await both.filter((d) => d.b - d.a === 100_000).nrow()).toBe(200_000);
  expect((await both.pull("b")).every((b, i) => b === i + 100_000)).toBe(true);
  const last = [{ a: 199_999, b: 299_999 }];
  expect(await both.tail(1).toRows()).toEqual(last);
  expect(await both.filter((d) => d.b === 299_999).toRows()).toEqual(last);
  expect(await both.arrange(desc("b")).head(1).toRows()).toEqual(last);
  expect(await both.semiJoin(frame({ b: [299_999] }), "b").toRows()).toEqual(last);
  expect(await both.subset({ rows: [199_999] }).toRows()).toEqual(last);
});
