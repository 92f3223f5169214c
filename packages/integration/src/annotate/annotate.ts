import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  checkOptions,
  DuckomicsError,
  invalid,
  type RunOptions,
  runOptions,
  typeError,
  type WriteOptions,
  warn,
  writeAtomically,
} from "@duckomics/core";
import type { Frame } from "@duckomics/duckdb-frame";
import { freshName, fromValues, type OpenOptions, openOptions } from "@duckomics/duckdb-frame/engine";
import { annotateCells } from "@duckomics/single-cell";
import { toFrame } from "@duckomics/single-cell/internal";
import { columnChecksums } from "../analyze/checksums.js";
import { isPlainObject } from "../experiment/parts/metadata.js";
import { SingleCellExperiment } from "../experiment/single-cell-experiment.js";
import { SummarizedExperiment } from "../experiment/summarized-experiment.js";
import { SAMPLE_READER } from "../formats/import-experiment.js";
import { isPackage } from "../storage/is-package.js";
import { readParquet, usePackage } from "../storage/read-parquet.js";
import { readContent } from "../storage/stored-file.js";
import { packageOutput } from "../storage/write-parquet.js";
import { REPORT_FILE, writeResults } from "../storage/write-results.js";
import { nameClusters } from "./name-clusters.js";

/** The key of `metadata` that has the checksum of each column that `annotate` wrote. */
const RECORD = "duckomics_annotation";

export interface AnnotateOptions extends OpenOptions, WriteOptions {
  /** The path of a table with a name for each cluster, or the names by cluster. */
  labels?: string | Readonly<Record<string, string>>;
  /** The column of `colData` that `labels` names. By default `cluster`. */
  by?: string;
  /** That table's encoding, if it is not UTF-8. */
  encoding?: string;
  /** Instead of `labels`: cells or bulk samples of known types, or the path of a package or of anything that `import` reads. */
  reference?: string | SummarizedExperiment;
  /** The column of the reference's `colData` that has its types. */
  referenceLabels?: string;
  /** The assay to compare with the reference. By default `logcounts`, or else the counts. */
  assay?: string;
  /** The same, of the reference. */
  referenceAssay?: string;
  /** The column to add. By default `cell_type`. */
  name?: string;
}

export interface Annotation {
  /** The saved result, opened lazily. */
  readonly experiment: SummarizedExperiment;
  /** The number of cells of each type, largest first. `null` counts those without one. */
  readonly sizes: ReadonlyMap<string | null, number>;
}

const checkAnnotateOptions = checkOptions<AnnotateOptions>()(
  "labels",
  "by",
  "encoding",
  "reference",
  "referenceLabels",
  "assay",
  "referenceAssay",
  "name",
  "session",
  "overwrite",
);

/**
 * Saves an experiment with a type for each cell, from names for its clusters or from a labelled reference. `out` may be
 * the input itself, with `overwrite`.
 *
 * @example
 * await annotate("study", "named", { labels: { 1: "T cells", 2: "Monocytes" } });
 */
export async function annotate(
  input: string | SummarizedExperiment,
  out: string,
  options: AnnotateOptions,
): Promise<Annotation> {
  checkSource(checkAnnotateOptions(options ?? {}));
  const { name = "cell_type" } = options;
  const run = runOptions(options);
  // The work runs inside the write, so an existing output is refused first.
  const { types, session } = await writeAtomically(out, packageOutput(options), async (folder) => {
    const cells = await open(input, "annotate", options);
    const added = await findTypes(cells, name, options);
    const annotated = await withColumns(cells, added, name, run);
    const report = typeof input === "string" ? await readReport(input, options) : undefined;
    if (report !== undefined)
      await writeFile(join(folder, REPORT_FILE), await updateReport(report, annotated, name, run));
    await writeResults(annotated, folder, report === undefined ? [] : [REPORT_FILE], run);
    return { types: await added.pull(name, run), session: cells.session };
  });
  const sizes = new Map<string | null, number>();
  for (const type of types) sizes.set(type, (sizes.get(type) ?? 0) + 1);
  const experiment = await readParquet(out, { session });
  return { experiment, sizes: new Map([...sizes].sort((a, b) => b[1] - a[1])) };
}

function checkSource(options: AnnotateOptions): void {
  const given = (...names: (keyof AnnotateOptions)[]): number =>
    names.filter((name) => options[name] !== undefined).length;
  const isTable =
    given("labels") === 1 && given("reference", "referenceLabels", "assay", "referenceAssay") === 0;
  const isReference = given("reference", "referenceLabels") === 2 && given("labels", "by", "encoding") === 0;
  if (!isTable && !isReference) {
    throw invalid(
      "annotate takes either names for the clusters or a labelled reference, and their options cannot be mixed.",
      "Set labels (--labels), or else both reference (--reference) and referenceLabels (--reference-labels).",
    );
  }
  if (options.name === "") throw invalid("name (--name) is empty.");
}

async function open(
  source: string | SummarizedExperiment,
  role: string,
  options: OpenOptions,
): Promise<SummarizedExperiment> {
  const opened = typeof source === "string" ? await SAMPLE_READER.open(source, openOptions(options)) : source;
  if (opened instanceof SummarizedExperiment) return opened;
  throw typeError(`${role} takes one experiment of genes by cells, and the input is something else.`, opened);
}

async function findTypes(
  cells: SummarizedExperiment,
  name: string,
  options: AnnotateOptions,
): Promise<Frame> {
  const { labels, reference, referenceLabels, assay, referenceAssay } = options;
  if (labels !== undefined) {
    const names = await nameClusters(cells, labels, options);
    return toFrame({ [name]: fromValues(names, { kind: "string" }) }, cells.session);
  }
  const found: Frame = await annotateCells(cells, {
    ...runOptions(options),
    reference: await open(reference as string, "reference (--reference)", {
      ...options,
      session: cells.session,
    }),
    labels: referenceLabels as string,
    assay,
    referenceAssay,
  });
  return found.rename({ label: name, score: scoreColumn(name) });
}

function scoreColumn(name: string): string {
  return `${name}_score`;
}

/** The new columns replace only what `annotate` wrote and nobody has changed. Any other of the same name is kept. */
async function withColumns(
  cells: SummarizedExperiment,
  added: Frame,
  name: string,
  options: RunOptions,
): Promise<SummarizedExperiment> {
  const earlier = isPlainObject(cells.metadata[RECORD]) ? cells.metadata[RECORD] : {};
  const names = await cells.colData.names(options);
  const checksums = await columnChecksums(added, options);
  // The scores of an earlier reference would describe types that are gone, so they go even if no new ones come.
  const related = [name, scoreColumn(name)].filter((column) => names.includes(column));
  const present = await columnChecksums(cells.colData.select(...related), options);
  const replaced = related.filter((column) => [earlier[column], checksums[column]].includes(present[column]));
  let colData = cells.colData.drop(...replaced);
  for (const column of related) {
    if (replaced.includes(column) || !Object.hasOwn(checksums, column)) continue;
    const kept = freshName(column, names);
    warn(
      options,
      `colData already has a column ${JSON.stringify(column)}, which is kept as ${JSON.stringify(kept)}.`,
    );
    colData = colData.rename({ [column]: kept });
  }
  return cells.with({
    colData: colData.bindCols(added),
    metadata: { ...cells.metadata, [RECORD]: { ...earlier, ...checksums } },
  });
}

/** The report of an analysis goes with its package. Without this, annotating in place would lose it. */
async function readReport(input: string, options: OpenOptions): Promise<string | undefined> {
  if (!(await isPackage(input))) return undefined;
  return usePackage(input, openOptions(options), async ({ store }) => {
    if (!store.descriptor.duckomics?.files?.includes(REPORT_FILE)) return undefined;
    try {
      const content = await store.file({ name: "report", path: REPORT_FILE });
      return (await readContent(content, options.signal)).toString();
    } catch (error) {
      // It may have been moved away, to be sent to someone.
      if (error instanceof DuckomicsError && error.code === "NOT_FOUND") return undefined;
      throw error;
    }
  });
}

/** Only a report of `analyze` has clusters to name. Any other stays as it is. */
async function updateReport(
  report: string,
  cells: SummarizedExperiment,
  name: string,
  options: RunOptions,
): Promise<string> {
  if (!(cells instanceof SingleCellExperiment && cells.reducedDimNames.includes("UMAP"))) return report;
  if (!(await cells.colData.names(options)).includes("cluster")) return report;
  return (await import("./report-section.js")).withCellTypes(report, cells, name, options);
}
