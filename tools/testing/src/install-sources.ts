import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { REPOSITORY, runProgram } from "./peers.js";

/** The two ways to install duckomics. Each may fill a new folder, and gives the arguments of `npm install`. */
export const INSTALL_SOURCES: Record<string, (folder: string) => Promise<string[]>> = {
  async tarballs(folder) {
    const pnpm = join(REPOSITORY, "node_modules", ".bin", "pnpm");
    await runProgram(pnpm, [
      "--dir",
      REPOSITORY,
      "--filter",
      "./packages/*",
      "pack",
      "--pack-destination",
      folder,
    ]);
    return readdirSync(folder).map((name) => join(folder, name));
  },
  /** The last commit, without changes made since. */
  "a git URL": async () => [`git+${pathToFileURL(REPOSITORY).href.replace(/\/$/, "")}`],
};
