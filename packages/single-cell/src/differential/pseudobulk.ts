// Differential expression within each cluster, on the sums of its cells in each sample (Crowell and others, 2020).
import {
  asStage,
  checkFits,
  checkNumber,
  checkOptions,
  DuckomicsError,
  invalidInput,
  listNames,
  runOptions,
  warn,
} from "@duckomics/core";
import type { Frame } from "@duckomics/duckdb-frame";
import { which } from "@duckomics/duckdb-frame/engine";
import { countsOf } from "../inputs/assay.js";
import { checkCounts } from "../inputs/counts.js";
import type { Experiment } from "../inputs/experiment.js";
import { type CellDesignOptions, type CellSamples, readCellSamples } from "./cell-samples.js";
import { type DesignMatrix, designMatrix } from "./design-matrix.js";
import { DESIGN_OPTIONS, type DesignSummary, subsetSamples } from "./samples.js";
import {
  type DifferentialRow,
  type GeneTestOptions,
  type ResultBlock,
  resultTable,
  testGenes,
  unmeasuredGenes,
} from "./test-genes.js";

/** The most that the sums from one scan may take. More clusters than fit take several scans. */
const MAX_SUMS_BYTES = 2 ** 27;
/** The memory of a result's row, with its text. */
const ROW_BYTES = 128;

export interface PseudoBulkOptions extends GeneTestOptions, CellDesignOptions {
  /** A sample takes part in a cluster's test if it has this many of the cluster's cells. By default 10. */
  minCells?: number;
}

/** A cluster that could not be tested. */
export interface SkippedCluster {
  readonly label: string;
  /** Set if only this one of several conditions could not be tested. */
  readonly condition?: string;
  /** A sentence that names the cause. */
  readonly reason: string;
}

/** A block of rows for each tested cluster, with a row for each gene. */
export type PseudoBulkResult = Frame<DifferentialRow & { label: string }> & {
  readonly design: DesignSummary;
  readonly skipped: readonly SkippedCluster[];
};

/** A cluster's test: the samples that take part, and the conditions that they can compare with the baseline. */
interface ClusterTest {
  readonly code: number;
  readonly samples: readonly number[];
  readonly conditions: readonly string[];
  readonly model: DesignMatrix;
}

const checkPseudoBulkOptions = checkOptions<PseudoBulkOptions>()(
  ...DESIGN_OPTIONS,
  "assay",
  "minCount",
  "label",
  "sample",
  "minCells",
);

/**
 * Finds the genes that differ between conditions within each cluster. It sums each sample's cells, and tests the sums as
 * `testDifferentialExpression` does. A cluster that cannot be tested is left out with a warning, and listed in `skipped`.
 *
 * @example
 * await pseudoBulkDGE(sce, { label: "cluster", sample: "sample", by: "condition", covariates: ["donor"] });
 */
export async function pseudoBulkDGE(
  experiment: Experiment,
  options: PseudoBulkOptions,
): Promise<PseudoBulkResult> {
  checkPseudoBulkOptions({ ...options });
  checkNumber("minCount", options?.minCount ?? 0, "zero or more");
  const minCells = checkNumber("minCells", options?.minCells ?? 10, "a positive whole number");
  const study = await readCellSamples("pseudoBulkDGE", experiment, { ...options });
  const {
    labels,
    names,
    samples: { design },
  } = study;
  const { session, shape } = experiment;
  const skipped: SkippedCluster[] = [];
  const skip = (code: number, error: unknown): void => {
    if (!(error instanceof DuckomicsError && error.code === "INVALID_INPUT")) throw error;
    skipped.push({ label: labels.names[code], reason: error.problem });
  };
  const tests: ClusterTest[] = [];
  for (const code of labels.names.keys()) {
    try {
      tests.push(planTest(study, code, minCells, skipped));
    } catch (error) {
      skip(code, error);
    }
  }
  checkFits(
    session,
    `Testing ${shape[0]} genes in ${tests.length} clusters`,
    shape[0] * (ROW_BYTES * tests.length * design.conditions.length + 8 * names.length),
    "Use fewer clusters or genes, or raise memoryLimit (--memory-limit).",
  );
  await checkCounts(experiment, options);

  const unmeasured = await unmeasuredGenes(experiment, options);
  const blocks: ResultBlock[] = [];
  let done = 0;
  for await (const { test, counts } of summedCounts(experiment, study, tests, options)) {
    const label = labels.names[test.code];
    options.onProgress?.({ stage: "Comparing conditions", fraction: done++ / tests.length });
    const data = { names: test.samples.map((sample) => names[sample]), counts, unmeasured };
    try {
      const { comparisons } = await testGenes(data, test.model, session, {
        ...options,
        onProgress: undefined,
      });
      blocks.push(
        ...comparisons.map((statistics, k) => ({ label, condition: test.conditions[k], statistics })),
      );
    } catch (error) {
      skip(test.code, error);
    }
  }
  skipped.sort((a, b) => labels.names.indexOf(a.label) - labels.names.indexOf(b.label));
  for (const { label, condition, reason } of skipped)
    warn(
      options,
      `Cluster ${JSON.stringify(label)} is not compared${condition === undefined ? "" : " in every condition"}. ${reason}`,
    );
  const genes = await experiment.rowNames(runOptions(options));
  return Object.assign(
    resultTable<DifferentialRow & { label: string }>(genes, blocks, design, true, session),
    {
      design,
      skipped,
    },
  );
}

/** Throws if the cluster cannot be tested, and adds to `skipped` if only some conditions cannot. */
function planTest(
  { labels, samples, cells }: CellSamples,
  code: number,
  minCells: number,
  skipped: SkippedCluster[],
): ClusterTest {
  const kept = which(cells[code], (count) => count >= minCells);
  const subset = subsetSamples(samples, kept);
  const { baseline, conditions: wanted } = samples.design;
  const absent = [baseline, ...wanted].filter((condition) => !subset.conditions.includes(condition));
  const conditions = wanted.filter((condition) => !absent.includes(condition));
  const tooFew = (names: string[]): string =>
    `No sample of ${listNames(names)} has ${minCells} or more of its cells.`;
  if (absent.includes(baseline) || conditions.length === 0) throw invalidInput(tooFew(absent));
  let model: DesignMatrix;
  try {
    model = designMatrix({ ...subset, design: { ...samples.design, conditions } });
  } catch (error) {
    if (!(error instanceof DuckomicsError)) throw error;
    throw invalidInput(`Only ${kept.length} samples have ${minCells} or more of its cells. ${error.problem}`);
  }
  skipped.push(
    ...absent.map((condition) => ({ label: labels.names[code], condition, reason: tooFew([condition]) })),
  );
  return { code, samples: kept, conditions, model };
}

/** Each test with the sums of its samples, from as few scans as memory allows. */
async function* summedCounts(
  experiment: Experiment,
  { names, strata }: CellSamples,
  tests: readonly ClusterTest[],
  options: PseudoBulkOptions,
): AsyncGenerator<{ test: ClusterTest; counts: Float64Array[] }> {
  const matrix = countsOf(experiment, options);
  const budget = Math.min(MAX_SUMS_BYTES, matrix.session.settings.memoryLimit / 8);
  const step = Math.max(1, Math.floor(budget / (8 * matrix.shape[0] * names.length)));
  const strataOf = ({ code, samples }: ClusterTest): number[] =>
    samples.map((sample) => code * names.length + sample);
  for (let start = 0; start < tests.length; start += step) {
    const batch = tests.slice(start, start + step);
    const wanted = new Set(batch.flatMap(strataOf));
    const labels = Float64Array.from(strata, (stratum) => (wanted.has(stratum) ? stratum : Number.NaN));
    const { groups, sum } = await matrix.rowStatsByGroup(
      labels,
      ["sum"],
      asStage(runOptions(options), "Summing cells"),
    );
    if (sum.some((column) => !column.every(Number.isFinite)))
      throw invalidInput("Some counts are missing.", {
        remedy: "The test needs a count of every gene in every cell.",
      });
    const sums = new Map(groups.map((stratum, k) => [stratum, sum[k]]));
    for (const test of batch)
      yield { test, counts: strataOf(test).map((stratum) => sums.get(stratum) as Float64Array) };
  }
}
