import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { runProgram, useScratch } from "@duckomics/testing";
import fc from "fast-check";
import { beforeAll, expect, it } from "vitest";
import { agg, desc, frame, win } from "../../src/index.js";

const scratch = useScratch();
const pick = (values, count, seed) =>
  fc.sample(fc.constantFrom(...values), { seed, numRuns: count, unbiased: true });
const tables = {
  a: {
    id: [...Array(60).keys()],
    g: pick(["p", "q", "r", "s", null], 60, 1),
    k: pick([1, 2, 3, 4, null], 60, 2),
    x: pick([-2.5, 0, 0.25, 1, 3, 3, 8.5, 11, 20, null], 60, 3),
  },
  b: { g: pick(["q", "r", "t", null], 12, 4), k: pick([2, 3, 9, null], 12, 5), x: pick([1, 2, 3.5], 12, 6) },
};
const [a, b] = [frame(tables.a), frame(tables.b)];
const [ak, bk] = [a.select("g", "k"), b.select("g", "k")];
const shuffled = a.arrange(desc("x"));

const CASES = {
  "filter(a, x > 0 & k < 4)": a.filter((d) => d.x > 0 && d.k < 4),
  "mutate(a, x = x * 2, z = x + k)": a.mutate({ x: (d) => d.x * 2, z: (d) => d.x + d.k }),
  "transmute(a, z = coalesce(x, 0))": a.transmute({ z: (d) => d.x ?? 0 }),
  "a %>% rename(key = k) %>% relocate(x, .before = g) %>% select(-id)": a
    .rename({ k: "key" })
    .relocate("x", { before: "g" })
    .drop("id"),
  "arrange(a, desc(g), x)": a.arrange(desc("g"), "x"),
  "a %>% arrange(desc(x)) %>% distinct(g, k)": shuffled.distinct("g", "k"),
  "a %>% arrange(desc(x)) %>% slice(4:20) %>% head(12) %>% tail(5)": shuffled.slice(3, 20).head(12).tail(5),
  "count(a, g, k)": a.count("g", "k"),
  [`a %>% arrange(desc(x)) %>% group_by(g) %>% summarize(n = n(), kinds = n_distinct(k, na.rm = TRUE), sum = sum(x, na.rm = TRUE),
    mean = mean(x, na.rm = TRUE), sd = sd(k, na.rm = TRUE), var = var(x, na.rm = TRUE), median = median(x, na.rm = TRUE),
    q = unname(quantile(x, 0.3, na.rm = TRUE)), min = min(x, na.rm = TRUE), max = max(k, na.rm = TRUE), first = first(k), last = last(x),
    any = any(x < 0, na.rm = TRUE), all = all(x < 0, na.rm = TRUE), ids = paste(id, collapse = ","))`]:
    shuffled
      .mutate({ low: (d) => d.x < 0 })
      .groupBy("g")
      .summarize({
        n: agg.count(),
        kinds: agg.countDistinct("k"),
        sum: agg.sum("x"),
        mean: agg.mean("x"),
        sd: agg.sd("k"),
        var: agg.variance("x"),
        median: agg.median("x"),
        q: agg.quantile("x", 0.3),
        min: agg.min("x"),
        max: agg.max("k"),
        first: agg.first("k"),
        last: agg.last("x"),
        any: agg.any("low"),
        all: agg.all("low"),
        ids: (group) => group.id.join(),
      }),
  "a %>% group_by(g) %>% filter(x > mean(x, na.rm = TRUE))": a
    .groupBy("g")
    .filter((d, $) => d.x > $.mean, { mean: agg.mean("x") }),
  "a %>% group_by(g) %>% mutate(z = x / sd(x, na.rm = TRUE), m = median(x, na.rm = TRUE), l = last(id))": a
    .groupBy("g")
    .mutate({ z: (d, $) => d.x / $.sd, m: agg.median("x"), l: agg.last("id") }, { sd: agg.sd("x") }),
  "a %>% group_by(g) %>% filter(row_number() <= 2)": a.groupBy("g").head(2),
  [`a %>% group_by(g) %>% mutate(n = row_number(x), r = min_rank(desc(x)), d = dense_rank(x), p = percent_rank(x),
    c = cume_dist(x), t = ntile(x, 3))`]: a.groupBy("g").mutate({
    n: win.rowNumber("x"),
    r: win.rank(desc("x")),
    d: win.denseRank("x"),
    p: win.percentRank("x"),
    c: win.cumeDist("x"),
    t: win.ntile("x", 3),
  }),
  [`a %>% arrange(desc(x)) %>% group_by(g) %>% mutate(lag = lag(k), lead = lead(x, 2, -1), sum = cumsum(k), mean = cummean(x),
    min = cummin(k), max = cummax(id))`]: shuffled.groupBy("g").mutate({
    lag: win.lag("k"),
    lead: win.lead("x", 2, -1),
    sum: win.cumsum("k"),
    mean: win.cummean("x"),
    min: win.cummin("k"),
    max: win.cummax("id"),
  }),
  ...Object.fromEntries(
    ["inner", "left", "right", "full"].map((kind) => [
      `${kind}_join(arrange(a, desc(x)), b, c("g", "k"), suffix = c("_x", "_y"))`,
      shuffled[`${kind}Join`](b, ["g", "k"]),
    ]),
  ),
  'full_join(a, b, c(k = "x"), suffix = c(".l", ".r"), na_matches = "never")': a.fullJoin(
    b,
    { k: "x" },
    { suffix: [".l", ".r"], missing: "never" },
  ),
  'semi_join(a, b, "g")': a.semiJoin(b, "g"),
  'anti_join(a, b, c("g", "k"))': a.antiJoin(bk),
  'full_join(head(a, 3), b, character(), suffix = c("_x", "_y"))': a.head(3).crossJoin(b),
  "union(a[2:3], b[1:2])": ak.union(bk),
  "intersect(a[2:3], b[1:2])": ak.intersect(bk),
  "setdiff(a[2:3], b[1:2])": ak.setdiff(bk),
  "bind_rows(b, arrange(a, desc(x)))": b.bindRows(shuffled),
  "bind_cols(b, tail(a[1], 12))": b.bindCols(a.select("id").tail(12)),
  "pivot_longer(a, c(x, k))": a.pivotLonger(["x", "k"]),
  'a %>% count(g, k) %>% arrange(n) %>% pivot_wider(names_from = k, values_from = n, names_prefix = "k", values_fill = 0)':
    a.count("g", "k").arrange("n").pivotWider({ namesFrom: "k", valuesFrom: "n", prefix: "k", fill: 0 }),
  "a %>% group_by(g) %>% summarize(x = list(x)) %>% unnest(x)": a
    .groupBy("g")
    .summarize({ x: agg.list("x") })
    .unnest("x"),
};

let answers = {};
beforeAll(async () => {
  const job = scratch("job.json");
  writeFileSync(
    job,
    JSON.stringify({ tables, cases: Object.fromEntries(Object.keys(CASES).map((code) => [code, code])) }),
  );
  answers = JSON.parse(
    await runProgram("Rscript", [fileURLToPath(new URL("dplyr.R", import.meta.url)), job]),
  );
});

it.each(Object.keys(CASES))("agrees with %s", async (code) => {
  const close = (row) =>
    Object.entries(row).map(([name, value]) => [
      name,
      typeof value === "number" ? expect.closeTo(value, 10) : value,
    ]);
  expect(answers[code].length).toBeGreaterThan(0);
  expect((await CASES[code].toRows()).map(Object.entries)).toEqual(answers[code].map(close));
});
