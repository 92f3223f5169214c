// A worker that cannot see a file, or sees another of the same name, must say so before a kernel reads it.
import { accessSync, constants, statSync } from "node:fs";
import { hostname } from "node:os";
import { DuckomicsError, systemCode } from "../../errors.js";
import type { FileStamp } from "./wire.js";

const REMEDY =
  "Put the data, and Spark's directory (--spark-directory), on storage that every worker has at the same path and may read.";

/** Adds to `files` the text of every property named `file`, at any depth. */
export function findFiles(data: unknown, files: Set<string>): Set<string> {
  if (typeof data !== "object" || data === null || ArrayBuffer.isView(data)) return files;
  const { file } = data as { file?: unknown };
  if (typeof file === "string") files.add(file);
  for (const value of Array.isArray(data) ? data : Object.values(data)) findFiles(value, files);
  return files;
}

/** A folder changes as workers write to it, so it only has to be there. */
function stampOf(file: string): FileStamp {
  accessSync(file, constants.R_OK);
  const stats = statSync(file);
  if (stats.isDirectory()) return { file, size: 0, modified: 0 };
  return { file, size: stats.size, modified: Math.floor(stats.mtimeMs / 1000) };
}

/** A file that the driver cannot read either is left to the kernel, whose error is the same as on one machine. */
export function stampFiles(files: Iterable<string>): FileStamp[] {
  return [...files].flatMap((file) => {
    try {
      return [stampOf(file)];
    } catch {
      return [];
    }
  });
}

export function checkVisible({ file, size, modified }: FileStamp): void {
  const worker = `the Spark worker on ${hostname()}`;
  let own: FileStamp;
  try {
    own = stampOf(file);
  } catch (cause) {
    const verb = systemCode(cause) === "EACCES" ? "may not read" : "cannot see";
    throw new DuckomicsError("NOT_FOUND", `${worker} ${verb} this path.`, { file, remedy: REMEDY, cause });
  }
  if (own.size !== size || own.modified !== modified)
    throw new DuckomicsError("STALE_SOURCE", `${worker} sees a file of another size or date at this path.`, {
      file,
      remedy: REMEDY,
    });
}
