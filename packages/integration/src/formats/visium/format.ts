import type { Format } from "../format.js";
import { POSITIONS_NAME, positionsIn } from "./find-files.js";
import { importVisium } from "./read.js";

export const visium: Format = {
  name: "a Visium or Visium HD folder with tissue_positions.csv or .parquet",
  recognises: async (path, isFolder) => isFolder && (await positionsIn(path)).length > 0,
  import: importVisium,
};

export const visiumSample: Format = {
  name: "a Visium tissue_positions file, to choose one of several samples in a folder",
  recognises: (path, isFolder) => !isFolder && POSITIONS_NAME.test(path),
  import: importVisium,
  isTable: true,
};
