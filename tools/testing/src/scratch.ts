import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

/**
 * Call once at the top of a test file. Each call of the result gives a path that does not exist yet,
 * in a folder of its own, and all are removed when the file's tests end.
 */
export function useScratch(): (name?: string) => string {
  const root = mkdtempSync(join(tmpdir(), "duckomics-test-"));
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  return (name = "out") => join(mkdtempSync(join(root, "case-")), name);
}
