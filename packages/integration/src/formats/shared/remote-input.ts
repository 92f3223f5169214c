// Which files an input on a server needs. A folder in S3 is listed. Elsewhere they are sought by their usual names.
import {
  asFolderUrl,
  copyRemoteFiles,
  type FetchOptions,
  HttpClient,
  isUrl,
  type LocalCopy,
  listRemoteFolder,
  localCopy,
  locate,
  urlNames,
} from "@duckomics/core";
import { FILE_ENDING } from "../../storage/is-package.js";
import { remoteZarrFiles } from "./zarr/remote-store.js";

/** For each file, the names that it may have. */
type Names = string[][];

const orGzip = (...names: string[]): string[] => names.flatMap((name) => [`${name}.gz`, name]);
const table = (stem: string): string[] => [`${stem}.parquet`, ...orGzip(`${stem}.csv`)];
const tenxLists = (prefix: string): Names => [
  orGzip(`${prefix}features.tsv`, `${prefix}genes.tsv`, `${prefix}peaks.bed`),
  orGzip(`${prefix}barcodes.tsv`),
];

const FOLDER_FILES: Names = [
  orGzip("matrix.mtx"),
  ...tenxLists(""),
  ...["filtered_feature_bc_matrix", "cell_feature_matrix"].flatMap((name) => [
    [`${name}.h5`, ...orGzip(`${name}/matrix.mtx`)],
    ...tenxLists(`${name}/`),
  ]),
  [...table("spatial/tissue_positions"), "spatial/tissue_positions_list.csv"],
  ["spatial/scalefactors_json.json"],
  ["spatial/tissue_lowres_image.png"],
  ["spatial/tissue_hires_image.png"],
  ["spatial/barcode_fluorescence_intensity.csv"],
  ["spatial/spatial_enrichment.csv"],
  ...["cells", "transcripts", "cell_boundaries", "nucleus_boundaries"].map(table),
  ["experiment.xenium"],
  orGzip("quant.sf", "abundance.tsv"),
];

/** What some importer reads in a folder. A pipeline's output also has alignments and images, which can be far larger. */
const READ_IN_FOLDER =
  /(\.(mtx|tsv|csv|txt|bed|sf|tab|results|parquet|pq|xenium)|_matrix\.h5|scalefactors_json\.json|res_image\.png|(^|\/)_INCOMPLETE)(\.gz)?$/i;

function filesToRead(paths: readonly string[]): readonly string[] {
  const all = new Set(paths);
  if (all.has("zarr.json") || all.has(".zgroup")) return paths;
  // Xenium writes each large table twice.
  const hasParquet = (path: string): boolean =>
    /\.csv\.gz$/.test(path) && all.has(path.replace(/csv\.gz$/, "parquet"));
  return paths.filter((path) => READ_IN_FOLDER.test(path) && !hasParquet(path));
}

function companionsOf(name: string): Names {
  const stem = name.replace(/\.\w+$/, "");
  const list = (...endings: string[]): string[] =>
    endings.flatMap((ending) => ["", ".zst", ".gz"].map((codec) => stem + ending + codec));
  if (/\.bed$/i.test(name)) return [list(".bim"), list(".fam")];
  if (/\.pgen$/i.test(name)) return [list(".pvar", ".bim"), list(".psam", ".fam"), [`${name}.pgi`]];
  if (/\.bgen$/i.test(name)) return [list(".sample")];
  const [, prefix] = /^(.*?)(?:matrix)?\.mtx(?:\.gz)?$/i.exec(name) ?? [];
  if (prefix === undefined) return [];
  if (prefix === "quants_mat") return [orGzip("quants_mat_cols.txt"), orGzip("quants_mat_rows.txt")];
  if (/matrix\.mtx/i.test(name)) return tenxLists(prefix);
  return [
    orGzip(`${prefix}.genes.txt`),
    orGzip(`${prefix}.genes.names.txt`),
    orGzip(`${prefix}.barcodes.txt`),
  ];
}

/** A local copy of an input with the files that accompany it, or a path as it is. */
export async function copyInput(input: string, options: FetchOptions): Promise<LocalCopy> {
  if (!isUrl(input)) return localCopy(input);
  const listed = await listRemoteFolder(input, options);
  if (listed) return copyRemoteFiles(input, filesToRead(listed), options);
  const name = urlNames(input).at(-1) ?? "";
  if (!(await mayBeFolder(input, name, options))) return localCopy(input, options, companionsOf(name));
  const zarr = await remoteZarrFiles(input, options);
  if (zarr) return copyRemoteFiles(input, zarr, options, { mayLack: true });
  return localCopy(asFolderUrl(input), options, FOLDER_FILES);
}

/** For a folder, a web server answers with an error or with a page that lists it. */
async function mayBeFolder(url: string, name: string, { s3, signal }: FetchOptions): Promise<boolean> {
  if (name === "") return true;
  if (FILE_ENDING.test(name)) return false;
  return (await new HttpClient().find(locate(url, s3), signal))?.isPage !== false;
}
