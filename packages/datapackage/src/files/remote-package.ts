// Packages on a web server or in S3.
import { posix } from "node:path";
import {
  asFolderUrl,
  checkOptions,
  copyRemoteFiles,
  type FetchOptions,
  HttpClient,
  type LocalCopy,
  locateBelow,
  resolveUrl,
  urlNames,
} from "@duckomics/core";
import type { DataPackage } from "../descriptor/data-package.js";
import { parseDescriptor } from "../descriptor/json.js";
import { MAX_DESCRIPTOR_BYTES } from "../descriptor/size-limits.js";
import { DatapackageError } from "../errors.js";
import { DESCRIPTOR_FILE, INCOMPLETE_MARKER, incompleteError } from "./entries.js";

const folderOf = (url: string): string =>
  urlNames(url).at(-1) === DESCRIPTOR_FILE ? resolveUrl(url, "./") : asFolderUrl(url);

/** `url` is that of the package's folder, or of its descriptor. */
export async function fetchDescriptor(url: string, { s3, signal }: FetchOptions): Promise<DataPackage> {
  const client = new HttpClient();
  const [folder, marker, file] = ["", INCOMPLETE_MARKER, DESCRIPTOR_FILE].map((name) =>
    locateBelow(folderOf(url), name, s3),
  );
  if ((await client.find(marker, signal))?.isPage === false)
    throw incompleteError("The package", folder.label);
  const bytes = await client.fetchWhole(file, MAX_DESCRIPTOR_BYTES, signal);
  if (bytes) return parseDescriptor(bytes, file.label);
  throw new DatapackageError("NOT_FOUND", "the server has no such file, or does not let you read it.", {
    file: file.label,
    remedy: `Give the address of the folder that holds ${DESCRIPTOR_FILE}, and check any credentials.`,
  });
}

const checkFetchOptions = checkOptions<FetchOptions>()("s3", "tempDirectory", "session");

/** Downloads a package's descriptor and the parts that it lists. Nested packages are left out. */
export async function copyPackage(url: string, options: FetchOptions = {}): Promise<LocalCopy> {
  const { resources } = await fetchDescriptor(url, checkFetchOptions(options));
  const parts = resources.flatMap(({ path, parts = [] }) => parts.map((part) => posix.join(path, part.path)));
  return copyRemoteFiles(folderOf(url), [DESCRIPTOR_FILE, ...parts], options);
}
