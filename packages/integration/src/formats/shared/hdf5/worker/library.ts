// h5wasm, set up for one file. The build installs it as hdf5-wasm, since h5wasm-plugins asks for an older h5wasm as a
// peer, and npm would refuse the pair.
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { DuckomicsError } from "@duckomics/core";
import type * as H5 from "../../../../bundled/h5wasm.js";

export type H5Module = typeof H5.Module;

/** The compression filters that HDF5 does not have built in. Our LZF comes first, and so replaces the stock one. */
const PLUGIN_FOLDERS = [
  new URL("../../../../hdf5-plugins", import.meta.url),
  new URL("plugins", import.meta.resolve("h5wasm-plugins")),
].map((url) => fileURLToPath(url));
/** Emscripten's number for it. */
const EACCES = 2;
const STANDARD_ERROR = 2;

/** The part of Emscripten's file system that HDF5's own input and output pass through. */
interface FileSystem {
  open(path: string, ...rest: unknown[]): unknown;
  write(stream: { fd: number }, heap: Int8Array, start: number, length: number, ...rest: unknown[]): number;
  ErrnoError: new (code: number) => Error;
}

export type CheckedCall = <T>(work: () => T) => T;

/**
 * Lets HDF5 open `file` once, and no other: links, virtual datasets and external storage can all name one. Gives the
 * function to make calls through, which throws where h5wasm only prints a failure and returns stale memory. h5wasm's
 * own throwing handler is not used, since it skips the code that closes what a call has opened.
 */
export function setUpLibrary(core: H5Module, file: string): CheckedCall {
  for (const _ of core.get_plugin_search_paths()) core.remove_plugin_search_path(0);
  for (const folder of PLUGIN_FOLDERS.toReversed()) core.insert_plugin_search_path(folder, 0);
  const system = core.FS as unknown as FileSystem;
  const { open, write } = system;
  let isOpening = true;
  let isRefused = false;
  let printed = "";
  system.open = (path, ...rest): unknown => {
    const isPlugin = PLUGIN_FOLDERS.some((folder) => path === folder || dirname(path) === folder);
    if (isPlugin || (isOpening && path === file)) return open(path, ...rest);
    isRefused = true;
    throw new system.ErrnoError(EACCES);
  };
  system.write = (stream, heap, start, length, ...rest): number => {
    if (stream.fd !== STANDARD_ERROR) return write(stream, heap, start, length, ...rest);
    printed += Buffer.from(heap.buffer, start, length).toString();
    return length;
  };
  return (work) => {
    [isRefused, printed] = [false, ""];
    try {
      const result = work();
      if (printed) throw new Error(printed);
      return result;
    } catch (error) {
      if (isRefused) throw new DuckomicsError("UNSUPPORTED", "it refers to another file");
      throw new Error(innermostReason(printed || ((error as Error).message ?? String(error))));
    } finally {
      isOpening = false;
    }
  };
}

function innermostReason(message: string): string {
  const [stack] = message.split("\nHDF5-DIAG");
  // Where a read or a write failed, the system's own words come after the time and the file's name.
  const system = /errno = \d+, error message = '([^']+)'/.exec(stack)?.[1];
  return system ?? [...stack.matchAll(/#\d+: .* in \S+\(\): (.*)/g)].at(-1)?.[1] ?? message;
}

/** Where an object's header is in its file. Every link to one object gives the same. */
export function addressOf(core: H5Module, file: bigint, path: string): number {
  return Number(Buffer.from(core.create_object_reference(file, path)).readBigUInt64LE());
}
