import { inspect } from "node:util";
import { checkOptions, DuckomicsError, diskFull, invalid, listNames, type RunOptions } from "@duckomics/core";
import { Frame } from "@duckomics/duckdb-frame";
import {
  allOf,
  columnsOf,
  type Execution,
  freshName,
  id,
  joinSql,
  type Session,
  type Sql,
  sql,
  toFields,
  toValues,
} from "@duckomics/duckdb-frame/engine";
import type { Attachment, AttachmentOptions } from "./attachment.js";
import { retryOnConflict } from "./retry.js";
import { correctStatistics } from "./statistics.js";
import { type LakeTableName, resolveTable, type TableRef } from "./table-name.js";

/** A past state of a lake. By default, the latest. */
export interface TimeTravel {
  /** A snapshot's number. */
  version?: number;
  /** The last snapshot made at or before this time. */
  timestamp?: Date;
}

export interface CommitOptions extends RunOptions {
  /** Kept with the snapshot. */
  message?: string;
  /** Kept with the snapshot. */
  author?: string;
}

export interface Snapshot {
  version: number;
  time: Date;
  author: string | null;
  message: string | null;
  /** DuckLake's own summary. */
  changes: string;
}

export interface LakeFile {
  path: string;
  bytes: number;
  /** The file that lists which of its rows have been deleted or replaced. */
  deleteFile: string | null;
}

/** SQLite rolls back by itself when it cannot write, and often only the needless second rollback is reported. */
const SQLITE_FULL = /database or disk is full|cannot rollback - no transaction is active/;

const checkTimeTravel = checkOptions<TimeTravel>()("version", "timestamp");

/** An open lake. Its tables come as lazy frames. */
export class DuckLake implements AsyncDisposable {
  readonly session: Session;
  /** The lake's name in SQL. It has a suffix if another lake of the session had taken the alias. */
  readonly alias: string;
  readonly dataPath: string;
  /** @internal */
  readonly attachment: Attachment;
  readonly #options: AttachmentOptions;
  readonly #release: () => Promise<void>;
  #released?: Promise<void>;

  /** @internal Made by `attachDuckLake`. */
  constructor(attachment: Attachment, { alias, readOnly }: AttachmentOptions, release: () => Promise<void>) {
    this.session = attachment.session;
    this.alias = attachment.database;
    this.dataPath = attachment.dataPath;
    this.attachment = attachment;
    this.#options = { alias, readOnly };
    this.#release = release;
  }

  /** The tables' names, with the schema in front where that is not `main`. */
  async tableNames(): Promise<string[]> {
    return this.#column(sql`
      SELECT if(schema_name = 'main', '', schema_name || '.') || table_name FROM duckdb_tables()
      WHERE database_name = ${this.alias} ORDER BY 1`);
  }

  /** A table as it is now, or as it was. The frame stays at that snapshot, with rows in the order of loading. */
  async table(name: LakeTableName, when: TimeTravel = {}): Promise<Frame> {
    const table = this.resolve(name);
    const version = await this.#versionAt(checkTimeTravel(when));
    const rows = sql`${table.sql} AT (VERSION => ${version})`;
    const fields = toFields(
      await this.#existing(
        table,
        this.session.execute((run) => run.describe(sql`FROM ${rows}`)),
      ),
    );
    const column = freshName(
      "__row__",
      fields.map((field) => field.column),
    );
    const query = sql`SELECT ${joinSql(columnsOf(fields))}, rowid AS ${id(column)} FROM ${rows}`;
    return Frame.fromRelation(
      { query, fields, order: [{ column }] },
      this.session,
      `lake table ${table.label} at version ${version}`,
    );
  }

  /** Every commit, oldest first. */
  snapshots(): Promise<Frame<Snapshot>> {
    return this.#listing(sql`
      SELECT snapshot_id AS version, snapshot_time AS time, author, commit_message AS message, changes::VARCHAR AS changes
      FROM ducklake_snapshots(${this.alias}) ORDER BY version`);
  }

  /** The Parquet files that hold a table. */
  async files(name: LakeTableName, when: TimeTravel = {}): Promise<Frame<LakeFile>> {
    const table = this.resolve(name);
    const version = await this.#versionAt(checkTimeTravel(when));
    const files = this.#listing<LakeFile>(sql`
      SELECT data_file AS path, data_file_size_bytes AS bytes, delete_file AS "deleteFile"
      FROM ducklake_list_files(${this.alias}, ${table.name}, schema => ${table.schema}, snapshot_version => ${version})
      ORDER BY path`);
    return this.#existing(table, files);
  }

  /** Detaches the catalog, so that another process can open its file. Frames of the lake stop working. */
  close(): Promise<void> {
    this.#released ??= this.#release();
    return this.#released;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** @internal */
  resolve(name: LakeTableName, use: "read" | "write" = "read"): TableRef {
    if (this.#released) throw invalid("The lake is closed.");
    if (use === "write" && this.#options.readOnly) throw invalid("The lake is read-only.");
    return resolveTable(name, this.attachment, this.#options.alias ?? "lake");
  }

  /**
   * Runs the work as one transaction, again if it loses to another writer, and adds its snapshot's number.
   *
   * @internal
   */
  commit<T>(
    execution: Execution,
    table: TableRef,
    { author, message }: CommitOptions,
    work: () => Promise<T>,
  ): Promise<T & { version: number }> {
    const transact = async (): Promise<T> => {
      // DuckLake would commit on top of another writer's rows, which the work has not checked for duplicates.
      await execution.run(sql`SET SESSION ducklake_max_retry_count = 0`);
      const result = await work();
      await execution.run(sql`CALL ducklake_set_commit_message(${this.alias}, ${author}, ${message})`);
      return result;
    };
    let latest: number | undefined;
    const hasMoved = async (): Promise<boolean> => {
      const previous = latest;
      latest = await this.#versionAt({});
      return latest !== previous;
    };
    return this.attachment.enqueue(async () => {
      const last = sql`FROM ducklake_last_committed_snapshot(${this.alias})`;
      const [before] = await this.#column<number | null>(last);
      const result = await correctStatistics(this.session, table)
        .then(() => retryOnConflict(() => execution.transaction(transact), hasMoved))
        .catch((cause) =>
          Promise.reject(SQLITE_FULL.test(cause?.message) ? diskFull(table.catalog, cause) : cause),
        );
      // A new table's first bounds are right, so the commit stands if this fails. The next one tries again first.
      await correctStatistics(this.session, table).catch(() => undefined);
      const [after] = await this.#column<number | null>(last);
      // Work that changes nothing makes no snapshot.
      return { ...result, version: after === null || after === before ? await this.#versionAt({}) : after };
    });
  }

  [inspect.custom](): string {
    return `DuckLake ${this.alias} at ${this.dataPath}`;
  }

  async #versionAt({ version, timestamp }: TimeTravel): Promise<number> {
    const conditions = version === undefined ? [] : [sql`snapshot_id = ${version}`];
    if (timestamp)
      conditions.push(sql`date_trunc('millisecond', snapshot_time) <= ${timestamp}::TIMESTAMPTZ`);
    const [found] = await this.#column<number | null>(
      conditions.length === 0
        ? sql`FROM ducklake_current_snapshot(${this.alias})`
        : sql`SELECT max(snapshot_id) FROM ducklake_snapshots(${this.alias}) WHERE ${allOf(conditions)}`,
    );
    if (found !== null) return found;
    const wanted = version === undefined ? `as old as ${timestamp?.toISOString()}` : version;
    const remedy = "snapshots() lists them.";
    throw new DuckomicsError("NOT_FOUND", `The lake has no snapshot ${wanted}.`, { remedy });
  }

  async #existing<T>(table: TableRef, work: Promise<T>): Promise<T> {
    try {
      return await work;
    } catch (cause) {
      if (!/^Catalog Error/.test((cause as Error).message)) throw cause;
      const remedy = `Its tables are now ${listNames(await this.tableNames())}.`;
      const problem = `The lake has no table ${table.label} at that snapshot.`;
      throw new DuckomicsError("NOT_FOUND", problem, { remedy, cause });
    }
  }

  async #column<Value>(query: Sql): Promise<Value[]> {
    return toValues((await this.session.query(query)).columns[0]);
  }

  async #listing<Row>(query: Sql): Promise<Frame<Row>> {
    return Frame.fromBatch(await this.session.query(query), this.session);
  }
}
