import { releaseWith } from "@duckomics/core";
import { type Batch, fieldsOfBatch, sliceBatch } from "../columns/column.js";
import type { Sql } from "../sql/nodes.js";
import { deferred, type Execution, type Session } from "./session.js";

/** Up to this size, reloading for each execution costs a millisecond or two and leaves nothing behind. */
const MAX_RELOADED_CELLS = 100_000;
/** Appending blocks the event loop and leaves garbage, so a large batch goes one of DuckDB's row groups at a time. */
const STEP_ROWS = 122_880;

/**
 * A table of data in memory, for use after FROM. Its `rowid` is the row's position. The batch must not
 * change afterwards: a large one is loaded once per session, and dropped when the node is unreachable.
 */
export function memoryTable(batch: Batch): Sql {
  if (batch.length * batch.columns.length <= MAX_RELOADED_CELLS) {
    return deferred((execution) => execution.stage(batch));
  }
  const loaded = new WeakMap<Session, Promise<Sql>>();
  return deferred(({ session }) => {
    let name = loaded.get(session);
    if (!name) {
      // Shared by executions, so no one execution's signal may stop it.
      name = session.execute((execution) => load(execution, batch, loaded));
      loaded.set(session, name);
      name.catch(() => loaded.delete(session));
    }
    return name;
  });
}

async function load(execution: Execution, batch: Batch, owner: object): Promise<Sql> {
  const table = await execution.createTable(fieldsOfBatch(batch));
  releaseWith(owner, table.drop);
  for (let start = 0; start < batch.length; start += STEP_ROWS) {
    await table.append(sliceBatch(batch, start, Math.min(start + STEP_ROWS, batch.length)));
    await execution.session.executor.reclaimIfTight();
  }
  return table.name;
}
