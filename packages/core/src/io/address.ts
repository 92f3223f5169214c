// The addresses of remote files. A URL's login and query go with it to the files beside it, and into no name.
import { posix } from "node:path";
import { unescape as decodeLeniently } from "node:querystring";
import { DuckomicsError, invalidInput } from "../errors.js";
import { httpLocation, parseHttpUrl, type RemoteLocation } from "./http.js";
import { encodeUrlPath, parseS3Url, resolveS3, type S3Options, s3Location } from "./s3.js";

export function isUrl(path: string): boolean {
  return /^[a-z][a-z\d+.-]+:\/\//i.test(path);
}

export function isS3Url(url: string): boolean {
  return /^s3:/i.test(url);
}

function parseWebUrl(url: string): URL {
  if (/^https?:/i.test(url)) return parseHttpUrl(url, "The input");
  const remedy = "Give a path, or an https or s3 URL.";
  throw new DuckomicsError("UNSUPPORTED", `A file cannot be read from a ${url.split(":")[0]}:// URL.`, {
    remedy,
  });
}

/** Where an http, https or s3 URL leads. */
export function locate(url: string, s3?: S3Options): RemoteLocation {
  if (!isS3Url(url)) return httpLocation(parseWebUrl(url));
  const [bucket, key] = parseS3Url(url);
  return s3Location(bucket, key, resolveS3(bucket, s3));
}

/** The names in a URL's path, decoded. The last is the file's, or empty for a folder. */
export function urlNames(url: string): string[] {
  if (isS3Url(url)) return parseS3Url(url)[1].split("/");
  return parseWebUrl(url)
    .pathname.split("/")
    .map((name) => decodeLeniently(name));
}

/** The URL of the file whose name is this one's with a suffix. */
export function withSuffix(url: string, suffix: string): string {
  if (isS3Url(url)) return url + suffix;
  const parsed = parseWebUrl(url);
  return Object.assign(parsed, { pathname: parsed.pathname + encodeUrlPath(suffix) }).href;
}

/** The URL of a path that is relative to a URL's folder. It is always on the same server, or in the same bucket. */
export function resolveUrl(url: string, path: string): string {
  const from = (base: string, to: string): string =>
    posix.join("/", to.startsWith("/") ? "" : base.replace(/[^/]*$/, ""), to);
  if (isS3Url(url)) {
    const [bucket, key] = parseS3Url(url);
    return `s3://${bucket}${from(key, path)}`;
  }
  const parsed = parseWebUrl(url);
  return Object.assign(parsed, { pathname: from(parsed.pathname, encodeUrlPath(path)) }).href;
}

/** The URL with a slash at the end of its path. */
export function asFolderUrl(url: string): string {
  const endsInSlash = isS3Url(url) ? url.endsWith("/") : urlNames(url).at(-1) === "";
  return endsInSlash ? url : withSuffix(url, "/");
}

/** Where a file is, by its path within a remote folder. The path may come from a server, and cannot leave the folder. */
export function locateBelow(folder: string, path: string, s3?: S3Options): RemoteLocation {
  const url = asFolderUrl(folder);
  const unsafe = process.platform === "win32" ? /^\.\.?$|[\0\\:]/ : /^\.\.?$|\0/;
  if (path.split("/").some((name) => unsafe.test(name)))
    throw invalidInput(`it lists ${JSON.stringify(path)}, which is not a valid path within a folder.`, {
      file: url,
    });
  if (!isS3Url(url)) return locate(withSuffix(url, path));
  const [bucket, key] = parseS3Url(url);
  return s3Location(bucket, key + path, resolveS3(bucket, s3));
}
