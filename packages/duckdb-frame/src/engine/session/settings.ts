import { tmpdir } from "node:os";
import { resolve } from "node:path";
import {
  type Budget,
  checkOptions,
  defaultBudget,
  invalid,
  parseBytes,
  type SparkOptions,
  sparkSettings,
} from "@duckomics/core";

export interface SessionOptions {
  /** By default, the cores that the process may use. */
  threads?: number;
  /** DuckDB's memory, in bytes or as text such as `"2GB"`. By default, 60% of what the process may use. */
  memoryLimit?: number | string;
  /** Where the session makes its private folder for what does not fit in memory. */
  tempDirectory?: string;
  /** Where DuckDB's extensions are. By default `DUCKOMICS_EXTENSION_DIRECTORY`, or DuckDB's own folder. */
  extensionDirectory?: string;
  /** A Spark cluster, on which the scans of matrices and genotypes then run. `null` brings them back to this machine. */
  spark?: SparkOptions | null;
}

export interface SessionSettings extends Budget {
  readonly tempDirectory: string;
  readonly extensionDirectory?: string;
  readonly spark?: Required<SparkOptions>;
}

export function defaultSettings(): SessionSettings {
  return {
    ...defaultBudget(),
    tempDirectory: tmpdir(),
    extensionDirectory: process.env.DUCKOMICS_EXTENSION_DIRECTORY || undefined,
  };
}

const checkSessionOptions = checkOptions<SessionOptions>()(
  "threads",
  "memoryLimit",
  "tempDirectory",
  "extensionDirectory",
  "spark",
);

export function applyOptions(settings: SessionSettings, options: SessionOptions): SessionSettings {
  checkSessionOptions(options);
  const {
    threads = settings.threads,
    memoryLimit,
    tempDirectory,
    extensionDirectory,
    spark = settings.spark,
  } = options;
  if (!Number.isInteger(threads) || threads < 1) {
    throw invalid(`threads must be a whole number from 1 up, not ${threads}.`);
  }
  return {
    threads,
    memoryLimit: parseBytes(memoryLimit ?? settings.memoryLimit),
    tempDirectory: resolve(tempDirectory ?? settings.tempDirectory),
    extensionDirectory: extensionDirectory ?? settings.extensionDirectory,
    spark: spark === null || spark === undefined ? undefined : sparkSettings(spark),
  };
}
