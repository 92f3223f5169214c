export { PackageReader } from "./package-reader.js";
export { PackageWriter, type Placement } from "./package-writer.js";
export { readParquet } from "./read-parquet.js";
export { type Layout, type Model, type ResourceTarget, registerLayout, registerModel } from "./registry.js";
export type { FileContent } from "./stored-file.js";
export { readTable, type StoredTable } from "./tables/read-table.js";
export { writeTable } from "./tables/write-table.js";
export { validatePackage } from "./validate-package.js";
export { type WriteParquetOptions, writeDatapackage, writeParquet } from "./write-parquet.js";
