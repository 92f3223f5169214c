import { createWriteStream } from "node:fs";
import { access, constants, realpath, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import {
  DuckomicsError,
  defaultSession,
  fileError,
  type OpenOptions,
  readBytes,
} from "@duckomics/duckdb-frame/engine";
import type { File } from "hdf5-wasm/node";
import { confined, loadLibrary, reasonOf } from "./library.js";
import { Hdf5Node } from "./node.js";

/** Lends `work` the root of an HDF5 file. A gzipped one, as GEO serves them, is unpacked first. */
export async function withHdf5<T>(
  file: string,
  { session = defaultSession(), signal }: OpenOptions,
  work: (root: Hdf5Node) => Promise<T>,
): Promise<T> {
  await access(file, constants.R_OK).catch((error) => Promise.reject(fileError(error, file)));
  if (!/\.gz$/i.test(file)) return withOpenFile(file, file, work);
  const unpacked = session.tempPath(".h5");
  try {
    await pipeline(readBytes(file, { signal }), createWriteStream(unpacked));
    return await withOpenFile(unpacked, file, work);
  } finally {
    await rm(unpacked, { force: true });
  }
}

async function withOpenFile<T>(path: string, file: string, work: (root: Hdf5Node) => Promise<T>): Promise<T> {
  const [library, real] = await Promise.all([loadLibrary(), realpath(path)]);
  let opened: File;
  try {
    opened = confined(library, real, () => new library.File(real, "r"));
  } catch (cause) {
    throw new DuckomicsError("INVALID_INPUT", `it is not a whole HDF5 file (${reasonOf(cause)}).`, {
      file,
      remedy: "If it was downloaded or copied, fetch it again.",
      cause,
    });
  }
  try {
    return await work(new Hdf5Node(library, file, opened));
  } finally {
    opened.close();
  }
}
