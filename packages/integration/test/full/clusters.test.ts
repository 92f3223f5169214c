// 10x Genomics' 2,700 blood cells, against the cell types published with them.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { hasShared, PYTHON, runProgram, sharedPath, useScratch } from "@duckomics/testing";
import { adjustedRandIndex } from "@duckomics/testing/agreement";
import { analyze, clusterGraph, importExperiment } from "duckomics";
import { expect, test } from "vitest";

const scratch = useScratch();
const SEEDS = [0, 1, 2, 3, 4];

test("the adjusted Rand index is scikit-learn's", async () => {
  const labels = [7, 5].map((period) => Array.from({ length: 60 }, (_, i) => Math.floor(i / period) % 4));
  const script =
    "import json, sys, sklearn.metrics as m; print(m.adjusted_rand_score(*json.loads(sys.argv[1])))";
  const expected = Number(await runProgram(PYTHON, ["-c", script, JSON.stringify(labels)]));
  expect(adjustedRandIndex(labels[0], labels[1])).toBeCloseTo(expected, 12);
});

test.skipIf(!hasShared)("clusters of pbmc3k recover its cell types about as well as scanpy's", async () => {
  const folder = sharedPath("data/singlecell/pbmc3k/mtx");
  const lines = readFileSync(sharedPath("data/singlecell/pbmc3k/cell_types.tsv"), "utf8")
    .trimEnd()
    .split("\n");
  const types = new Map(lines.map((line) => line.split("\t") as [string, string]));
  const script = fileURLToPath(new URL("scanpy-clusters.py", import.meta.url));
  const theirs = JSON.parse(await runProgram(PYTHON, [script, folder, String(SEEDS.length)]));

  const { experiment } = await analyze(await importExperiment(folder), scratch());
  const names = await experiment.colNames();
  const ours = [];
  for (const seed of SEEDS) {
    const { labels } = await clusterGraph(experiment.colPair("KNN"), { seed });
    if (seed === 0) expect(await experiment.colData.pull("cluster")).toEqual([...labels]);
    ours.push(Object.fromEntries(names.map((name, cell) => [name, labels[cell]])));
  }
  const cells = names.filter((name) => types.get(name) !== "NA" && name in theirs[0]);
  const [ourScores, theirScores] = [ours, theirs].map((runs) =>
    runs.map((run) =>
      adjustedRandIndex(
        cells.map((name) => types.get(name)),
        cells.map((name) => run[name]),
      ),
    ),
  );
  console.log(`Adjusted Rand indices on ${cells.length} cells`, {
    duckomics: ourScores,
    scanpy: theirScores,
  });
  const mean = (scores: number[]) => scores.reduce((a, b) => a + b) / scores.length;
  expect(cells.length).toBeGreaterThan(2300);
  expect(mean(ourScores)).toBeGreaterThan(mean(theirScores) - 0.05);
});
