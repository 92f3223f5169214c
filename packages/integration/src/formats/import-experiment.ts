import { stat } from "node:fs/promises";
import {
  asStage,
  checkOptions,
  DuckomicsError,
  fileError,
  invalid,
  isUrl,
  readWhole,
  withLocalFiles,
} from "@duckomics/core";
import { openOptions, withSession } from "@duckomics/duckdb-frame/engine";
import type { SummarizedExperiment } from "../experiment/summarized-experiment.js";
import { isPackage } from "../storage/is-package.js";
import { readParquet } from "../storage/read-parquet.js";
import { MultiAssayExperiment } from "../study/multi-assay-experiment.js";
import { bgen } from "./bgen/format.js";
import type { Format, Importer, ImportOptions } from "./format.js";
import { geno } from "./geno/format.js";
import { COHORT_FORMATS, FORMATS } from "./list.js";
import { phenotypeBed } from "./phenotype-bed/format.js";
import { plinkBed, plinkPgen } from "./plink/format.js";
import { quantifier } from "./quantifier/format.js";
import { sampleSheet } from "./sample-sheet/format.js";
import type { SampleReader } from "./sample-sheet/read-sheet.js";
import { readFeatures, withFeatures } from "./shared/feature-ranges.js";
import { inputPaths } from "./shared/input-paths.js";
import { type CohortFile, joinCohorts } from "./shared/join-cohorts.js";
import { copyInput } from "./shared/remote-input.js";
import { joinSampleTable, readSampleTable, withSampleTable } from "./shared/sample-table.js";

/** A sample is a package or anything that can be imported, but for another sheet. */
export const SAMPLE_READER: SampleReader = {
  recognises: async (path) =>
    // What a URL holds shows only when it is fetched.
    isUrl(path) || (await isPackage(path)) || ![undefined, sheet].includes(await formatOf(path, {})),
  isBuiltIn: async (path, options) =>
    !(await isPackage(path)) && FORMATS.includes((await formatOf(path, options)) as Format),
  open: async (path, options) =>
    (await isPackage(path, options))
      ? readParquet(path, { ...openOptions(options), s3: options.s3 })
      : importExperiment(path, options),
};

const sheet = sampleSheet(SAMPLE_READER);
const formats: Format[] = [sheet, ...FORMATS];

const checkImportOptions = checkOptions<ImportOptions>()(
  "session",
  "samples",
  "sampleColumn",
  "features",
  "featureKey",
  "featureType",
  "encoding",
  "orientation",
  "idColumn",
  "annotations",
  "header",
  "delimiter",
  "decimal",
  "skip",
  "quote",
  "tx2gene",
  "quantifier",
  "strandedness",
  "multiallelic",
  "dosageField",
  "minGQ",
  "minDP",
  "table",
  "sampleFile",
  "autosomes",
  "refAllele",
  "s3",
);

/** What can be imported, in words. */
export function inputKinds(): string[] {
  return formats.map(({ name }) => name);
}

/** Adds a kind of input. It is asked before those already known. */
export function registerImporter(importer: Importer): void {
  formats.unshift(importer);
}

/**
 * Reads counts or genotypes that another tool wrote. The matrix streams into the session's temporary folder; `writeParquet`
 * keeps it. 10x and AnnData files give a `SingleCellExperiment`, and Visium and Xenium folders a
 * `MultiAssaySpatialExperiment`, which the type argument can state. Several files of genotypes, such as one for
 * each chromosome, become one cohort.
 *
 * @example
 * const airway = await importExperiment("counts.csv", { samples: "samples.csv" });
 * const cohort = await importExperiment(["chr1.pgen", "chr2.pgen"]);
 */
export async function importExperiment<
  Experiment extends SummarizedExperiment | MultiAssayExperiment = SummarizedExperiment,
>(path: string | readonly string[], options: ImportOptions = {}): Promise<Experiment> {
  checkImportOptions(options);
  const paths = inputPaths(path);
  if (paths.some(isRemoteFile)) {
    return withLocalFiles(
      paths,
      withSession(options),
      (local) => importExperiment<Experiment>(local, options),
      copyInput,
    );
  }
  return readWhole(paths, async () => {
    const found: Format[] = [];
    for (const file of paths) found.push(await requireFormat(file, options));
    checkOptionsApply(found, options);
    const other = found.findIndex((format) => !COHORT_FORMATS.includes(format));
    // Phenotypes come with the tables of genetics, such as PLINK's and QTLtools' covariates.
    if (other < 0 || (paths.length === 1 && found[0] === phenotypeBed))
      return importCohort(paths, found, options);
    if (paths.length === 1) return importAnnotated(paths[0], found[0], options);
    throw new DuckomicsError(
      "INVALID_ARGUMENT",
      `it is ${found[other].name}, and only genotypes can be imported from several files.`,
      {
        file: paths[other],
        remedy:
          "To combine single-cell samples, list them in a sample sheet. Or import one at a time, and join them with bindSamples.",
      },
    );
  }) as Promise<Experiment>;
}

/** Not the address of a database. */
function isRemoteFile(path: string): boolean {
  return isUrl(path) && !formats.some((format) => format.recognisesAddress?.(path));
}

async function requireFormat(path: string, options: ImportOptions): Promise<Format> {
  const format = await formatOf(path, options);
  if (format) return format;
  throw new DuckomicsError("UNSUPPORTED", "its format is not one that can be imported.", {
    file: path,
    remedy: `These can be imported: ${inputKinds().join("; ")}. A package needs no import: open it with readParquet.`,
  });
}

/** An option that would change the values must not be ignored in silence. */
function checkOptionsApply(found: readonly Format[], options: ImportOptions): void {
  const filesets = [plinkBed, plinkPgen, bgen];
  const ofVcf = COHORT_FORMATS.filter((format) => !filesets.includes(format) && format !== geno);
  const scopes: [(keyof ImportOptions)[], readonly Format[], string][] = [
    [["tx2gene"], [quantifier], "the output of salmon, kallisto or RSEM"],
    [["dosageField", "minGQ", "minDP"], ofVcf, "VCF records"],
    [["sampleFile", "autosomes"], filesets, "PLINK and BGEN files"],
    [["refAllele"], [bgen], "BGEN files"],
  ];
  for (const [names, scope, what] of scopes) {
    const name = names.find((option) => options[option] !== undefined);
    if (name && !found.some((format) => scope.includes(format)))
      throw invalid(`${name} is for ${what}, and this is ${found[0].name}.`);
  }
}

async function importCohort(
  paths: readonly string[],
  found: readonly Format[],
  options: ImportOptions,
): Promise<SummarizedExperiment> {
  // First, so that an error in them shows before the long work.
  const samples =
    options.samples === undefined
      ? undefined
      : await readSampleTable(options.samples, { ...options, genetic: true });
  const features = options.features === undefined ? undefined : await readFeatures(options.features, options);
  const files: CohortFile[] = [];
  for (const [i, path] of paths.entries()) {
    const staged =
      paths.length > 1 ? asStage(options, `Reading ${path} (${i + 1} of ${paths.length})`) : options;
    files.push({ path, cohort: (await found[i].import(path, staged)) as SummarizedExperiment });
  }
  const joined = files.length > 1 ? await joinCohorts(files, options) : files[0].cohort;
  const cohort = features ? await withFeatures(joined, features, options) : joined;
  return samples ? (await joinSampleTable(cohort, samples, options)).experiment : cohort;
}

async function importAnnotated(
  path: string,
  format: Format,
  options: ImportOptions,
): ReturnType<Importer["import"]> {
  // First, so that an error in them shows before the long work.
  const samples = options.samples === undefined ? undefined : await readSampleTable(options.samples, options);
  const features = options.features === undefined ? undefined : await readFeatures(options.features, options);
  const annotate = async (counts: SummarizedExperiment): Promise<SummarizedExperiment> => {
    const experiment = features ? await withFeatures(counts, features, options) : counts;
    return samples ? withSampleTable(experiment, samples, options) : experiment;
  };
  const imported = await format.import(path, options);
  if (!(imported instanceof MultiAssayExperiment)) return annotate(imported);
  if (!samples && !features) return imported;
  const [[name, first], ...others] = imported.experiments;
  return imported.with({ experiments: new Map([[name, await annotate(first)], ...others]) });
}

export async function formatOf(path: string, options: ImportOptions): Promise<Format | undefined> {
  // An address may hold a password, which the error for a missing file would show.
  const addressed = formats.find((format) => format.recognisesAddress?.(path));
  if (addressed) return addressed;
  const found = await stat(path).catch((error) => Promise.reject(fileError(error, path)));
  for (const format of options.table === undefined ? formats : COHORT_FORMATS) {
    if (await format.recognises(path, found.isDirectory(), options)) return format;
  }
  return undefined;
}
