import { invalid } from "../errors.js";
import { percentEncode } from "./folder-names.js";
import { addressDigest, parseUrlWithoutLogin, type RemoteLocation } from "./http.js";

/** Each defaults to the usual `AWS_` variable. Without a key, requests are anonymous. */
export interface S3Options {
  /** The URL of a store other than Amazon's, such as `https://minio.example.org:9000`. */
  endpoint?: string;
  region?: string;
  accessKeyId?: string;
  secretAccessKey?: string;
  sessionToken?: string;
}

/** How to reach a bucket. The key's parts are empty for anonymous requests. */
export interface S3Settings extends Required<Omit<S3Options, "endpoint">> {
  /** The endpoint without its protocol. */
  readonly server: string;
  readonly isSecure: boolean;
  /** Whether the bucket goes in the host name, and not in the path. */
  readonly isVirtual: boolean;
}

/** The regions that buckets have turned out to be in, by `bucketId`. */
const bucketRegions = new Map<string, string>();

const amazonServer = (region: string): string => `s3.${region}.amazonaws.com`;
const isAmazon = ({ server, region }: S3Settings): boolean => server === amazonServer(region);
const bucketId = (bucket: string, s3: S3Settings): string => `${isAmazon(s3) ? "" : s3.server}/${bucket}`;

/** The settings in the bucket's own region, if that is known. An endpoint other than Amazon's stays. */
function inOwnRegion(bucket: string, s3: S3Settings): S3Settings {
  const region = bucketRegions.get(bucketId(bucket, s3)) ?? s3.region;
  return { ...s3, region, server: isAmazon(s3) ? amazonServer(region) : s3.server };
}

export function resolveS3(bucket: string, given: S3Options = {}): S3Settings {
  const { env } = process;
  const region = given.region ?? (env.AWS_REGION || env.AWS_DEFAULT_REGION || "us-east-1");
  const custom = given.endpoint ?? (env.AWS_ENDPOINT_URL_S3 || env.AWS_ENDPOINT_URL);
  const endpoint = parseUrlWithoutLogin(custom || `https://${amazonServer(region)}`, "The S3 endpoint");
  // The parts of a credential come from one place, so that a token never joins another's key.
  const ambient = {
    accessKeyId: env.AWS_ACCESS_KEY_ID,
    secretAccessKey: env.AWS_SECRET_ACCESS_KEY,
    sessionToken: env.AWS_SESSION_TOKEN,
  };
  const key = given.accessKeyId === undefined ? ambient : given;
  const { accessKeyId = "", secretAccessKey = "", sessionToken = "" } = key;
  if (Boolean(accessKeyId) !== Boolean(secretAccessKey))
    throw invalid("S3 needs both accessKeyId and secretAccessKey, or neither.");
  if (!/^[\x21-\x7e]*$/.test(accessKeyId + sessionToken))
    throw invalid("The S3 key or token holds a space or a line break.");

  const server = endpoint.host + endpoint.pathname.replace(/\/+$/, "");
  // A bucket with a dot would not match Amazon's certificate as part of a host name.
  const isVirtual = !custom && !bucket.includes(".");
  const isSecure = endpoint.protocol === "https:";
  return inOwnRegion(bucket, {
    server,
    isSecure,
    isVirtual,
    region,
    accessKeyId,
    secretAccessKey,
    sessionToken,
  });
}

/** The bucket of an `s3://` URL, and its key, which is empty or starts with a slash. */
export function parseS3Url(url: string): [bucket: string, key: string] {
  const [, bucket, key = ""] = /^s3:\/\/([\w.-]+)(\/[^?]*)?$/i.exec(url) ?? [];
  if (bucket && !/(^|\/)\.\.?(\/|$)/.test(bucket + key)) return [bucket, key];
  throw invalid("An S3 address is s3://bucket/path, without a query.", "Pass credentials in the s3 option.");
}

/** Every character of a name is data: none starts a query, and none is a pattern to DuckDB. */
export function encodeUrlPath(path: string): string {
  return percentEncode(path, /[^\w.~/-]/gu);
}

/** The http or https URL that a bucket's keys follow. */
export function bucketUrl(bucket: string, { server, isSecure, isVirtual }: S3Settings): string {
  return `${isSecure ? "https" : "http"}://${isVirtual ? `${bucket}.${server}` : `${server}/${bucket}`}`;
}

/** `query` is encoded already, and starts with a question mark. */
export function s3Location(bucket: string, key: string, settings: S3Settings, query = ""): RemoteLocation {
  return {
    label: `s3://${bucket}${key}`,
    id: addressDigest(bucketId(bucket, settings) + key, settings.accessKeyId),
    async request(method) {
      const current = inOwnRegion(bucket, settings);
      const url = bucketUrl(bucket, current) + encodeUrlPath(key) + query;
      if (!current.accessKeyId) return { url, credentials: {} };
      const { AwsV4Signer } = await import("aws4fetch");
      const { headers } = await new AwsV4Signer({ ...current, service: "s3", url, method }).sign();
      return { url, credentials: Object.fromEntries(headers) };
    },
    // S3 answers 301, 307 or 400 in the wrong region, and names the right one in this header.
    relocate({ status, headers, url }) {
      const region = headers.get("x-amz-bucket-region") ?? "";
      if (![301, 307, 400].includes(status) || !/^[a-z\d-]+$/.test(region)) return false;
      // A custom endpoint stays as it is, so its redirect to another host is followed like any other.
      const target = headers.get("location");
      if (target && !isAmazon(settings) && new URL(target, url).origin !== new URL(url).origin) return false;
      bucketRegions.set(bucketId(bucket, settings), region);
      return true;
    },
  };
}
