// A writer's files exist before its commit. A marker in the data path lets a later writer remove them if it never came.
import { DuckomicsError, newOwnerTag } from "@duckomics/core";
import type { Attachment } from "./attachment.js";
import { isS3 } from "./data-files.js";
import { removeFiles, writeNote } from "./data-store.js";
import {
  clearDeadWrites,
  HEARTBEAT_MILLISECONDS,
  identityOf,
  MAX_SILENCE_MILLISECONDS,
  type Marker,
  markerPrefix,
} from "./dead-writes.js";
import type { TableRef } from "./table-name.js";

export type WriteStatus = "committed" | "unregistered" | "unknown";

export interface PendingWrite {
  /** Whether the catalog may have the files, once the write has failed with this error. */
  statusAfter(error: unknown, signal?: AbortSignal): WriteStatus;
  /** Records which files of a load have been written. */
  written(files: readonly string[]): Promise<void>;
  /** Wraps the work of the transaction, in which DuckLake may write files of its own. */
  transaction<T>(work: () => Promise<T>): () => Promise<T>;
  /** It never fails: a later writer tidies up. */
  end(status: WriteStatus): Promise<void>;
}

/** Call before anything is written. `output` is where a load's files will be. */
export async function markPendingWrite(
  lake: Attachment,
  table: TableRef,
  output?: string,
): Promise<PendingWrite> {
  const path = markerPrefix(lake) + newOwnerTag();
  let marker: Marker = { output, table: [table.schema, table.name], seen: Date.now() };
  let status: WriteStatus = "unregistered";
  let saving = Promise.resolve();
  const save = (changes: Partial<Marker>): Promise<void> => {
    saving = saving
      .catch(() => undefined)
      .then(async () => {
        // After such a pause, another machine may take this writer for dead at any moment.
        if (Date.now() - marker.seen > MAX_SILENCE_MILLISECONDS / 2)
          throw new DuckomicsError(
            "STALE_SOURCE",
            "The write was suspended for days, so its files may have been cleared away.",
            {
              remedy: "Run it again.",
            },
          );
        const next = { ...marker, ...changes, seen: Date.now() };
        await writeNote(lake, path, JSON.stringify(next));
        marker = next;
      });
    return saving;
  };
  const undecided = await clearDeadWrites(lake);
  await save({});
  const heartbeat = setInterval(() => save({}).catch(() => undefined), HEARTBEAT_MILLISECONDS).unref();
  return {
    // An abort stops a commit only before it is sent.
    statusAfter: (error, signal) => (error === signal?.reason ? "unregistered" : status),
    async written([file]) {
      if (output !== undefined && !isS3(output)) await save({ file, identity: await identityOf(output) });
    },
    transaction: (work) => async () => {
      status = "unregistered";
      await save({ began: marker.began ?? Date.now() });
      const result = await work();
      await save({});
      // A commit that reports a failure may still have gone through.
      status = "unknown";
      return result;
    },
    async end(outcome) {
      clearInterval(heartbeat);
      await saving.catch(() => undefined);
      await (outcome === "unknown" ? save({ isGivenUp: true }) : removeFiles(lake, [path])).catch(
        () => undefined,
      );
      if (outcome === "committed" && undecided.length > 0) await clearDeadWrites(lake, undecided);
    },
  };
}
