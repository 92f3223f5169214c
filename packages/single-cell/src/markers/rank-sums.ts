import { rm, writeFile } from "node:fs/promises";
import { asStage, fileError, type RunOptions, removeWith, runOptions } from "@duckomics/core";
import type { SparseRows } from "@duckomics/numerics/statistics";
import type { Design } from "./design.js";
import { RANK_GENES } from "./kernels/names.js";
import { type RankFile, type RankStatistic, writeRankedGenes } from "./kernels/rank-file.js";
import { strataOf } from "./kernels/strata.js";

/** The limit on the statistics of one kind that a task works out. */
const MAX_TASK_STATISTICS = 2 ** 19;
/** A matrix of up to this many elements is ranked sooner than a worker starts. */
const MAX_INLINE_ELEMENTS = 2 ** 20;

/** Ranks every gene's cells, and writes the statistics of all pairs of groups. The file lasts as long as the result. */
export async function rankSums(
  design: Design,
  shift: number,
  statistics: readonly RankStatistic[],
  options: RunOptions,
): Promise<RankFile> {
  const { values: matrix, groups, sizes, threading } = design;
  const step = Math.ceil(MAX_TASK_STATISTICS / (sizes.length * groups.length));
  async function* tasks(): AsyncGenerator<SparseRows & { start: number }> {
    for await (const block of matrix.rowBlocks(asStage(runOptions(options), "Ranking the cells"))) {
      for (let first = 0; first < block.shape[0]; first += step) {
        const pointers = block.pointers.subarray(first, first + step + 1);
        const [indices, values] = [block.indices, block.values].map((all) =>
          all.subarray(pointers[0], pointers[pointers.length - 1]),
        );
        yield { start: block.start + first, pointers, indices, values };
      }
    }
  }
  const file = { path: matrix.session.tempPath(".ranks"), strata: strataOf(design), statistics };
  const params = { layout: file, cellStrata: design.strata, shift };
  const inline = threading.inline && matrix.shape[0] * matrix.shape[1] <= MAX_INLINE_ELEMENTS;
  try {
    await writeFile(file.path, "").catch((error) => Promise.reject(fileError(error, file.path)));
    const pass = { kernel: RANK_GENES, params, tasks: tasks(), inline, distributed: true };
    for await (const ranked of matrix.session.executor.run(pass, options)) writeRankedGenes(file, ranked);
  } catch (error) {
    await removeRankFile(file);
    throw error;
  }
  removeWith(file, [file.path]);
  return file;
}

/** Frees the disk at once, where no result will read the file. */
export function removeRankFile({ path }: RankFile): Promise<void> {
  return rm(path, { force: true });
}
