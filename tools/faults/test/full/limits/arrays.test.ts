import { useScratch } from "@duckomics/testing";
import { expect, test } from "vitest";
import { underCap } from "../../../src/capped.js";

const scratch = useScratch();

const SET_UP = `
  const { DuckDBMatrix, Embedding, Graph, SingleCellExperiment } = duckomics;
  const sparse = (rows, cols) =>
    DuckDBMatrix.fromCoo({ shape: [rows, cols], rows: [0, rows - 1], cols: [0, cols - 1], values: [1, 2] });
  const experiment = (counts) => new SingleCellExperiment({ assays: { counts } });
  const counting = (length) => Array.from({ length }, (_, i) => i);
  const dense = (rows, cols) =>
    DuckDBMatrix.fromDense(new Int32Array(rows * cols).map((_, i) => 1 + ((i * i) % 7)), [rows, cols]);`;

/** Runs the cases in one capped process, and expects each to end as its pattern says. */
async function expectOutcomes(cases: [work: string, outcome: RegExp][]) {
  const program = `${SET_UP}
    const outcomes = [];
    for (const work of [${cases.map(([work]) => `async () => ${work}`).join(",\n")}])
      outcomes.push(await work().then(() => "OK", (error) => (error.code ?? error.name) + " " + error.message));
    throw new Error(JSON.stringify(outcomes));`;
  const outcomes = JSON.parse((await underCap(program, scratch())).message);
  for (const [i, [work, outcome]] of cases.entries()) expect.soft(outcomes[i], work).toMatch(outcome);
}

const MEMORY = /^LIMIT_EXCEEDED .* and memoryLimit is 400 MB/;

test("shapes", () =>
  expectOutcomes([
    ["sparse(2, 2 ** 53)", /^INVALID_ARGUMENT .*2\^53/],
    ["sparse(2, 2 ** 52).cbind(sparse(2, 2 ** 52))", /^INVALID_ARGUMENT .*2\^53/],
    ["sparse(2, 2 ** 52).rowSums()", /^OK/],
    ["sparse(2, 2 ** 52).add(1).rowMedians()", /^OK/],
    ["sparse(2 ** 52, 2 ** 52).realize()", /^OK/],
    ["sparse(2, 4e9).colSums()", MEMORY],
    ["sparse(2, 4e9).colMedians()", MEMORY],
    ["sparse(2, 4e9).toCsc()", MEMORY],
    ["sparse(2, 4e9).toCsr()", /^LIMIT_EXCEEDED .*2\^31/],
    ["sparse(2, 4e9).colBlocks({ size: 4e9 }).next()", MEMORY],
    ["sparse(2, 4e9).add(1).cbind(sparse(2, 2))", MEMORY],
    ["duckomics.writeCoordArray(sparse(1e9, 1e9).add(1), args[0])", /^LIMIT_EXCEEDED .*2\^45/],
    ["counting(5000).reduce((x) => x.add(1), sparse(2, 2))", /^LIMIT_EXCEEDED .*1000 lazy operations/],
    ["counting(1000).reduce((x) => x.add(1), sparse(2, 2)).rowSums()", /^OK/],
  ]));

test("results in memory", () =>
  expectOutcomes([
    ["sparse(1e5, 1e5).toDense()", MEMORY],
    ["sparse(1e5, 1e5).toArray()", MEMORY],
    ["sparse(1e5, 1e5).exp().toCoo()", MEMORY],
    ["sparse(1e5, 1e5).exp().toArrow()", MEMORY],
    ["DuckDBMatrix.fromDense([], [4e9, 0]).toArray()", /^LIMIT_EXCEEDED .*heap/],
    ["dense(2, 1e5).subset({ rows: new Int32Array(1e5) }).realize()", MEMORY],
    ["dense(2, 1e5).subset({ rows: new Int32Array(1000) }).rowSums()", /^OK/],
  ]));

test("nested arrays that memoryLimit allows, and JavaScript's heap does not", () =>
  expectOutcomes([
    ['duckomics.configure({ memoryLimit: "1TB" }) ?? sparse(4e4, 5e4).toArray()', /^LIMIT_EXCEEDED .*heap/],
    ["sparse(1, 2e8).toArray()", /^LIMIT_EXCEEDED .*(too long|heap)/],
    ["sparse(2, 1e9).tcrossprod()", /^LIMIT_EXCEEDED .*2\^29/],
  ]));

test("products and components", () =>
  expectOutcomes([
    ["sparse(2, 4e8).add(1).tcrossprod()", MEMORY],
    ["sparse(1e5, 2).add(1).tcrossprod()", MEMORY],
    ["sparse(4e9, 2).matmul([1, 1])", MEMORY],
    ["sparse(2, 4e9).matmul(sparse(4e9, 2))", MEMORY],
    ["sparse(1e6, 1e6).matmul(sparse(1e6, 1e6))", /^OK/],
    ["sparse(10, 4e9).svd(2)", MEMORY],
    ["sparse(1e6, 1e6).svd(100)", MEMORY],
    ["sparse(3000, 3000).svd(3000)", /^LIMIT_EXCEEDED .*at most 1000 components/],
    ["duckomics.calculatePCA(sparse(100, 1e7), { rows: counting(100) })", MEMORY],
  ]));

test("groups, pairs and neighbours", () =>
  expectOutcomes([
    ["duckomics.perCellQCMetrics(sparse(4e9, 2))", MEMORY],
    ["duckomics.modelGeneVar(sparse(2, 4e9))", MEMORY],
    ["duckomics.findMarkers(sparse(1, 1e5), { groups: counting(1e5) })", /^LIMIT_EXCEEDED .*1000 groups/],
    ["duckomics.findMarkers(sparse(2e4, 500), { groups: counting(500), testType: 'wilcox' })", MEMORY],
    ["duckomics.pairwiseTTests(sparse(1, 1000), { groups: counting(1000) })", MEMORY],
    [
      "duckomics.scoreMarkers(sparse(1, 1e5), { groups: counting(1e5).map((i) => i % 100), block: counting(1e5) })",
      MEMORY,
    ],
    [
      "duckomics.scoreMarkers(dense(20, 4e4), { groups: counting(4e4).map((i) => i % 10), block: counting(4e4).map((i) => Math.floor(i / 20)) })",
      /^OK/,
    ],
    ["duckomics.summarizeAssayByGroup(sparse(2e4, 1e5), { groups: counting(1e5) })", MEMORY],
    ["duckomics.correlatePairs(sparse(3e4, 10))", /^LIMIT_EXCEEDED .*100000000 pairs/],
    ["duckomics.correlatePairs(sparse(5000, 10))", MEMORY],
    [
      "duckomics.buildKNNGraph(Embedding.fromDense(new Float32Array(3000), [3000, 1]), { k: 2999 })",
      /^LIMIT_EXCEEDED .*1000 neighbours/,
    ],
    ["duckomics.buildKNNGraph(Embedding.fromDense(new Float32Array(1e6), [1e6, 1]), { k: 100 })", MEMORY],
    ["duckomics.clusterGraph(new Graph({ from: [0], to: [1] }, 2e9))", MEMORY],
  ]));

test("analyze", () =>
  expectOutcomes([
    ["duckomics.analyze(experiment(sparse(3e4, 1e6)), args[0])", /^LIMIT_EXCEEDED An analysis of/],
    ["duckomics.analyze(experiment(sparse(1e8, 100)), args[0])", /^LIMIT_EXCEEDED An analysis of/],
    ["duckomics.analyze(experiment(dense(100, 19)), args[0])", /^INVALID_INPUT .*at least 20 cells/],
    ["duckomics.analyze(experiment(dense(9, 100)), args[0])", /^INVALID_INPUT .*at least 10 genes/],
    ["duckomics.analyze(experiment(sparse(100, 1e5)), args[0])", /^INVALID_ARGUMENT .*empty droplets/],
  ]));
