import { readFileSync } from "node:fs";
import { availableParallelism, tmpdir, totalmem } from "node:os";
import { resolve } from "node:path";
import { invalid } from "../errors.js";

export interface SessionOptions {
  /** By default, the cores that the process may use. */
  threads?: number;
  /** DuckDB's memory, in bytes or as text such as `"2GB"`. By default, 60% of what the process may use. */
  memoryLimit?: number | string;
  /** Where the session makes its private folder for what does not fit in memory. */
  tempDirectory?: string;
  /** Where DuckDB's extensions are. By default `DUCKOMICS_EXTENSION_DIRECTORY`, or DuckDB's own folder. */
  extensionDirectory?: string;
}

export interface SessionSettings {
  readonly threads: number;
  /** In bytes. */
  readonly memoryLimit: number;
  readonly tempDirectory: string;
  readonly extensionDirectory?: string;
}

/** The rest is for JavaScript, whose arrays DuckDB does not count. */
const DUCKDB_SHARE = 0.6;

export function defaultSettings(): SessionSettings {
  return {
    threads: Math.min(availableParallelism(), cpuQuota()),
    memoryLimit: Math.floor(DUCKDB_SHARE * Math.min(totalmem(), process.constrainedMemory() || totalmem())),
    tempDirectory: tmpdir(),
    extensionDirectory: process.env.DUCKOMICS_EXTENSION_DIRECTORY || undefined,
  };
}

export function applyOptions(settings: SessionSettings, options: SessionOptions): SessionSettings {
  const { threads = settings.threads, memoryLimit, tempDirectory, extensionDirectory } = options;
  if (!Number.isInteger(threads) || threads < 1) {
    throw invalid(`threads must be a whole number from 1 up, not ${threads}.`);
  }
  return {
    threads,
    memoryLimit: parseBytes(memoryLimit ?? settings.memoryLimit),
    tempDirectory: resolve(tempDirectory ?? settings.tempDirectory),
    extensionDirectory: extensionDirectory ?? settings.extensionDirectory,
  };
}

function parseBytes(size: number | string): number {
  const [, digits, prefix = "", binary] =
    /^(\d+(?:\.\d+)?)\s*(?:([kmgt])(i)?)?b?$/i.exec(String(size).trim()) ?? [];
  const bytes = Math.floor(Number(digits) * (binary ? 1024 : 1000) ** " kmgt".indexOf(prefix.toLowerCase()));
  if (bytes >= 1e6) return bytes;
  const problem = `memoryLimit must be a size of 1 MB or more, such as "500MB" or "4GB", not ${JSON.stringify(size)}.`;
  throw invalid(problem);
}

/** A size for people, such as `1.5 GB`. */
export function formatBytes(bytes: number): string {
  const power = Math.min(5, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${["B", "kB", "MB", "GB", "TB", "PB"][power]}`;
}

/** Node 20 counts the cores that the process may run on, but not a container's share of their time. */
function cpuQuota(): number {
  for (const files of [["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]]) {
    try {
      const text = files.map((file) => readFileSync(`/sys/fs/cgroup/${file}`, "utf8")).join(" ");
      const [quota, period] = text.split(/\s+/).map(Number);
      if (quota > 0) return Math.ceil(quota / period);
    } catch {
      // Not under this version of cgroups.
    }
  }
  return Number.POSITIVE_INFINITY;
}
