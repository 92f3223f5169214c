import type { Stats } from "node:fs";
import { lstat } from "node:fs/promises";
import { join } from "node:path";
import { isUrl, systemCode } from "@duckomics/core";
import { DatapackageError } from "../errors.js";

export const DESCRIPTOR_FILE = "datapackage.json";

/** The file that marks a package or a resource whose write has not finished. */
export const INCOMPLETE_MARKER = "_INCOMPLETE";

/** What file managers leave in any folder that they show. */
export function isFileManagerFile(name: string): boolean {
  return /^(?:\.DS_Store|\._.*|\.directory|Thumbs\.db|desktop\.ini)$/is.test(name);
}

/** The result of a file-system call, or `undefined` if its path does not exist. */
export function ifPresent<T>(call: Promise<T>): Promise<T | undefined> {
  return call.catch((error) => {
    if (!["ENOENT", "ENOTDIR"].includes(systemCode(error) ?? "")) throw error;
    return undefined;
  });
}

/** What is at a path, without following a link there. */
export function entryAt(path: string): Promise<Stats | undefined> {
  return ifPresent(lstat(path));
}

export function incompleteError(subject: string, folder: string): DatapackageError {
  const problem = `${subject} is incomplete: ${isUrl(folder) ? folder + INCOMPLETE_MARKER : join(folder, INCOMPLETE_MARKER)} marks a write that has not finished.`;
  const remedy = "Wait for the write to end, or write it again.";
  return new DatapackageError("INCOMPLETE", problem, { remedy });
}

export async function assertPackageComplete(dir: string): Promise<void> {
  if (await entryAt(join(dir, INCOMPLETE_MARKER))) throw incompleteError("The package", dir);
}

let collator: Intl.Collator | undefined;

/** Orders `part-2` before `part-10`, whatever the user's locale. */
export function compareNaturally(a: string, b: string): number {
  collator ??= new Intl.Collator("en", { numeric: true });
  return collator.compare(a, b) || Number(a > b) - Number(a < b);
}
