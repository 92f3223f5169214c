import { checkFits, checkOptions, invalid, invalidInput, runOptions } from "@duckomics/core";
import { Embedding } from "@duckomics/duckdb-array";
import { type BatchVariable, harmonize } from "@duckomics/numerics/embeddings";
import { checkLength, checkLimit, checkNumber, checkSeed } from "../inputs/checks.js";
import type { CellExperiment } from "../inputs/experiment.js";
import { type Grouping, type GroupLabels, groupsOf, groupsOfLabels, isGrouping } from "../inputs/groups.js";
import { embeddingOf, finitePoints, type ReducedDimOptions } from "../inputs/points.js";

/** Each cluster solves equations with a row for each batch. */
const MAX_BATCHES = 500;
const MAX_CLUSTERS = 1000;
const MAX_THETA = 100;

export interface HarmonyOptions extends ReducedDimOptions {
  /**
   * The cells' batches: a column of `colData`, or a label for each cell. For several variables, a list of columns,
   * or an object whose values are columns or labels.
   */
  batch: Grouping | Readonly<Record<string, Grouping>>;
  /** How strongly batches are mixed, for all the variables or for each. By default 2. */
  theta?: number | readonly number[];
  /** The width of the soft clusters. By default 0.1. */
  sigma?: number;
  /** The soft clusters, each of which has its own correction. By default one for 30 cells, and at most 100. */
  clusters?: number;
  /** The most rounds of clustering and correcting. It stops sooner once the cells stay put. By default 10. */
  maxRounds?: number;
  /** A whole number from 0 to 2^32 - 1. By default 0. */
  seed?: number;
}

const checkHarmonyOptions = checkOptions<HarmonyOptions>()(
  "batch",
  "reducedDim",
  "name",
  "theta",
  "sigma",
  "clusters",
  "maxRounds",
  "seed",
);

/**
 * Removes the differences between batches from an embedding, with Harmony. An experiment gains the result as
 * `reducedDim("HARMONY")`. Cells that are all of one batch stay as they are.
 *
 * @example
 * sce = await runHarmony(sce, { batch: "sample" });
 * const corrected = await runHarmony(embedding, { batch: labels });
 */
export async function runHarmony(embedding: Embedding, options: HarmonyOptions): Promise<Embedding>;
export async function runHarmony<Data extends CellExperiment>(
  experiment: Data,
  options: HarmonyOptions,
): Promise<Data>;
export async function runHarmony(
  data: CellExperiment | Embedding,
  options: HarmonyOptions,
): Promise<CellExperiment | Embedding> {
  if (checkHarmonyOptions(options)?.batch == null)
    throw invalid(
      "runHarmony needs the option batch.",
      'Name a column of colData, as in { batch: "sample" }.',
    );
  const embedding = embeddingOf("runHarmony", data, options);
  const [cells, dimensions] = embedding.shape;
  const { session } = embedding.lists;
  const wanted = options.clusters ?? Math.max(2, Math.min(100, Math.round(cells / 30)));
  const settings = {
    clusters: Math.min(cells, checkNumber("clusters", wanted, "a positive whole number")),
    sigma: checkNumber("sigma", options.sigma ?? 0.1, "a positive number"),
    maxRounds: checkNumber("maxRounds", options.maxRounds ?? 10, "a positive whole number"),
    seed: checkSeed(options.seed),
  };
  checkLimit(settings.clusters, MAX_CLUSTERS, "clusters in Harmony", "Lower clusters.");
  checkFits(
    session,
    `Harmony on ${cells} cells`,
    20 * cells * dimensions,
    "Use fewer components, or raise memoryLimit (--memory-limit).",
  );
  const variables = (await batchVariables(data, options)).filter(({ sizes }) => sizes.length > 1);
  const batches = variables.reduce((count, { sizes }) => count + sizes.length, 0);
  checkLimit(
    batches,
    MAX_BATCHES,
    "batches",
    "A batch is a label that many cells share, such as their sample.",
  );

  let result = embedding;
  if (batches > 0 && dimensions > 0) {
    const points = await finitePoints(embedding, "it cannot be corrected", options);
    const run = { ...runOptions(options), ...settings, executor: session.executor };
    result = Embedding.fromDense(await harmonize(points, dimensions, variables, run), embedding.shape, {
      session,
    });
  }
  return data instanceof Embedding ? result : data.withPart("reducedDims", options.name ?? "HARMONY", result);
}

async function batchVariables(
  data: CellExperiment | Embedding,
  options: HarmonyOptions,
): Promise<BatchVariable[]> {
  const { batch, theta = 2 } = options;
  const cells = data.shape[data instanceof Embedding ? 0 : 1];
  let named: [string, Grouping][];
  if (!isGrouping(batch)) named = Object.entries(batch);
  else if (!(data instanceof Embedding) && isColumnList(batch, cells))
    named = batch.map((name) => [name, name]);
  else named = [[typeof batch === "string" ? batch : "batch", batch]];
  if (named.length === 0) throw invalid("batch names no variable: it is empty.");
  const thetas = Array.isArray(theta) ? theta : named.map(() => theta);
  checkLength("theta", thetas, named.length, "batch variables");

  const variables: BatchVariable[] = [];
  for (const [i, [name, grouping]] of named.entries()) {
    if (checkNumber("theta", thetas[i], "zero or more") > MAX_THETA)
      throw invalid(`theta must be at most ${MAX_THETA}, and it is ${thetas[i]}.`);
    if (data instanceof Embedding && typeof grouping === "string")
      throw invalid(
        `An embedding has no column ${JSON.stringify(grouping)}.`,
        "Pass a label for each cell as batch.",
      );
    if (typeof grouping !== "string") checkLength(name, grouping, cells, "cells");
    const { codes, sizes } =
      data instanceof Embedding ? groupsOfLabels(grouping) : await groupsOf(data, 1, name, grouping, options);
    if (codes.includes(-1)) {
      const problem = `Cell ${codes.indexOf(-1)} has no label in ${JSON.stringify(name)}, so its batch is unknown.`;
      throw invalidInput(problem, { remedy: "Give such cells a label, or leave them out first." });
    }
    variables.push({ codes, sizes, theta: thetas[i] });
  }
  return variables;
}

/** Labels repeat, and there is one for each cell. Names of columns do neither. */
function isColumnList(batch: GroupLabels, cells: number): batch is string[] {
  return (
    Array.isArray(batch) &&
    batch.length !== cells &&
    batch.every((name) => typeof name === "string") &&
    new Set(batch).size === batch.length
  );
}
