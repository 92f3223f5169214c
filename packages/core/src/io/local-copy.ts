// The one way for a reader that needs a file on disk to take a URL. Copies last no longer than the process.
import { createWriteStream } from "node:fs";
import { mkdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { DuckomicsError, fileError, listNames } from "../errors.js";
import { createTempFolder, removeTempFolder } from "../output/temp-folder.js";
import type { RunOptions } from "../progress.js";
import { showFolderAs } from "../secrets.js";
import { mapConcurrent } from "../task-queue.js";
import { asFolderUrl, isS3Url, isUrl, locate, locateBelow, resolveUrl, urlNames } from "./address.js";
import { HttpClient, MAX_CONCURRENT_REQUESTS, type RemoteFile } from "./http.js";
import type { S3Options } from "./s3.js";

export interface FetchOptions extends RunOptions {
  /** For an `s3://` URL. */
  s3?: S3Options;
  /** Where copies are made. By default the folder that Spark's workers share, the session's temporary folder, or the system's. */
  tempDirectory?: string;
  session?: {
    readonly settings: { readonly tempDirectory?: string; readonly spark?: { readonly directory: string } };
  };
}

/** A file on disk. Once it is disposed of, a copy may make way for others; until then it stays. */
export interface LocalCopy extends Disposable {
  readonly path: string;
  /** Keeps the copy until the process ends, for a result that reads it lazily. */
  keep(): void;
}

interface Copy {
  readonly url: string;
  readonly key?: string;
  readonly tempFolder: string;
  /** The folder of the files, with a separator at its end. */
  readonly folder: string;
  readonly path: string;
  bytes: number;
  users: number;
}

/** The bounds of the copies that are not in use. The latest stays whatever its size. */
const MAX_IDLE_BYTES = 2 * 2 ** 30;
const MAX_IDLE_COPIES = 256;
/** From the least recently used. */
const copies = new Set<Copy>();

/**
 * Gives a path as it is, and downloads a URL unless an earlier copy is still current. Messages name a copy by its URL.
 * `companions` are files to put beside it: of each list of names, the first that the server has. A URL that ends in a
 * slash is a folder of those alone.
 */
export async function localCopy(
  input: string,
  options: FetchOptions = {},
  companions: readonly (readonly string[])[] = [],
): Promise<LocalCopy> {
  if (!isUrl(input)) return { path: input, keep() {}, [Symbol.dispose]() {} };
  const client = new HttpClient();
  return copyOf(client, input, await findFiles(client, input, companions, options), options);
}

/**
 * Downloads files of a remote folder, by their paths within it, and gives the folder that they are then in. With
 * `mayLack`, a file that the server says is not there is left out. A refusal is always an error, since it proves nothing.
 */
export async function copyRemoteFiles(
  folder: string,
  paths: readonly string[],
  options: FetchOptions,
  { mayLack = false } = {},
): Promise<LocalCopy> {
  const client = new HttpClient();
  const probe = async (path: string): Promise<[string, RemoteFile][]> => {
    try {
      return [[path, await client.probe(locateBelow(folder, path, options.s3), options.signal)]];
    } catch (error) {
      if (mayLack && error instanceof DuckomicsError && error.code === "NOT_FOUND") return [];
      throw error;
    }
  };
  const files = await mapConcurrent(paths, probe, MAX_CONCURRENT_REQUESTS);
  return copyOf(client, asFolderUrl(folder), new Map(files.flat()), options);
}

async function copyOf(
  client: HttpClient,
  input: string,
  files: ReadonlyMap<string, RemoteFile>,
  options: FetchOptions,
): Promise<LocalCopy> {
  const keys = [...files.values()].map(({ cacheKey }) => cacheKey);
  const key = keys.includes(undefined) ? undefined : [input, parentOfCopies(options), ...keys].join("\n");
  const known = key === undefined ? undefined : [...copies].find((copy) => copy.key === key);
  const copy = known ?? (await download(client, input, key, files, options));
  copy.users++;
  copies.add(copy);
  return {
    path: copy.path,
    keep: () => void copy.users++,
    [Symbol.dispose]() {
      copy.users--;
      copies.delete(copy);
      copies.add(copy);
      evict();
    },
  };
}

function parentOfCopies({ tempDirectory, session }: FetchOptions): string {
  return tempDirectory ?? session?.settings.spark?.directory ?? session?.settings.tempDirectory ?? tmpdir();
}

/** The URL that a path is the copy of, if it is one. It may hold a secret. */
export function originOfCopy(path: string): string | undefined {
  return [...copies].find((copy) => copy.path === path)?.url;
}

/** A name that a server chose cannot leave its folder, and is valid on every system. */
function safeName(name: string): string {
  return name
    .replace(/[\\/:*?"<>|\p{Cc}]/gu, "_")
    .replace(/^\.+$/, "_")
    .slice(-200);
}

/** The files to copy, by their paths within the copy's folder. */
async function findFiles(
  client: HttpClient,
  url: string,
  companions: readonly (readonly string[])[],
  { s3, signal }: FetchOptions,
): Promise<Map<string, RemoteFile>> {
  const [location, name] = [locate(url, s3), urlNames(url).at(-1) ?? ""];
  const files = new Map<string, RemoteFile>();
  if (name) files.set(safeName(name), await client.probe(location, signal));
  const firstOf = async (names: readonly string[]): Promise<[string, RemoteFile][]> => {
    for (const other of names) {
      const file = await client.find(locate(resolveUrl(url, other), s3), signal);
      if (file && !file.isPage) return [[other.split("/").map(safeName).join(sep), file]];
    }
    return [];
  };
  for (const [other, file] of (await Promise.all(companions.map(firstOf))).flat()) files.set(other, file);
  if (files.size > 0) return files;
  const problem = isS3Url(url)
    ? "this folder is empty, or cannot be listed with these credentials"
    : "a folder cannot be listed over HTTP";
  const sought =
    companions.length > 0
      ? `, and none of the usual files is in it (${listNames(companions.flat(), 4)})`
      : "";
  throw new DuckomicsError("NOT_FOUND", `${problem}${sought}.`, {
    file: location.label,
    remedy:
      "Check the address and any credentials. Otherwise give the URLs of the files, or download the folder.",
  });
}

async function download(
  client: HttpClient,
  url: string,
  key: string | undefined,
  files: ReadonlyMap<string, RemoteFile>,
  options: FetchOptions,
): Promise<Copy> {
  const { s3, signal, onProgress } = options;
  // Some formats name a sample after its folder.
  const [parent, name] = ["", "", ...urlNames(url)].slice(-2).map(safeName);
  const tempFolder = createTempFolder(parentOfCopies(options));
  const folder = join(tempFolder, parent, sep);
  const copy = { url, key, tempFolder, folder, path: folder + name, bytes: 0, users: 0 };
  const { label } = locate(url, s3);
  const total = [...files.values()].reduce((sum, { size = Number.NaN }) => sum + size, 0);
  async function* counted(file: RemoteFile): AsyncGenerator<Uint8Array> {
    for await (const chunk of client.read(file, signal)) {
      copy.bytes += chunk.length;
      const fraction = total ? Math.min(1, copy.bytes / total) : undefined;
      onProgress?.({ stage: `Downloading ${label}`, fraction });
      yield chunk;
    }
  }
  const save = async ([path, file]: [string, RemoteFile]): Promise<void> => {
    await mkdir(dirname(folder + path), { recursive: true });
    // Where a disk ignores case, two names may be one file.
    await pipeline(counted(file), createWriteStream(folder + path, { flags: "wx" }));
  };
  try {
    await mkdir(folder, { recursive: true });
    await mapConcurrent(files, save, MAX_CONCURRENT_REQUESTS);
  } catch (error) {
    removeTempFolder(tempFolder);
    throw fileError(error, tempFolder);
  }
  showFolderAs(folder, label.replace(/[^/]*$/, ""));
  return copy;
}

function evict(): void {
  let [count, bytes] = [0, 0];
  for (const copy of [...copies].reverse()) {
    if (copy.users > 0) continue;
    const fits = count === 0 || (count < MAX_IDLE_COPIES && bytes + copy.bytes <= MAX_IDLE_BYTES);
    if (fits && copy.key !== undefined) {
      [count, bytes] = [count + 1, bytes + copy.bytes];
      continue;
    }
    copies.delete(copy);
    showFolderAs(copy.folder);
    removeTempFolder(copy.tempFolder);
  }
}
