// Genotypes in memory. docs/reference/format.md specifies the same bytes on disk.
import { invalidInput } from "../errors.js";

/**
 * How a call is held, lowest bits first. In each encoding, a missing call has all its bits set.
 * - `calls`: 2 bits, the number of ALT alleles.
 * - `dosages`: 16 bits, `DOSAGE_UNIT` for each ALT allele, up to two of them.
 * - `polyploid`: 32 bits in the same unit, for dosages over 2.
 */
export type GenotypeEncoding = "calls" | "dosages" | "polyploid";

/** From the narrowest to the widest. */
export const GENOTYPE_ENCODINGS: readonly GenotypeEncoding[] = ["calls", "dosages", "polyploid"];

/** Some variants by all samples. */
export interface GenotypeBlock {
  readonly encoding: GenotypeEncoding;
  readonly variants: number;
  readonly samples: number;
  /** Variant after variant, each `strideOf(encoding, samples)` bytes and padded with missing calls. */
  readonly data: Uint8Array;
  /** A bit for each call, set if it is haploid, with zeros as padding. Absent if no call is. */
  readonly haploid?: Uint8Array;
}

/** The fixed-point value of one allele, as in PLINK 2. */
export const DOSAGE_UNIT = 16384;
/** The largest dosage that can be held. */
export const MAX_DOSAGE = 131072;
export const BITS_PER_CALL = { haploid: 1, calls: 2, dosages: 16, polyploid: 32 } as const;

const BLOCK_CALLS = 2 ** 21;
const MAX_BLOCK_VARIANTS = 2 ** 14;

/** The bytes of one variant: a whole number of 128-bit vectors. */
export function strideOf(column: GenotypeEncoding | "haploid", samples: number): number {
  return 16 * Math.max(1, Math.ceil((samples * BITS_PER_CALL[column]) / 128));
}

/** How many variants make a block of the usual size. */
export function variantsPerBlock(samples: number): number {
  return Math.max(1, Math.min(MAX_BLOCK_VARIANTS, Math.floor(BLOCK_CALLS / samples)));
}

/** A block whose calls are all missing. */
export function newGenotypeBlock(
  encoding: GenotypeEncoding,
  variants: number,
  samples: number,
): GenotypeBlock {
  return {
    encoding,
    variants,
    samples,
    data: new Uint8Array(variants * strideOf(encoding, samples)).fill(255),
  };
}

/** The variants from `start` to before `end`, in the same memory. */
export function sliceGenotypes(block: GenotypeBlock, start: number, end: number): GenotypeBlock {
  const slice = (bytes: Uint8Array, stride: number): Uint8Array =>
    bytes.subarray(start * stride, end * stride);
  const { encoding, samples, data, haploid } = block;
  return {
    encoding,
    variants: end - start,
    samples,
    data: slice(data, strideOf(encoding, samples)),
    haploid: haploid && slice(haploid, strideOf("haploid", samples)),
  };
}

/** One variant's codes: a number for each sample, or for `calls` a byte for each four. */
export function variantCodes(
  { encoding, samples, data }: GenotypeBlock,
  variant: number,
): Uint8Array | Uint16Array | Uint32Array {
  const stride = strideOf(encoding, samples);
  if (encoding === "calls") return data.subarray(variant * stride, (variant + 1) * stride);
  const Codes = encoding === "dosages" ? Uint16Array : Uint32Array;
  return new Codes(data.buffer as ArrayBuffer, data.byteOffset + variant * stride, samples);
}

/** Fills `out` with one variant's dosages, NaN where missing, and gives it. */
export function unpackVariant(block: GenotypeBlock, variant: number, out: Float64Array): Float64Array {
  const { encoding, samples } = block;
  const codes = variantCodes(block, variant);
  if (encoding === "calls") {
    for (let i = 0; i < samples; i++) out[i] = CALL_VALUES[(codes[i >> 2] >> (2 * (i & 3))) & 3];
  } else {
    const missing = 2 ** BITS_PER_CALL[encoding] - 1;
    for (let i = 0; i < samples; i++) out[i] = codes[i] === missing ? Number.NaN : codes[i] / DOSAGE_UNIT;
  }
  return out;
}

const CALL_VALUES = Float64Array.of(0, 1, 2, Number.NaN);

/** Sets one variant's calls to dosages that its block's encoding can hold. */
export function packVariant(block: GenotypeBlock, variant: number, dosages: Float64Array): void {
  const { encoding, samples } = block;
  const codes = variantCodes(block, variant);
  if (encoding === "calls") {
    codes.fill(255);
    for (let i = 0; i < samples; i++)
      if (!Number.isNaN(dosages[i])) codes[i >> 2] ^= (3 - dosages[i]) << (2 * (i & 3));
  } else {
    for (let i = 0; i < samples; i++)
      codes[i] = Number.isNaN(dosages[i]) ? -1 : Math.floor(dosages[i] * DOSAGE_UNIT + 0.5);
  }
}

/** The narrowest encoding of some dosages. */
export function encodingFor(dosages: Float64Array): GenotypeEncoding {
  let [max, isWhole] = [0, true];
  for (let i = 0; i < dosages.length; i++) {
    const dosage = dosages[i];
    if (dosage > max) max = dosage;
    if (dosage < 0 || dosage > MAX_DOSAGE)
      throw invalidInput(`${dosage} is not a dosage, which counts alleles.`);
    if ((dosage | 0) < dosage) isWhole = false;
  }
  if (Math.round(max * DOSAGE_UNIT) > 2 * DOSAGE_UNIT) return "polyploid";
  return isWhole ? "calls" : "dosages";
}

/** Packs dosages, variant after variant and NaN where missing, in the narrowest encoding. `haploid` is the block's mask. */
export function blockFromDosages(
  dosages: Float64Array,
  variants: number,
  samples: number,
  haploid?: Uint8Array,
): GenotypeBlock {
  const block = newGenotypeBlock(encodingFor(dosages.subarray(0, variants * samples)), variants, samples);
  for (let variant = 0; variant < variants; variant++)
    packVariant(block, variant, dosages.subarray(variant * samples, (variant + 1) * samples));
  return { ...block, haploid };
}

export function isHaploid({ haploid, samples }: GenotypeBlock, variant: number, sample: number): boolean {
  if (!haploid) return false;
  return (haploid[variant * strideOf("haploid", samples) + (sample >> 3)] & (1 << (sample & 7))) !== 0;
}

/** How many calls are missing or not zero: the entries of the block as a sparse matrix. */
export function countEntries({ encoding, variants, samples, data }: GenotypeBlock): number {
  const words = new Int32Array(data.buffer, data.byteOffset, data.length / 4);
  let count = 0;
  if (encoding === "calls") {
    for (let i = 0; i < words.length; i++) {
      const flags = (words[i] | (words[i] >>> 1)) & 0x55555555;
      const pairs = (flags & 0x33333333) + ((flags >>> 2) & 0x33333333);
      count += Math.imul((pairs + (pairs >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
    }
  } else if (encoding === "dosages") {
    for (let i = 0; i < words.length; i++) count += +((words[i] & 0xffff) !== 0) + +(words[i] >>> 16 !== 0);
  } else for (let i = 0; i < words.length; i++) count += +(words[i] !== 0);
  return count - ((8 * data.length) / BITS_PER_CALL[encoding] - variants * samples);
}
