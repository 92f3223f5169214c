import { existsSync, linkSync, rmSync, statSync } from "node:fs";
import { mkdir, open, readdir, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { DuckomicsError, diskFull, fileError, listNames, systemCode } from "../errors.js";
import { isRemotePath } from "../secrets.js";
import { inheritPermissions, PRIVATE_FOLDER } from "./permissions.js";
import { renamePath } from "./rename.js";
import {
  clearHidden,
  discard,
  isMidSwap,
  isStaged,
  newHiddenPath,
  realTarget,
  recoverOutput,
  whileLocked,
} from "./staging.js";

export interface WriteOptions {
  /** Replaces an existing output. A folder that holds anything else is never removed. */
  overwrite?: boolean;
}

export type OutputOptions = WriteOptions & { signal?: AbortSignal } & (
    | { kind: "file" }
    | {
        kind: "folder";
        /** The entries of an existing folder that this writer would not have made. Any at all protect it. */
        foreignEntries(folder: string): Promise<string[]>;
        /** Runs with no other writer between it and the swap, which it stops by throwing. */
        beforeSwap?(): void;
      }
  );

/**
 * Lets `write` fill a hidden file or folder beside the target, and then renames it into place. The target
 * stays readable until then, so it can be the source too. An empty folder counts as absent.
 *
 * Work that will replace something is private until it is whole, and then takes that thing's permissions.
 */
export async function writeAtomically<T>(
  path: string,
  options: OutputOptions,
  write: (staging: string) => Promise<T>,
): Promise<T> {
  const target = await localTarget(path);
  const hidden = newHiddenPath(target);
  const work = `${hidden}.new`;
  try {
    const isPrivate = (await inspectTarget(target, options)).identity !== undefined;
    if (isPrivate) await mkdir(work, PRIVATE_FOLDER);
    else await mkdir(options.kind === "folder" ? work : dirname(target), { recursive: true });
    // Libraries create files with modes of their own, so only a folder around a file can keep it private.
    const staging = isPrivate && options.kind === "file" ? join(work, "file") : work;
    const result = await write(staging);
    await place(staging, `${hidden}.old`, target, options);
    // A file that was placed by a link still has its hidden name too.
    await discard(options.kind === "file" ? work : `${hidden}.old`);
    return result;
  } catch (error) {
    if (!isMidSwap(hidden, target)) await clearHidden(hidden);
    // An abort, or a source that was swapped away, makes the work fail in many ways, and is the cause to report.
    options.signal?.throwIfAborted();
    if (options.kind === "folder") options.beforeSwap?.();
    throw outputError(error, hidden, target);
  }
}

/** Throws now what `writeAtomically` would about its target, for a write that long work comes before. */
export async function checkOutput(path: string, options: OutputOptions): Promise<void> {
  await inspectTarget(await localTarget(path), options);
}

/** Throws for a URL, which would otherwise become local folders with its password in their names. */
export function checkLocalOutput(path: string): void {
  if (!isRemotePath(path)) return;
  const remedy = "Write to a local path, and upload that.";
  throw new DuckomicsError("UNSUPPORTED", "output cannot be written to a URL.", { file: path, remedy });
}

function localTarget(path: string): Promise<string> {
  checkLocalOutput(path);
  return realTarget(path);
}

/**
 * A `beforeSwap` for an output that depends on what is at `path`. It throws once that has changed.
 *
 * @param current Where that is now, if it has yet to be renamed to `path`.
 */
export function guardOutput(path: string, current = path): () => void {
  const identity = identityOf(current);
  return () => {
    if (identityOf(path) === identity) return;
    throw new DuckomicsError(
      "STALE_SOURCE",
      "another writer changed it while this output was being written.",
      {
        file: path,
        remedy: "Try again.",
      },
    );
  };
}

function identityOf(path: string): string | undefined {
  const found = statSync(path, { bigint: true, throwIfNoEntry: false });
  return found && `${found.ino}:${found.mtimeNs}`;
}

/** Names the target instead of its hidden stand-in, and reports a full disk alike from every library. */
function outputError(error: unknown, hidden: string, target: string): unknown {
  // A copy has two paths, and `dest` is the one that takes space.
  const { path, dest, message } = Object(error) as { path?: string; dest?: string; message?: string };
  if (systemCode(error)) {
    const failed = systemCode(error) === "ENOSPC" ? (dest ?? path) : path;
    return fileError(error, failed === undefined || failed.startsWith(hidden) ? target : failed);
  }
  const isFull = message?.includes(hidden) && /no space left on device|the disk is full/i.test(message);
  return isFull ? diskFull(target, error) : error;
}

async function place(staging: string, old: string, target: string, options: OutputOptions): Promise<void> {
  for (;;) {
    // Asked again, since the target may have appeared or changed in the meantime.
    const { identity, isReplacing } = await inspectTarget(target, options);
    // The new data must be on the disk before the old is let go.
    if (isReplacing) await flushOutput(staging);
    try {
      if (identity !== undefined) await inheritPermissions(staging, target);
    } catch (error) {
      if (identityOf(target) === identity) throw error;
      continue;
    }
    options.signal?.throwIfAborted();
    if (options.kind === "file") return placeFile(staging, target, options.overwrite);
    const isPlaced = await whileLocked(target, options.signal, () => {
      options.beforeSwap?.();
      if (identityOf(target) !== identity) return false;
      placeFolder(staging, target, isReplacing ? old : undefined);
      return true;
    });
    if (isPlaced) return;
  }
}

/** What is at the target. It throws if that must stay. */
async function inspectTarget(
  target: string,
  options: OutputOptions,
): Promise<{ identity?: string; isReplacing: boolean }> {
  for (;;) {
    options.signal?.throwIfAborted();
    await recoverOutput(target);
    const identity = identityOf(target);
    try {
      return { identity, isReplacing: identity !== undefined && (await isReplacing(target, options)) };
    } catch (error) {
      // A folder that was swapped while it was being looked through seems to hold strange files.
      if (identityOf(target) === identity) throw error;
    }
  }
}

async function isReplacing(target: string, options: OutputOptions): Promise<boolean> {
  const found = await stat(target);
  const kind = found.isDirectory() ? "folder" : found.isFile() ? "file" : "device";
  if (kind !== options.kind) {
    const problem = `a ${kind} is in the way of the ${options.kind} to be written.`;
    throw targetExists(target, problem, "Choose another path.");
  }
  if (kind === "folder" && (await readdir(target)).length === 0) return false;
  if (!options.overwrite) throw targetExists(target);
  const entries = options.kind === "folder" ? await options.foreignEntries(target) : [];
  const foreign = entries.filter((entry) => !isStaged(entry));
  if (foreign.length === 0) return true;
  const problem = `overwriting would delete ${listNames(foreign, 3)}, which duckomics did not write.`;
  throw targetExists(target, problem, "Move that away, or choose another path.");
}

function targetExists(
  file: string,
  problem = "it already exists.",
  remedy = "Choose another path, or set overwrite (--overwrite) to replace it.",
): DuckomicsError {
  return new DuckomicsError("TARGET_EXISTS", problem, { file, remedy });
}

/** Waits until a file, or every file of a folder, is on the disk. */
export async function flushOutput(path: string): Promise<void> {
  const inside = (await stat(path)).isDirectory() ? await readdir(path, { recursive: true }) : [""];
  for (const name of inside) {
    const file = join(path, name);
    if (!(await stat(file)).isFile()) continue;
    // Only Windows needs the right to write, which a part that an append has linked may not give.
    const handle = await open(file, process.platform === "win32" ? "r+" : "r");
    await handle.sync().finally(() => handle.close());
  }
}

function placeFile(staging: string, target: string, overwrite = false): void {
  try {
    // Unlike a rename, a link fails if another writer got there first.
    if (overwrite) renamePath(staging, target);
    else linkSync(staging, target);
  } catch (error) {
    if (overwrite) throw error;
    if (existsSync(target)) throw targetExists(target);
    // The file system has no links.
    renamePath(staging, target);
  }
}

/** Synchronous, so that nothing in this process runs between the two renames. */
function placeFolder(staging: string, target: string, old?: string): void {
  try {
    if (old) renamePath(target, old, target);
    renamePath(staging, target);
  } catch (error) {
    if (old && existsSync(old) && !existsSync(target)) renamePath(old, target);
    else if (["ENOTEMPTY", "EEXIST", "ENOENT"].includes(systemCode(error) ?? "")) {
      if (old) rmSync(old, { recursive: true, force: true });
      throw targetExists(
        target,
        "another writer got there first: some other process is writing to the same path.",
        "Try again when it has finished.",
      );
    }
    throw error;
  }
}
