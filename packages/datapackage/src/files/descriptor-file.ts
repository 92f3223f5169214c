import { readFile, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { checkOptions, isUrl, type RunOptions, type S3Options, writeAtomically } from "@duckomics/core";
import type { DataPackage } from "../descriptor/data-package.js";
import { parseDescriptor, stringifyDescriptor } from "../descriptor/json.js";
import { assertDescriptorBytes } from "../descriptor/size-limits.js";
import { DatapackageError, withIo } from "../errors.js";
import { assertPackageComplete, DESCRIPTOR_FILE, entryAt, ifPresent } from "./entries.js";
import { fetchDescriptor } from "./remote-package.js";

export interface ReadDescriptorOptions extends RunOptions {
  /** For an `s3://` URL. */
  s3?: S3Options;
}

export interface WriteDescriptorOptions {
  /** Replace an existing `datapackage.json`. */
  overwrite?: boolean;
}

const checkWriting = checkOptions<WriteDescriptorOptions>()("overwrite");

/** Reads, validates and normalises the descriptor of the package in `dir`, which may be a URL. */
export function readDescriptor(dir: string, options: ReadDescriptorOptions = {}): Promise<DataPackage> {
  return withIo(dir, async () => {
    checkOptions<ReadDescriptorOptions>()("s3")(options);
    if (isUrl(dir)) return fetchDescriptor(dir, options);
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
    const remedy = `Give the folder that holds ${DESCRIPTOR_FILE}.`;
    throw new DatapackageError("NOT_FOUND", `${dir} ${cause}.`, { remedy });
  }
  assertDescriptorBytes(stats.size, file);
  return parseDescriptor(await readFile(file), file);
}

/** Validates a descriptor and writes it into `dir`, which is made if need be. A reader never sees half of it. */
export async function writeDescriptor(
  dir: string,
  descriptor: DataPackage,
  options: WriteDescriptorOptions = {},
): Promise<void> {
  const file = join(dir, DESCRIPTOR_FILE);
  const text = stringifyDescriptor(descriptor, file);
  await withIo(file, async () => {
    const { overwrite } = checkWriting(options);
    // A link is replaced and not followed, so that nothing outside the package is written.
    if ((await entryAt(file))?.isSymbolicLink()) {
      if (!overwrite)
        throw new DatapackageError("TARGET_EXISTS", `${file} is a link. Set overwrite to replace it.`);
      await rm(file);
    }
    await writeAtomically(file, { kind: "file", overwrite }, (staging) =>
      writeFile(staging, text, { flush: true }),
    );
  });
}
