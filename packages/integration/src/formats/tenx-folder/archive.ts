// A matrix folder in a zip archive, as BD Rhapsody writes it.
import { createWriteStream } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { crc32 } from "node:zlib";
import {
  DuckomicsError,
  fileError,
  invalidInput,
  limitExceeded,
  removePaths,
  systemCode,
  warn,
} from "@duckomics/core";
import { defaultSession } from "@duckomics/duckdb-frame/engine";
import yauzl from "yauzl";
import type { ImportOptions } from "../format.js";
import { ImportBudget } from "../shared/import-budget.js";
import { LIST_NAME, MATRIX_NAME } from "./find-files.js";

const MAX_ENTRIES = 10_000;

/** Calls `read` with a temporary folder of the archive's matrices and lists. Messages name the archive instead. */
export async function withUnzipped<T>(
  file: string,
  options: ImportOptions,
  read: (folder: string, options: ImportOptions) => Promise<T>,
): Promise<T> {
  const folder = (options.session ?? defaultSession()).sharedPath();
  const rename = <Text extends string | undefined>(text: Text): Text =>
    text?.split(folder).join(file) as Text;
  try {
    await unzip(file, folder, options.signal);
    return await read(folder, { ...options, onWarning: (message) => warn(options, rename(message)) });
  } catch (error) {
    if (!(error instanceof DuckomicsError)) throw error;
    const { code, problem, line, column, cause } = error;
    const details = { file: rename(error.file), remedy: rename(error.remedy), line, column, cause };
    throw new DuckomicsError(code, rename(problem), details);
  } finally {
    await removePaths([folder]);
  }
}

async function unzip(file: string, folder: string, signal?: AbortSignal): Promise<void> {
  const budget = await ImportBudget.of(file);
  let archive: yauzl.ZipFile | undefined;
  try {
    archive = await yauzl.openPromise(file, { autoClose: false });
    if (archive.entryCount > MAX_ENTRIES) throw limitExceeded("it has", MAX_ENTRIES, "files", { file });
    let hasMatrix = false;
    // yauzl refuses a name that would leave the folder, and an entry that is larger than it says.
    for await (const entry of archive.eachEntry()) {
      const name = entry.fileName;
      if (/(^|\/)(\.|__MACOSX\/)/.test(name) || !(MATRIX_NAME.test(name) || LIST_NAME.test(name))) continue;
      hasMatrix ||= MATRIX_NAME.test(name);
      budget.reserve(entry.uncompressedSize);
      let checksum = 0;
      async function* summed(pieces: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
        for await (const piece of pieces) {
          checksum = crc32(piece, checksum);
          yield piece;
        }
      }
      const path = join(folder, name);
      await mkdir(dirname(path), { recursive: true });
      await pipeline(await archive.openReadStreamPromise(entry), summed, createWriteStream(path), { signal });
      if (checksum !== entry.crc32) throw new Error(`the checksum of ${name} is wrong`);
    }
    if (!hasMatrix)
      throw new DuckomicsError("UNSUPPORTED", "it is a zip archive without a .mtx file.", {
        file,
        remedy: "Unzip it, and import what it holds.",
      });
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof DuckomicsError) throw error;
    if (systemCode(error)) throw fileError(error, file);
    throw invalidInput(`it cannot be read as a zip archive: ${(error as Error).message}.`, { file });
  } finally {
    archive?.close();
  }
}
