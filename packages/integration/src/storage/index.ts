export { type AppendOptions, appendSamples } from "./append-samples.js";
export { PackageReader, type ReadPackageOptions } from "./package-reader.js";
export { PackageWriter, type Placement } from "./package-writer.js";
export { readParquet } from "./read-parquet.js";
export {
  type Layout,
  type Model,
  modelNamed,
  type ResourceTarget,
  registerLayout,
  registerModel,
} from "./registry.js";
export type { FileContent } from "./stored-file.js";
export type { PackageStore } from "./stores/package-store.js";
export type { RemoteOptions } from "./stores/remote-address.js";
export { readTable, type StoredTable } from "./tables/read-table.js";
export { writeTable } from "./tables/write-table.js";
export { validatePackage } from "./validate-package.js";
export { type WriteParquetOptions, writeDatapackage, writeParquet } from "./write-parquet.js";
export * from "./write-streaming-resource.js";
