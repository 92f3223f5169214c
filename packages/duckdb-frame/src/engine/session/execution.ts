import { type Budget, checkOptions, invalid, type RunOptions, removePaths } from "@duckomics/core";
import { type Batch, concatBatches, fieldsOfBatch } from "../columns/column.js";
import type { NamedType } from "../columns/data-type.js";
import type { Connection } from "../driver/database.js";
import { explainParquetError } from "../files/damage.js";
import { id, joinSql, Sql, sql, typeName } from "../sql/nodes.js";
import { confirmed } from "./confirmed.js";
import { watch } from "./watch.js";
import { explainWidth } from "./wide-tables.js";

export interface StreamOptions {
  /** About how many rows a batch has, in steps of 2,048. */
  batchRows?: number;
}

export const checkStreamOptions = checkOptions<StreamOptions>()("batchRows");

/** A table in the session's own database, which spills to its temporary folder. */
export interface StagedTable extends AsyncDisposable {
  readonly name: Sql;
  /** Adds rows, whose columns must have the table's types. The table keeps their order. */
  append(batch: Batch): Promise<void>;
  drop(): Promise<void>;
}

/** Throws if a source changed. The quick form runs before every batch, so it may only sample. */
export type SourceCheck = (depth: "quick" | "thorough") => void;

/** @internal What a runner needs from its session. */
export interface StatementHost {
  connect(): Promise<Connection>;
  run(statement: Sql): Promise<void>;
  tempPath(suffix: string): string;
  budget(): Budget;
}

/** A statement with work that follows it whenever it is `run`. */
export class FinishedSql extends Sql {
  readonly finish: (runner: StatementRunner, options: RunOptions) => Promise<void>;

  constructor(statement: Sql, finish: FinishedSql["finish"]) {
    super(statement.node);
    this.finish = finish;
  }
}

const BATCH_ROWS = 65_536;
let tablesCreated = 0;

/**
 * The base of `Execution`: runs statements, and owns the tables, files and source checks that they share.
 * Each statement has a connection of its own, so they may overlap, except inside `transaction`.
 */
export abstract class StatementRunner implements AsyncDisposable {
  readonly options: RunOptions;
  readonly #host: StatementHost;
  readonly #results = new Map<object, Promise<unknown>>();
  readonly #checks: SourceCheck[] = [];
  readonly #slowChecks: (() => Promise<void>)[] = [];
  readonly #cleanups: (() => unknown)[] = [];
  readonly #parquetRead = new Set<string>();
  #columns = 0;
  #pinned?: Connection;

  /** @internal */
  constructor(host: StatementHost, options: RunOptions) {
    this.#host = host;
    this.options = options;
  }

  /** Does the work the first time that this execution meets `key`, and gives that result ever after. */
  once<T>(key: object, work: () => Promise<T>): Promise<T> {
    if (!this.#results.has(key)) this.#results.set(key, work());
    return this.#results.get(key) as Promise<T>;
  }

  /** Runs the check now, and again before any result is handed over. */
  guard(check: SourceCheck): void {
    check("thorough");
    this.#checks.push(check);
  }

  /** Runs the checks of `guard`, for work that reads a source without DuckDB. */
  checkSources(depth: "quick" | "thorough"): void {
    this.#verify(depth, this.options);
  }

  /** For a source on a network: runs the check after each statement, before its rows are handed over. */
  guardRemote(check: () => Promise<void>): void {
    this.#slowChecks.push(check);
  }

  /** Says which Parquet file or folder to name if DuckDB fails to decode one. */
  readsParquet(place: string): void {
    this.#parquetRead.add(place);
  }

  /** Says how wide a table the work has, for the message if DuckDB runs out of memory. */
  holdsColumns(count: number): void {
    this.#columns = Math.max(this.#columns, count);
  }

  onClose(cleanup: () => unknown): void {
    this.#cleanups.push(cleanup);
  }

  /** A new path in the session's folder, for a file or a folder that lasts for this execution. */
  tempPath(suffix = ""): string {
    const path = this.#host.tempPath(suffix);
    this.onClose(() => removePaths([path]));
    return path;
  }

  /** The statement's text. */
  abstract compile(statement: Sql): Promise<string>;

  async run(statement: Sql, options: RunOptions = this.options): Promise<void> {
    const text = await this.compile(statement);
    await this.#use((connection) => connection.run(text), options);
    if (statement instanceof FinishedSql) await statement.finish(this, options);
  }

  /** The columns that a query would give, without running it. */
  async describe(query: Sql): Promise<NamedType[]> {
    const text = await this.compile(query);
    return this.#use((connection) => connection.describe(text), {});
  }

  /** The whole result. */
  async query(query: Sql, options: RunOptions = this.options): Promise<Batch> {
    const text = await this.compile(query);
    return this.#use(async (connection) => {
      const chunks: Batch[] = [];
      for await (const chunk of connection.chunks(text, options.signal)) chunks.push(chunk);
      return concatBatches(chunks);
    }, options);
  }

  /** The result in order and in bounded memory. An empty result is one empty batch, which has its types. */
  async *stream(query: Sql, overrides: RunOptions & StreamOptions = {}): AsyncGenerator<Batch> {
    const { batchRows = BATCH_ROWS, ...options } = { ...this.options, ...overrides };
    const text = await this.compile(query);
    const { connection, release } = await this.#acquire(options);
    try {
      let chunks: Batch[] = [];
      let rows = 0;
      const source = connection.chunks(text, options.signal);
      const confirm = (): Promise<void> => this.#confirm(options);
      for await (const chunk of this.#slowChecks.length > 0 ? confirmed(source, confirm) : source) {
        chunks.push(chunk);
        rows += chunk.length;
        if (rows < batchRows) continue;
        this.#verify("quick", options);
        yield concatBatches(chunks);
        chunks = [];
        rows = 0;
      }
      this.#verify("thorough", options);
      if (chunks.length > 0) yield concatBatches(chunks);
    } catch (error) {
      this.#verify("thorough", options);
      throw this.#explain(error);
    } finally {
      release();
    }
  }

  /**
   * Creates an empty table, with names that differ by more than case. The caller must dispose of it. A dropped table
   * keeps its memory while any older query still runs, unless it was `apart`, in a database of its own.
   */
  async createTable(fields: readonly NamedType[], { apart = false } = {}): Promise<StagedTable> {
    const table = `staged_${++tablesCreated}`;
    this.holdsColumns(fields.length);
    const database = apart ? table : "memory";
    const name = id(database, "main", table);
    const definitions = fields.map((field) => sql`${id(field.name)} ${typeName(field.type)}`);
    const types = await this.compile(joinSql(fields.map((field) => typeName(field.type))));
    const attach = apart ? sql`ATTACH ':memory:' AS ${id(database)}; ` : sql``;
    await this.#host.run(sql`${attach}CREATE TABLE ${name} (${joinSql(definitions)})`);
    const drop = dropper(this.#host, apart ? id(database) : name, apart);
    return {
      name,
      append: async (batch) => {
        const given = await this.compile(joinSql(batch.columns.map((column) => typeName(column.type))));
        if (given !== types) {
          throw invalid(`A batch has the types ${given}, and its table ${types}.`);
        }
        this.options.signal?.throwIfAborted();
        const connection = await this.#host.connect();
        await connection
          .append(database, table, batch)
          .catch((error) => Promise.reject(this.#explain(error)))
          .finally(() => connection.close());
      },
      drop,
      [Symbol.asyncDispose]: drop,
    };
  }

  /** Loads one batch, or one or more with the same columns, into a table that lasts for this execution. */
  async stage(source: Batch | Iterable<Batch> | AsyncIterable<Batch>): Promise<Sql> {
    let table: StagedTable | undefined;
    for await (const batch of "columns" in source ? [source] : source) {
      if (!table) {
        table = await this.createTable(fieldsOfBatch(batch));
        this.onClose(table.drop);
      }
      await table.append(batch);
    }
    if (!table) throw invalid("There is no batch to take the column types from.");
    return table.name;
  }

  /** Keeps a query's result, in its order, in a table that lasts for this execution. */
  async materialize(query: Sql, options: RunOptions = this.options): Promise<Sql> {
    const name = id("memory", "main", `staged_${++tablesCreated}`);
    this.onClose(dropper(this.#host, name));
    await this.run(sql`CREATE TABLE ${name} AS ${query}`, options);
    return name;
  }

  /** Runs the work's statements, one after another, as a transaction. Stage what they need beforehand. */
  async transaction<T>(work: () => Promise<T>): Promise<T> {
    const connection = await this.#host.connect();
    this.#pinned = connection;
    try {
      await connection.run("BEGIN");
      const result = await work();
      this.#verify("thorough", this.options);
      await connection.run("COMMIT");
      return result;
    } finally {
      this.#pinned = undefined;
      // Closing rolls back what was not committed.
      connection.close();
    }
  }

  /** Runs the cleanups, last first. One that fails does not stop the rest. */
  async close(): Promise<void> {
    const errors: unknown[] = [];
    for (const cleanup of this.#cleanups.splice(0).reverse()) {
      try {
        await cleanup();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #acquire(options: RunOptions): Promise<{ connection: Connection; release: () => void }> {
    options.signal?.throwIfAborted();
    const pinned = this.#pinned;
    const connection = pinned ?? (await this.#host.connect());
    const unwatch = await watch(connection, options);
    const release = (): void => {
      unwatch();
      if (!pinned) connection.close();
    };
    return { connection, release };
  }

  async #use<T>(work: (connection: Connection) => Promise<T>, options: RunOptions): Promise<T> {
    const { connection, release } = await this.#acquire(options);
    try {
      return await work(connection);
    } catch (error) {
      throw this.#explain(error);
    } finally {
      release();
      // After a failure too: an abort or a replaced file is the cause to report.
      this.#verify("thorough", options);
      if (this.#slowChecks.length > 0) await this.#confirm(options);
    }
  }

  #explain(error: unknown): unknown {
    return explainWidth(explainParquetError(error, this.#parquetRead), this.#columns, this.#host.budget());
  }

  async #confirm({ signal }: RunOptions): Promise<void> {
    signal?.throwIfAborted();
    for (const check of this.#slowChecks) await check();
  }

  #verify(depth: "quick" | "thorough", { signal }: RunOptions): void {
    signal?.throwIfAborted();
    for (const check of this.#checks) check(depth);
  }
}

/** Does not keep the execution alive, and never fails: a closed session has no tables left. */
function dropper(host: StatementHost, name: Sql, isDatabase = false): () => Promise<void> {
  const statement = isDatabase ? sql`DETACH DATABASE IF EXISTS ${name}` : sql`DROP TABLE IF EXISTS ${name}`;
  return () => host.run(statement).catch(() => undefined);
}
