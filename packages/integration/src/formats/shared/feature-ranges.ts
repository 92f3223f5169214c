// Gives an imported experiment's features their place on the genome, from an annotation.

import { invalidInput, listNames, type RunOptions, runOptions, warn } from "@duckomics/core";
import { frame } from "@duckomics/duckdb-frame";
import { fromValues, openOptions } from "@duckomics/duckdb-frame/engine";
import { exonsByGene, GRanges, GRangesList, readRanges } from "@duckomics/duckdb-granges";
import type { RowRanges } from "../../experiment/parts/row-ranges.js";
import { RangedSummarizedExperiment } from "../../experiment/ranged-summarized-experiment.js";
import { SummarizedExperiment } from "../../experiment/summarized-experiment.js";
import type { ImportOptions } from "../format.js";

/** Named ranges in memory: the exons of each gene of a GTF or GFF3 file, or a BED file's ranges by name. */
export async function readFeatures(source: string | RowRanges, options: ImportOptions): Promise<RowRanges> {
  const run = runOptions(options);
  if (typeof source !== "string") return source.realize(run);
  const { encoding, featureType: type, featureKey: key } = options;
  const ranges = await readRanges(source, { ...openOptions(options), encoding, s3: options.s3 });
  const columns = await ranges.mcols().names(run);
  if (columns.includes("type")) return exonsByGene(ranges, { type, key }).realize(run);
  const naming = key ?? (columns.includes("name") ? "name" : undefined);
  return (naming === undefined ? ranges : ranges.withNames(ranges.mcols().select(naming))).realize(run);
}

function withoutVersion(name: string): string {
  return name.replace(/^(ENS[A-Z]*\d+|[NX][MR]_\d+)\.\d+$/, "$1");
}

/** The annotation's name for each feature. Ensembl and RefSeq ids match where only one side has a version. */
export function matchNames(features: readonly string[], annotated: readonly string[]): (string | null)[] {
  const exact = new Set(annotated);
  const byStem = new Map(annotated.map((name) => [withoutVersion(name ?? ""), name]));
  return features.map((name) => {
    if (exact.has(name)) return name;
    return exact.has(withoutVersion(name)) ? withoutVersion(name) : (byStem.get(name) ?? null);
  });
}

export async function withFeatures(
  experiment: SummarizedExperiment,
  features: RowRanges,
  options: ImportOptions,
): Promise<SummarizedExperiment> {
  const run = runOptions(options);
  const rowNames = await experiment.rowNames(run);
  const annotated = (await features.names(run)) ?? [];
  const matched = matchNames(rowNames, annotated);
  const absent = rowNames.filter((_, i) => matched[i] === null);
  if (absent.length > 0 && absent.length === rowNames.length) {
    const problem = `No feature is in the annotation: they are named like ${listNames(rowNames.slice(0, 3))}, and its entries like ${listNames(annotated.slice(0, 3))}.`;
    const remedy = "Name the attribute that matches them with featureKey (--feature-key), such as gene_name.";
    throw invalidInput(problem, { remedy });
  }
  if (absent.length > 0) {
    const share = `${absent.length} of ${rowNames.length} features`;
    warn(options, `${share} are not in the annotation, and have no ranges: ${listNames(absent, 3)}.`);
  }
  // What the counts' own file says of a feature comes first.
  const taken = await experiment.rowData.names(run);
  const added = (await features.mcols().names(run)).filter((name) => !taken.includes(name));
  const aligned = await alignRanges(features.select(...added), annotated, matched, run);
  return withRanges(experiment, await aligned.realize(run));
}

async function alignRanges(
  ranges: RowRanges,
  names: readonly string[],
  wanted: readonly (string | null)[],
  options: RunOptions,
): Promise<RowRanges> {
  const positions = new Map<string | null, number>(names.map((name, i) => [name, i]));
  const isUnique = positions.size === names.length;
  if (isUnique && !wanted.includes(null)) {
    return ranges.subset({ rows: wanted.map((name) => positions.get(name) as number) });
  }
  if (!isUnique && ranges instanceof GRangesList) {
    throw invalidInput("The annotation has several elements of one name.");
  }
  // Only a list can give a feature no range, or several.
  const list = ranges instanceof GRanges ? ranges.split("names") : ranges;
  const keys = frame({ names: fromValues(wanted, { kind: "string" }) }, { session: list.session });
  return GRangesList.fromFrame(keys.leftJoin(list.toFrame(), "names"), {
    seqinfo: await list.seqinfo(runOptions(options)),
    rangeColumns: await list.rangeColumns(runOptions(options)),
  });
}

/** A plain experiment becomes a ranged one. Any other keeps its class. */
export function withRanges(experiment: SummarizedExperiment, rowRanges: RowRanges): SummarizedExperiment {
  return experiment.constructor === SummarizedExperiment
    ? new RangedSummarizedExperiment({ ...experiment.parts, rowRanges })
    : experiment.with({ rowRanges });
}
