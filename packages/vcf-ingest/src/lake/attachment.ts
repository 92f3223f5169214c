import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import {
  bucketUrl,
  DuckomicsError,
  invalid,
  resolveS3,
  type S3Options,
  type S3Settings,
} from "@duckomics/core";
import {
  id,
  joinSql,
  prepareHttp,
  type Session,
  type Sql,
  sql,
  toValues,
} from "@duckomics/duckdb-frame/engine";
import { detachDatabase } from "../detach.js";
import type { Catalog } from "./catalog.js";
import { isS3 } from "./data-files.js";
import { retryOnConflict } from "./retry.js";

export interface AttachmentOptions {
  /** The folder or `s3://` prefix of the lake's files. A new lake with a catalog file defaults to `<file>.files`. */
  dataPath?: string;
  /** The lake's name in SQL, and in qualified table names. By default `lake`. */
  alias?: string;
  /** Never creates or changes the lake, and lets other readers open a catalog file meanwhile. */
  readOnly?: boolean;
  /** For an `s3://` data path. */
  s3?: S3Options;
}

/** A lake as a database of a session. */
export interface Attachment {
  readonly session: Session;
  /** The catalog's address, which is safe to show. */
  readonly catalog: string;
  /** Its name in SQL. */
  readonly database: string;
  /** It ends in a slash. */
  readonly dataPath: string;
  readonly readOnly?: boolean;
  /** The options for S3. It is a function, so that the key stays out of printed objects. */
  s3(): S3Options | undefined;
  /** Runs a commit after the earlier ones of this process. */
  enqueue<T>(commit: () => Promise<T>): Promise<T>;
  detach(): Promise<void>;
}

const NO_DATA_PATH = /data_path is not set/;

let secretsCreated = 0;

export async function attach(
  catalog: Catalog,
  database: string,
  session: Session,
  options: AttachmentOptions,
): Promise<Attachment> {
  const { file, extension, password, address } = catalog;
  const isNewFile = file !== undefined && !existsSync(file);
  const { readOnly } = options;
  if (isNewFile && readOnly) throw new DuckomicsError("NOT_FOUND", "there is no such lake.", { file });
  await session.loadExtension("ducklake");
  if (extension) await session.loadExtension(extension);

  let commits: Promise<unknown> = Promise.resolve();
  const enqueue: Attachment["enqueue"] = (commit) => {
    const result = commits.then(commit);
    commits = result.catch(() => undefined);
    return result;
  };
  const secrets: string[] = [];
  const createSecret = async (definition: Sql): Promise<string> => {
    const name = `lake_secret_${++secretsCreated}`;
    await session.run(sql`CREATE TEMPORARY SECRET ${id(name)} (${definition})`);
    secrets.push(name);
    return name;
  };
  const detach = async (): Promise<void> => {
    await detachDatabase(session, database);
    for (const name of secrets) await session.run(sql`DROP TEMPORARY SECRET IF EXISTS ${id(name)}`);
  };

  try {
    const path = options.dataPath === undefined ? undefined : absolute(options.dataPath);
    const settings = [readOnly ? sql`READ_ONLY, CREATE_IF_NOT_EXISTS false` : sql`CREATE_IF_NOT_EXISTS true`];
    if (password !== undefined) {
      settings.push(sql`META_SECRET ${await createSecret(sql`TYPE postgres, PASSWORD ${password}`)}`);
    }
    const attachAt = (path?: string): Promise<void> => {
      const all = path === undefined ? settings : [...settings, sql`DATA_PATH ${path}`];
      // Two processes may both find an empty catalog, and only one can set it up.
      return retryOnConflict(() =>
        session.run(sql`ATTACH ${`ducklake:${address}`} AS ${id(database)} (${joinSql(all)})`),
      );
    };
    if (path !== undefined && isS3(path)) await session.loadExtension("httpfs");
    if (isNewFile) await mkdir(dirname(file), { recursive: true });
    await attachAt(path ?? (isNewFile ? `${file}.files` : undefined)).catch((error) => {
      // The file is there, but its maker was killed before it became a lake, or is still at work.
      if (file === undefined || !NO_DATA_PATH.test(error.message)) throw error;
      return attachAt(`${file}.files`);
    });

    const stored = await session.query(sql`SELECT data_path FROM ducklake_settings(${database})`);
    const [dataPath] = toValues<string>(stored.columns[0]);
    if (isS3(dataPath)) {
      const bucket = dataPath.split("/")[2];
      const s3 = resolveS3(bucket, options.s3);
      await prepareHttp(session, `s3://${bucket}/`, bucketUrl(bucket, s3));
      await createSecret(s3Secret(dataPath, bucket, s3));
    }
    return { session, catalog: address, database, dataPath, readOnly, s3: () => options.s3, enqueue, detach };
  } catch (error) {
    await detach().catch(() => undefined);
    throw attachError(error, catalog);
  }
}

/** The catalog records its data path, which must then mean the same from any working folder. */
function absolute(dataPath: string): string {
  if (isS3(dataPath) && !/[?@]/.test(dataPath)) return dataPath;
  if (!/^\w{2,}:\/\//.test(dataPath)) return resolve(dataPath);
  throw invalid(
    "dataPath must be a folder, or s3://bucket/prefix without a query.",
    "Pass credentials in the s3 option.",
  );
}

function s3Secret(dataPath: string, bucket: string, s3: S3Settings): Sql {
  // The longest scope wins, so two lakes in one bucket each keep their own key.
  return sql`TYPE s3, SCOPE ${[dataPath, `s3://${bucket}/`]}, ENDPOINT ${s3.server}, USE_SSL ${s3.isSecure},
    URL_STYLE ${s3.isVirtual ? "vhost" : "path"}, REGION ${s3.region}, KEY_ID ${s3.accessKeyId},
    SECRET ${s3.secretAccessKey}, SESSION_TOKEN ${s3.sessionToken}`;
}

const REMEDIES: [RegExp, string][] = [
  [
    /Could not set lock/,
    "A catalog file serves one writing process at a time. For several, use SQLite or PostgreSQL.",
  ],
  [NO_DATA_PATH, "A new lake needs dataPath (--data-path)."],
];

function attachError(error: unknown, { address, password }: Catalog): unknown {
  if (!(error instanceof DuckomicsError) || !["QUERY_FAILED", "IO"].includes(error.code)) return error;
  const cause = error.message
    .replace(/^.*?Failed to attach DuckLake MetaData "[^"]*" at path \+ "[^"]*"/s, "")
    // The driver quotes its whole connection string, with the password put back.
    .replace(/ at ".*": /s, ": ");
  const problem = `the lake cannot be opened. ${password ? cause.replaceAll(password, "***") : cause}`;
  return new DuckomicsError("IO", problem, {
    file: address,
    remedy: REMEDIES.find(([sign]) => sign.test(cause))?.[1],
  });
}
