// The files of a Zarr store on a web server, which cannot be listed. Consolidated metadata names the store's groups
// and arrays, and an array's own metadata gives the names of its chunks.
import {
  DuckomicsError,
  type FetchOptions,
  HttpClient,
  invalidInput,
  limitExceeded,
  locateBelow,
  MAX_CONCURRENT_REQUESTS,
  MAX_REMOTE_FILES,
  mapConcurrent,
} from "@duckomics/core";

const MAX_METADATA_BYTES = 64 * 2 ** 20;

/** What is used of the metadata of a group or an array, in either version. */
interface Metadata {
  readonly metadata?: object;
  readonly consolidated_metadata?: { metadata?: object } | null;
  readonly shape?: number[];
  readonly chunks?: number[];
  readonly dimension_separator?: string;
  readonly chunk_grid?: { configuration?: { chunk_shape?: number[] } };
  readonly chunk_key_encoding?: string | { name?: string; configuration?: { separator?: string } };
}

/** The paths that a store may have, or nothing if the folder is not a store. A chunk of fill values need not exist. */
export async function remoteZarrFiles(
  folder: string,
  { s3, signal }: FetchOptions,
): Promise<string[] | undefined> {
  const client = new HttpClient();
  const file = locateBelow(folder, "", s3).label;
  const read = async (path: string): Promise<Metadata | undefined> => {
    const bytes = await client.fetchWhole(locateBelow(folder, path, s3), MAX_METADATA_BYTES, signal);
    try {
      return bytes && Object(JSON.parse(bytes.toString()));
    } catch {
      // Some servers answer with a web page for whatever they lack.
      return undefined;
    }
  };
  const [root, consolidated, group] = await Promise.all(["zarr.json", ".zmetadata", ".zgroup"].map(read));
  if (!root && !consolidated && !group) return undefined;
  const listed = root ? root.consolidated_metadata?.metadata : consolidated?.metadata;
  if (!listed) {
    throw new DuckomicsError(
      "UNSUPPORTED",
      "this Zarr store has no consolidated metadata, so its files cannot be found over HTTP.",
      {
        file,
        remedy:
          "Add the metadata with zarr.consolidate_metadata in Python, give an s3:// address, or download the folder.",
      },
    );
  }
  const paths = root
    ? ["zarr.json", ...Object.keys(listed).map((node) => `${node}/zarr.json`)]
    : Object.keys(listed);
  let count = paths.length;
  const chunksOf = async (path: string): Promise<string[]> => {
    // Read from the array itself, since consolidated metadata may be older than it.
    const array = await read(path);
    if (!array)
      throw invalidInput(
        `its consolidated metadata lists ${JSON.stringify(path)}, which is missing or damaged.`,
        { file },
      );
    const grid = chunkGrid(array);
    count += grid?.reduce((a, b) => a * b, 1) ?? 0;
    if (count > MAX_REMOTE_FILES)
      throw limitExceeded("this Zarr store has", MAX_REMOTE_FILES, "files", {
        file,
        remedy: "Download it first.",
      });
    return grid ? chunkKeys(array, grid).map((key) => path.replace(/[^/]*$/, () => key)) : [];
  };
  const nodes = paths.filter((path) => /(^|\/)(zarr\.json|\.zarray)$/.test(path));
  return [...paths, ...(await mapConcurrent(nodes, chunksOf, MAX_CONCURRENT_REQUESTS)).flat()];
}

/** The number of chunks along each axis. A group has none, and neither has damaged metadata, which the reader reports. */
function chunkGrid({ shape, chunks, chunk_grid }: Metadata): number[] | undefined {
  const sizes = chunks ?? chunk_grid?.configuration?.chunk_shape;
  const grid = Array.isArray(shape)
    ? shape.map((length, axis) => Math.ceil(length / Number(sizes?.[axis])))
    : undefined;
  return grid?.every((length) => Number.isSafeInteger(length) && length > 0) ? grid : undefined;
}

function chunkKeys(
  { chunk_key_encoding: encoding, dimension_separator }: Metadata,
  grid: number[],
): string[] {
  const { name = "v2", configuration } = typeof encoding === "string" ? { name: encoding } : (encoding ?? {});
  const separator = configuration?.separator ?? dimension_separator ?? (name === "v2" ? "." : "/");
  let keys: (string | number)[][] = [name === "v2" ? [] : ["c"]];
  for (const length of grid) keys = keys.flatMap((key) => Array.from({ length }, (_, i) => [...key, i]));
  return keys.map((key) => key.join(separator) || "0");
}
