import { existsSync, linkSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { mkdir, open, readdir, realpath, rm, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DuckomicsError, fileError, listNames, systemCode } from "../errors.js";
import { isAbandoned, newOwnerTag, shortHash } from "./owner.js";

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
        /** Runs with nothing between it and the swap, which it stops by throwing. */
        beforeSwap?(): void;
      }
  );

/** A swap is two renames in a row, so one that takes longer than this has lost its process. */
const SWAP_PATIENCE_MILLISECONDS = 2000;

/**
 * Lets `write` fill a hidden file or folder beside the target, and then renames it into place. The target
 * stays readable until then, so it can be the source too. An empty folder counts as absent.
 */
export async function writeAtomically<T>(
  path: string,
  options: OutputOptions,
  write: (staging: string) => Promise<T>,
): Promise<T> {
  const target = await realpath(path).catch(() => resolve(path));
  const hidden = join(dirname(target), hiddenPrefix(target) + newOwnerTag());
  const staging = `${hidden}.new`;
  try {
    await recoverOutput(target);
    await isReplacing(target, options);
    await mkdir(options.kind === "folder" ? staging : dirname(target), { recursive: true });
    const result = await write(staging);
    // Asked again, since the target may have appeared or changed in the meantime.
    const replacing = await isReplacing(target, options);
    if (replacing) await flush(staging);
    options.signal?.throwIfAborted();
    if (options.kind === "folder") options.beforeSwap?.();
    if (options.kind === "folder") placeFolder(staging, target, replacing ? `${hidden}.old` : undefined);
    else placeFile(staging, target, options.overwrite);
    await rm(`${hidden}.old`, { recursive: true, force: true });
    return result;
  } catch (error) {
    const failed = (error as NodeJS.ErrnoException | undefined)?.path;
    throw fileError(error, failed === undefined || failed.startsWith(hidden) ? target : failed);
  } finally {
    await rm(staging, { recursive: true, force: true }).catch(() => undefined);
  }
}

/** Undoes a swap of `path` that was interrupted, and clears what killed writers left beside it. */
export async function recoverOutput(path: string): Promise<void> {
  const target = await realpath(path).catch(() => resolve(path));
  const names = await readdir(dirname(target)).catch((): string[] => []);
  for (const name of names.filter((entry) => entry.startsWith(hiddenPrefix(target)))) {
    const leftover = join(dirname(target), name);
    const abandoned = isAbandoned(name);
    if (name.endsWith(".old")) {
      const deadline = Date.now() + (abandoned ? 0 : SWAP_PATIENCE_MILLISECONDS);
      while (!existsSync(target) && Date.now() < deadline) await sleep(10);
      // While its replacement is still staged, the old folder is whole. After that it may be half removed.
      const unfinished = existsSync(leftover.replace(/old$/, "new"));
      if (unfinished && !existsSync(target)) restore(leftover, target);
    }
  }
  for (const name of names.filter((entry) => entry.startsWith(hiddenPrefix(target)) && isAbandoned(entry))) {
    // A reader may lack the right to tidy up, and does not need to.
    await rm(join(dirname(target), name), { recursive: true, force: true }).catch(() => undefined);
  }
}

function restore(old: string, target: string): void {
  try {
    renameSync(old, target);
  } catch (error) {
    // Another process may have restored it first.
    if (!existsSync(target)) throw fileError(error, target);
  }
}

/** By hash, since the target's name may already be as long as a name can be. */
function hiddenPrefix(target: string): string {
  return `.duckomics-${shortHash(basename(target))}.`;
}

async function isReplacing(target: string, options: OutputOptions): Promise<boolean> {
  const found = await stat(target).catch(() => undefined);
  if (!found) return false;
  const kind = found.isDirectory() ? "folder" : found.isFile() ? "file" : "device";
  if (kind !== options.kind) {
    throw taken(
      target,
      `a ${kind} is in the way of the ${options.kind} to be written.`,
      "Choose another path.",
    );
  }
  if (kind === "folder" && (await readdir(target)).length === 0) return false;
  if (!options.overwrite) throw taken(target);
  const foreign = options.kind === "folder" ? await options.foreignEntries(target) : [];
  if (foreign.length === 0) return true;
  const problem = `overwriting would delete ${listNames(foreign, 3)}, which duckomics did not write.`;
  throw taken(target, problem, "Move that away, or choose another path.");
}

function taken(
  file: string,
  problem = "it already exists.",
  remedy = "Choose another path, or set overwrite (--overwrite) to replace it.",
): DuckomicsError {
  return new DuckomicsError("TARGET_EXISTS", problem, { file, remedy });
}

/** The new data must be on the disk before the old is let go. */
async function flush(staging: string): Promise<void> {
  const inside = (await stat(staging)).isDirectory() ? await readdir(staging, { recursive: true }) : [""];
  for (const name of inside) {
    const file = join(staging, name);
    if (!(await stat(file)).isFile()) continue;
    const handle = await open(file, "r+");
    await handle.sync().finally(() => handle.close());
  }
}

function placeFile(staging: string, target: string, overwrite = false): void {
  try {
    // Unlike a rename, a link fails if another writer got there first.
    if (overwrite) renameSync(staging, target);
    else linkSync(staging, target);
  } catch (error) {
    if (overwrite) throw error;
    if (existsSync(target)) throw taken(target);
    // The file system has no links.
    renameSync(staging, target);
  }
}

/** Synchronous, so that nothing in this process runs between the two renames. */
function placeFolder(staging: string, target: string, old?: string): void {
  try {
    if (old) renameSync(target, old);
    // Windows does not rename onto a folder, even an empty one.
    else if (process.platform === "win32" && existsSync(target)) rmdirSync(target);
    renameSync(staging, target);
  } catch (error) {
    if (old && existsSync(old) && !existsSync(target)) renameSync(old, target);
    else if (["ENOTEMPTY", "EEXIST", "ENOENT"].includes(systemCode(error) ?? "")) {
      if (old) rmSync(old, { recursive: true, force: true });
      throw taken(target, "another writer got there first.", "Try again when it has finished.");
    }
    throw error;
  }
}
