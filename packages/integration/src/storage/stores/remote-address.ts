// Where a remote package's files are, for Node and for DuckDB, with what is secret kept apart.

import {
  bucketUrl,
  DuckomicsError,
  encodeUrlPath,
  httpLocation,
  parseS3Url,
  parseUrlWithoutLogin,
  percentEncode,
  type RemoteLocation,
  resolveS3,
  type S3Options,
  type S3Settings,
  s3Location,
} from "@duckomics/core";
import { DESCRIPTOR_FILE } from "@duckomics/datapackage";

export interface RemoteOptions {
  s3?: S3Options;
}

export interface RemoteAddress {
  /** A file, whose label with `suffix` is the URL that DuckDB is given. An empty path is the package. */
  locate(path: string): RemoteLocation;
  /** A query string that may be secret. */
  suffix(): string;
  /** The URL of the server that DuckDB asks. */
  server(): string;
}

/** The URL is never repeated in an error, since any part of it may be secret. */
export function remoteAddress(url: string, options: RemoteOptions): RemoteAddress {
  if (/^https?:/i.test(url)) return httpAddress(url);
  if (/^s3:/i.test(url)) return s3Address(url, options.s3);
  throw new DuckomicsError("UNSUPPORTED", `A package cannot be read over ${url.split(":")[0]}.`, {
    remedy: "Give a path, or an https:// or s3:// URL.",
  });
}

function folderOf(path: string): string {
  const folder = path.endsWith(`/${DESCRIPTOR_FILE}`) ? path.slice(0, -DESCRIPTOR_FILE.length) : path;
  return folder.replace(/\/+$/, "");
}

function httpAddress(text: string): RemoteAddress {
  const { origin, pathname, search } = parseUrlWithoutLogin(text, "The package's address");
  const root = origin + percentEncode(folderOf(pathname), /[*[]/g);
  const suffix = percentEncode(search, /\*/g);
  return {
    suffix: () => suffix,
    server: () => origin,
    locate: (path) => httpLocation(new URL(root + encodeUrlPath(path && `/${path}`) + suffix)),
  };
}

function s3Address(text: string, options?: S3Options): RemoteAddress {
  const [bucket, prefix] = parseS3Url(text);
  // Resolved at each use, since the first request may show that the bucket is in another region.
  const current = (): S3Settings => resolveS3(bucket, options);
  const opened = current();
  return {
    suffix: () => s3Query(current()),
    server: () => bucketUrl(bucket, current()),
    locate: (path) => s3Location(bucket, folderOf(prefix) + (path && `/${path}`), opened),
  };
}

/** In the URL and not in a DuckDB secret, so that each open package keeps its own endpoint and key. */
function s3Query(s3: S3Settings): string {
  const settings = Object.entries({
    s3_endpoint: s3.server,
    s3_use_ssl: s3.isSecure,
    s3_url_style: s3.isVirtual ? "vhost" : "path",
    s3_region: s3.region,
    s3_access_key_id: s3.accessKeyId,
    s3_secret_access_key: s3.secretAccessKey,
    s3_session_token: s3.sessionToken,
  }).map(([setting, value]) => `${setting}=${encodeUrlPath(String(value))}`);
  return `?${settings.join("&")}`;
}
