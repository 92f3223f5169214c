import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { randomLcg, randomLogNormal, randomPoisson } from "d3-random";

const GENES = 3000;
const CELLS = 2000;
const CELL_TYPES = 5;
const MARKERS_PER_TYPE = 60;
const MITOCHONDRIAL_GENES = 10;
/** One cell in this many is damaged: it has few counts, and many of them are mitochondrial. */
const DAMAGED_EVERY = 25;

/** Simulates a small single-cell study, always the same, and saves it in a folder as Cell Ranger would. */
export async function generateStudy(folder: string): Promise<void> {
  const source = randomLcg(0.5);
  const [logNormal, poisson] = [randomLogNormal.source(source), randomPoisson.source(source)];
  const isMitochondrial = (gene: number): boolean => gene >= GENES - MITOCHONDRIAL_GENES;
  const means = Array.from({ length: GENES }, (_, gene) =>
    isMitochondrial(gene) ? 6 : logNormal(-1.8, 1.6)(),
  );

  const entries: string[] = [];
  for (let cell = 0; cell < CELLS; cell++) {
    const type = Math.floor(source() ** 1.5 * CELL_TYPES);
    const isDamaged = cell % DAMAGED_EVERY === 0;
    const depth = logNormal(0, 0.25)();
    for (const [gene, mean] of means.entries()) {
      const boost = Math.floor(gene / MARKERS_PER_TYPE) === type ? 8 : 1;
      const leak = isDamaged && !isMitochondrial(gene) ? 0.15 : 1;
      const count = poisson(mean * boost * depth * leak)();
      if (count > 0) entries.push(`${gene + 1} ${cell + 1} ${count}`);
    }
  }

  const symbol = (gene: number): string => (isMitochondrial(gene) ? `MT-${GENES - gene}` : `GENE${gene + 1}`);
  const files = {
    "matrix.mtx": [
      "%%MatrixMarket matrix coordinate integer general",
      `${GENES} ${CELLS} ${entries.length}`,
    ].concat(entries),
    "features.tsv": means.map(
      (_, gene) => `SIM${String(gene + 1).padStart(5, "0")}\t${symbol(gene)}\tGene Expression`,
    ),
    "barcodes.tsv": Array.from({ length: CELLS }, (_, cell) => `CELL${cell + 1}-1`),
  };
  for (const [name, lines] of Object.entries(files)) {
    await writeFile(join(folder, `${name}.gz`), gzipSync(`${lines.join("\n")}\n`, { level: 1 }));
  }
}
