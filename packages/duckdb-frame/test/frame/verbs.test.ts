import { describe, expect, it } from "vitest";
import { fromValues } from "../../src/engine/index.js";
import { agg, desc, frame, Session, sql, win } from "../../src/index.js";

const df = frame({ g: ["b", "a", null, "b", "a"], x: [3, 1, 4, null, 1], y: [0.5, 1.5, 2.5, 3.5, 4.5] });
const table = async (result) => (await result.toRows()).map((row) => Object.values(row));

describe("columns", () => {
  it("selects, drops, renames and relocates", async () => {
    expect(await df.select("y", "g").names()).toEqual(["y", "g"]);
    expect(await df.drop("x").names()).toEqual(["g", "y"]);
    expect(await df.rename({ x: "y", y: "x" }).head(1).toRows()).toEqual([{ g: "b", y: 3, x: 0.5 }]);
    expect(await df.relocate("y").names()).toEqual(["y", "g", "x"]);
    expect(await df.relocate("g", { after: "x" }).names()).toEqual(["x", "g", "y"]);
    expect(
      await df
        .select()
        .filter(() => true)
        .toRows(),
    ).toEqual([{}, {}, {}, {}, {}]);
  });

  it("reports a wrong name at the call", () => {
    expect(() => df.select("z")).toThrow(/no column "z".*"g", "x", "y"/);
    expect(() => df.filter((d) => d.z > 1)).toThrow(/no column "z"/);
    expect(() => df.rename({ x: "y" })).toThrow(/Two columns would be named "y"/);
    expect(() => df.summarize({ m: agg.mean("g") })).toThrow(/"g": it is a string/);
  });

  it("mutates in turn, in place, with constants and SQL", async () => {
    const result = df
      .head(2)
      .mutate({ x: (d) => d.x * 2, z: (d) => d.x + 1, k: "it's", l: sql.expr`${sql.id("y")} * ${2}` });
    expect(await table(result)).toEqual([
      ["b", 6, 0.5, 7, "it's", 1],
      ["a", 2, 1.5, 3, "it's", 3],
    ]);
    expect(await df.transmute({ z: (d) => d.y }).names()).toEqual(["z"]);
  });

  it("keeps what is known", () => {
    const result = df
      .arrange("x")
      .mutate({ z: (d) => d.x + 1 })
      .drop("g")
      .head(3);
    expect(result.knownRowCount).toBe(3);
    expect(result.knownFields.map(({ type }) => type.kind)).toEqual(["int32", "float64", "int64"]);
    expect(df.filter((d) => d.x > 1).knownRowCount).toBeUndefined();
    expect(df.mutate({ z: (d) => Math.log(d.x) }).knownFields).toBeUndefined();
  });

  it("gives numbers as typed arrays", async () => {
    expect(
      await df
        .head(4)
        .mutate({ big: 2n ** 60n })
        .toColumns(),
    ).toEqual({
      g: ["b", "a", null, "b"],
      x: new Float64Array([3, 1, 4, NaN]),
      y: new Float64Array([0.5, 1.5, 2.5, 3.5]),
      big: Array(4).fill(2n ** 60n),
    });
  });
});

describe("rows", () => {
  it("sorts stably, with missing values last, by a column that is later replaced", async () => {
    expect(await df.arrange(desc("x")).pull("y")).toEqual([2.5, 0.5, 1.5, 4.5, 3.5]);
    expect(await df.arrange(desc("y")).arrange("g").mutate({ g: 1 }).pull("y")).toEqual([
      4.5, 1.5, 3.5, 0.5, 2.5,
    ]);
    const stored = sql`SELECT unnest(['1', 'NaN', '2']::DOUBLE[]) AS x`;
    expect(await stored.arrange(desc("x")).pull("x")).toEqual([2, 1, NaN]);
  });

  it("slices as an array does, whether or not the length is known", async () => {
    const values = await df.pull("y");
    for (const source of [df, df.filter((d) => d.y > 0)])
      for (const ends of [[1, 3], [-2], [2, -1], [4, 2], [3, 99], [-99, 1]])
        expect(await source.slice(...ends).pull("y")).toEqual(values.slice(...ends));
    expect(await df.arrange("x").tail(2).pull("x")).toEqual([4, null]);
    expect(await df.tail(0).nrow()).toBe(0);
    expect(() => df.head(-1)).toThrow(/whole number/);
  });

  it("samples by seed alone", async () => {
    const draw = async (threads, options) => {
      const session = new Session({ threads });
      return sql.using(session)`FROM range(300000)`
        .sample(2000, options)
        .pull("range")
        .finally(() => session.close());
    };
    const drawn = await draw(1, { seed: 7 });
    expect(await draw(3, { seed: 7 })).toEqual(drawn);
    expect(new Set(drawn).size).toBe(2000);
    // Within three standard errors of a uniform sample's mean.
    expect(Math.abs(drawn.reduce((a, b) => a + b) / 2000 / 300000 - 0.5)).toBeLessThan(
      3 / Math.sqrt(12 * 2000),
    );
    expect((await draw(1, { seed: 8 })).filter((value) => drawn.includes(value)).length).toBeLessThan(50);
    expect(new Set(await df.sample(200, { replace: true }).pull("y")).size).toBe(5);
    expect(await df.groupBy("g").sample(1).nrow()).toBe(3);
  });

  it("keeps a computed result without running its steps again", async () => {
    let calls = 0;
    const kept = await df
      .arrange(desc("y"))
      .mutate({ n: () => calls++ })
      .compute();
    expect(await kept.filter((d) => d.n > 2).pull("y")).toEqual([1.5, 0.5]);
    expect([await kept.nrow(), kept.knownRowCount, calls]).toEqual([5, 5, 5]);
  });
});

describe("groups and windows", () => {
  it("summarizes in key order, skipping missing values", async () => {
    const result = df.groupBy("g").summarize({
      n: agg.count(),
      sum: agg.sum("x"),
      last: agg.last("x"),
      all: agg.list("y"),
      sd: agg.sd("x"),
    });
    expect(await table(result)).toEqual([
      ["a", 2, 2, 1, [1.5, 4.5], 0],
      ["b", 2, 3, null, [0.5, 3.5], null],
      [null, 1, 4, 4, [2.5], null],
    ]);
    expect(
      await table(
        df.head(0).summarize({ n: agg.count(), sum: agg.sum("y"), mean: agg.mean("y"), l: agg.list("x") }),
      ),
    ).toEqual([[0, 0, null, []]]);
  });

  it("runs a custom aggregate on each group's columns", async () => {
    const result = df.groupBy("g").summarize({
      y: (group) => group.y.join(">"),
      n: agg.count(),
      first: (group) => group.y[0] + group.g.length,
      mode: sql.expr`max(x)`,
    });
    expect(await table(result)).toEqual([
      ["a", "1.5>4.5", 2, 3.5, 1],
      ["b", "0.5>3.5", 2, 2.5, 3],
      [null, "2.5", 1, 3.5, 4],
    ]);
  });

  it("gives aggregates and windows to row functions as parameters", async () => {
    const parameters = { mean: agg.mean("y"), at: win.position() };
    const test = (d, $) => d.y > $.mean && $.at === 1;
    for (const form of [test, test.bind(null)])
      expect(await table(df.groupBy("g").filter(form, parameters))).toEqual([
        ["b", null, 3.5],
        ["a", 1, 4.5],
      ]);
    expect(
      await df
        .groupBy("g")
        .mutate({ f: agg.first("y") })
        .pull("f"),
    ).toEqual([0.5, 1.5, 2.5, 0.5, 1.5]);
    expect(await df.groupBy("g").tail(1).pull("y")).toEqual([2.5, 3.5, 4.5]);
    expect(await df.mutate({ z: win.lag("x", 1, 0.5) }).pull("z")).toEqual([0.5, 3, 1, 4, null]);
  });
});

describe("two frames", () => {
  const other = frame({ key: ["a", null, "z", "a"], y: [10, 20, 30, 40] });

  it("joins in dplyr's order", async () => {
    expect(await df.drop("x").fullJoin(other, { g: "key" }).toRows()).toEqual(
      [
        ["b", 0.5, null],
        ["a", 1.5, 10],
        ["a", 1.5, 40],
        [null, 2.5, 20],
        ["b", 3.5, null],
        ["a", 4.5, 10],
        ["a", 4.5, 40],
        ["z", null, 30],
      ].map(([g, y_x, y_y]) => ({ g, y_x, y_y })),
    );
    expect(await df.semiJoin(other, { g: "key" }, { missing: "never" }).pull("y")).toEqual([1.5, 4.5]);
    expect(() => df.innerJoin(other, { x: "key" })).toThrow(/int32 and string cannot be combined/);
    expect(() => df.select("g").innerJoin(other)).toThrow(/no column in common to be joined by/);
    expect(() => df.leftJoin(other, { by: ["g"] } as never)).toThrow(/second argument, and not an option/);
  });

  it("binds rows by name, widening types without changing values", async () => {
    const factor = (level) => fromValues([level], { kind: "factor", levels: [level] });
    const bound = frame({ a: new Float32Array([0.01]), f: factor("z"), n: [null] }).bindRows(
      frame({ n: ["t"], a: [0.25], f: factor("y"), b: [[1]] }),
    );
    expect(await table(bound)).toEqual([
      [0.01, "z", null, null],
      [0.25, "y", "t", [1]],
    ]);
    expect(bound.knownFields[1].type.levels).toEqual(["z", "y"]);
    await expect(
      frame({ a: [2n ** 53n + 1n] })
        .bindRows(frame({ a: [0.5] }))
        .toRows(),
    ).rejects.toThrow(/would be rounded/);
  });

  it("binds columns of one length", async () => {
    expect(await table(df.arrange(desc("y")).select("y").head(4).bindCols(other.select("key")))).toEqual([
      [4.5, "a"],
      [3.5, null],
      [2.5, "z"],
      [1.5, "a"],
    ]);
    await expect(
      df
        .filter((d) => d.y > 0)
        .bindCols(other.select("key"))
        .toRows(),
    ).rejects.toThrow(/5 and 4 rows/);
  });
});

describe("reshaping", () => {
  it("pivots there and back", async () => {
    const wide = frame({ id: [2, 1], b: [1, null], a: [0.5, 2] });
    const long = wide.pivotLonger(["b", "a"], { dropMissing: true });
    expect(await table(long)).toEqual([
      [2, "b", 1],
      [2, "a", 0.5],
      [1, "a", 2],
    ]);
    expect(await long.pivotWider({ namesFrom: "name", valuesFrom: "value" }).toRows()).toEqual(
      await wide.toRows(),
    );
    await expect(df.drop("x").pivotWider({ namesFrom: "g", valuesFrom: "y" }).toRows()).rejects.toThrow(
      /several rows/,
    );
  });

  it("unnests lists in step, and unpacks structs", async () => {
    const nested = frame({
      id: [1, 2, 3],
      a: [["x", "y"], [], null],
      b: [[{ n: 1 }, { n: 2 }], [], [{ n: 3 }]],
    });
    expect(await table(nested.unnest(["a", "b"]).unpack("b"))).toEqual([
      [1, "x", 1],
      [1, "y", 2],
      [3, null, 3],
    ]);
    expect(await nested.unnest("a", { keepEmpty: true }).pull("id")).toEqual([1, 1, 2, 3]);
    await expect(
      frame({ a: [[1, 2]], b: [[1]] })
        .unnest(["a", "b"])
        .toRows(),
    ).rejects.toThrow(/differ in length/);
  });
});

describe("awkward names", () => {
  const names = [
    "a",
    "A",
    "a_1",
    "",
    'q"x',
    "__proto__",
    "rowid",
    "__order0__",
    "x",
    "position",
    "item",
    "c0",
  ];
  const odd = frame(new Map(names.map((name, i) => [name, [i, i + 100]])));
  const same = {
    filter: (f) => f.filter((d) => d.A > d.a),
    fallback: (f) => f.filter((d) => Object.keys(d).length === names.length),
    mutate: (f) => f.mutate({ A: (d) => d.A, a: (d) => [d.a].pop() }),
    arrange: (f) => f.arrange(desc("a")).arrange("A"),
    distinct: (f) => f.distinct(),
    slice: (f) =>
      f
        .subset({ rows: [1, 0] })
        .subset({ rows: [1, 0] })
        .tail(2)
        .head(2)
        .sample(2)
        .arrange(""),
    groups: (f) =>
      f
        .groupBy(...names)
        .count()
        .drop("n")
        .groupBy("A")
        .head(1),
    joins: (f) => f.fullJoin(f).innerJoin(f.select("A"), "A").semiJoin(f),
    sets: (f) => f.union(f).intersect(f),
    bind: (f) => f.head(0).bindRows(f.select("a").bindCols(f.drop("a"))),
    pivot: (f) => f.pivotLonger(names.slice(1)).pivotWider({ namesFrom: "name", valuesFrom: "value" }),
    sql: (f) => sql`FROM ${f}`,
    compute: (f) => f.compute(),
  };
  it.each(Object.keys(same))("survive %s", async (verb) => {
    const rows = await (await same[verb](odd)).toRows();
    expect(rows.map(Object.entries)).toEqual(
      [0, 100].map((base) => names.map((name, i) => [name, base + i])),
    );
  });
});

describe("order on many threads", () => {
  it("holds through verbs that DuckDB runs in parallel", async () => {
    const session = new Session({ threads: 4 });
    const count = 400_000;
    const source = await sql.using(
      session,
    )`SELECT range::INTEGER AS i, (range % 97)::INTEGER AS k FROM range(${count})`.compute();
    const keys = [...Array(97).keys()];
    const results = [
      source.filter((d, $) => $.keys.includes(d.k), { keys }),
      source.filter(sql.expr`k IN (SELECT unnest(${keys}))`),
      source.leftJoin(frame({ k: keys }, { session }), "k"),
      source.groupBy("k").mutate({ n: agg.count() }),
      source
        .head(150_000)
        .bindRows(source.slice(150_000))
        .mutate({ at: win.position() })
        .filter((d) => d.at === d.i),
      source.head(150_000).bindRows(source.slice(150_000)),
      source.mutate({ l: sql.expr`[i]` }).unnest("l").distinct(),
    ];
    for (const result of results) {
      const { i } = await result.select("i").toColumns();
      expect([i.length, i.findIndex((value, at) => value !== at)]).toEqual([count, -1]);
    }
    await session.close();
  });
});

describe("the sql tag", () => {
  it("keeps values as data and frames as tables", async () => {
    const text = "'; DROP TABLE x; --";
    expect(
      await sql`SELECT ${text} AS t, regexp_extract('a1', '\d') AS d, y FROM ${df} WHERE y > ${3} ORDER BY y DESC;`.toRows(),
    ).toEqual([
      { t: text, d: "1", y: 4.5 },
      { t: text, d: "1", y: 3.5 },
    ]);
    expect(() => sql("SELECT 1")).toThrow(/template tag/);
    expect(() => sql`SELECT '${text}'`).toThrow(/quoted already/);
    await expect(sql`SELECT ${{ a: 1 }}`.toRows()).rejects.toThrow(/cannot be used in SQL/);
  });
});
