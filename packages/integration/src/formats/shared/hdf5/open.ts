import { createWriteStream } from "node:fs";
import { access, constants, realpath, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { fileError, invalidInput } from "@duckomics/core";
import { defaultSession, type OpenOptions, sql } from "@duckomics/duckdb-frame/engine";
import { readUnpacked } from "../import-budget.js";
import { Hdf5Node, type ReaderThread, stopIfStuck } from "./node.js";
import { Hdf5Thread } from "./thread.js";

/**
 * Calls `work` with the root of an HDF5 file, and then closes the file. A gzipped one, as GEO serves them, is
 * unpacked first. Only the named `attributes` are read.
 */
export async function withHdf5<T>(
  name: string,
  attributes: readonly string[],
  { session = defaultSession(), signal }: OpenOptions,
  work: (root: Hdf5Node) => Promise<T>,
): Promise<T> {
  await access(name, constants.R_OK).catch((error) => Promise.reject(fileError(error, name)));
  const unpacked = /\.gz$/i.test(name) ? session.sharedPath(".h5") : undefined;
  try {
    if (unpacked) {
      const copying = pipeline(readUnpacked(name, signal), createWriteStream(unpacked));
      await copying.catch((error) => Promise.reject(fileError(error, unpacked)));
    }
    const path = await realpath(unpacked ?? name);
    await using thread: ReaderThread = new Hdf5Thread("reader", name, signal);
    const remedy = "If it was downloaded or copied, fetch it again.";
    const opening = thread.call("open", [path, name, attributes], (cause) =>
      invalidInput(`it is not a whole HDF5 file (${cause.message}).`, { file: name, remedy, cause }),
    );
    // DuckDB, which every import needs later, starts while the other thread loads HDF5.
    const [root] = await Promise.all([stopIfStuck(thread, opening), session.run(sql`SELECT 1`, { signal })]);
    return await work(new Hdf5Node(thread, "", root));
  } finally {
    if (unpacked) await rm(unpacked, { force: true });
  }
}
