import { agg, type Frame, frame, sql as frameSql, readFrame } from "@duckomics/duckdb-frame";
import { defaultSession, type Sql, sql, toFloat64 } from "@duckomics/duckdb-frame/engine";
import { type ColumnTable, op, table } from "arquero";
import { type Bench, checkAnswers } from "../harness/bench.js";
import { type Measurement, time, timeIsolated } from "../harness/measure.js";
import { frameWorkload } from "../workloads/frames.js";

/** One job in three forms. Each has its answer in the column `answer`. */
interface Pipeline {
  frame(reads: Frame, genes: Frame): Frame;
  sql(reads: Sql, genes: Sql): Sql;
  arquero(reads: ColumnTable, genes: ColumnTable): ColumnTable;
}

type Read = Record<string, number>;
type RowTest = (read: { quality: number; depth: number; sample: string }) => boolean;

const PIPELINES: Record<string, Pipeline> = {
  filter: {
    frame: (reads) =>
      reads
        .filter((d) => d.depth > 150 && d.quality < 5)
        .transmute({ id: (d) => d.id, answer: (d) => d.quality * d.depth }),
    sql: (reads) => sql`SELECT id, quality * depth AS answer FROM ${reads} WHERE depth > 150 AND quality < 5`,
    arquero: (reads) =>
      reads
        .filter((d: Read) => d.depth > 150 && d.quality < 5)
        .derive({ answer: (d: Read) => d.quality * d.depth })
        .select("id", "answer"),
  },
  group: {
    frame: (reads) =>
      reads
        .groupBy("sample")
        .summarize({ n: agg.count(), depth: agg.sum("depth"), answer: agg.mean("quality") }),
    sql: (reads) =>
      sql`SELECT sample, count(*) AS n, sum(depth)::BIGINT AS depth, avg(quality) AS answer FROM ${reads} GROUP BY sample ORDER BY sample`,
    arquero: (reads) =>
      reads
        .groupby("sample")
        .rollup({ n: op.count(), depth: op.sum("depth"), answer: op.mean("quality") })
        .orderby("sample"),
  },
  join: {
    frame: (reads, genes) =>
      reads
        .innerJoin(genes, "gene")
        .groupBy("chrom")
        .summarize({ answer: agg.sum("depth") }),
    sql: (reads, genes) =>
      sql`SELECT chrom, sum(depth)::BIGINT AS answer FROM ${reads} JOIN ${genes} USING (gene) GROUP BY chrom ORDER BY chrom`,
    arquero: (reads, genes) =>
      reads
        .select("gene", "depth")
        .join(genes, "gene")
        .groupby("chrom")
        .rollup({ answer: op.sum("depth") })
        .orderby("chrom"),
  },
};

/** Steps of a loop, each of which adds the number `i` to a frame as a row or as a column. */
const LOOPS: Record<string, (chain: Frame, i: number) => Frame> = {
  bindRows: (chain, i) => chain.bindRows(frame({ x: [i] })),
  bindCols: (chain, i) => chain.bindCols(frame({ [`c${i}`]: [i] })),
  "adding a column with a function": (chain, i) => chain.mutate({ [`c${i}`]: (d) => Number(d.x) + i }),
  "adding a column with SQL": (chain, i) => chain.mutate({ [`c${i}`]: frameSql.expr`x + ${i}` }),
};

/** Math.log1p is not translated. The result goes back to DuckDB to be summed. */
export async function numericFallback(file: string): Promise<number[]> {
  const scored = (await readFrame(file)).mutate({ score: (d) => Math.log1p(d.depth) * d.quality });
  if (!(await scored.explain()).includes("fallback")) throw new Error("The function did not fall back.");
  return (await scored.summarize({ total: agg.sum("score") }).pull("total")) as number[];
}

export default async function frames(bench: Bench): Promise<void> {
  const workload = await frameWorkload(bench);
  const larger = await frameWorkload(bench, bench.options.large ? 10 : 3);
  const scan = (file: string): Sql => sql`read_parquet(${file})`;
  const answerTo = async (query: Sql): Promise<Float64Array> => {
    const { names, columns } = await defaultSession().query(query);
    return toFloat64(columns[names.indexOf("answer")]);
  };

  await bench.section("sql", async () => {
    const [reads, genes] = await Promise.all([readFrame(workload.reads), readFrame(workload.genes)]);
    for (const [name, pipeline] of Object.entries(PIPELINES)) {
      const ours = await time(async () => (await pipeline.frame(reads, genes).toColumns()).answer, 9);
      const written = await time(() => answerTo(pipeline.sql(scan(workload.reads), scan(workload.genes))), 9);
      checkAnswers(name, ours.result, written.result);
      bench.compare(name, ours, "SQL", written, 1.2);
    }
  });

  await bench.section("closure", async () => {
    const reads = await readFrame(workload.reads);
    const min = 30;
    const limits = { depth: 150 };
    const samples = new Set(["sample1", "sample2"]);
    const isDeep = (depth: number): boolean => depth > limits.depth;
    const tests: Record<string, RowTest[]> = {
      "a variable from outside": [(d) => d.quality > min, (d) => d.quality > 30],
      "a helper and a set from outside": [
        (d) => isDeep(d.depth) && samples.has(d.sample),
        (d) => d.depth > 150 && ["sample1", "sample2"].includes(d.sample),
      ],
    };
    const count = (test: RowTest): Promise<number> => reads.filter(test as () => boolean).nrow();
    for (const [name, [closure, literal]] of Object.entries(tests)) {
      const ours = await time(async () => [await count(closure)], 9);
      const written = await time(async () => [await count(literal)], 9);
      checkAnswers(name, ours.result, written.result);
      bench.compare(`filter with ${name}`, ours, "the values written in", written, 1.1);
    }
  });

  await bench.section("arquero", async () => {
    const [reads, genes] = await Promise.all([readFrame(workload.reads), readFrame(workload.genes)]);
    // Arquero cannot read Parquet, so it starts with its tables in memory.
    const loaded = [table(await reads.toColumns()), table(await genes.toColumns())] as const;
    for (const [name, pipeline] of Object.entries(PIPELINES)) {
      const ours = await time(async () => (await pipeline.frame(reads, genes).toColumns()).answer);
      const theirs = await time(() => pipeline.arquero(...loaded).array("answer") as number[], 1);
      checkAnswers(name, ours.result, theirs.result);
      bench.compare(name, ours, "Arquero in memory", theirs, 0.2);
    }
  });

  await bench.section("chain", async () => {
    const start = (await readFrame<Read>(workload.reads)).head(1000).select("quality");
    const total = async (chain: Frame<{ quality: number }>): Promise<number[]> =>
      (await chain.summarize({ total: agg.sum("quality") }).pull("total")) as number[];
    const [before] = await total(start);
    const chainOf = async (verbs: number): Promise<Measurement<number[]>> => {
      const run = await time(() => {
        let chain = start;
        for (let i = 0; i < verbs; i += 2)
          chain = chain.mutate({ quality: (d) => d.quality + 1 }).filter((d) => d.quality > 0);
        return total(chain);
      });
      checkAnswers(`${verbs} verbs`, run.result, [before + 500 * verbs]);
      return run;
    };
    const usual = await chainOf(200);
    bench.compare("a chain of 2,000 verbs", await chainOf(2000), "one of 200", usual, 12);
  });

  await bench.section("loops", async () => {
    for (const [name, next] of Object.entries(LOOPS)) {
      const loopOf = async (steps: number): Promise<Measurement<number[]>> => {
        const run = await time(async () => {
          let chain: Frame = frame({ x: [0] });
          for (let i = 1; i <= steps; i++) chain = next(chain, i);
          return (await chain.toRows()).flatMap((row) => Object.values(row) as number[]);
        }, 1);
        checkAnswers(name, run.result, [...Array(steps + 1).keys()]);
        return run;
      };
      const usual = await loopOf(200);
      bench.compare(`${name} 2,000 times`, await loopOf(2000), "200 times", usual, 15);
    }
  });

  await bench.section("fallback", async () => {
    const peaks: number[] = [];
    for (const { reads, rows } of [workload, larger]) {
      const ours = await timeIsolated<number[]>(new URL(import.meta.url), "numericFallback", reads);
      const written = await time(
        () => answerTo(sql`SELECT sum(ln(1 + depth) * quality) AS answer FROM ${scan(reads)}`),
        1,
      );
      checkAnswers("fallback", ours.result, written.result);
      bench.compare(`numeric fallback on ${rows / 1e6} million rows`, ours, "SQL", written);
      bench.figure("its time a row", (ours.seconds / rows) * 1e9, "ns", 1e9 / 3e6);
      peaks.push(ours.peakBytes as number);
    }
    bench.figure(
      `peak memory at ${larger.rows / workload.rows} times the rows`,
      peaks[1] / peaks[0],
      "times",
      1.2,
    );
  });
}
