import { type Execution, type ParquetSource, type Sql, sql, toValues } from "@duckomics/duckdb-frame/engine";

/** Row order by an index column. The index is checked at its first use, so that opening reads no data. */
export class IndexOrder {
  readonly #index: Sql;
  readonly #source: ParquetSource;
  readonly #fault: () => Error;
  #isSound = false;

  /** `index` is a column of the source under the alias `stored`. */
  constructor(index: Sql, source: ParquetSource, fault: () => Error) {
    this.#index = sql`${index}::BIGINT`;
    this.#source = source;
    this.#fault = fault;
  }

  /** A row's 0-based position. */
  async position(execution: Execution): Promise<Sql> {
    const { scan, rowCount } = this.#source;
    if (!this.#isSound && rowCount > 0) {
      // Equal sums of hashes show that the indices are those of a range, without keeping them all.
      const check = await execution.query(
        sql`SELECT sum(hash(${this.#index})) = (SELECT sum(hash(i + 1)) FROM range(${rowCount}) AS all_rows(i))
          FROM ${scan} AS stored`,
        { signal: execution.options.signal },
      );
      if (!toValues(check.columns[0])[0]) throw this.#fault();
    }
    this.#isSound = true;
    return sql`${this.#index} - 1`;
  }
}
