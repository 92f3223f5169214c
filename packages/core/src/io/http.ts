// The one HTTP client. Any URL may hold a secret, so errors name a file by its label and keep no cause.
import { createHash } from "node:crypto";
import { unescape as decodeLeniently } from "node:querystring";
import { buffer } from "node:stream/consumers";
import { DuckomicsError, invalid, invalidInput } from "../errors.js";
import { cachedRange } from "./range-cache.js";
import {
  backOff,
  isTransientAnswer,
  isTransientError,
  MAX_ATTEMPTS,
  networkCode,
  requestedWait,
} from "./retry.js";
import { discardBody, transmit } from "./transport.js";

/** Where a file is on a web server or in S3. */
export interface RemoteLocation {
  /** Its URL without credentials or query. */
  readonly label: string;
  /** A digest of its whole address, which tells apart files of one label. */
  readonly id: string;
  /** The URL to ask, and the headers that prove who asks. */
  request(method: string): Promise<{ url: string; credentials: Record<string, string> }>;
  /** Whether an answer says that the file is elsewhere. If so, later requests go there. */
  relocate?(response: Response): boolean;
}

/** A remote file as it was when it was first seen. */
export interface RemoteFile extends RemoteLocation {
  readonly size?: number;
  /** Its ETag or else its Last-Modified, if the server gives one. */
  readonly version?: string;
  /** In milliseconds. */
  readonly modified?: number;
  /** Stands for exactly these bytes. Without it, a change may go unnoticed, so nothing is cached or resumed. */
  readonly cacheKey?: string;
  /** Whether `probe` found that the server gives parts of it. */
  readonly hasRanges: boolean;
  /** Whether it is a web page, as the listing of a folder is. */
  readonly isPage: boolean;
}

export const MAX_CONCURRENT_REQUESTS = 16;

/** `what` names the URL in an error, which never repeats it. */
export function parseHttpUrl(text: string, what: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw invalid(`${what} is not a valid http or https URL.`);
}

/** Like `parseHttpUrl`, for a URL that DuckDB will be given too, which has no Basic authentication. */
export function parseUrlWithoutLogin(text: string, what: string): URL {
  const url = parseHttpUrl(text, what);
  if (!url.username && !url.password) return url;
  const remedy = "Use a signed query string, or S3 credentials.";
  throw new DuckomicsError("UNSUPPORTED", `${what} has a user name or a password.`, { remedy });
}

/** A user name and a password in the URL are sent as Basic authentication. */
export function httpLocation({ origin, pathname, search, username, password }: URL): RemoteLocation {
  const label = origin + pathname;
  const login = Buffer.from(decodeLeniently(`${username}:${password}`)).toString("base64");
  const credentials: Record<string, string> = username || password ? { authorization: `Basic ${login}` } : {};
  const url = label + search;
  return { label, id: addressDigest(url, login), request: async () => ({ url, credentials }) };
}

/** The `id` of a location. */
export function addressDigest(url: string, user: string): string {
  return createHash("sha256").update(`${url}\n${user}`).digest("hex");
}

/** Makes a limited number of requests at once, retries transient failures, and notices a file that changes. */
export class HttpClient {
  readonly #limit = import("p-limit").then(({ default: pLimit }) => pLimit(MAX_CONCURRENT_REQUESTS));

  async exists(location: RemoteLocation, signal?: AbortSignal): Promise<boolean> {
    return (await this.#send(location, "HEAD", signal)).ok;
  }

  async stat(location: RemoteLocation, signal?: AbortSignal): Promise<RemoteFile> {
    return describe(location, await checkStatus(location, await this.#send(location, "HEAD", signal)));
  }

  /** Deletes a file, if it is there. */
  async remove(location: RemoteLocation): Promise<void> {
    const response = await this.#send(location, "DELETE");
    await discardBody(isAbsent(response) ? response : await checkStatus(location, response));
  }

  /** Like `stat`, for a URL that may be signed for GET alone. */
  async probe(location: RemoteLocation, signal?: AbortSignal): Promise<RemoteFile> {
    let response = await this.#send(location, "GET", signal, "0-0");
    await discardBody(response);
    // An empty file has no first byte.
    if (response.status === 416) response = await this.#send(location, "GET", signal);
    await discardBody(response);
    return describe(location, await checkStatus(location, response));
  }

  /** Like `probe`, for a file that need not be there. S3 refuses a missing key to whoever may not list its bucket. */
  async find(location: RemoteLocation, signal?: AbortSignal): Promise<RemoteFile | undefined> {
    try {
      return await this.probe(location, signal);
    } catch (error) {
      if (
        error instanceof DuckomicsError &&
        (error.code === "NOT_FOUND" || /HTTP 40[013]/.test(error.problem))
      )
        return undefined;
      throw error;
    }
  }

  /** A small file, in one request. Nothing if it is not there, or is refused as `find` allows. */
  async fetchWhole(
    location: RemoteLocation,
    maxBytes: number,
    signal?: AbortSignal,
  ): Promise<Buffer | undefined> {
    for (let attempt = 1; ; attempt++) {
      const response = await this.#send(location, "GET", signal);
      try {
        if (isAbsent(response) || [400, 401, 403].includes(response.status)) return undefined;
        return await buffer(readBody(location, await checkStatus(location, response), maxBytes));
      } catch (error) {
        await recover(location, error, attempt, signal);
      } finally {
        await discardBody(response);
      }
    }
  }

  /** Throws if the file is no longer as it was. */
  async checkUnchanged(file: RemoteFile, signal?: AbortSignal): Promise<void> {
    const response = await this.#send(file, "HEAD", signal);
    if (isAbsent(response) || !isSame(file, await checkStatus(file, response))) throw changed(file);
  }

  /** A file's bytes, resumed if the connection drops. The stream fails if they are not those of the file as found. */
  async *read(file: RemoteFile, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
    let done = 0;
    for (let attempt = 1; ; attempt++) {
      const start = done;
      const response = await this.#send(file, "GET", signal, start > 0 ? `${start}-` : undefined);
      try {
        await this.#checkAnswer(file, response, signal);
        const size = isEncoded(response) ? undefined : file.size;
        // A server that ignores the range starts again.
        let at = response.status === 206 ? rangeStart(response) : 0;
        if (!(at <= start) || (response.status === 206 && isEncoded(response))) throw wrongRange(file);
        for await (const chunk of readBody(file, response, size === undefined ? undefined : size - at)) {
          at += chunk.length;
          if (at <= done) continue;
          yield chunk.subarray(chunk.length - (at - done));
          done = at;
        }
        if (at >= (size ?? 0)) return;
        throw Object.assign(new Error("The answer ended early."), { code: "ECONNRESET" });
      } catch (error) {
        if (done > start) attempt = 1;
        await recover(file, error, done > 0 && !file.cacheKey ? MAX_ATTEMPTS : attempt, signal);
      } finally {
        await discardBody(response);
      }
    }
  }

  /** One byte or more, all within the file that `probe` found. */
  readRange(file: RemoteFile, offset: number, length: number, signal?: AbortSignal): Promise<Buffer> {
    return cachedRange(file.cacheKey, offset, length, async () => {
      for (let attempt = 1; ; attempt++) {
        const response = await this.#send(file, "GET", signal, `${offset}-${offset + length - 1}`);
        try {
          if (isAbsent(response) || response.status === 416) throw changed(file);
          await checkStatus(file, response);
          if (response.status !== 206 || !isSame(file, response)) throw changed(file);
          const bytes = await buffer(readBody(file, response, length));
          if (rangeStart(response) !== offset || bytes.length !== length) throw wrongRange(file);
          return bytes;
        } catch (error) {
          await recover(file, error, attempt, signal);
        } finally {
          await discardBody(response);
        }
      }
    });
  }

  /** Throws unless an answer to GET holds the file as it was found. */
  async #checkAnswer(file: RemoteFile, response: Response, signal?: AbortSignal): Promise<void> {
    if (isAbsent(response) || response.status === 416) throw changed(file);
    const { version, size = file.size } = describe(file, await checkStatus(file, response));
    if (version === file.version && (size === file.size || file.size === undefined)) return;
    // A server may compress all the same, and the ETag is then another.
    if (!isEncoded(response) || (await this.probe(file, signal)).version !== file.version)
      throw changed(file);
  }

  async #send(
    location: RemoteLocation,
    method: string,
    signal?: AbortSignal,
    range?: string,
  ): Promise<Response> {
    // Compression would hide a file's size, and change its ETag. With a range, `fetch` declines it by itself.
    const headers: Record<string, string> = range
      ? { range: `bytes=${range}` }
      : { "accept-encoding": "identity" };
    return (await this.#limit)(async () => {
      for (let attempt = 1; ; attempt++) {
        try {
          const { url, credentials } = await location.request(method);
          const hasMoved = (answer: Response): boolean => location.relocate?.(answer) ?? false;
          const response = await transmit(url, { method, headers, signal }, credentials, hasMoved);
          const isElsewhere = hasMoved(response);
          if (attempt === MAX_ATTEMPTS || !(isElsewhere || isTransientAnswer(response))) return response;
          await discardBody(response);
          if (!isElsewhere) await backOff(attempt, signal, requestedWait(response));
        } catch (error) {
          await recover(location, error, attempt, signal);
        }
      }
    });
  }
}

/** Waits for the next attempt if the error allows one, and else throws. */
async function recover(
  location: RemoteLocation,
  error: unknown,
  attempt: number,
  signal?: AbortSignal,
): Promise<void> {
  signal?.throwIfAborted();
  if (error instanceof DuckomicsError) throw error;
  if (attempt >= MAX_ATTEMPTS || !isTransientError(error)) throw unreachable(location, error);
  await backOff(attempt, signal);
}

function describe(location: RemoteLocation, response: Response): RemoteFile {
  const { status, headers } = response;
  const stated = status === 206 ? headers.get("content-range")?.split("/")[1] : headers.get("content-length");
  // Sizes and ranges count the bytes as they are encoded, which are not the file's.
  const size = /^\d+$/.test(stated ?? "") && !isEncoded(response) ? Number(stated) : undefined;
  const etag = headers.get("etag");
  const version = etag ?? headers.get("last-modified") ?? undefined;
  const modified = Date.parse(headers.get("last-modified") ?? "") || undefined;
  // A file can change twice within the second of its date (RFC 9110, section 8.8.2.2).
  const isSettled = Date.parse(headers.get("date") ?? "") - (modified ?? Infinity) > 1000;
  const isStrong = (etag !== null && !etag.startsWith("W/")) || isSettled;
  return {
    ...location,
    size,
    version,
    modified,
    cacheKey: isStrong ? `${location.id} ${size} ${modified} ${version}` : undefined,
    hasRanges: status === 206 && size !== undefined,
    isPage: /^text\/html/i.test(headers.get("content-type") ?? ""),
  };
}

function isEncoded({ headers }: Response): boolean {
  return !/^(identity|aws-chunked|)$/i.test(headers.get("content-encoding") ?? "");
}

function rangeStart({ headers }: Response): number {
  return Number(/^bytes (\d+)-/i.exec(headers.get("content-range") ?? "")?.[1]);
}

function isSame(file: RemoteFile, response: Response): boolean {
  const { size, version } = describe(file, response);
  return size === file.size && version === file.version;
}

function isAbsent({ status }: Response): boolean {
  return status === 404 || status === 410;
}

async function checkStatus({ label: file }: RemoteLocation, response: Response): Promise<Response> {
  if (response.ok) return response;
  await discardBody(response);
  if (isAbsent(response)) throw new DuckomicsError("NOT_FOUND", "the server has no such file.", { file });
  const seconds = Math.ceil(requestedWait(response) / 1000);
  const remedy =
    response.status < 500 && response.status !== 429
      ? "Check the address. If the file is private, also check the URL's signature, or your S3 credentials and region."
      : `Try again${seconds > 1 ? ` in ${seconds} seconds` : ""}.`;
  throw new DuckomicsError("IO", `the server answered with HTTP ${response.status}.`, { file, remedy });
}

async function* readBody(
  { label: file }: RemoteLocation,
  { body }: Response,
  maxBytes = Infinity,
): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > maxBytes)
      throw invalidInput(`the server sends more than the ${maxBytes} bytes expected.`, { file });
    yield chunk;
  }
}

function wrongRange({ label: file }: RemoteLocation): DuckomicsError {
  return new DuckomicsError("IO", "the server sent a different part of the file than the one requested.", {
    file,
  });
}

function changed({ label: file }: RemoteLocation): DuckomicsError {
  const problem = "it was changed or removed after it was opened.";
  return new DuckomicsError("STALE_SOURCE", problem, {
    file,
    remedy: "Open it again, or run the command again.",
  });
}

function unreachable({ label: file }: RemoteLocation, error: unknown): DuckomicsError {
  const code = networkCode(error) ?? "no answer";
  const remedy = "Check the address, the network and any proxy.";
  return new DuckomicsError("IO", `it could not be fetched (${code}).`, { file, remedy });
}
