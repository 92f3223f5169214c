// Opens an analysis' input, and narrows it to the cells to analyse.
import {
  asStage,
  DuckomicsError,
  invalid,
  invalidInput,
  isUrl,
  listNames,
  type RunOptions,
  runOptions,
  withLocalFiles,
} from "@duckomics/core";
import { type Frame, sql } from "@duckomics/duckdb-frame";
import { fieldNamed, type OpenOptions, which, withSession } from "@duckomics/duckdb-frame/engine";
import { pick } from "@duckomics/numerics/statistics";
import { groupsOf, librarySizes, membersOf, numberColumns } from "@duckomics/single-cell/internal";
import type { SingleCellExperiment } from "../experiment/single-cell-experiment.js";
import type { SummarizedExperiment } from "../experiment/summarized-experiment.js";
import { SAMPLE_READER } from "../formats/import-experiment.js";
import { combineSamples } from "../formats/sample-sheet/combine.js";
import { isSampleSheet, readSampleSheet } from "../formats/sample-sheet/read-sheet.js";
import { withFeatureTypesApart } from "../formats/shared/feature-types.js";
import { copyInput } from "../formats/shared/remote-input.js";
import { isPackage } from "../storage/is-package.js";
import { earlierSettings } from "./attach-results.js";
import { type CellCalling, callCells, isSpatial } from "./cell-calling.js";
import { checkComparison } from "./comparison.js";
import { asSingleCell, checkAnalysisFits, checkCellCount, MIN_CELLS } from "./input.js";
import type { AnalysisSettings } from "./settings.js";

type Settings = AnalysisSettings & { assay?: string };

export interface Study {
  /** The input, without the empty droplets of a sheet's samples. */
  readonly input: SingleCellExperiment;
  /** Its cells to analyse. */
  readonly cells: SingleCellExperiment;
  /** With the defaults that depend on the input. */
  readonly settings: Settings;
  /** For each sample. It is empty where an earlier analysis called the cells. */
  readonly calling: readonly CellCalling[];
  /** Whether the cells are some of those that an earlier analysis kept, which need no second filter. */
  readonly isFiltered: boolean;
  readonly findDoublets: boolean;
}

/** `hasBatch` tells a `batch` that was left out from an empty one. */
export async function loadStudy(
  source: string | SummarizedExperiment,
  given: Settings,
  hasBatch: boolean,
  options: OpenOptions,
): Promise<Study> {
  if (typeof source === "string" && isUrl(source) && !(await isPackage(source, options)))
    return withLocalFiles(
      [source],
      withSession(options),
      ([path]) => loadStudy(path, given, hasBatch, options),
      copyInput,
    );
  if (typeof source === "string" && !isUrl(source) && (await isSampleSheet(source, false, options)))
    return loadSheet(source, given, options);
  const run = runOptions(options);
  const opened = typeof source === "string" ? await SAMPLE_READER.open(source, options) : source;
  const whole = asSingleCell(opened);
  // Most of the barcodes may be empty, so only the genes count for now.
  checkAnalysisFits(whole, given, MIN_CELLS);
  const input = await withFeatureTypesApart(whole, run);
  const earlier = earlierSettings(input);
  const columns = await input.colData.names(run);
  const inherited = (names: readonly (string | undefined)[]): string[] =>
    names.filter((name): name is string => name !== undefined && columns.includes(name));
  const batch = hasBatch ? given.batch : inherited(earlier?.batch ?? []);
  const sample = given.sample ?? inherited([earlier?.sample, "sample", batch[0]])[0];
  const settings = { ...given, batch, ...(sample !== undefined && { sample }) };
  await checkColumns(input.colData, settings, run);

  let cells = await choose(input, settings, run);
  await checkComparison(cells.colData, settings, run);
  const calling: CellCalling[] = [];
  if (!earlier) {
    const groups = sample === undefined ? undefined : await groupsOf(cells, 1, "sample", sample, run);
    const members = groups ? membersOf(groups) : [undefined];
    // One scan for all samples, whose cells may lie anywhere in the matrix.
    const totals = await librarySizes(cells, {
      ...runOptions(asStage(run, "Calling cells", 0, 0.5)),
      assay: settings.assay,
    });
    const isCell = new Uint8Array(cells.shape[1]);
    for (const [i, cols] of members.entries()) {
      const step = asStage(
        run,
        "Calling cells",
        0.5 + i / members.length / 2,
        0.5 + (i + 1) / members.length / 2,
      );
      const own = cols ? pick(totals, cols) : totals;
      const found = await callCells(cells.subset({ cols }), groups?.names[i] ?? "all", settings, step, own);
      for (const cell of found.cells ?? (cols ?? isCell).keys()) isCell[cols?.[cell] ?? cell] = 1;
      calling.push(found.calling);
    }
    if (isCell.includes(0)) cells = cells.subset({ cols: which(isCell, Boolean) });
    checkCalled(cells, calling);
  }
  const hadDoublets = earlier?.keepDoublets !== false;
  return {
    input,
    cells,
    settings,
    calling,
    isFiltered: earlier !== undefined && settings.where !== undefined,
    findDoublets: !settings.keepDoublets && hadDoublets && !isSpatial(input),
  };
}

async function loadSheet(file: string, given: Settings, options: OpenOptions): Promise<Study> {
  const run = runOptions(options);
  const sheet = await readSampleSheet(file, SAMPLE_READER, options);
  const settings = { ...given, sample: given.sample ?? "sample" };
  await checkColumns(sheet.table, settings, run);
  await checkComparison(sheet.table, settings, run);
  const calling: CellCalling[] = [];
  let hasSpots = false;
  const input = await combineSamples(sheet, SAMPLE_READER, {
    ...options,
    assay: given.assay,
    async prepare(sample, name, step) {
      const found = await callCells(sample, name, settings, step);
      calling.push(found.calling);
      hasSpots ||= isSpatial(sample);
      return found.cells ? sample.subset({ cols: found.cells }) : sample;
    },
  });
  checkCalled(input, calling);
  return {
    input,
    cells: await choose(asSingleCell(input), settings, run),
    settings: { ...settings, assay: undefined },
    calling,
    isFiltered: false,
    findDoublets: !settings.keepDoublets && !hasSpots,
  };
}

function checkCalled({ shape }: SingleCellExperiment, calling: readonly CellCalling[]): void {
  if (!calling.some(({ tested }) => tested)) return;
  const remedy = "If the barcodes are all cells, set callCells to false (--no-call-cells).";
  checkCellCount(shape[1], `${shape[1]} barcodes differ from empty droplets`, remedy);
}

/** Every cell needs a sample and a batch, or it would be judged against no others. */
async function checkColumns(table: Frame, { sample, batch }: Settings, options: RunOptions): Promise<void> {
  const fields = await table.fields(options);
  for (const name of new Set([...(sample === undefined ? [] : [sample]), ...batch])) {
    fieldNamed(fields, name);
    const missing = await table.filter(sql.expr`${sql.id(name)} IS NULL`).nrow(options);
    if (missing > 0)
      throw invalidInput(`The column ${JSON.stringify(name)} has ${missing} missing values.`, {
        remedy: "Fill them in, or name another column with sample (--sample) or batch (--batch).",
      });
  }
}

async function choose(
  sce: SingleCellExperiment,
  { where }: Settings,
  options: RunOptions,
): Promise<SingleCellExperiment> {
  if (where === undefined) return sce;
  const columns = await sce.colData.names(options);
  const condition = sql.expr(Object.assign([where], { raw: [where] }));
  const read = async (): Promise<Float64Array[]> => {
    const table = sce.colData.transmute({ chosen: condition });
    if ((await table.fields(options))[0].type.kind !== "boolean")
      throw invalid("Its result is not true or false.");
    return numberColumns(table, ["chosen"], options);
  };
  const [flags] = await read().catch((cause) => {
    if (!(cause instanceof DuckomicsError)) throw cause;
    throw new DuckomicsError(
      "INVALID_ARGUMENT",
      `where (--where) is not a valid condition on the cells. ${cause.problem}`,
      {
        remedy: `Write SQL, such as cluster IN (1, 3) or cell_type = 'T cells', on ${listNames(columns, 20)}.`,
        cause,
      },
    );
  });
  const cols = which(flags, (flag) => flag === 1);
  checkCellCount(
    cols.length,
    `${cols.length} of ${flags.length} meet the condition`,
    "Check where (--where).",
  );
  return sce.subset({ cols });
}
