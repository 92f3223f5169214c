import { checkNotMoved } from "./bundling.js";
import { isRemotePath, redactError, redactPath, redactUrls } from "./secrets.js";

// Here, because every package loads this module first, and a bundler drops one that is imported only for its effect.
checkNotMoved();

/** What went wrong, for programs to branch on. docs/reference/settings.md says when each occurs. */
export type ErrorCode =
  | "INVALID_ARGUMENT"
  | "INVALID_INPUT"
  | "NOT_FOUND"
  | "TARGET_EXISTS"
  | "INCOMPLETE"
  | "STALE_SOURCE"
  | "LIMIT_EXCEEDED"
  | "UNSUPPORTED"
  | "FALLBACK_REFUSED"
  | "QUERY_FAILED"
  | "IO";

export interface ErrorDetails {
  file?: string;
  /** 1-based, as an editor shows it. */
  line?: number;
  column?: string | number;
  /** What the user can do about it. */
  remedy?: string;
  cause?: unknown;
}

/** An expected failure. Its message reads "place: problem remedy", and no part of it has a URL's login or query. */
export class DuckomicsError extends Error {
  override readonly name: string = "DuckomicsError";
  readonly code: ErrorCode;
  readonly file?: string;
  readonly line?: number;
  readonly column?: string | number;
  /** The message without its place and its remedy. */
  readonly problem: string;
  readonly remedy?: string;

  constructor(code: ErrorCode, description: string, details: ErrorDetails = {}) {
    const { file: path, line, column } = details;
    const file = typeof path === "string" ? redactPath(path) : path;
    const redact = (text: string): string =>
      redactUrls(path && file && file !== path ? text.split(path).join(file) : text);
    const problem = redact(description);
    const remedy = details.remedy && redact(details.remedy);
    const cause = redactError(details.cause, redact);
    const place = [
      file,
      line === undefined ? undefined : `line ${line}`,
      column === undefined ? undefined : `column ${JSON.stringify(column)}`,
    ].filter((part) => part !== undefined);
    const prefix = place.length > 0 ? `${place.join(", ")}: ` : "";
    super(`${prefix}${problem}${remedy ? ` ${remedy}` : ""}`, cause === undefined ? undefined : { cause });
    this.code = code;
    this.file = file;
    this.line = line;
    this.column = column;
    this.problem = problem;
    this.remedy = remedy;
  }
}

/** The error for a call that is wrong. */
export function invalid(problem: string, remedy?: string): DuckomicsError {
  return new DuckomicsError("INVALID_ARGUMENT", problem, { remedy });
}

/** The error for a file or data that is wrong. */
export function invalidInput(problem: string, details?: ErrorDetails): DuckomicsError {
  return new DuckomicsError("INVALID_INPUT", problem, details);
}

/** The error for input past a limit, such as: "the header has" more than 5,000,000 "lines". */
export function limitExceeded(
  subject: string,
  limit: number,
  unit: string,
  details?: ErrorDetails,
): DuckomicsError {
  const problem = `${subject} more than ${limit.toLocaleString("en")} ${unit}.`;
  return new DuckomicsError("LIMIT_EXCEEDED", problem, details);
}

/** The `code` of a Node system error, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && "syscall" in error ? (error as NodeJS.ErrnoException).code : undefined;
}

/** Converts a file system error to one of ours. Any other error is returned as it is. */
export function fileError(error: unknown, file: string): unknown {
  if (file.includes("\0")) return invalid(`The path ${JSON.stringify(file)} cannot hold a NUL.`);
  const details = { file, cause: error };
  switch (systemCode(error)) {
    case undefined:
      return error;
    case "ENOENT": {
      const remedy = isRemotePath(file) ? "This must be on a local disk: download it first." : undefined;
      return new DuckomicsError("NOT_FOUND", "there is no such file or folder.", { ...details, remedy });
    }
    case "EISDIR":
      return new DuckomicsError("INVALID_INPUT", "this is a folder, and a file is needed.", details);
    case "ENOSPC":
      return diskFull(file, error);
    default:
      return new DuckomicsError("IO", `${(error as Error).message}.`, details);
  }
}

/** The error for a write that ran out of space. */
export function diskFull(file: string, cause: unknown): DuckomicsError {
  const remedy = "Free some space and try again.";
  return new DuckomicsError("IO", "the disk is full.", { file, cause, remedy });
}

/** The error for a Parquet file that cannot be decoded. */
export function damagedParquet(file: string, reason: string): DuckomicsError {
  return new DuckomicsError("INVALID_INPUT", `it cannot be read as Parquet (${reason}).`, {
    file,
    remedy: "It may be damaged or cut short: copy or write it again.",
  });
}

/** A whole line that was taken for one name would bury the rest of a message. */
const MAX_SHOWN_NAME = 300;

/** Quotes names for a message, and cuts a long list, or a long name, short. */
export function listNames(names: readonly string[], max = 8): string {
  const shown = names
    .slice(0, max)
    .map((name) =>
      JSON.stringify(name?.length > MAX_SHOWN_NAME ? `${name.slice(0, MAX_SHOWN_NAME)}...` : name),
    );
  if (names.length > max) shown.push(`and ${names.length - max} more`);
  return shown.join(", ") || "(none)";
}
