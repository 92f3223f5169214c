import { removePaths, removeWith } from "@duckomics/core";
import { defaultSession, type OpenOptions } from "../session/session.js";
import { guardFiles, localAccess, openParquetAt, type ParquetSource } from "./parquet-source.js";

/**
 * Opens the Parquet files that `write` makes in the session's folder, at the paths that `newFile` gives it.
 * They go when no plan or running query refers to them, when `write` fails, or when the session closes.
 */
export async function temporaryParquet<T>(
  write: (newFile: () => string) => Promise<T>,
  options: OpenOptions = {},
): Promise<{ source: ParquetSource; written: T }> {
  const { session = defaultSession(), signal } = options;
  const files: string[] = [];
  try {
    const written = await write(() => {
      const file = session.sharedPath(".parquet");
      files.push(file);
      return file;
    });
    // Every scan holds the guard, and so does each execution that has met it.
    const guard = guardFiles(files);
    removeWith(guard, files);
    return { source: await openParquetAt(localAccess(files, guard), { session, signal }), written };
  } catch (error) {
    await removePaths(files);
    throw error;
  }
}
