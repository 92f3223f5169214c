// Scores signatures against genes of like expression (Tirosh et al., 2016, Science 352:189).

import {
  asStage,
  checkFits,
  checkOptions,
  DuckomicsError,
  invalid,
  listNames,
  type RunOptions,
  runOptions,
  typeError,
  warn,
} from "@duckomics/core";
import { DuckDBMatrix } from "@duckomics/duckdb-array";
import type { Frame } from "@duckomics/duckdb-frame";
import { concatArrays, which } from "@duckomics/duckdb-frame/engine";
import { pick, ranksOf } from "@duckomics/numerics/statistics";
import {
  type AssayOptions,
  type ExpressionData,
  logCountsOf,
  type NamesOrPositions,
  namedSets,
  namesOf,
  resultAlong,
} from "../inputs/assay.js";
import { isExperiment } from "../inputs/experiment.js";
import { geneAliases, nameLookup } from "../inputs/genes.js";
import { resultFrame } from "../inputs/tables.js";
import { measuredGenes } from "./measured-genes.js";

const MAX_BINS = 25;
/** A small panel gets fewer bins, so that each has genes to compare with. */
const MIN_BIN_GENES = 20;
/** Each scan holds a weight for every gene of this many sets. */
const SETS_PER_SCAN = 64;

/** Sets of genes by name. */
export type GeneSets = Readonly<Record<string, NamesOrPositions>> | ReadonlyMap<string, NamesOrPositions>;

const checkSetOptions = checkOptions<AssayOptions>()("assay");

/**
 * For each cell, the mean log-expression of each set's genes, less that of other genes with like averages. So a score
 * near 0 is what any such genes would get. A gene that the data lacks is left out of its set, with a warning.
 * A symbol that several genes share stands for all of them.
 *
 * @example
 * const scores = await scoreGeneSets(sce, { interferon: ["ISG15", "IFI6"] });
 * sce = sce.with({ colData: sce.colData.bindCols(scores) });
 */
export async function scoreGeneSets(
  data: ExpressionData,
  sets: GeneSets,
  options: AssayOptions = {},
): Promise<Frame<Record<string, number | null>>> {
  checkSetOptions(options);
  const values = logCountsOf(data, options);
  const { session } = values;
  const [genes, cells] = values.shape;
  const isMeasured = await measuredGenes(data, options);
  const members = [...(await findSets(data, sets, isMeasured, options))];
  const what = `A score of ${members.length} sets in ${cells} cells`;
  checkFits(session, what, 8 * members.length * cells, "Score fewer sets at a time.");

  const averaging = runOptions(asStage(options, "Averaging the genes"));
  const bins = binsOf(await values.rowMeans({ ...averaging, skipMissing: true }), isMeasured);
  const columns: [string, Float64Array][] = [];
  for (let start = 0; start < members.length; start += SETS_PER_SCAN) {
    const some = members.slice(start, start + SETS_PER_SCAN);
    const span = [start, start + some.length].map((done) => done / members.length);
    const run = runOptions(asStage(options, "Scoring the gene sets", ...span));
    const weights = concatArrays(some.map(([name, set]) => weightsOf(name, set, bins)));
    const product = await values.crossprod(
      DuckDBMatrix.fromDense(weights, [genes, some.length], { session }),
      run,
    );
    const scores = await product.toDense(run);
    for (const [i, [name]] of some.entries()) columns.push([name, scores.slice(i * cells, (i + 1) * cells)]);
  }
  return resultAlong(resultFrame<Record<string, number | null>>(columns, session), data, 1);
}

/** Published signatures nearly always name some gene that a study lacks, or a symbol that two genes share. */
async function findSets(
  data: ExpressionData,
  sets: GeneSets,
  isMeasured: readonly boolean[],
  options: RunOptions,
): Promise<Map<string, Set<number>>> {
  const isNamed = typeof sets === "object" && sets !== null && !Array.isArray(sets);
  const entries: [string, NamesOrPositions][] =
    sets instanceof Map ? [...sets] : Object.entries(isNamed ? sets : {});
  if (entries.length === 0)
    throw typeError(
      "scoreGeneSets takes sets by name.",
      sets,
      'Pass them as { interferon: ["ISG15", "IFI6"] }.',
    );
  const names = await namesOf(data, 0, options);
  const aliases = isExperiment(data) ? await geneAliases(data.rowData, options) : [];
  const find = nameLookup(names, "gene", aliases, { allowShared: true });
  const found = new Map<string, Set<number>>();
  const absent = new Set<string>();
  for (const [name, chosen] of entries) {
    const wanted = typeof chosen === "string" ? [chosen] : chosen;
    const genes = new Set<number>();
    if (Array.isArray(wanted) && wanted.every((gene) => typeof gene === "string")) {
      for (const gene of wanted) {
        const positions = find(gene).filter((position) => isMeasured[position]);
        if (positions.length === 0) absent.add(gene);
        for (const position of positions) genes.add(position);
      }
    } else {
      const [selection] = (await namedSets(data, 0, new Map([[name, wanted]]), options)).values();
      for (const position of selection.toArray()) if (isMeasured[position]) genes.add(position);
    }
    if (genes.size === 0) {
      const examples = [names, ...aliases]
        .flatMap((list) => list.slice(0, 2))
        .filter((gene) => gene !== null);
      throw new DuckomicsError("NOT_FOUND", `The data has no gene of the set ${JSON.stringify(name)}.`, {
        remedy: `Its genes are named like ${listNames(examples)}.`,
      });
    }
    found.set(name, genes);
  }
  if (absent.size > 0)
    warn(options, `The scores leave out what is not measured in all the cells: ${listNames([...absent])}.`);
  return found;
}

/** Each gene's bin of average expression, or -1 if it is not measured. Genes with equal averages share a bin. */
function binsOf(means: Float64Array, isMeasured: readonly boolean[]): Int32Array {
  const measured = which(means, (mean, gene) => isMeasured[gene] && !Number.isNaN(mean));
  const count = Math.max(1, Math.min(MAX_BINS, Math.floor(measured.length / MIN_BIN_GENES)));
  const bins = new Int32Array(means.length).fill(-1);
  for (const [i, rank] of ranksOf(pick(means, measured), "min").entries())
    bins[measured[i]] = Math.floor(((rank - 1) * count) / measured.length);
  return bins;
}

/**
 * The weights whose product with a cell is its score. Each gene of the set is compared with all the others in its
 * bin, which is what a random draw of controls gives on average.
 */
function weightsOf(name: string, set: ReadonlySet<number>, bins: Int32Array): Float64Array {
  const [inside, outside] = [new Float64Array(MAX_BINS), new Float64Array(MAX_BINS)];
  for (const [gene, bin] of bins.entries()) if (bin >= 0) (set.has(gene) ? inside : outside)[bin]++;
  const usable = which(outside, (count) => count > 0);
  if (usable.length === 0)
    throw invalid(`The set ${JSON.stringify(name)} has every gene, so none is left to compare it with.`);
  // A bin that the set fills borrows the controls of the nearest.
  const shares = new Float64Array(MAX_BINS);
  for (const [bin, count] of inside.entries()) {
    const nearest = usable.reduce((a, b) => (Math.abs(b - bin) < Math.abs(a - bin) ? b : a));
    shares[nearest] += count / outside[nearest];
  }
  return Float64Array.from(bins, (bin, gene) => (set.has(gene) ? 1 : -(shares[bin] ?? 0)) / set.size);
}
