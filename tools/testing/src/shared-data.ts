import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { REPOSITORY } from "./peers.js";

const SHARED = resolve(REPOSITORY, process.env.DUCKOMICS_SHARED ?? "../shared");

/** Whether the public reference data is here. Use it as `describe.skipIf(!hasShared)`. */
export const hasShared: boolean = existsSync(resolve(SHARED, "data"));

export function sharedPath(...parts: string[]): string {
  return resolve(SHARED, ...parts);
}
