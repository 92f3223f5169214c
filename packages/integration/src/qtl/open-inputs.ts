import { invalidInput, runOptions, typeError } from "@duckomics/core";
import { checkCohort } from "@duckomics/genetics/internal";
import { RangedSummarizedExperiment } from "../experiment/ranged-summarized-experiment.js";
import { SummarizedExperiment } from "../experiment/summarized-experiment.js";
import { importExperiment } from "../formats/import-experiment.js";
import { openCohort } from "../formats/open-cohort.js";
import { joinSampleTable, readSampleTable } from "../formats/shared/sample-table.js";
import { isPackage } from "../storage/is-package.js";
import { readParquet } from "../storage/read-parquet.js";
import type { QtlOptions } from "./options.js";

export interface Inputs {
  readonly cohort: SummarizedExperiment;
  readonly phenotypes: SummarizedExperiment;
  /** Columns of the phenotypes' `colData`. */
  readonly covariates: readonly string[];
}

/** The genotypes come last, so that a mistake in the other files does not wait for a long import. */
export async function openInputs(
  genotypes: string | readonly string[] | SummarizedExperiment,
  measured: string | SummarizedExperiment,
  options: QtlOptions,
): Promise<Inputs> {
  const { encoding, decimal, session } = options;
  const reading = { ...runOptions(options), encoding, decimal, session };
  const file = typeof measured === "string" ? measured : undefined;
  let opened: unknown = measured;
  if (file !== undefined)
    opened = await ((await isPackage(file))
      ? readParquet(file, { ...runOptions(options), session })
      : importExperiment(file, reading));
  else if (!(measured instanceof SummarizedExperiment))
    throw typeError("qtl takes the phenotypes as an experiment or a path.", measured);
  if (!(opened instanceof RangedSummarizedExperiment) || opened.assayNames.includes("dosage")) {
    throw invalidInput("The phenotypes have no genomic positions, which cis-QTL mapping needs.", {
      file,
      remedy:
        "After the genotypes, give a BED file with the columns #chr, start, end, an id, and one for each sample.",
    });
  }
  const table =
    options.covariates === undefined
      ? undefined
      : await readSampleTable(options.covariates, { ...reading, genetic: true });
  const { experiment, columns } = table
    ? await joinSampleTable(opened, table, reading)
    : { experiment: opened, columns: [] };
  const isPath = typeof genotypes === "string" || Array.isArray(genotypes);
  const cohort = isPath ? await openCohort(genotypes, reading) : (genotypes as SummarizedExperiment);
  checkCohort("qtl", cohort);
  return { cohort, phenotypes: experiment, covariates: columns };
}
