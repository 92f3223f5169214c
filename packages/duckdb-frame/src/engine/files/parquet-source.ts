import { statSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import {
  DuckomicsError,
  damagedParquet,
  fileError,
  isUrl,
  mapConcurrent,
  readWhole,
  recoverOutput,
  withLocalFiles,
} from "@duckomics/core";
import { type ReadRanges, readSeal, type SealIndex, verifySeal } from "@duckomics/core/parquet";
import type { NamedType } from "../columns/data-type.js";
import { toFloat64 } from "../columns/to-typed-array.js";
import { defaultSession, deferred, type OpenOptions, type Session, withSession } from "../session/session.js";
import { call, id, joinSql, literal, type Sql, sql } from "../sql/nodes.js";
import { placeOf } from "./damage.js";
import { localRanges } from "./local-ranges.js";

/** Parquet files as they were when they were opened. */
export interface ParquetSource {
  readonly files: readonly string[];
  /** Whether the files are URLs, which only `scan`, `scanWith` and `footers` can read. */
  readonly remote: boolean;
  /** Over all the files: where their types differ, the widest. */
  readonly fields: readonly NamedType[];
  readonly rowCounts: readonly number[];
  readonly rowCount: number;
  /** The rows of all the files, for use after FROM. A query on it fails if a file has been replaced. */
  readonly scan: Sql;
  /** Like `scan`, over some of the files, with more of `read_parquet`'s named arguments, or without verifying them first. */
  scanWith(options: {
    files?: readonly string[];
    arguments?: Readonly<Record<string, Sql>>;
    unchecked?: boolean;
  }): Sql;
  /** Passes a file to `checkFile`, sealed or not. For a copy of its bytes, which inflates no page. */
  checkWhole(file: string, signal?: AbortSignal): Promise<void>;
  /** One of DuckDB's tables of footers, for use after FROM. Its `file_name` is one of `files`. */
  footers(
    table: "parquet_metadata" | "parquet_file_metadata" | "parquet_kv_metadata" | "parquet_schema",
  ): Sql;
}

/** A file, a folder, a list of files, or files that are open already. */
export type ParquetInput = string | readonly string[] | ParquetSource;

export interface OpenParquetOptions extends OpenOptions {
  /** Rejects if a file is damaged. It is called before a query first scans a file that has no seal. */
  checkFile?: (file: string, signal?: AbortSignal) => Promise<void>;
}

/** How DuckDB reaches some files. */
export interface FileAccess {
  /** Their names, which may be shown. */
  readonly files: readonly string[];
  readonly remote: boolean;
  /** The list to give DuckDB for some of them. It makes a query fail if they have changed. */
  paths(files: readonly string[]): Sql;
  /** One of `files`, from what DuckDB calls it. */
  fileOf(name: Sql): Sql;
  /** One of `files`, for verifying its seal. */
  bytesOf?(file: string, signal?: AbortSignal): { size: number; read: ReadRanges };
}

/** A path that DuckDB takes literally, although it reads every path as a pattern. */
export function literalPath(path: string): string {
  return resolve(path).replace(/[*?[]/g, "[$&]");
}

const MAX_OPEN_FILES = 8;
const byNumbersInNames = new Intl.Collator("en", { numeric: true }).compare;

/** The file itself, or the Parquet files below a folder with `part-2` before `part-10`. */
export async function listParquetFiles(path: string): Promise<string[]> {
  const root = resolve(path);
  if ((await stat(root).catch(() => undefined))?.isFile()) return [root];
  await recoverOutput(path);
  const found = await stat(root).catch((error) => Promise.reject(fileError(error, path)));
  if (!found.isDirectory()) return [root];
  const names = await readdir(root, { recursive: true });
  if (names.some((name) => /(^|[\\/])_INCOMPLETE$/.test(name))) {
    throw new DuckomicsError("INCOMPLETE", "its _INCOMPLETE file marks a write that never finished.", {
      file: path,
      remedy: "Write it again.",
    });
  }
  // Hidden files, and Spark's work in progress, are not data.
  const candidates = names.filter(
    (name) => /\.(parquet|pq)$/i.test(name) && !/(^|[\\/])(\.|_temporary)/.test(name),
  );
  const files = candidates
    .sort(byNumbersInNames)
    .map((name) => join(root, name))
    .filter((file) => !statSync(file, { throwIfNoEntry: false })?.isDirectory());
  if (files.length === 0) throw new DuckomicsError("NOT_FOUND", "it holds no Parquet files.", { file: path });
  return files;
}

/** Opens a file, a folder or a list of files. Only their footers are read. An open source is given back. */
export async function openParquet(
  path: ParquetInput,
  options: OpenParquetOptions = {},
): Promise<ParquetSource> {
  if (typeof path === "string") {
    if (isUrl(path))
      return withLocalFiles([path], withSession(options), ([local]) => openParquet(local, options));
    return readWhole([path], async () => openParquet(await listParquetFiles(path), options));
  }
  if ("scan" in path) return path;
  const files = path.map((file) => resolve(file));
  return openParquetAt(localAccess(files, guardFiles(files)), options);
}

/** Files on this machine, behind their `guardFiles`. */
export function localAccess(files: readonly string[], guard: Sql): FileAccess {
  return {
    files,
    remote: false,
    paths: (some) => sql`${guard}${some.map(literalPath)}`,
    fileOf: (name) => name,
    bytesOf: localRanges,
  };
}

/** Opens Parquet files wherever they are. */
export function openParquetAt(access: FileAccess, options: OpenParquetOptions = {}): Promise<ParquetSource> {
  const { files, remote } = access;
  const noted = deferred(async (execution) => {
    execution.readsParquet(placeOf(files));
    return sql``;
  });
  const seals = new Map<string, SealIndex | undefined>();
  const loadSeal = async (file: string): Promise<void> => {
    const bytes = access.bytesOf?.(file, options.signal);
    if (bytes) seals.set(file, await readSeal(file, bytes.size, bytes.read));
  };
  const check = firstReadCheck(access, async (file, signal) => {
    const seal = seals.get(file);
    if (seal && access.bytesOf) await verifySeal(file, seal, access.bytesOf(file, signal).read);
    else await options.checkFile?.(file, signal);
  });
  const scanWith: ParquetSource["scanWith"] = (scan) => {
    const some = scan.files ?? files;
    // By name, or DuckDB would cast every file to the types of the first, and round what does not fit.
    const named = {
      hive_partitioning: sql`false`,
      union_by_name: literal(some.length > 1),
      ...scan.arguments,
    };
    const settings = Object.entries(named).map(([name, value]) => sql`${id(name)} = ${value}`);
    return sql`${noted}read_parquet(${access.paths(some)}${check(scan.unchecked ? [] : some)}, ${joinSql(settings)})`;
  };
  const checkWhole: ParquetSource["checkWhole"] = async (file, signal) => {
    await options
      .checkFile?.(file, signal)
      .catch((error) => rejectAsStaleOr(error, options.session ?? defaultSession(), access.paths([file])));
  };
  const scan = scanWith({});
  const footers: ParquetSource["footers"] = (table) =>
    sql`${noted}(SELECT * REPLACE (${access.fileOf(sql`file_name`)} AS file_name) FROM ${call(table, access.paths(files))})`;

  return (options.session ?? defaultSession()).execute(
    async (execution) => {
      await mapConcurrent(files, loadSeal, MAX_OPEN_FILES).catch((error) =>
        rejectAsStaleOr(error, execution.session, access.paths(files)),
      );
      try {
        const fields = await execution.describe(sql`FROM ${scanWith({ unchecked: true })}`);
        const counts = await execution.query(sql`
          SELECT num_rows FROM ${footers("parquet_file_metadata")}
          JOIN unnest(${files}) WITH ORDINALITY AS files(file_name, place) USING (file_name) ORDER BY place`);
        const rowCounts = [...toFloat64(counts.columns[0])];
        const rowCount = rowCounts.reduce((a, b) => a + b, 0);
        return { files, remote, fields, rowCounts, rowCount, scan, scanWith, checkWhole, footers };
      } catch (error) {
        if (!(error instanceof DuckomicsError) || !["QUERY_FAILED", "IO"].includes(error.code)) throw error;
        if (remote && error.code === "IO") throw error;
        throw damagedParquet(placeOf(files), error.message);
      }
    },
    { signal: options.signal },
  );
}

/** Gives empty SQL that passes each of some files to `checkFile`, unless it has passed before. */
function firstReadCheck(
  access: FileAccess,
  checkFile: NonNullable<OpenParquetOptions["checkFile"]>,
): (files: readonly string[]) => Sql {
  const passed = new Set<string>();
  return (files) =>
    deferred(async ({ session, options }) => {
      for (const file of files) {
        if (passed.has(file)) continue;
        await checkFile(file, options.signal).catch((error) =>
          rejectAsStaleOr(error, session, access.paths([file])),
        );
        passed.add(file);
      }
      return sql``;
    });
}

/** A file that was replaced meanwhile is stale, not damaged. */
async function rejectAsStaleOr(error: unknown, session: Session, paths: Sql): Promise<never> {
  await session.run(sql`SELECT ${paths}`);
  throw error;
}

/** Empty SQL that makes any query it is part of fail once one of the files is changed, replaced or gone. */
export function guardFiles(files: readonly string[]): Sql {
  const stamps = files.map((file) => {
    const stamp = stampOf(file);
    if (stamp === undefined) throw new DuckomicsError("NOT_FOUND", "there is no such file.", { file });
    return stamp;
  });
  return deferred(async (execution) => {
    execution.guard((depth) => {
      // A folder is swapped whole, so its first file speaks for it.
      const checked = depth === "quick" ? files.slice(0, 1) : files;
      const file = checked.find((candidate, i) => stampOf(candidate) !== stamps[i]);
      if (file === undefined) return;
      throw new DuckomicsError("STALE_SOURCE", "it was changed or removed after it was opened.", {
        file,
        remedy: "Open it again, or run the command again.",
      });
    });
    return sql``;
  });
}

function stampOf(file: string): string | undefined {
  try {
    const found = statSync(file, { bigint: true, throwIfNoEntry: false });
    return found && `${found.ino}:${found.size}:${found.mtimeNs}`;
  } catch (error) {
    throw fileError(error, file);
  }
}
