// The work of one thread: turns a run of BGEN variants into compressed blocks.
import { inflateSync } from "node:zlib";
import type { KernelScope } from "@duckomics/core";
import { blockFromDosages, type EncodedGenotypes, encodeInPieces, strideOf } from "@duckomics/core/genotypes";
import { decompressZstd } from "@duckomics/core/parquet";
import { BinaryFile, DamagedRecord } from "../fileset/binary-file.js";
import { MAX_BUFFERED_BYTES } from "../vcf/limits.js";
import { type BgenHeader, readVariant } from "./header.js";
import { type Dosages, readLayout1, readLayout2 } from "./probabilities.js";

export interface DecodeParams {
  readonly file: string;
  readonly header: BgenHeader;
  readonly splits: boolean;
  readonly isRefLast: boolean;
}

export interface DecodeTask {
  /** The position among the variants, and in the file, of the first. */
  readonly first: number;
  readonly offset: number;
  variants: number;
  /** How many rows they make. */
  rows: number;
}

/** For each row of a variant, the alleles that it counts. */
export function countedAlleles(
  count: number,
  { splits, isRefLast }: Omit<DecodeParams, "file" | "header">,
): number[][] {
  const alts = Array.from({ length: count - 1 }, (_, k) => (isRefLast ? k : k + 1));
  return splits && count > 2 ? alts.map((allele) => [allele]) : [alts];
}

export function decodeBgen(
  params: DecodeParams,
  scope: KernelScope,
): (task: DecodeTask) => { variants: number; blocks: EncodedGenotypes[] } {
  const { file: path, header } = params;
  const { samples } = header;
  const file = new BinaryFile(path);
  scope.onClose(() => file[Symbol.dispose]());
  const maskStride = strideOf("haploid", samples);
  let [dosages, byAllele] = [new Float64Array(), new Float64Array()];

  const readDosages = (stored: Buffer, alleles: number): Dosages => {
    const bytes = inflate(stored, header);
    if (byAllele.length < samples * alleles) byAllele = new Float64Array(samples * alleles);
    return header.layout === 1
      ? readLayout1(bytes, samples, byAllele)
      : readLayout2(bytes, samples, alleles, byAllele);
  };

  return ({ first, offset, variants, rows }) => {
    if (dosages.length < rows * samples) dosages = new Float64Array(rows * samples);
    let haploid: Uint8Array | undefined;
    let variant = 0;
    try {
      for (let at = offset, row = 0; variant < variants; variant++) {
        const {
          alleles: { length: count },
          start,
          end,
        } = readVariant(file, header, at);
        const { values, ploidy } = readDosages(file.read(start, end - start), count);
        for (const counted of countedAlleles(count, params)) {
          sumAlleles(values, count, counted, dosages.subarray(row * samples, (row + 1) * samples));
          if (ploidy) {
            haploid ??= new Uint8Array(rows * maskStride);
            for (let i = 0; i < samples; i++)
              if (ploidy[i] === 1) haploid[row * maskStride + (i >> 3)] |= 1 << (i & 7);
          }
          row++;
        }
        at = end;
      }
    } catch (error) {
      throw error instanceof DamagedRecord
        ? file.damaged(`at variant ${first + variant + 1}: ${error.message}`)
        : error;
    }
    return { variants, blocks: encodeInPieces(blockFromDosages(dosages, rows, samples, haploid)) };
  };
}

function sumAlleles(
  values: Float64Array,
  count: number,
  counted: readonly number[],
  out: Float64Array,
): void {
  // A variant with one allele has none to count, and its missing calls must stay so.
  const [first = 0, ...others] = counted;
  const weight = counted.length > 0 ? 1 : 0;
  for (let i = 0; i < out.length; i++) out[i] = weight * values[i * count + first];
  for (const allele of others) for (let i = 0; i < out.length; i++) out[i] += values[i * count + allele];
}

function inflate(stored: Buffer, { compression, layout, samples }: BgenHeader): Buffer {
  if (compression === "none") return stored;
  try {
    const [size, data] = layout === 1 ? [6 * samples, stored] : [stored.readUInt32LE(), stored.subarray(4)];
    if (size > MAX_BUFFERED_BYTES) throw new Error(`they would take ${size} bytes`);
    const bytes =
      compression === "zlib"
        ? inflateSync(data, { maxOutputLength: size, chunkSize: Math.max(64, size + 1) })
        : (decompressZstd(data) as Buffer);
    if (bytes.length !== size) throw new Error("their size is not the stated one");
    return bytes;
  } catch (error) {
    throw new DamagedRecord(`its probabilities cannot be inflated, ${(error as Error).message}`);
  }
}
