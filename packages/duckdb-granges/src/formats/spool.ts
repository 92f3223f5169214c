// Text is parsed once, into Parquet files in the session's folder, so memory does not grow with the file.
import {
  type Batch,
  copyToParquet,
  parquetRelation,
  type Relation,
  type Session,
  sql,
  temporaryParquet,
} from "@duckomics/duckdb-frame/engine";

/** Stores one or more batches, which need not have the same columns, until the relation is unreachable. */
export async function spool(batches: AsyncIterable<Batch>, session: Session): Promise<Relation> {
  const { source } = await temporaryParquet((newFile) => writeParts(batches, newFile, session), { session });
  return parquetRelation(source);
}

async function writeParts(
  batches: AsyncIterable<Batch>,
  newFile: () => string,
  session: Session,
): Promise<void> {
  let writing: Promise<void> = Promise.resolve();
  try {
    for await (const batch of batches) {
      await writing;
      // DuckDB writes this part while the next is parsed.
      writing = session.execute(async (execution) => {
        const rows = sql`FROM ${await execution.stage(batch)}`;
        await execution.run(copyToParquet(rows, newFile(), { compression: "snappy" }));
      });
      writing.catch(() => undefined);
    }
  } finally {
    await writing;
  }
}
