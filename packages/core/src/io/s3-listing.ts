// Lists a folder in S3, with ListObjectsV2. HTTP itself has no way to list one.
import { unescape as decodeLeniently } from "node:querystring";
import { DuckomicsError, limitExceeded } from "../errors.js";
import { asFolderUrl, isS3Url, isUrl, locate } from "./address.js";
import { percentEncode } from "./folder-names.js";
import { HttpClient, type RemoteLocation } from "./http.js";
import type { FetchOptions } from "./local-copy.js";
import { parseS3Url, resolveS3, s3Location } from "./s3.js";

/** The most files that are listed or copied of one remote folder. */
export const MAX_REMOTE_FILES = 100_000;
/** A page has at most 1,000 keys of 1,024 bytes, which encoding makes three times as long. */
const MAX_PAGE_BYTES = 8 * 2 ** 20;
const XML_ESCAPES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/**
 * The paths of the files below an S3 folder, at any depth. Nothing if the address is not in S3, is a file, has no files
 * below it, or may not be listed.
 */
export async function listRemoteFolder(
  url: string,
  { s3, signal }: FetchOptions,
): Promise<string[] | undefined> {
  if (!isUrl(url) || !isS3Url(url)) return undefined;
  const client = new HttpClient();
  const [bucket, key] = parseS3Url(url);
  if (/[^/]$/.test(key) && (await client.find(locate(url, s3), signal))) return undefined;
  const prefix = parseS3Url(asFolderUrl(url))[1].slice(1);
  const { label } = locate(url, s3);
  const keys: string[] = [];
  for (let token: string | undefined = ""; token !== undefined; ) {
    const location: RemoteLocation = {
      ...s3Location(bucket, "/", resolveS3(bucket, s3), listQuery(prefix, token)),
      label,
    };
    const page: string | undefined = (await client.fetchWhole(location, MAX_PAGE_BYTES, signal))?.toString();
    if (!page?.includes("<ListBucketResult")) {
      if (!token) return undefined;
      throw new DuckomicsError("IO", "the server stopped listing this folder.", {
        file: label,
        remedy: "Try again.",
      });
    }
    const isEncoded = elements(page, "EncodingType")[0] === "url";
    for (const found of elements(page, "Key"))
      keys.push(isEncoded ? decodeLeniently(found.replaceAll("+", " ")) : found);
    if (keys.length > MAX_REMOTE_FILES) {
      const remedy = "Give the address of the folder that holds the data itself, or download it.";
      throw limitExceeded("this folder has", MAX_REMOTE_FILES, "files", { file: label, remedy });
    }
    token = elements(page, "NextContinuationToken")[0] || undefined;
  }
  // Consoles mark a folder with an empty object whose key ends in a slash.
  const files = keys.filter((found) => found.startsWith(prefix) && !found.endsWith("/"));
  return files.length > 0 ? files.map((found) => found.slice(prefix.length)) : undefined;
}

function listQuery(prefix: string, token: string): string {
  const encode = (text: string): string => percentEncode(text, /[^\w.~-]/gu);
  const next = token && `continuation-token=${encode(token)}&`;
  return `?${next}encoding-type=url&list-type=2&prefix=${encode(prefix)}`;
}

/** The text of each element of that name. Those of a listing have no attributes and no children. */
function elements(xml: string, name: string): string[] {
  return Array.from(xml.matchAll(new RegExp(`<${name}>([^<]*)</${name}>`, "g")), ([, text]) =>
    text.replace(/&(?:#(x?[\da-f]+)|(\w+));/gi, (whole, code, word) =>
      code ? String.fromCodePoint(Number(`0${code}`)) : (XML_ESCAPES[word] ?? whole),
    ),
  );
}
