// LZF, which anndata offers, and the other compression filters that HDF5 does not have built in.
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Library } from "./library.js";

type Instance = new (module: unknown, imports: { env: Record<string, unknown> }) => object;

let folder: string | undefined;
let errnoAddress = 0;

export function addFilters({ Module: core }: Library): void {
  folder = join(dirname(fileURLToPath(import.meta.resolve("h5wasm-plugins"))), "plugins");
  for (const _ of core.get_plugin_search_paths()) core.remove_plugin_search_path(0);
  core.insert_plugin_search_path(folder, 0);
  errnoAddress = core._malloc(4);
}

export function isFilterPath(path: string): boolean {
  return path === folder || dirname(path) === folder;
}

/**
 * Runs synchronous calls, during which HDF5 may load a filter. LZF learns through `errno` that its buffer must
 * grow, as it must for arrays of text, and h5wasm does not export `errno`. So the filter is linked to one of its own.
 */
export function linkingFilters<T>(work: () => T): T {
  const runtime = (globalThis as unknown as { WebAssembly: { Instance: Instance } }).WebAssembly;
  const { Instance } = runtime;
  runtime.Instance = new Proxy(Instance, {
    construct(_, [module, imports]): object {
      imports.env.__errno_location = (): number => errnoAddress;
      return new Instance(module, imports);
    },
  });
  try {
    return work();
  } finally {
    runtime.Instance = Instance;
  }
}
