import { asStage, checkNumber, checkOptions, checkSeed } from "@duckomics/core";
import type { Frame } from "@duckomics/duckdb-frame";
import { type SampleCounts, SCORE_DOUBLETS } from "@duckomics/numerics/cells";
import { type AssayOptions, countsOf, type ExpressionData, resultAlong } from "../inputs/assay.js";
import { librarySizes } from "../inputs/counts.js";
import { blocksOf, type Grouping, membersOf } from "../inputs/groups.js";
import { resultFrame } from "../inputs/tables.js";
import { readParts, splitSample } from "./read-parts.js";

/** Fewer cells than this do not show what single cells look like. */
const MIN_CELLS = 50;
/** So few cells are scored before a worker has started. */
const MAX_INLINE_CELLS = 1000;
const STAGE = "Scoring doublets";

export interface DoubletOptions extends AssayOptions {
  /** The sample, or channel of the chip, of each cell. Each is scored alone, since a doublet forms within one. */
  block?: Grouping;
  /** The share of doublets, if it is known. It moves the threshold only. By default it is estimated in each sample. */
  rate?: number;
  /** A whole number from 0 to 2^32 - 1. By default 0. */
  seed?: number;
}

export interface DoubletRow {
  /** From 0 to 1. Missing for a cell without counts or without a block, and in a block of fewer than 50 cells. */
  score: number | null;
  doublet: boolean;
}

const checkDoubletOptions = checkOptions<DoubletOptions>()("assay", "block", "rate", "seed");

/**
 * Finds droplets that hold two cells, by comparing the raw counts with doublets simulated from the same sample.
 * Two cells of one type get a raised score, but are seldom called.
 *
 * @example
 * const isDoublet = await (await scoreDoublets(sce, { block: "sample" })).pull("doublet");
 * sce = sce.subset({ cols: which(isDoublet, (doublet) => !doublet) });
 */
export async function scoreDoublets(
  data: ExpressionData,
  options: DoubletOptions = {},
): Promise<Frame<DoubletRow>> {
  checkDoubletOptions(options);
  const rate = options.rate === undefined ? undefined : checkNumber("rate", options.rate, "from 0 to 1");
  const params = { rate, seed: checkSeed(options.seed) };
  const counts = countsOf(data, options);
  const blocks = await blocksOf(data, options);
  const totals = await librarySizes(data, asStage(options, "Adding up the cells"));
  const parts = membersOf(blocks)
    .map((cells) => cells.filter((cell) => totals[cell] > 0 && Number.isFinite(totals[cell])))
    .filter((cells) => cells.length >= MIN_CELLS)
    .flatMap(splitSample);

  const score = new Float64Array(totals.length).fill(Number.NaN);
  const doublet = new Array<boolean>(totals.length).fill(false);
  const inline = totals.length <= MAX_INLINE_CELLS;
  let done = 0;
  options.onProgress?.({ stage: STAGE, fraction: 0 });
  // Reading and scoring take turns, since a scan's short tasks would wait behind the long ones that score.
  for await (const read of readParts(counts, totals, parts, { ...options, onProgress: undefined })) {
    // Each is let go of as it is sent.
    const tasks = (function* () {
      while (read.samples.length > 0) yield read.samples.shift() as SampleCounts;
    })();
    const pass = { kernel: SCORE_DOUBLETS, params, tasks, inline, distributed: true };
    let part = 0;
    for await (const { scores, isDoublet } of counts.session.executor.run(pass, options)) {
      for (const [i, cell] of read.parts[part++].entries()) {
        score[cell] = scores[i];
        doublet[cell] = isDoublet[i] === 1;
      }
      options.onProgress?.({ stage: STAGE, fraction: ++done / parts.length });
    }
  }
  return resultAlong(resultFrame<DoubletRow>(Object.entries({ score, doublet }), counts.session), data, 1);
}
