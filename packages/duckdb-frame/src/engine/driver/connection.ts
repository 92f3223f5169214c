import type { DuckDBConnection, DuckDBResult } from "@duckdb/node-api";
import { DuckomicsError, invalid } from "@duckomics/core";
import type { Batch } from "../columns/column.js";
import type { NamedType } from "../columns/data-type.js";
import { fromValues } from "../columns/from-values.js";
import type { Connection, Database } from "./database.js";
import { api, duckdb } from "./library.js";
import { queryError } from "./query-error.js";
import { readVector } from "./read-vector.js";
import { fromDuckDBType } from "./types.js";
import { writeVector } from "./write-vector.js";

/** Opens a database in this process. */
export async function openLocalDatabase(settings: Record<string, string>): Promise<Database> {
  const instance = await api.DuckDBInstance.create(":memory:", settings).catch(throwQueryError);
  const connections = new Set<Connection>();
  let closed = false;
  return {
    connect: async () => {
      const connection: Connection = new LocalConnection(await instance.connect(), () =>
        connections.delete(connection),
      );
      connections.add(connection);
      if (closed) await connection.close();
      return connection;
    },
    close: async () => {
      closed = true;
      await Promise.all([...connections].map((connection) => connection.close()));
      instance.closeSync();
    },
  };
}

export class LocalConnection implements Connection {
  readonly #connection: DuckDBConnection;

  readonly #onClosed: () => void;
  #pending?: Promise<unknown>;
  #unfinished?: DuckDBResult;
  #closing?: Promise<void>;

  constructor(connection: DuckDBConnection, onClosed: () => void) {
    this.#connection = connection;
    this.#onClosed = onClosed;
  }

  async run(statement: string): Promise<void> {
    await this.#call(() => this.#connection.run(statement));
  }

  async describe(query: string): Promise<NamedType[]> {
    return fieldsOf(await this.#call(() => this.#connection.run(`SELECT * FROM (${query}\n) LIMIT 0`)));
  }

  /** Results always stream, since the bindings free a finished one only when the garbage collector happens on it. */
  async *chunks(query: string, signal?: AbortSignal): AsyncGenerator<Batch> {
    // A buffer larger than the default lets DuckDB's threads run ahead of the reader.
    await this.run("SET streaming_buffer_size = '16MB'");
    const result = await this.#call(async () => {
      this.#unfinished = await this.#connection.stream(query);
      return this.#unfinished;
    });
    const fields = fieldsOf(result);
    const names = fields.map((field) => field.name);
    yield { length: 0, names, columns: fields.map((field) => fromValues([], field.type)) };

    let next = this.#call(() => result.fetchChunk());
    try {
      for (let chunk = await next; chunk && chunk.rowCount > 0; chunk = await next) {
        next = this.#call(() => result.fetchChunk());
        const { rowCount: length, chunk: data } = chunk;
        const columns = fields.map(({ type }, i) =>
          readVector(duckdb.data_chunk_get_vector(data, i), type, length),
        );
        yield { length, names, columns };
      }
    } catch (error) {
      this.interrupt();
      throw error;
    } finally {
      await next.catch(() => undefined);
    }
    this.#unfinished = undefined;
    // The bindings end a stream that fails midway as if it were complete, and keep the message to
    // themselves. Only the result's type tells, and running the query for its error brings the message.
    if (result.returnType === api.ResultReturnType.INVALID) {
      signal?.throwIfAborted();
      await this.run(`SELECT max(hash(whole_row)) FROM (${query}\n) AS whole_row`);
      throw new DuckomicsError("QUERY_FAILED", "The query failed before its last row.");
    }
  }

  async append(database: string, table: string, batch: Batch): Promise<void> {
    const appender = await this.#call(() => this.#connection.createAppender(table, "main", database));
    try {
      const chunk = api.DuckDBDataChunk.create(batch.columns.map((_, i) => appender.columnType(i)));
      const capacity = duckdb.vector_size();
      for (let start = 0; start < batch.length; start += capacity) {
        const end = Math.min(start + capacity, batch.length);
        for (const [i, column] of batch.columns.entries()) {
          writeVector(duckdb.data_chunk_get_vector(chunk.chunk, i), column, start, end);
        }
        chunk.rowCount = end - start;
        appender.appendDataChunk(chunk);
        chunk.reset();
      }
      appender.closeSync();
    } catch (error) {
      throw queryError(error);
    }
  }

  get fraction(): number | undefined {
    if (this.#closing) return undefined;
    const { percentage } = this.#connection.progress;
    return percentage < 0 ? undefined : Math.min(1, percentage / 100);
  }

  interrupt(): void {
    if (!this.#closing) this.#connection.interrupt();
  }

  close(): Promise<void> {
    this.#closing ??= this.#release();
    return this.#closing;
  }

  async #release(): Promise<void> {
    if (this.#pending || this.#unfinished) {
      this.#connection.interrupt();
      // Repeated, since DuckDB forgets an interrupt that arrives just before a statement starts.
      const timer = setInterval(() => this.#connection.interrupt(), 20);
      await this.#pending?.catch(() => undefined);
      // A stream holds on to the database until it has been read to its end or its error.
      while ((await this.#unfinished?.fetchChunk().catch(() => undefined))?.rowCount);
      clearInterval(timer);
    }
    this.#connection.closeSync();
    this.#onClosed();
  }

  #call<T>(work: () => Promise<T>): Promise<T> {
    const checkOpen = (): void => {
      if (this.#closing) throw invalid("The session is closed.");
    };
    const pending = (async () => {
      checkOpen();
      return work()
        .catch(throwQueryError)
        .finally(() => {
          this.#pending = undefined;
          checkOpen();
        });
    })();
    this.#pending = pending;
    // A prefetch may fail while its reader is busy elsewhere, which must not count as unhandled.
    pending.catch(() => undefined);
    return pending;
  }
}

function throwQueryError(error: unknown): never {
  throw queryError(error);
}

function fieldsOf(result: DuckDBResult): NamedType[] {
  return result.columnNames().map((name, i) => ({ name, type: fromDuckDBType(result.columnType(i)) }));
}
