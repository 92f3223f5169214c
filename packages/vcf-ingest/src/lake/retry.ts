import { setTimeout as sleep } from "node:timers/promises";
import { DuckomicsError } from "@duckomics/duckdb-frame/engine";

const ATTEMPTS = 8;
const FIRST_WAIT_MILLISECONDS = 50;
/** How DuckLake, PostgreSQL and SQLite say that another writer got there first. */
const CONFLICT = /transaction conflict|duplicate key|already exists|database is locked|could not serialize/i;

/** Runs the work again, from the start, for as long as it loses to another writer. */
export async function retryOnConflict<T>(work: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      const isConflict =
        error instanceof DuckomicsError &&
        ["QUERY_FAILED", "IO"].includes(error.code) &&
        CONFLICT.test(error.message);
      if (!isConflict || attempt === ATTEMPTS) throw error;
      // At random, so that the same writers do not meet again.
      await sleep(FIRST_WAIT_MILLISECONDS * 2 ** attempt * Math.random());
    }
  }
}
