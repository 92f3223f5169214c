import { join } from "node:path";
import {
  checkRunOptions,
  createTempFolder,
  DuckomicsError,
  Executor,
  invalid,
  type RunOptions,
  removeTempFolder,
  runOptions,
} from "@duckomics/core";
import type { Batch } from "../columns/column.js";
import type { Connection, Database } from "../driver/database.js";
import { openDatabase } from "../driver/open-database.js";
import { compile } from "../sql/compile.js";
import { id, Sql, sql } from "../sql/nodes.js";
import { checkStreamOptions, type StatementHost, StatementRunner, type StreamOptions } from "./execution.js";
import { applyOptions, defaultSettings, type SessionOptions, type SessionSettings } from "./settings.js";

/** DuckDB keeps this much of the memory limit, whatever is reserved. */
const MIN_DUCKDB_BYTES = 2 ** 28;

/** What every opener accepts. */
export interface OpenOptions extends RunOptions {
  /** By default, the one that `configure` sets up. */
  session?: Session;
}

/**
 * One DuckDB instance, with its threads, memory limit and temporary folder. It opens on first use, runs
 * any number of queries at once, and never keeps the process alive.
 */
export class Session implements AsyncDisposable {
  /** Runs passes on this session's threads. */
  readonly executor: Executor = new Executor(() => this.#settings);
  #settings: SessionSettings;
  #database?: Promise<Database>;
  #applied?: { settings: SessionSettings; reserved: number; done: Promise<void> };
  #tempFolder?: string;
  /** For each of Spark's directories, the private folder in it. */
  readonly #sharedFolders = new Map<string, string>();
  #tempPaths = 0;
  #reserved = 0;
  #closed = false;
  readonly #host: StatementHost = {
    connect: () => this.#connect(),
    run: (statement) => this.run(statement),
    tempPath: (suffix) => this.tempPath(suffix),
    budget: () => this.#settings,
  };

  constructor(options: SessionOptions = {}) {
    this.#settings = applyOptions(defaultSettings(), options);
    this.executor.releaseFreed = () => this.#releaseFreed();
  }

  get settings(): SessionSettings {
    return this.#settings;
  }

  /** Changes settings for all work that starts from now on. Open objects stay valid. */
  configure(options: SessionOptions): void {
    const settings = applyOptions(this.#settings, options);
    if (this.#tempFolder && settings.tempDirectory !== this.#settings.tempDirectory) {
      throw invalid(
        "tempDirectory cannot change once the session is in use.",
        "Set it before the first query, or make a new Session.",
      );
    }
    this.#settings = settings;
  }

  /** Takes memory that JavaScript is about to use out of DuckDB's share of `memoryLimit`, until it is disposed of. */
  reserve(bytes: number): Disposable {
    let held = Math.ceil(bytes);
    this.#reserved += held;
    return {
      [Symbol.dispose]: () => {
        this.#reserved -= held;
        held = 0;
      },
    };
  }

  /** Starts an execution that the caller must close or dispose of. `execute` does both. */
  begin(options: RunOptions = {}): Execution {
    return new Execution(this, this.#host, runOptions(options));
  }

  /** Runs several statements that share staged tables and checks of their sources. */
  async execute<T>(work: (execution: Execution) => Promise<T>, options: RunOptions = {}): Promise<T> {
    await using execution = this.begin(options);
    options.signal?.throwIfAborted();
    return await work(execution);
  }

  run(statement: Sql, options?: RunOptions): Promise<void> {
    return this.execute((execution) => execution.run(statement), checkRunOptions(options));
  }

  query(query: Sql, options?: RunOptions): Promise<Batch> {
    return this.execute((execution) => execution.query(query), checkRunOptions(options));
  }

  async *stream(query: Sql, options: RunOptions & StreamOptions = {}): AsyncGenerator<Batch> {
    await using execution = this.begin(checkStreamOptions(options));
    yield* execution.stream(query, options);
  }

  /** A new path in the session's private folder, which goes when the session closes. */
  tempPath(suffix = ""): string {
    this.#tempFolder ??= createTempFolder(this.#settings.tempDirectory);
    return join(this.#tempFolder, `${this.#tempPaths++}${suffix}`);
  }

  /** The same, for a file that the tasks of a pass read or write. On Spark it is in a folder that the workers share. */
  sharedPath(suffix = ""): string {
    const parent = this.#settings.spark?.directory;
    if (parent === undefined) return this.tempPath(suffix);
    const folder = this.#sharedFolders.get(parent) ?? createTempFolder(parent);
    this.#sharedFolders.set(parent, folder);
    return join(folder, `${this.#tempPaths++}${suffix}`);
  }

  /** Loads an official DuckDB extension: from `extensionDirectory` if that is set, and else installing it. */
  async loadExtension(name: string): Promise<void> {
    const { extensionDirectory } = this.#settings;
    try {
      if (extensionDirectory === undefined) await this.run(sql`INSTALL ${id(name)}`);
      await this.run(sql`LOAD ${id(name)}`);
    } catch (cause) {
      const problem = `DuckDB's ${name} extension is not available (${(cause as Error).message.split("\n")[0]}).`;
      throw new DuckomicsError("UNSUPPORTED", problem, {
        remedy: "Allow its download, or point DUCKOMICS_EXTENSION_DIRECTORY at a folder that holds it.",
        cause,
      });
    }
  }

  /** Frees the session's memory, threads and temporary files. Running work fails, and its objects stop working. */
  async close(): Promise<void> {
    this.#closed = true;
    const database = await this.#database?.catch(() => undefined);
    this.#database = undefined;
    await database?.close();
    await this.executor.close();
    if (this.#tempFolder) removeTempFolder(this.#tempFolder);
    for (const folder of this.#sharedFolders.values()) removeTempFolder(folder);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #connect(): Promise<Connection> {
    if (this.#closed) throw invalid("The session is closed.");
    this.#database ??= openDatabase({
      threads: String(this.#settings.threads),
      temp_directory: this.tempPath("-spill"),
      // Grouping by a gene or a cell then indexes an array, which halves the time of a grouped sum.
      perfect_ht_threshold: "20",
      // The system already caches local files, and a second copy would fill the memory limit.
      enable_external_file_cache: "false",
      autoinstall_known_extensions: "false",
    });
    const connection = await (await this.#database).connect();
    const [settings, reserved] = [this.#settings, this.#reserved];
    if (this.#applied?.settings !== settings || this.#applied.reserved !== reserved)
      this.#applied = { settings, reserved, done: this.#apply(connection, settings, reserved) };
    await this.#applied.done;
    return connection;
  }

  /** glibc keeps hundreds of megabytes of freed arrays until `malloc_trim`, which DuckDB calls when its limit is set. */
  async #releaseFreed(): Promise<void> {
    if (!this.#database) return;
    const [settings, reserved] = [this.#settings, this.#reserved];
    // It fails if a query that is running holds more for the moment, and the limit then stays as it is.
    await this.run(sql`SET GLOBAL memory_limit = ${duckdbShare(settings, reserved)}`).catch(() => undefined);
    // It may have overwritten a newer limit.
    if (this.#settings !== settings || this.#reserved !== reserved) this.#applied = undefined;
  }

  async #apply(connection: Connection, settings: SessionSettings, reserved: number): Promise<void> {
    const statements = sql`
    SET GLOBAL threads = ${settings.threads};
    SET GLOBAL memory_limit = ${duckdbShare(settings, reserved)};
    SET GLOBAL extension_directory = ${settings.extensionDirectory ?? ""};
    SET GLOBAL TimeZone = 'UTC'`;
    await connection.run(await this.begin().compile(statements));
  }
}

function duckdbShare({ memoryLimit }: SessionSettings, reserved: number): string {
  return `${Math.max(memoryLimit - reserved, Math.min(memoryLimit, MIN_DUCKDB_BYTES))}B`;
}

/** One piece of work on a session: the statements behind one result, and what they need while they run. */
export class Execution extends StatementRunner {
  readonly session: Session;

  /** @internal Made by `Session.execute` and `Session.begin`. */
  constructor(session: Session, host: StatementHost, options: RunOptions) {
    super(host, options);
    this.session = session;
  }

  compile(statement: Sql): Promise<string> {
    return compile(statement, (node) => this.once(node, () => (node as DeferredSql).resolve(this)));
  }
}

class DeferredSql extends Sql {
  readonly resolve: (execution: Execution) => Promise<Sql>;

  constructor(resolve: (execution: Execution) => Promise<Sql>) {
    super({ kind: "deferred" });
    this.resolve = resolve;
  }
}

/**
 * SQL that needs work before it can be written, such as loading a table or checking a file. `resolve` runs
 * once in each execution that meets the node, which is what lets plans be built synchronously.
 */
export function deferred(resolve: (execution: Execution) => Promise<Sql>): Sql {
  return new DeferredSql(resolve);
}

let shared: Session | undefined;

export function defaultSession(): Session {
  shared ??= new Session();
  return shared;
}

/**
 * Changes the default session.
 *
 * @example
 * configure({ threads: 4, memoryLimit: "2GB" });
 */
export function configure(options: SessionOptions): void {
  defaultSession().configure(options);
}

/** Only the options that every opener takes, to pass on to one that would refuse the others. */
export function openOptions(options: OpenOptions = {}): OpenOptions {
  return { ...runOptions(options), session: options.session };
}

/** The options with their session filled in, for code in core, which knows no default one. */
export function withSession<Options extends OpenOptions>(options: Options): Options & { session: Session } {
  return { ...options, session: options.session ?? defaultSession() };
}
