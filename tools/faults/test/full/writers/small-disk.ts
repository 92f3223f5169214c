import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const MOUNT = 'mount -t tmpfs -o size="$1" tmpfs "$2" && shift 2 && exec "$@"';

/** What to put before a command to give it a disk of that size on each folder. No other process sees them. */
export function onSmallDisks(size, ...folders) {
  for (const folder of folders) mkdirSync(folder, { recursive: true });
  const asRoot = process.getuid?.() === 0 ? [] : ["--map-root-user"];
  return [
    "unshare",
    "--mount",
    ...asRoot,
    ...folders.flatMap((folder) => ["sh", "-c", MOUNT, "sh", size, folder]),
  ];
}

const probe = mkdtempSync(join(tmpdir(), "duckomics-probe-"));
const [program, ...args] = onSmallDisks("4k", probe);
export const canMount = spawnSync(program, [...args, "true"]).status === 0;
rmdirSync(probe);
