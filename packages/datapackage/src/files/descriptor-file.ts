import { randomUUID } from "node:crypto";
import { link, mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { DataPackage } from "../descriptor/data-package.js";
import { parseDescriptor, stringifyDescriptor } from "../descriptor/json.js";
import { assertDescriptorBytes } from "../descriptor/size-limits.js";
import { DatapackageError, hasErrno, withIo } from "../errors.js";
import { assertPackageComplete, DESCRIPTOR_FILE, entryAt, ifPresent } from "./entries.js";

/** It starts as the engine's hidden files do, so that one which a kill has left never blocks an overwrite. */
const STAGED_PREFIX = ".duckomics-descriptor.";

export interface WriteDescriptorOptions {
  /** Replace an existing `datapackage.json`. */
  overwrite?: boolean;
}

/** Reads, validates and normalises the descriptor of the package in `dir`. */
export function readDescriptor(dir: string): Promise<DataPackage> {
  return withIo(`read the package ${dir}`, async () => {
    await assertPackageComplete(dir);
    return loadDescriptor(dir);
  });
}

/** As `readDescriptor`, whether or not the package is complete. */
export async function loadDescriptor(dir: string): Promise<DataPackage> {
  const file = join(dir, DESCRIPTOR_FILE);
  const stats = await ifPresent(stat(file));
  if (!stats?.isFile()) {
    const found = await ifPresent(stat(dir));
    const cause = !found ? "does not exist" : found.isDirectory() ? "is not a data package" : "is a file";
    throw new DatapackageError(
      "NOT_FOUND",
      `${dir} ${cause}. Give the folder that holds ${DESCRIPTOR_FILE}.`,
    );
  }
  assertDescriptorBytes(stats.size, file);
  return parseDescriptor(await readFile(file), file);
}

/** Validates a descriptor and writes it into `dir`, which is made if need be. A reader never sees half of it. */
export async function writeDescriptor(
  dir: string,
  descriptor: DataPackage,
  { overwrite = false }: WriteDescriptorOptions = {},
): Promise<void> {
  const file = join(dir, DESCRIPTOR_FILE);
  const text = stringifyDescriptor(descriptor, file);
  await withIo(`write ${file}`, async () => {
    await mkdir(dir, { recursive: true });
    while (!(await publish(dir, text, overwrite)));
    // What killed writers left. A live one that loses its file to this writes it again.
    for (const name of await readdir(dir)) {
      if (name.startsWith(STAGED_PREFIX)) await rm(join(dir, name), { force: true }).catch(() => undefined);
    }
  });
}

/** Gives false if another writer cleared the staged file away first. */
async function publish(dir: string, text: string, overwrite: boolean): Promise<boolean> {
  const [staged, file] = [join(dir, STAGED_PREFIX + randomUUID()), join(dir, DESCRIPTOR_FILE)];
  try {
    await writeFile(staged, text, { flag: "wx", flush: true });
    const placing = overwrite ? rename(staged, file) : publishIfAbsent(staged, file);
    return (await ifPresent(placing.then(() => true))) ?? false;
  } finally {
    await rm(staged, { force: true });
  }
}

/** A hard link fails if its target exists, so of two racing writers one is refused; a rename would let both win. */
async function publishIfAbsent(staged: string, file: string): Promise<void> {
  try {
    await link(staged, file);
  } catch (error) {
    if (hasErrno(error, "EEXIST") || (await entryAt(file))) {
      throw new DatapackageError("TARGET_EXISTS", `${file} already exists. Set overwrite to replace it.`);
    }
    // FAT and some network file systems have no hard links.
    await rename(staged, file);
  }
}
