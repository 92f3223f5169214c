import "./built-ins.js";
import type { OpenOptions } from "@duckomics/duckdb-frame/engine";
import type { SingleCellExperiment } from "../experiment/single-cell-experiment.js";
import { PackageReader } from "./package-reader.js";
import { readModel } from "./read-model.js";

/**
 * Opens a data package lazily, reading only its descriptor and Parquet footers. The result is the container
 * that the package's `model` names, or without one a `Map` of its resources. State its type if it is not a
 * single-cell experiment.
 *
 * @example
 * const bulk = await readParquet<SummarizedExperiment>("airway");
 */
export function readParquet<Container = SingleCellExperiment>(
  path: string,
  options: OpenOptions = {},
): Promise<Container> {
  return PackageReader.use(path, options, readModel) as Promise<Container>;
}
