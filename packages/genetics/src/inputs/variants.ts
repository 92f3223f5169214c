// Where the variants lie, and what they are called.
import { type RunOptions, runOptions } from "@duckomics/core";
import { Frame } from "@duckomics/duckdb-frame";
import { batchOf, type Column, fromValues, toValues } from "@duckomics/duckdb-frame/engine";
import { GRanges } from "@duckomics/duckdb-granges";
import type { Cohort } from "./cohort.js";
import { AUTOSOMAL, X_LINKED } from "./inheritance.js";

export { AUTOSOMAL, MITOCHONDRIAL, X_LINKED, Y_LINKED } from "./inheritance.js";

/** The places of a cohort's variants, in the axis' order. */
export interface Loci {
  readonly chromosomeNames: readonly string[];
  /** Positions in `chromosomeNames`. */
  readonly chromosome: Uint32Array;
  /** 1-based, and NaN in a cohort without ranges. */
  readonly position: Float64Array;
  readonly inheritance: Uint8Array;
}

/** The human X: its length, the end of the first pseudo-autosomal region and the start of the second. */
const HUMAN_X = [
  { genome: /^(GRCh38|hg38|b38)/i, length: 156_040_895, firstEnd: 2_781_479, secondStart: 155_701_383 },
  { genome: /^(GRCh37|hg19|b37|hs37)/i, length: 155_270_560, firstEnd: 2_699_520, secondStart: 154_931_044 },
  { genome: /^(NCBI36|hg18|b36)/i, length: 154_913_754, firstEnd: 2_709_520, secondStart: 154_584_238 },
];

function inheritanceOf(chromosome: string): number {
  return Math.max(
    AUTOSOMAL,
    [/^$/, /^(chr)?X$/i, /^(chr)?Y$/i, /^(chr)?MT?$/i].findIndex((name) => name.test(chromosome)),
  );
}

export async function readLoci(cohort: Cohort, options?: RunOptions): Promise<Loci> {
  const { rowRanges } = cohort.parts;
  const { seqlevels, seqnames, start } =
    rowRanges instanceof GRanges
      ? await rowRanges.toArrays(runOptions(options))
      : await unplacedLoci(cohort, options);
  const kinds = seqlevels.map(inheritanceOf);
  const human = kinds.includes(X_LINKED) ? await findHumanX(cohort, options) : undefined;
  const inheritance = new Uint8Array(start.length);
  for (let i = 0; i < start.length; i++) {
    const kind = kinds[seqnames[i]];
    const isPseudoAutosomal =
      kind === X_LINKED && human && (start[i] <= human.firstEnd || start[i] >= human.secondStart);
    inheritance[i] = isPseudoAutosomal ? AUTOSOMAL : kind;
  }
  return { chromosomeNames: seqlevels, chromosome: seqnames, position: start, inheritance };
}

/** A genetic map has chromosomes, in the column `chr`, but no bases. */
async function unplacedLoci(
  cohort: Cohort,
  options?: RunOptions,
): Promise<{ seqlevels: string[]; seqnames: Uint32Array; start: Float64Array }> {
  const [count] = cohort.shape;
  const column = (await cohort.rowData.names(runOptions(options))).find((name) => /^chr(om)?$/i.test(name));
  const batch = column && (await cohort.rowData.select(column).toBatch(runOptions(options)));
  const values = batch ? toValues(batch.columns[0]) : new Array(count).fill(null);
  const names = values.map((name) => String(name ?? "0"));
  const codes = new Map([...new Set(names)].map((name, code) => [name, code]));
  return {
    seqlevels: [...codes.keys()],
    seqnames: Uint32Array.from(names, (name) => codes.get(name) as number),
    start: new Float64Array(count).fill(Number.NaN),
  };
}

/** The build is known by `metadata.genome`, or by the length of X in the ranges or in the VCF's header. */
async function findHumanX(cohort: Cohort, options?: RunOptions): Promise<(typeof HUMAN_X)[0] | undefined> {
  const { genome, vcf_header } = cohort.metadata;
  if (typeof genome === "string") return HUMAN_X.find((build) => build.genome.test(genome));
  const seqinfo = await cohort.parts.rowRanges?.seqinfo(runOptions(options));
  const x = seqinfo?.find(({ name }) => inheritanceOf(name) === X_LINKED);
  const declared = /##contig=<ID=(?:chr)?X,[^>]*?length=(\d+)/.exec(String(vcf_header))?.[1];
  return HUMAN_X.find(
    (build) => build.genome.test(x?.genome ?? "") || build.length === (x?.length ?? Number(declared)),
  );
}

/** A lazy frame with the column `name`, to which a method binds its own. It holds no names in memory. */
export async function variantNames(cohort: Cohort, options?: RunOptions): Promise<Frame> {
  const { rowNames } = cohort.parts;
  if (rowNames) return rowNames.rename({ [(await rowNames.names(runOptions(options)))[0]]: "name" });
  const name = Array.from({ length: cohort.shape[0] }, (_, row) => String(row));
  return Frame.fromBatch(batchOf({ name }), cohort.session);
}

/**
 * The columns `name`, `CHROM` and `POS`, and `REF` and `ALT` as text where the cohort has alleles. They are read one
 * part at a time, since DuckDB takes many times their size to bind lazy frames by position.
 */
export async function variantColumns(
  cohort: Cohort,
  loci: Loci,
  options?: RunOptions,
): Promise<Record<string, Column>> {
  const run = runOptions(options);
  const [name] = (await (await variantNames(cohort, run)).toBatch(run)).columns;
  const CHROM = fromValues(
    Array.from(loci.chromosome, (code) => loci.chromosomeNames[code]),
    { kind: "string" },
  );
  const POS = fromValues(Array.from(loci.position), { kind: "int64" });
  const fields = await cohort.rowData.fields(run);
  const alternate = fields.find((field) => field.name === "ALT");
  if (!alternate || !fields.some((field) => field.name === "REF")) return { name, CHROM, POS };
  const stored = cohort.rowData.select("REF", "ALT");
  const alleles = alternate.type.kind === "list" ? stored.mutate({ ALT: (d) => d.ALT.join(",") }) : stored;
  const [REF, ALT] = (await alleles.toBatch(run)).columns;
  return { name, CHROM, POS, REF, ALT };
}

/** A frame of `variantColumns`. */
export async function variantTable(cohort: Cohort, loci: Loci, options?: RunOptions): Promise<Frame> {
  return Frame.fromBatch(batchOf(await variantColumns(cohort, loci, options)), cohort.session);
}
