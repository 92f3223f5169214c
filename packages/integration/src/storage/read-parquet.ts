import "./built-ins.js";
import type { SingleCellExperiment } from "../experiment/single-cell-experiment.js";
import { PackageReader, type ReadPackageOptions } from "./package-reader.js";
import { readModel } from "./read-model.js";

/**
 * Opens a data package lazily, reading only its descriptor and Parquet footers. The result is the container
 * that the package's `model` names, or without one a `Map` of its resources. State its type if it is not a
 * single-cell experiment. The path may be an `https://` or `s3://` URL.
 *
 * @example
 * const bulk = await readParquet<SummarizedExperiment>("airway");
 */
export function readParquet<Container = SingleCellExperiment>(
  path: string,
  options: ReadPackageOptions = {},
): Promise<Container> {
  return PackageReader.use(path, options, readModel) as Promise<Container>;
}
