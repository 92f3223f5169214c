import { join } from "node:path";
import { REPOSITORY } from "./peers.js";

/** One of the manual's sample files, or without a name their folder. */
export function samplePath(name = ""): string {
  return join(REPOSITORY, "tools", "docs", "samples", name);
}
