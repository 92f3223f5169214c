import {
  checkFits,
  checkNumber,
  checkOptions,
  invalid,
  invalidInput,
  runOptions,
  typeError,
} from "@duckomics/core";
import type { DuckDBMatrix } from "@duckomics/duckdb-array";
import type { Frame } from "@duckomics/duckdb-frame";
import { countsName, countsOf, resultAlong } from "../inputs/assay.js";
import { checkCounts } from "../inputs/counts.js";
import { type Experiment, isExperiment } from "../inputs/experiment.js";
import { designMatrix } from "./design-matrix.js";
import { DESIGN_OPTIONS, type DesignSummary, readSamples } from "./samples.js";
import {
  type DifferentialRow,
  type GeneTestOptions,
  resultTable,
  testGenes,
  unmeasuredGenes,
} from "./test-genes.js";

export interface DifferentialOptions extends GeneTestOptions {
  /**
   * The assay with each gene's transcript length in each sample, or false for none. By default `length`, if the counts
   * come with one, as those of salmon, kallisto and RSEM do.
   */
  lengths?: string | false;
}

/** A row for each gene, and what the test found out about the samples. */
export type DifferentialResult = Frame<DifferentialRow> & {
  readonly design: DesignSummary;
  /** Each sample's total count: of the tested genes, or with lengths of all. */
  readonly librarySizes: Float64Array;
  /** The TMM factors. A library size times its factor is the sample's effective size. */
  readonly normFactors: Float64Array;
  /** The common dispersion, whose square root is the biological coefficient of variation. */
  readonly dispersion: number;
  /** The assay of lengths that was used, if any. */
  readonly lengths?: string;
};

const checkDifferentialOptions = checkOptions<DifferentialOptions>()(
  ...DESIGN_OPTIONS,
  "assay",
  "minCount",
  "lengths",
);

/**
 * Finds the genes whose expression differs between conditions, in an experiment whose columns are replicate samples.
 * This is edgeR's quasi-likelihood pipeline. With more than two conditions, each is compared with the baseline in a
 * block of rows of its own. For single cells, use `pseudoBulkDGE`.
 *
 * @example
 * await testDifferentialExpression(se, { by: "dex", baseline: "control", covariates: ["celltype"] });
 */
export async function testDifferentialExpression(
  experiment: Experiment,
  options: DifferentialOptions,
): Promise<DifferentialResult> {
  if (!isExperiment(experiment))
    throw typeError(
      "testDifferentialExpression takes an experiment, whose colData describes the samples.",
      experiment,
    );
  checkDifferentialOptions({ ...options });
  checkNumber("minCount", options?.minCount ?? 0, "zero or more");
  const run = runOptions(options);
  const { session, shape } = experiment;
  const names = await experiment.colNames(run);
  const samples = await readSamples(experiment.colData, names, { ...options });
  const model = designMatrix(samples);
  const lengthsName = lengthsAssay(experiment, options);
  checkFits(
    session,
    `A test of ${shape[0]} genes in ${shape[1]} samples`,
    8 * shape[0] * (shape[1] * (lengthsName ? 2 : 1) + 12 * model.tested.length),
    "Raise memoryLimit (--memory-limit). If the columns are single cells, use pseudoBulkDGE.",
  );
  await checkCounts(experiment, options);
  const columnsOf = async (matrix: DuckDBMatrix): Promise<Float64Array[]> => {
    const values = await matrix.toDense(run);
    return names.map((_, sample) => values.subarray(sample * shape[0], (sample + 1) * shape[0]));
  };
  const counts = await columnsOf(countsOf(experiment, options));
  const genes = await experiment.rowNames(run);
  for (const [sample, column] of counts.entries()) {
    const gene = column.findIndex((count) => !(count >= 0 && Number.isFinite(count)));
    if (gene >= 0)
      throw invalidInput(
        `The count of ${JSON.stringify(genes[gene])} in ${JSON.stringify(names[sample])} is ${Number.isNaN(column[gene]) ? "missing" : column[gene]}.`,
        { remedy: "The test needs a count of every gene in every sample." },
      );
  }
  const lengths = lengthsName === undefined ? undefined : await columnsOf(experiment.assay(lengthsName));
  const { comparisons, totals, factors, dispersion } = await testGenes(
    { names, counts, lengths, unmeasured: await unmeasuredGenes(experiment, options) },
    model,
    session,
    options,
  );
  const { design } = samples;
  const blocks = comparisons.map((statistics, k) => ({ condition: design.conditions[k], statistics }));
  const table = resultTable<DifferentialRow>(genes, blocks, design, false, session);
  return Object.assign(blocks.length === 1 ? resultAlong(table, experiment, 0) : table, {
    design,
    librarySizes: totals,
    normFactors: factors,
    dispersion,
    lengths: lengthsName,
  });
}

function lengthsAssay(experiment: Experiment, options: DifferentialOptions): string | undefined {
  const { lengths } = options;
  if (typeof lengths === "string") return lengths;
  if (lengths === false) return undefined;
  if (lengths !== undefined) throw invalid("lengths must be the name of an assay, or false.");
  return countsName(experiment, options) === "counts" && experiment.assayNames.includes("length")
    ? "length"
    : undefined;
}
