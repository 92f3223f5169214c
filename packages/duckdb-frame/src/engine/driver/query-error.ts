import { DuckomicsError } from "@duckomics/core";

/** Converts an error from DuckDB to a `DuckomicsError`. */
export function queryError(error: unknown): DuckomicsError {
  if (error instanceof DuckomicsError) return error;
  // The excerpt of the statement is left out, here and as a cause: it is generated SQL, and may hold a credential.
  const message = String((error as Error).message ?? error)
    .replace(/^Failed to extract statements: /, "")
    .replace(/\n+LINE \d+:[\s\S]*$/, "")
    // The query of a URL may be a signature or a key.
    .replace(/\b((?:https?:\/\/[^\s?]*)|(?:s3:\/\/[^\n?]*))\?[^\s'"]+/g, "$1")
    .trim();
  // DuckDB spills until the disk is nearly full, and then calls that a lack of memory.
  if (message.startsWith("Out of Memory Error: failed to offload")) {
    return new DuckomicsError("IO", "The temporary disk is full.", {
      remedy: "Free some space, or point tempDirectory (TMPDIR) at a larger one.",
    });
  }
  if (/^Out of Memory|^Failed to append: (could not allocate|failed to (pin|allocate))/.test(message)) {
    return new DuckomicsError("LIMIT_EXCEEDED", message.split("\n")[0], {
      remedy: "Raise memoryLimit (--memory-limit), or use fewer threads.",
    });
  }
  // After its first line comes the server's answer, which may repeat a credential.
  if (message.startsWith("HTTP Error")) return new DuckomicsError("IO", message.split("\n")[0]);
  if (/^IO Error|No space left on device/.test(message)) return new DuckomicsError("IO", message);
  return new DuckomicsError("QUERY_FAILED", message);
}
