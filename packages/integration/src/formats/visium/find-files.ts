// Which files make up a Visium sample. 10x's downloads and GEO put a prefix on their names, and GEO has no subfolder.
import { basename, dirname, join, resolve } from "node:path";
import { DuckomicsError, invalidInput, listNames, type RunOptions, warn } from "@duckomics/core";
import { namesIn } from "../tenx-folder/find-files.js";

export const POSITIONS_NAME: RegExp = /tissue_positions(_list)?\.(parquet|csv)(\.gz)?$/i;
const SPATIAL_FOLDER = /spatial$/i;
const BIN_FOLDER = /square_\d+um$/;
/** The size of Visium HD's bins that 10x recommends for analysis. */
const USUAL_BINS = "square_008um";
const COUNTS_NAMES = [
  /filtered_feature_bc_matrix(\.h5(\.gz)?)?$/i,
  /raw_feature_bc_matrix(\.h5(\.gz)?)?$/i,
  /matrix\.mtx(\.gz)?$/i,
];

export interface VisiumFiles {
  readonly positions: string;
  readonly counts: string;
  /** The sample's file of that name, perhaps gzipped, if it has one. */
  spatialFile(name: string): string | undefined;
}

function prefixOf(path: string, ending: RegExp): string {
  return basename(path)
    .replace(ending, "")
    .replace(/[-_.]$/, "");
}

async function pathsIn(folder: string): Promise<string[]> {
  return (await namesIn(folder).catch((): string[] => [])).map((name) => join(folder, name));
}

/** The tables of positions in a folder, in its `spatial` folders, and in those of Visium HD's bins. */
export async function positionsIn(folder: string, depth = 3): Promise<string[]> {
  const found: string[] = [];
  for (const path of await pathsIn(folder)) {
    if (POSITIONS_NAME.test(path)) found.push(path);
    else if (depth > 0 && [SPATIAL_FOLDER, BIN_FOLDER, /binned_outputs$/].some((name) => name.test(path)))
      found.push(...(await positionsIn(path, depth - 1)));
  }
  return found;
}

async function choosePositions(folder: string, options: RunOptions): Promise<string> {
  const all = await positionsIn(folder);
  const binsOf = (file: string): string | undefined => BIN_FOLDER.exec(dirname(dirname(file)))?.[0];
  const usual = all.filter((file) => binsOf(file) === USUAL_BINS);
  const others = all.flatMap((file) => (usual.includes(file) ? [] : (binsOf(file) ?? [])));
  const found = usual.length > 0 && usual.length + others.length === all.length ? usual : all;
  if (new Set(found.map((file) => join(dirname(file), prefixOf(file, POSITIONS_NAME)))).size > 1) {
    const shown = listNames(
      found.map((file) => file.slice(join(folder, "/").length)),
      24,
    );
    const remedy = "Import one at a time, by the path of its table of positions.";
    throw invalidInput(`it holds several Visium samples: ${shown}.`, { file: folder, remedy });
  }
  if (found.length < all.length)
    warn(
      options,
      `${folder}: read the bins ${USUAL_BINS}. For ${listNames(others)}, import their own folder.`,
    );
  return found.find((file) => file.endsWith(".parquet")) ?? found[0];
}

export async function findVisiumFiles(path: string, options: RunOptions): Promise<VisiumFiles> {
  const positions = POSITIONS_NAME.test(path) ? path : await choosePositions(path, options);
  const folder = resolve(positions, "..");
  const beside = await pathsIn(folder);
  const isSubfolder = SPATIAL_FOLDER.test(folder);
  const prefix = prefixOf(positions, POSITIONS_NAME) || (isSubfolder ? prefixOf(folder, SPATIAL_FOLDER) : "");
  // All slides have the same barcodes, so nothing later would notice a file of another sample.
  const own = (paths: readonly string[], ending: RegExp): string | undefined => {
    const all = paths
      .filter((file) => ending.test(file))
      .sort((a, b) => Number(b.endsWith(".h5")) - Number(a.endsWith(".h5")));
    const prefixes = all.map((file) => prefixOf(file, ending));
    const isOnly = new Set(prefixes).size === 1 && (prefix === "" || prefixes[0] === "");
    return isOnly ? all[0] : all[prefixes.indexOf(prefix)];
  };
  const near = [...beside, ...(isSubfolder ? await pathsIn(join(folder, "..")) : [])];
  const counts = COUNTS_NAMES.map((name) => own(near, name)).find(Boolean);
  if (!counts) {
    const problem =
      "there is no filtered_feature_bc_matrix, raw_feature_bc_matrix or matrix.mtx with the same prefix.";
    const remedy = `The files beside it are ${listNames(
      near.map((file) => basename(file)),
      24,
    )}.`;
    throw new DuckomicsError("NOT_FOUND", problem, { file: positions, remedy });
  }
  const spatialFile = (name: string): string | undefined => own(beside, new RegExp(`${name}(\\.gz)?$`, "i"));
  return { positions, counts, spatialFile };
}
