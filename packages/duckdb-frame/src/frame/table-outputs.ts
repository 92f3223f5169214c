import { totalmem } from "node:os";
import { inspect } from "node:util";
import {
  checkOptions,
  checkRunOptions,
  DuckomicsError,
  formatBytes,
  type RunOptions,
  runOptions,
  type WriteOptions,
  writeAtomically,
  writeChunks,
} from "@duckomics/core";
import type * as Arrow from "apache-arrow";
import {
  type Batch,
  type Column,
  checkStreamOptions,
  countRows,
  type DataType,
  decimalDigits,
  type Execution,
  isNumeric,
  mapLeaves,
  type NamedType,
  orderedQuery,
  type Relation,
  type Session,
  type StreamOptions,
  sliceBatch,
  sql,
  storageOf,
  toArrowBatches,
  toArrowTable,
  toRows,
  toTypedArray,
  toValues,
} from "../engine/index.js";
import type { Prudence } from "../fallback/prudence.js";
import { describeSteps, recordRelation } from "../plan/explain.js";
import { namedTypes, type Plan, projection, Run, withSortKeys } from "../plan/plan.js";
import { castFields } from "../plan/project.js";
import { FLOAT64, PENDING, STRING } from "../plan/types.js";
import { counted, formatTable, listFields, type TableFormat } from "../print/format-table.js";
import { select } from "../verbs/columns.js";
import { checkCount, head } from "../verbs/rows.js";
import { delimitedText, type WriteDelimitedOptions } from "../write/delimited.js";
import { jsonLines, type WriteJsonOptions } from "../write/json.js";
import { type FrameParquetOptions, writeParquet } from "../write/parquet.js";
import type { ColumnsOf, NameOf } from "./row-types.js";

/** The runs that `toRelation` shares within an execution, so that a fallback under two frames runs once. */
const SHARED_RUNS: Record<Prudence, object> = { lavish: {}, thrifty: {}, stingy: {} };

export interface PrintOptions extends TableFormat, RunOptions {
  /** By default 10. */
  rows?: number;
}

const checkPrintOptions = checkOptions<PrintOptions>()("rows", "width", "cellWidth", "digits", "types");

const checkParquetOptions = checkOptions<FrameParquetOptions>()(
  "partitionBy",
  "overwrite",
  "compression",
  "rowGroupSize",
  "metadata",
);

const checkDelimitedOptions = checkOptions<WriteDelimitedOptions>()(
  "header",
  "missing",
  "escapeFormulas",
  "overwrite",
);

const checkJsonOptions = checkOptions<WriteJsonOptions>()("lines", "overwrite");

/** The methods of a frame that run its plan. `Frame` adds the verbs. */
export abstract class TableOutputs<Row> {
  readonly session: Session;
  readonly prudence: Prudence;
  /** @internal */
  readonly plan: Plan;

  /** @internal */
  constructor(plan: Plan, session: Session, prudence: Prudence = "lavish") {
    this.plan = plan;
    this.session = session;
    this.prudence = prudence;
  }

  /** The columns, where they are known without reading data. */
  get knownFields(): readonly NamedType[] | undefined {
    const { fields } = this.plan;
    return !fields || fields.some(({ type }) => type === PENDING) ? undefined : namedTypes(fields);
  }

  /** The number of rows, where it is known without reading data. */
  get knownRowCount(): number | undefined {
    return this.plan.rowCount;
  }

  /** The frame as SQL, valid for as long as the execution lasts. */
  async toRelation(execution: Execution): Promise<Relation> {
    const { prudence } = this;
    const run = await execution.once(SHARED_RUNS[prudence], async () => new Run(execution, prudence));
    return run.open(this.plan);
  }

  /** The columns' names and types. Finding the type of a fallback's result means running it. */
  async fields(options?: RunOptions): Promise<readonly NamedType[]> {
    checkRunOptions(options);
    return this.knownFields ?? this.#inspect(false, options, async ({ fields }) => namedTypes(fields));
  }

  /** The columns' names. */
  async names(options?: RunOptions): Promise<NameOf<Row>[]> {
    checkRunOptions(options);
    const fields =
      this.plan.fields ?? (await this.#inspect(true, options, async (relation) => relation.fields));
    return fields.map(({ name }) => name as NameOf<Row>);
  }

  nrow(options?: RunOptions): Promise<number> {
    return this.#inspect(false, options, (relation, run) => countRows(run.execution, relation));
  }

  /** All the rows, as the engine's columns. */
  toBatch(options?: RunOptions): Promise<Batch> {
    return this.#collect(this.plan, options);
  }

  /** All the rows as objects, with null for a missing value. */
  async toRows(options?: RunOptions): Promise<Row[]> {
    return toRows(await this.toBatch(options));
  }

  /** All the columns: numbers in typed arrays, with NaN for a missing one, and all else in arrays. */
  async toColumns(options?: RunOptions): Promise<ColumnsOf<Row>> {
    const { names, columns } = await this.toBatch(options);
    return Object.fromEntries(names.map((name, i) => [name, arrayOf(columns[i])])) as ColumnsOf<Row>;
  }

  /** One column as an array, with null for a missing value. */
  async pull<Name extends NameOf<Row>>(name: Name, options?: RunOptions): Promise<Row[Name][]> {
    return toValues((await this.#collect(select(this.plan, [name]), options)).columns[0]);
  }

  /** The rows in order and in bounded memory, as the engine's columns. No rows give one empty batch. */
  batches(options?: RunOptions & StreamOptions): AsyncGenerator<Batch> {
    return this.#stream(this.plan, options);
  }

  /** The rows one by one, in bounded memory. */
  async *rows(options?: RunOptions): AsyncGenerator<Row> {
    for await (const batch of this.batches({ batchRows: 2048, ...options })) yield* toRows<Row>(batch);
  }

  /**
   * The steps, each marked with where it runs, and DuckDB's plan for the last query. A step that runs in
   * JavaScript is marked "fallback", with the reason.
   */
  explain(options?: RunOptions): Promise<string> {
    return this.#inspect(true, options, async (relation, run) => {
      const steps = describeSteps(this.plan, run.notes);
      // After a fallback, DuckDB would only describe the empty table that stands for its rows.
      if (run.notes.size > 0) return steps;
      const { columns } = await run.execution.query(sql`EXPLAIN ${orderedQuery(relation)}`);
      return `${steps}\n\n${toValues(columns[1]).join("\n")}`;
    });
  }

  /** The query that gives the rows. Data in memory, and rows from a fallback, appear as temporary tables. */
  toSQL(options?: RunOptions): Promise<string> {
    return this.#inspect(true, options, (relation, run) => run.execution.compile(orderedQuery(relation)));
  }

  /** All the rows as an apache-arrow table. */
  toArrow(options?: RunOptions): Promise<Arrow.Table> {
    return toArrowTable(this.#stream(forArrow(this.plan), options));
  }

  /** The rows as apache-arrow record batches, in order and in bounded memory. */
  arrowBatches(options?: RunOptions & StreamOptions): AsyncGenerator<Arrow.RecordBatch> {
    return toArrowBatches(this.#stream(forArrow(this.plan), options));
  }

  /** Writes a Parquet file or, with `partitionBy`, a Hive folder. */
  async writeParquet(path: string, options: FrameParquetOptions<NameOf<Row>> = {}): Promise<void> {
    return this.session.execute((execution) => {
      // Partitions are sorted by their values first, so their rows need keys.
      const open = (): Promise<Relation> =>
        this.open(execution).then((rows) => (options.partitionBy === undefined ? rows : withSortKeys(rows)));
      return writeParquet(execution, open, path, options);
    }, checkParquetOptions(options));
  }

  async writeCSV(path: string, options: WriteDelimitedOptions = {}): Promise<void> {
    return this.#writeText(path, checkDelimitedOptions(options), (execution, relation) =>
      delimitedText(execution, relation, ",", options),
    );
  }

  async writeTSV(path: string, options: WriteDelimitedOptions = {}): Promise<void> {
    return this.#writeText(path, checkDelimitedOptions(options), (execution, relation) =>
      delimitedText(execution, relation, "\t", options),
    );
  }

  /** Writes an array of objects, or one object a line. */
  async writeJSON(path: string, options: WriteJsonOptions = {}): Promise<void> {
    const { lines = /\.(ndjson|jsonl)(\.gz)?$/i.test(path) } = checkJsonOptions(options);
    return this.#writeText(path, options, (execution, relation) => jsonLines(execution, relation, lines));
  }

  /** The first rows as a table for people. It does not count the rows that it does not show. */
  async format(options: PrintOptions = {}): Promise<string> {
    const {
      rows = 10,
      width = process.stdout.columns ?? 100,
      cellWidth = 32,
      digits = 6,
      types,
    } = checkPrintOptions(options);
    const batch = await this.#collect(head(this.plan, checkCount("rows", rows) + 1), runOptions(options));
    const hasMore = batch.length > rows;
    const total = hasMore ? this.knownRowCount : batch.length;
    const lines = [
      `# Frame: ${counted(total, "row")} × ${counted(batch.names.length, "column")}`,
      formatTable(hasMore ? sliceBatch(batch, 0, rows) : batch, { width, cellWidth, digits, types }),
      hasMore ? `# ${total === undefined ? "more rows" : counted(total - rows, "more row")}` : "",
    ];
    return lines.filter((line) => line !== "").join("\n");
  }

  /** Prints the first rows to standard output. */
  async print(options?: PrintOptions): Promise<void> {
    console.log(await this.format(options));
  }

  /** What is known of the frame without reading data. */
  toString(): string {
    const { fields, rowCount } = this.plan;
    const shape = `${counted(rowCount, "row")} × ${counted(fields?.length, "column")}`;
    return `Frame (lazy, ${shape})${fields?.length ? ` { ${listFields(fields)} }` : ""}`;
  }

  [inspect.custom](): string {
    return this.toString();
  }

  /** Opens a plan for work that reads all its columns. */
  protected async open(execution: Execution, plan = this.plan): Promise<Relation> {
    const run = new Run(execution, this.prudence);
    run.want(plan, undefined);
    const relation = await run.openUnkeyed(plan);
    execution.holdsColumns(relation.fields.length);
    await recordRelation(run, plan, relation);
    return relation;
  }

  async #collect(plan: Plan, options?: RunOptions): Promise<Batch> {
    checkRunOptions(options);
    if (plan.collect) return this.session.execute(plan.collect, options);
    return this.session.execute(async (execution) => {
      const relation = await this.open(execution, plan);
      checkCollectable(relation);
      return named(await execution.query(orderedQuery(relation)), relation);
    }, options);
  }

  async *#stream(plan: Plan, options: RunOptions & StreamOptions = {}): AsyncGenerator<Batch> {
    await using execution = this.session.begin(checkStreamOptions(options));
    const relation = await this.open(execution, plan);
    for await (const batch of execution.stream(orderedQuery(relation), options)) yield named(batch, relation);
  }

  /** Writes atomically, and with gzip if the path ends in `.gz`. */
  #writeText(
    path: string,
    options: WriteOptions & RunOptions,
    chunks: (execution: Execution, relation: Relation) => AsyncIterable<Uint8Array | string>,
  ): Promise<void> {
    const { overwrite, signal } = options;
    return writeAtomically(path, { kind: "file", overwrite, signal }, (file) =>
      this.session.execute(
        async (execution) => writeChunks(chunks(execution, await this.open(execution)), file, path),
        options,
      ),
    );
  }

  /** Opens the plan for work that reads no column's values. A dry run calls no function of the user's either. */
  async #inspect<T>(
    dry: boolean,
    options: RunOptions | undefined,
    work: (relation: Relation, run: Run) => Promise<T>,
  ): Promise<T> {
    checkRunOptions(options);
    return this.session.execute(async (execution) => {
      const run = new Run(execution, this.prudence, dry);
      run.want(this.plan, []);
      return work(await run.openUnkeyed(this.plan), run);
    }, options);
  }
}

/** Refuses, before any sort, a result larger than the machine's memory. `memoryLimit` does not bound results. */
function checkCollectable({ fields, rowCount = 0 }: Relation): void {
  const minBytes =
    rowCount * fields.reduce((sum, { type }) => sum + (storageOf(type)?.BYTES_PER_ELEMENT ?? 1), 0);
  if (minBytes <= totalmem()) return;
  const problem = `${rowCount} rows need at least ${formatBytes(minBytes)}, which is more memory than this machine has.`;
  throw new DuckomicsError("LIMIT_EXCEEDED", problem, {
    remedy: "Filter or summarize them first, or loop over batches().",
  });
}

/** A result under the frame's own names and types, which SQL cannot always carry. */
function named({ length, columns }: Batch, { fields }: Relation): Batch {
  return {
    length,
    names: fields.map(({ name }) => name),
    columns: fields.map(({ type }, i) => ({ ...columns[i], type })),
  };
}

function arrayOf(column: Column): ArrayLike<unknown> {
  try {
    return isNumeric(column.type) ? toTypedArray(column) : toValues(column);
  } catch (error) {
    // Integers past 2^53 fit no typed array of numbers, and come as bigints.
    if (error instanceof DuckomicsError && error.code === "LIMIT_EXCEEDED") return toValues(column);
    throw error;
  }
}

/** A DECIMAL that a double holds becomes one. The other types that the engine only boxes become text. */
function forArrow(plan: Plan): Plan {
  const toArrowLeaf = (leaf: DataType): DataType => {
    if (leaf.kind !== "other") return leaf;
    return (decimalDigits(leaf)?.precision ?? Infinity) <= 15 ? FLOAT64 : STRING;
  };
  const arrowType = (type: DataType): DataType => (type === PENDING ? type : mapLeaves(type, toArrowLeaf));
  return projection("to Arrow", plan, undefined, (relation) => {
    const wanted = relation.fields.map(({ name, type }) => ({ name, type: arrowType(type) }));
    return castFields(relation, wanted);
  });
}
