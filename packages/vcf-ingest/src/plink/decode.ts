// The work of one thread: turns a run of .bed or .pgen records into compressed blocks.
import { DuckomicsError, invalidInput, type KernelScope } from "@duckomics/core";
import {
  DOSAGE_UNIT,
  type EncodedGenotypes,
  encodeInPieces,
  type GenotypeBlock,
  newGenotypeBlock,
  strideOf,
  variantCodes,
} from "@duckomics/core/genotypes";
import { BinaryFile, DamagedRecord } from "../fileset/binary-file.js";
import { DIPLOID, HAPLOID } from "../fileset/chromosomes.js";
import { callAt, fromBedCodes, setCall, TYPE, wordsOf } from "./pgen-format.js";
import type { IndexBlock } from "./pgen-index.js";
import { RecordDecoder, widenCalls } from "./pgen-record.js";

export interface DecodeParams {
  readonly file: string;
  readonly isBed: boolean;
  readonly samples: number;
  readonly males: Int32Array;
  readonly splits: boolean;
}

export interface DecodeTask extends IndexBlock {
  /** The position in the file of its first variant. */
  readonly first: number;
  /** As in `VariantList`. */
  readonly alts: Uint8Array;
  readonly ploidy: Uint8Array;
  /** The last record before it that is not LD-compressed. */
  readonly base?: { readonly offset: number; readonly length: number; readonly type: number };
}

export function decodePlink(
  { file: path, isBed, samples, males, splits }: DecodeParams,
  scope: KernelScope,
): (task: DecodeTask) => { variants: number; blocks: EncodedGenotypes[] } {
  const file = new BinaryFile(path);
  scope.onClose(() => file[Symbol.dispose]());
  const decoder = new RecordDecoder(samples);
  const ofAllele = new Uint8Array(decoder.calls.length);
  const everyone = new Int32Array(samples).map((_, i) => i);

  return ({ first, offset, types, lengths, alts, ploidy, base }) => {
    const rowsOf = (count: number): number => (splits ? count : Math.min(1, count));
    const rows = alts.reduce((sum, count) => sum + rowsOf(count), 0);
    const hasDosages = types.some((type) => type & TYPE.dosage);
    const block = {
      ...newGenotypeBlock(hasDosages ? "dosages" : "calls", rows, samples),
      haploid: ploidy.some(Boolean) ? new Uint8Array(rows * strideOf("haploid", samples)) : undefined,
    };
    const bytes = file.read(
      offset,
      lengths.reduce((sum, length) => sum + length, 0),
    );
    if (isBed) checkPadding(path, bytes, samples);
    let [variant, row] = [0, 0];
    try {
      if (base) decoder.readCalls(file.read(base.offset, base.length), base.type);
      for (let at = 0; variant < types.length; at += lengths[variant++]) {
        const [type, count] = [types[variant], rowsOf(alts[variant])];
        decoder.readCalls(bytes.subarray(at, at + lengths[variant]), type);
        if (isBed) fromBedCodes(wordsOf(decoder.calls));
        checkAlleles(path, first + variant, type, alts[variant]);
        if (count > 1) decoder.readAlleles(type, count);
        for (let allele = 1; allele <= count; allele++, row++) {
          if (count > 1) decoder.callsOfAllele(allele, ofAllele);
          const [calls, codes] = [count > 1 ? ofAllele : decoder.calls, variantCodes(block, row)];
          if (hasDosages) widenCalls(calls, codes as Uint16Array);
          else codes.set(calls);
          if (type & TYPE.dosage) decoder.readDosages(type, codes as Uint16Array);
          if (ploidy[variant] !== DIPLOID)
            markHaploid(block, row, ploidy[variant] === HAPLOID ? everyone : males);
        }
      }
    } catch (error) {
      throw error instanceof DamagedRecord
        ? file.damaged(`at variant ${first + variant + 1}: ${error.message}`)
        : error;
    }
    return { variants: types.length, blocks: encodeInPieces(block) };
  };
}

function checkAlleles(file: string, variant: number, type: number, alts: number): void {
  if (alts === 1 && type & TYPE.multiallelic) {
    throw invalidInput(`variant ${variant + 1} has calls of several ALT alleles, and its .pvar lists one.`, {
      file,
      remedy: "Use the .pvar file that was written with it.",
    });
  }
  if (alts > 1 && type & TYPE.dosage) {
    const problem = `variant ${variant + 1} has dosages of several ALT alleles, whose format is not yet specified.`;
    throw new DuckomicsError("UNSUPPORTED", problem, {
      file,
      remedy: "Split such variants before writing the file.",
    });
  }
}

/** A .bed file has no count of samples, and its size does not show that up to three are missing from the .fam. */
function checkPadding(file: string, bytes: Uint8Array, samples: number): void {
  const [length, shift] = [Math.ceil(samples / 4), 2 * (samples % 4)];
  for (let at = 2 * length - 1; shift > 0 && at < bytes.length; at += length) {
    if (bytes[at] >> shift === bytes[length - 1] >> shift) continue;
    throw invalidInput(`it has calls of more samples than the ${samples} that its .fam lists.`, {
      file,
      remedy: "Use the .fam file that was written with it.",
    });
  }
}

/**
 * PLINK stores a haploid call as a homozygote. A heterozygous one, an error on X and Y and heteroplasmy on the
 * mitochondrion, stays diploid, as it does in the VCF that PLINK writes.
 */
function markHaploid(block: GenotypeBlock, row: number, samples: Int32Array): void {
  const codes = variantCodes(block, row);
  const mask = (block.haploid as Uint8Array).subarray(row * strideOf("haploid", block.samples));
  for (let k = 0; k < samples.length; k++) {
    const i = samples[k];
    if (codes instanceof Uint8Array) {
      const code = callAt(codes, i);
      if (code === 1) continue;
      if (code === 2) setCall(codes, i, 1);
    } else if (codes[i] === DOSAGE_UNIT) continue;
    else if (codes[i] <= 2 * DOSAGE_UNIT) codes[i] = (codes[i] + 1) >> 1;
    mask[i >> 3] |= 1 << (i & 7);
  }
}
