import { closeSync, openSync, writeFileSync, writeSync } from "node:fs";
import { randomLcg } from "d3-random";

const CHROMOSOMES = 20;
const CHROMOSOME_MB = 150;
const FOUNDERS = 8;
/** Crossovers per haplotype and chromosome, as after some 50 generations of outbreeding. */
const CROSSOVERS = 35;
/** Neighbouring markers share this many ways of splitting the founders, which is their linkage. */
const LOCAL_PATTERNS = 6;
const MISSING_SHARE = 0.005;

/** A heterogeneous stock as a .geno file: each haplotype is a mosaic of eight founders. */
export function writePanel(file: string, markers: number, samples: number, seed = 1): void {
  const random = randomLcg(seed);
  const below = (limit: number): number => Math.floor(random() * limit);
  const pattern = (): number => 1 + below(2 ** FOUNDERS - 2);
  const output = openSync(file, "w");
  const names = Array.from({ length: samples }, (_, i) => `HS${i + 1}`);
  writeSync(output, `@name:HS\n@type:intercross\n@mat:B\n@pat:D\nChr\tLocus\tcM\tMb\t${names.join("\t")}\n`);

  const perChromosome = Math.ceil(markers / CHROMOSOMES);
  const founders = new Uint8Array(2 * samples);
  const patterns = Array.from({ length: LOCAL_PATTERNS }, pattern);
  const symbols = Buffer.from("BHDU");
  const row = Buffer.from(`${"\t ".repeat(samples)}\n`);
  for (let marker = 0; marker < markers; marker++) {
    const place = marker % perChromosome;
    if (place === 0) founders.set(founders.map(() => below(FOUNDERS)));
    const crossovers = Math.ceil((founders.length * CROSSOVERS) / perChromosome);
    for (let i = 0; i < crossovers; i++) founders[below(founders.length)] = below(FOUNDERS);
    if (random() < 0.2) patterns[below(LOCAL_PATTERNS)] = pattern();
    const alleles = patterns[below(LOCAL_PATTERNS)];
    for (let i = 0; i < samples; i++) {
      const dosage = ((alleles >> founders[2 * i]) & 1) + ((alleles >> founders[2 * i + 1]) & 1);
      row[2 * i + 1] = symbols[random() < MISSING_SHARE ? 3 : dosage];
    }
    const mb = ((place + random()) * CHROMOSOME_MB) / perChromosome;
    const name = `rs${(Math.imul(marker + 1, 2654435761) >>> 0).toString()}`;
    const chromosome = 1 + Math.floor(marker / perChromosome);
    writeSync(output, `${chromosome}\t${name}\t${(mb / 2).toFixed(3)}\t${mb.toFixed(6)}`);
    writeSync(output, row);
  }
  closeSync(output);
}

/** One trait for nine in ten of the samples, in reverse order. */
export function writePhenotypes(file: string, samples: readonly string[]): void {
  const random = randomLcg(7);
  const rows = samples
    .filter((_, i) => i % 10 !== 9)
    .map((name) => `${name},${(50 * random()).toFixed(2)}\n`);
  writeFileSync(file, `strain,trait\n${rows.reverse().join("")}`);
}
