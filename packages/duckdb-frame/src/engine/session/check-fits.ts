import { DuckomicsError } from "../errors.js";
import type { Session } from "./session.js";
import { formatBytes } from "./settings.js";

/** Refuses, before it is made, a result in memory that is larger than the session's `memoryLimit`. */
export function checkFits(session: Session, what: string, bytes: number, remedy: string): void {
  const { memoryLimit } = session.settings;
  if (bytes <= memoryLimit) return;
  const problem = `${what} needs ${formatBytes(bytes)} in memory, and memoryLimit is ${formatBytes(memoryLimit)}.`;
  throw new DuckomicsError("LIMIT_EXCEEDED", problem, { remedy });
}
