import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { DESCRIPTOR_FILE } from "@duckomics/datapackage";
import { recoverOutput } from "@duckomics/duckdb-frame/engine";

/** Whether the path is a data package's folder or its descriptor. */
export async function isPackage(path: string): Promise<boolean> {
  await recoverOutput(path);
  return basename(path) === DESCRIPTOR_FILE || existsSync(join(path, DESCRIPTOR_FILE));
}
