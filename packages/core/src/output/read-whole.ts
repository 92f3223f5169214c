import { existsSync, statSync } from "node:fs";
import { DuckomicsError } from "../errors.js";
import { recoverOutput } from "./staging.js";

/**
 * Runs work that opens files or folders in several steps, and fails it if one of them is overwritten meanwhile.
 * It might otherwise pair the old list of parts with the new parts, or take the mismatch for damage.
 */
export async function readWhole<T>(paths: readonly string[], work: () => Promise<T>): Promise<T> {
  // Recovery lists a path's folder, which for each of many files in one would take quadratic time.
  for (const path of paths) if (paths.length === 1 || !existsSync(path)) await recoverOutput(path);
  const before = paths.map(creationId);
  const confirm = (): void => {
    const file = paths.find((path, i) => creationId(path) !== before[i]);
    if (file === undefined) return;
    throw new DuckomicsError("STALE_SOURCE", "it was overwritten while it was being opened.", {
      file,
      remedy: "Open it again, or run the command again.",
    });
  };
  return work().finally(confirm);
}

/** Unlike its time of change, this stays while files come and go in a folder. Inode numbers alone are used again. */
function creationId(path: string): string | undefined {
  try {
    const found = statSync(path, { bigint: true });
    if (!found.isFile() && !found.isDirectory()) return undefined;
    return `${found.ino}:${found.birthtimeNs}`;
  } catch {
    // The work says why it cannot be read.
    return undefined;
  }
}
