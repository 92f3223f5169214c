// Correlates each gene's expression with every variant within 100 kb of it.
// Usage: tsx cis-eqtl.ts <genotypes.vcf.gz> <expression.bed.gz> <output folder>
import {
  desc,
  frame,
  type GRanges,
  importExperiment,
  type RangedSummarizedExperiment,
  writeParquet,
} from "duckomics";

const WINDOW = 100_000;
/** Variants whose dosages are in memory at a time. */
const BLOCK = 20_000;

/** Pearson's correlation, over the samples that have both values. */
function correlation(x: Float64Array, y: readonly number[]): number {
  let [n, meanX, meanY, squaresX, squaresY, products] = [0, 0, 0, 0, 0, 0];
  for (let i = 0; i < x.length; i++) {
    if (Number.isNaN(x[i] + y[i])) continue;
    const dx = x[i] - meanX;
    const dy = y[i] - meanY;
    meanX += dx / ++n;
    meanY += dy / n;
    squaresX += dx * (x[i] - meanX);
    squaresY += dy * (y[i] - meanY);
    products += dx * (y[i] - meanY);
  }
  return products / Math.sqrt(squaresX * squaresY);
}

const [vcf, bed, output] = process.argv.slice(2);
const genes = await importExperiment<RangedSummarizedExperiment<GRanges>>(bed);
const allVariants = await importExperiment<RangedSummarizedExperiment<GRanges>>(vcf);

// Samples are matched by name, whatever their order in the two files.
const variants = await allVariants.filter({ cols: await genes.colNames() });
const [variantCount, samples] = variants.shape;

const hits = variants.rowRanges.findOverlaps(genes.rowRanges, { maxgap: WINDOW, ignoreStrand: true });
const { query, subject } = await hits.toColumns();
const expression = await genes.assay().toArray();

// Hits come in the order of the variants, so one pass over the dosages serves them all.
const r = new Float64Array(query.length);
for (let start = 0, hit = 0; start < variantCount; start += BLOCK) {
  const end = Math.min(start + BLOCK, variantCount);
  const dosages = await variants
    .assay("dosage")
    .subset({ rows: { start, end } })
    .toDense({ order: "row-major" });
  for (; hit < query.length && query[hit] < end; hit++) {
    const at = (query[hit] - start) * samples;
    r[hit] = correlation(dosages.subarray(at, at + samples), expression[subject[hit]]);
  }
}

const [geneNames, variantNames] = [await genes.rowNames(), await variants.rowNames()];
const pairs = frame({
  gene: Array.from(subject, (position) => geneNames[position]),
  variant: Array.from(query, (position) => variantNames[position]),
  r,
});
await writeParquet(new Map([["pairs", pairs]]), output);
const strongest = pairs.mutate({ r2: (d) => d.r * d.r }).arrange(desc("r2"));
console.log(await strongest.head(5).toRows());
