import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { DuckomicsError, fileError } from "../errors.js";
import { checkOutput, flushOutput, type WriteOptions } from "./atomic-output.js";
import { inheritPermissions, PRIVATE_FOLDER } from "./permissions.js";
import { renamePath } from "./rename.js";
import { clearHidden, isStaged, newHiddenPath, realTarget, whileLocked } from "./staging.js";

/**
 * Like `writeAtomically`, for files that only make sense together, such as PLINK's three. All are written in hiding,
 * and a failure leaves the old ones. The first path is absent while the others are swapped, so a reader that needs
 * it never finds old and new files mixed.
 */
export async function writeFileSet(
  paths: readonly string[],
  options: WriteOptions & { signal?: AbortSignal },
  write: (staging: readonly string[]) => Promise<void>,
): Promise<void> {
  const { overwrite, signal } = options;
  const check = async (): Promise<void> => {
    for (const path of paths) await checkOutput(path, { kind: "file", overwrite, signal });
  };
  await check();
  const targets = await Promise.all(paths.map(realTarget));
  // Links may lead to different disks, so each file is staged beside its own target.
  const hidden = targets.map(newHiddenPath);
  const [staged, replaced] = ["new", "old"].map((name) =>
    hidden.map((prefix) => join(`${prefix}.new`, name)),
  );
  let isPlaced = false;
  try {
    for (const file of staged) {
      await mkdir(dirname(dirname(file)), { recursive: true });
      await mkdir(dirname(file), PRIVATE_FOLDER);
    }
    await write(staged);
    await check();
    for (const [i, target] of targets.entries()) {
      if (!existsSync(target)) continue;
      await flushOutput(staged[i]);
      await inheritPermissions(staged[i], target);
    }
    await whileLocked(targets[0], signal, () => {
      const aside = targets
        .map((target, i) => [target, replaced[i]])
        .filter(([target]) => existsSync(target));
      if (aside.length > 0 && !overwrite)
        throw new DuckomicsError(
          "TARGET_EXISTS",
          "another writer got there first: some other process is writing to the same path.",
          { file: aside[0][0] },
        );
      renameAll([...aside, ...targets.map((target, i) => [staged[i], target]).reverse()]);
      isPlaced = true;
    });
  } catch (error) {
    const kept = replaced.filter((file) => existsSync(file));
    if (kept.length > 0) {
      throw new DuckomicsError("IO", "the files could be neither replaced nor put back.", {
        file: paths[0],
        remedy: `Before writing here again, move back the old ones: ${kept.map((file) => `${file} to ${targets[replaced.indexOf(file)]}`).join(", ")}.`,
        cause: error,
      });
    }
    signal?.throwIfAborted();
    throw fileError(error, paths[0]);
  } finally {
    // An old file that could not be put back is the only copy.
    for (const [i, prefix] of hidden.entries())
      if (isPlaced || !existsSync(replaced[i])) await clearHidden(prefix);
  }
}

/** Synchronous, so that nothing in this process runs in between. If one fails, those before it are undone. */
function renameAll(moves: readonly string[][]): void {
  let done = 0;
  try {
    for (; done < moves.length; done++) {
      const [from, to] = moves[done];
      renamePath(from, to, isStaged(to) ? from : to);
    }
  } catch (error) {
    while (done-- > 0) renamePath(moves[done][1], moves[done][0]);
    throw error;
  }
}
