import { DuckDBInstance } from "@duckdb/node-api";
import { Connection } from "./connection.js";
import { queryError } from "./query-error.js";

/** An in-memory DuckDB instance. */
export class Database {
  readonly #instance: DuckDBInstance;

  private constructor(instance: DuckDBInstance) {
    this.#instance = instance;
  }

  static async open(settings: Record<string, string>): Promise<Database> {
    try {
      return new Database(await DuckDBInstance.create(":memory:", settings));
    } catch (error) {
      throw queryError(error);
    }
  }

  async connect(): Promise<Connection> {
    return new Connection(await this.#instance.connect());
  }

  close(): void {
    this.#instance.closeSync();
  }
}
