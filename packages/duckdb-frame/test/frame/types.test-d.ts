import { agg, desc, type Frame, frame, sql, win } from "@duckomics/duckdb-frame";
import { expectTypeOf } from "vitest";

type RowOf<F> = F extends Frame<infer Row> ? Row : never;

const df = frame({ gene: ["a"], depth: new Int32Array(1), note: ["x", null], tags: [["t"]] });
expectTypeOf<RowOf<typeof df>>().toEqualTypeOf<{
  gene: string;
  depth: number;
  note: string | null;
  tags: string[];
}>();

const mutated = df.mutate(
  { deep: (d, $) => d.depth > $.min, size: (d) => d.note?.length, before: win.lag("gene") },
  { min: 1 },
);
expectTypeOf(await mutated.select("deep", "size", "before").toRows()).toEqualTypeOf<
  { deep: boolean; size: number | null; before: string | null }[]
>();
expectTypeOf(await df.rename({ gene: "id" }).drop("note", "tags").toRows()).toEqualTypeOf<
  { id: string; depth: number }[]
>();
expectTypeOf(await df.unnest("tags").pull("tags")).toEqualTypeOf<(string | null)[]>();
expectTypeOf(await df.count("gene").toRows()).toEqualTypeOf<{ gene: string; n: number }[]>();
expectTypeOf(
  await frame([{ a: 1 }])
    .bindRows(frame([{ b: "" }]))
    .toRows(),
).toEqualTypeOf<{ a: number | null; b: string | null }[]>();

const summary = df
  .groupBy("gene")
  .summarize({ n: agg.count(), all: agg.list("depth"), spread: (g) => Math.max(...g.depth) });
expectTypeOf(await summary.toRows()).toEqualTypeOf<
  { gene: string; n: number; all: number[]; spread: number }[]
>();
df.groupBy("gene").filter((d, $) => d.depth > $.mean, { mean: agg.mean("depth") });

const joined = df
  .select("gene", "depth")
  .leftJoin(frame({ id: ["a"], depth: [1], chrom: ["1"] }), { gene: "id" });
expectTypeOf(await joined.toRows()).toEqualTypeOf<
  { gene: string; depth_x: number; depth_y: number | null; chrom: string | null }[]
>();

// A later column can use an earlier one of the same call.
df.mutate({ twice: (d) => d.depth * 2 }).mutate({ more: (d) => d.twice + 1 });

// A frame whose columns are not known takes any name, and a typed frame is one too.
sql`FROM somewhere`
  .filter((d) => d.QUAL > 30)
  .select("anything")
  .arrange(desc("else"));
export const untyped: Frame = df;

// @ts-expect-error: misspelt
df.select("gen");
// @ts-expect-error: misspelt
df.filter((d) => d.dpth > 1);
// @ts-expect-error: misspelt
df.arrange(desc("dpth"));
// @ts-expect-error: misspelt
df.summarize({ mean: agg.mean("dpth") });
// @ts-expect-error: misspelt
df.mutate({ rank: win.rank(desc("dpth")) });
// @ts-expect-error: misspelt
df.rename({ gene: "a", gen: "b" });
// @ts-expect-error: misspelt
df.innerJoin(summary, "gen");
// @ts-expect-error: misspelt
df.filter((d, $) => d.depth > $.mni, { min: 1 });
// @ts-expect-error: dropped
df.drop("depth").pull("depth");
// @ts-expect-error: it may be missing
df.filter((d) => d.note.length > 0);
// @ts-expect-error: not an aggregate
df.summarize({ before: win.lag("gene") });
