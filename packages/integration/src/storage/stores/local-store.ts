import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { DESCRIPTOR_FILE, readDescriptor, resolveResourcePath, resourceFiles } from "@duckomics/datapackage";
import {
  DuckomicsError,
  guardFiles,
  type OpenOptions,
  openParquet,
  recoverOutput,
  type Session,
} from "@duckomics/duckdb-frame/engine";
import { localFile } from "../stored-file.js";
import type { PackageStore } from "./package-store.js";

/** Opens a package's folder, or its descriptor. */
export async function openLocalStore(
  path: string,
  options: OpenOptions & { session: Session },
): Promise<PackageStore> {
  const { session } = options;
  const folder = resolve(basename(path) === DESCRIPTOR_FILE ? dirname(path) : path);
  await recoverOutput(folder);
  const file = join(folder, DESCRIPTOR_FILE);
  // Stamped before it is read, so that no overwrite can fall between the two unseen.
  const before = existsSync(file) ? guardFiles([file]) : undefined;
  const descriptor = await readDescriptor(folder);
  const unchanged = before ?? guardFiles([file]);
  return {
    path: folder,
    descriptor,

    async confirm() {
      await session.execute((execution) => execution.compile(unchanged));
    },

    parquet: async (resource) => openParquet(await resourceFiles(folder, resource), options),

    async files(resource) {
      const root = await resolveResourcePath(folder, resource);
      const within = (part: string): string => relative(root, part).replaceAll(sep, "/") || basename(part);
      const parts = await resourceFiles(folder, resource);
      return new Map(parts.map((part) => [within(part), localFile(part, session)]));
    },

    file: async (location) => localFile(await resolveResourcePath(folder, location), session),

    async nested(resource) {
      const root = await resolveResourcePath(folder, resource);
      const [inner, outer] = await Promise.all(
        [root, folder].map((place) => realpath(place).catch(() => place)),
      );
      if (inner !== outer) return openLocalStore(root, options);
      const problem = `the resource ${JSON.stringify(resource.name)} is the package that holds it.`;
      throw new DuckomicsError("INVALID_INPUT", problem, { file: folder });
    },
  };
}
