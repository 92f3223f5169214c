// Text is parsed once, into Parquet files in the session's folder, so memory does not grow with the file.
import { rm } from "node:fs/promises";
import {
  type Batch,
  copyToParquet,
  deferred,
  openParquet,
  parquetRelation,
  type Relation,
  type Session,
  sql,
} from "@duckomics/duckdb-frame/engine";

function remove(files: readonly string[]): Promise<unknown> {
  return Promise.allSettled(files.map((file) => rm(file, { force: true })));
}

const unreachable = new FinalizationRegistry<readonly string[]>((files) => void remove(files));

/** Stores one or more batches, which need not have the same columns, until the relation is unreachable. */
export async function spool(batches: AsyncIterable<Batch>, session: Session): Promise<Relation> {
  const files: string[] = [];
  let writing: Promise<void> = Promise.resolve();
  try {
    for await (const batch of batches) {
      await writing;
      const file = session.tempPath(".parquet");
      files.push(file);
      // DuckDB writes this part while the next is parsed.
      writing = session.execute(async (execution) => {
        const rows = sql`FROM ${await execution.stage(batch)}`;
        await execution.run(copyToParquet(rows, file, { compression: "snappy" }));
      });
      writing.catch(() => undefined);
    }
    await writing;
    const relation = parquetRelation(await openParquet(files, { session }));
    const owner = deferred(async () => relation.query);
    unreachable.register(owner, files);
    return { ...relation, query: owner };
  } catch (error) {
    await writing.catch(() => undefined);
    await remove(files);
    throw error;
  }
}
