import type { Format } from "../format.js";
import { zarrVersionOf } from "../shared/zarr/folder.js";

export const annData: Format = {
  name: "an AnnData .h5ad file",
  recognises: (path, isFolder) => !isFolder && /\.h5ad(\.gz)?$/i.test(path),
  import: async (path, options) => (await import("../shared/import-hdf5.js")).importHdf5(path, options),
  exporter: {
    id: "h5ad",
    output: "an AnnData .h5ad file",
    recognises: (path) => /\.h5ad$/i.test(path),
    write: async (...args) => (await import("./write-stores.js")).writeH5ad(...args),
  },
};

export const annDataZarr: Format = {
  name: "an AnnData .zarr folder",
  recognises: (path, isFolder) => isFolder && zarrVersionOf(path) !== undefined,
  import: async (path, options) => (await import("./read-zarr.js")).importZarr(path, options),
  exporter: {
    id: "zarr",
    output: "an AnnData .zarr folder",
    recognises: (path) => /\.zarr[/\\]?$/i.test(path),
    write: async (...args) => (await import("./write-stores.js")).writeZarr(...args),
  },
};
