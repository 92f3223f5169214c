import { posix } from "node:path";
import { buffer } from "node:stream/consumers";
import {
  DuckomicsError,
  type ErrorCode,
  HttpClient,
  MAX_CONCURRENT_REQUESTS,
  mapConcurrent,
  type RemoteFile,
  warn,
} from "@duckomics/core";
import type { ReadRanges } from "@duckomics/core/parquet";
import {
  DESCRIPTOR_FILE,
  INCOMPLETE_MARKER,
  MAX_DESCRIPTOR_BYTES,
  parseDescriptor,
  pathProblem,
  type ResourceLocation,
  type ResourcePart,
} from "@duckomics/datapackage";
import {
  deferred,
  type FileAccess,
  id,
  joinSql,
  type OpenOptions,
  openParquetAt,
  prepareHttp,
  type Session,
  type Sql,
  sql,
} from "@duckomics/duckdb-frame/engine";
import { type FileContent, readContent } from "../stored-file.js";
import { Nesting } from "./nesting.js";
import type { PackageStore } from "./package-store.js";
import { type RemoteAddress, type RemoteOptions, remoteAddress } from "./remote-address.js";

let macrosCreated = 0;
const sessionsWithoutCache = new WeakSet<Session>();

interface Remote {
  readonly client: HttpClient;
  readonly address: RemoteAddress;
  /** SQL for the address' suffix. */
  readonly suffix: Sql;
  readonly options: OpenOptions & { session: Session };
}

/** Opens a package on a web server or in S3. DuckDB's httpfs reads its Parquet files, a range at a time. */
export async function openRemoteStore(
  url: string,
  { s3, ...options }: OpenOptions & RemoteOptions & { session: Session },
): Promise<PackageStore> {
  const address = remoteAddress(url, { s3 });
  const client = new HttpClient();
  // Before DuckDB is told the address, since this finds the region of a bucket.
  await client.exists(address.locate(DESCRIPTOR_FILE), options.signal);
  await prepareHttp(options.session, address.locate("").label, address.server());
  // Queries call a macro, so that their text and their plans hold no secret.
  const macro = id("memory", "main", `url_suffix_${++macrosCreated}`);
  const query = address.suffix();
  if (query) await options.session.run(sql`CREATE MACRO ${macro}() AS ${query}`);
  const remote = { client, address, suffix: query ? sql` || ${macro}()` : sql``, options };
  return openFolder(remote, "", new Nesting(address.locate("").label));
}

/**
 * Lets DuckDB keep the ranges that it fetches, in memory that it gives up whenever a query needs it. The setting is the
 * session's, and a file without a version would never be seen to change, so one such server ends the caching.
 */
async function cacheRanges(session: Session, hasVersions: boolean): Promise<void> {
  if (!hasVersions) sessionsWithoutCache.add(session);
  await session.run(sql`SET GLOBAL enable_external_file_cache = ${!sessionsWithoutCache.has(session)}`);
}

async function openFolder(remote: Remote, folder: string, nesting: Nesting): Promise<PackageStore> {
  const { client, address, options } = remote;
  const { signal } = options;
  const path = address.locate(folder).label.replace(/\/$/, "");
  const stat = (file: string): Promise<RemoteFile> => client.stat(address.locate(file), signal);
  const content =
    (file: RemoteFile): FileContent =>
    (stop) =>
      client.read(file, stop);
  const refuse = (code: ErrorCode, { name }: ResourceLocation, problem: string, remedy?: string): Error =>
    new DuckomicsError(code, `the resource ${JSON.stringify(name)} ${problem}`, { file: path, remedy });

  /** The path of a resource, or of one of its parts, within the outermost package. */
  const pathOf = (resource: ResourceLocation, ...part: string[]): string => {
    for (const given of [resource.path, ...part]) {
      const problem = pathProblem(given);
      if (problem)
        throw refuse("INVALID_INPUT", resource, `has a path ${JSON.stringify(given)} that ${problem}.`);
    }
    return posix.join(folder, resource.path, ...part).replace(/\/$/, "");
  };
  const assertComplete = async (place: string): Promise<void> => {
    if (!(await client.exists(address.locate(posix.join(place, INCOMPLETE_MARKER)), signal))) return;
    const problem = `its ${INCOMPLETE_MARKER} file marks a write that has not finished.`;
    throw new DuckomicsError("INCOMPLETE", problem, { file: address.locate(place).label });
  };

  const descriptorFile = await stat(posix.join(folder, DESCRIPTOR_FILE));
  const limit = { bytes: MAX_DESCRIPTOR_BYTES, file: descriptorFile.label };
  const descriptor = parseDescriptor(await readContent(content(descriptorFile), signal, limit), limit.file);
  await assertComplete(folder);
  await cacheRanges(remote.options.session, descriptorFile.version !== undefined);
  if (descriptorFile.version === undefined && nesting.depth === 0) {
    const problem = "the server gives no ETag or Last-Modified, so only a change of size can be noticed.";
    warn(options, `${path}: ${problem}`);
  }

  /** A resource's files, each with its path within the resource. */
  const parts = async (resource: ResourceLocation): Promise<[string, RemoteFile][]> => {
    const root = pathOf(resource);
    if (!resource.parts?.length) {
      if (root.endsWith(".parquet")) return [[posix.basename(root), await stat(root)]];
      const problem = "does not list its parts, and a remote folder cannot be listed.";
      const remedy = "Read a local copy and write it with writeParquet, which adds the list.";
      throw refuse("UNSUPPORTED", resource, problem, remedy);
    }
    const check = async ({ path: part, bytes }: ResourcePart): Promise<[string, RemoteFile]> => {
      const file = await stat(pathOf(resource, part));
      if ((file.size ?? bytes) === bytes) return [posix.normalize(part), file];
      const problem = `has ${file.size} bytes in the part ${JSON.stringify(part)}, which was written with ${bytes}.`;
      const remedy = "Upload the package again, or wait for its upload to end.";
      throw refuse("INCOMPLETE", resource, problem, remedy);
    };
    const checking = mapConcurrent(resource.parts, check, MAX_CONCURRENT_REQUESTS);
    return (await Promise.all([checking, assertComplete(root)]))[0];
  };

  return {
    path,
    descriptor,
    confirm: () => client.checkUnchanged(descriptorFile, signal),
    async parquet(resource) {
      const files = (await parts(resource)).map(([, file]) => file);
      if (files.some(({ label }) => /^s3:.*[*?[]/s.test(label))) {
        const problem = "has *, ? or [ in its S3 key, which DuckDB would take for a pattern.";
        throw refuse("UNSUPPORTED", resource, problem);
      }
      return openParquetAt(remoteAccess(remote, files), options);
    },
    files: async (resource) => new Map((await parts(resource)).map(([part, file]) => [part, content(file)])),
    file: async (location) => content(await stat(pathOf(location))),
    async nested(resource) {
      const inner = pathOf(resource);
      return openFolder(remote, inner, nesting.enter(resource.name, address.locate(inner).label));
    },
  };
}

/** After each statement, the files that its execution has named are checked, and only those. */
function remoteAccess({ client, suffix }: Remote, found: readonly RemoteFile[]): FileAccess {
  const byName = new Map(found.map((file) => [file.label, file]));
  const watch = (names: readonly string[]): Sql =>
    deferred(async (execution) => {
      const watched = await execution.once(client, async () => {
        const files = new Set<RemoteFile>();
        const check = (file: RemoteFile): Promise<void> =>
          client.checkUnchanged(file, execution.options.signal);
        execution.guardRemote(
          async () => void (await mapConcurrent([...files], check, MAX_CONCURRENT_REQUESTS)),
        );
        return files;
      });
      for (const name of names) watched.add(byName.get(name) as RemoteFile);
      return sql``;
    });
  return {
    files: [...byName.keys()],
    remote: true,
    paths: (names) => sql`${watch(names)}[${joinSql(names.map((name) => sql`${name}${suffix}`))}]`,
    fileOf: (name) => sql`split_part(${name}, '?', 1)`,
    bytesOf(name, signal) {
      const file = byName.get(name) as RemoteFile;
      return { size: file.size ?? 0, read: remoteRanges(client, file, signal) };
    },
  };
}

function remoteRanges(client: HttpClient, file: RemoteFile, signal?: AbortSignal): ReadRanges {
  let whole: Promise<Buffer> | undefined;
  const read = async ([start, end]: readonly [number, number]): Promise<Buffer> => {
    try {
      if (!whole) return await client.readRange(file, start, end - start, signal);
    } catch (error) {
      if (!(error instanceof DuckomicsError) || error.code !== "STALE_SOURCE") throw error;
    }
    // Either the file has changed, which `read` reports, or the server has no ranges.
    whole ??= buffer(client.read(file, signal));
    return (await whole).subarray(start, end);
  };
  return async function* (ranges) {
    for (let i = 0; i < ranges.length; i += MAX_CONCURRENT_REQUESTS)
      yield* await Promise.all(ranges.slice(i, i + MAX_CONCURRENT_REQUESTS).map(read));
  };
}
