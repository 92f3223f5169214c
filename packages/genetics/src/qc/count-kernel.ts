import type { KernelScope } from "@duckomics/core";
import { strideOf } from "@duckomics/core/genotypes";
import { HardyWeinbergTest, Workspace } from "@duckomics/numerics";
import { MITOCHONDRIAL, X_LINKED, Y_LINKED } from "../inputs/inheritance.js";
import {
  BatchReader,
  type SampleSource,
  type VariantBatch,
  type WasmGenotypes,
} from "../scan/batch-reader.js";

export const VARIANT_STATISTICS = [
  "AF",
  "CALL_RATE",
  "N_HOM_REF",
  "N_HET",
  "N_HOM_ALT",
  "N_HAP_REF",
  "N_HAP_ALT",
  "HWE_P",
] as const;

/** Of one variant: its hard calls, and the sum and number of its dosages. */
interface Tally {
  homRef: number;
  het: number;
  homAlt: number;
  sum: number;
  called: number;
}

const NOBODY: Tally = { homRef: 0, het: 0, homAlt: 0, sum: 0, called: 0 };

/** The addresses of a row of each encoding, which is missing for all but the chosen samples. */
function masksFor(
  workspace: Workspace,
  samples: number,
  chosen: Int32Array,
): { calls: number; dosages: number } {
  const calls = new Uint8Array(strideOf("calls", samples)).fill(255);
  const dosages = new Int16Array(strideOf("dosages", samples) / 2).fill(-1);
  for (const sample of chosen) {
    calls[sample >> 2] &= ~(3 << (2 * (sample & 3)));
    dosages[sample] = 0;
  }
  return { calls: workspace.put(calls), dosages: workspace.put(dosages) };
}

function tally(
  workspace: Workspace,
  block: WasmGenotypes,
  calls: WasmGenotypes,
  masks = { calls: 0, dosages: 0 },
): Tally[] {
  const { variants } = block;
  const [counted, summed] = [workspace.allocate(16 * variants), workspace.allocate(16 * variants)];
  workspace.wasm.countCalls(calls.address, variants, calls.stride, masks.calls, counted);
  if (block !== calls)
    workspace.wasm.sumDosages(block.address, variants, block.stride, masks.dosages, summed);
  const counts = workspace.view(Int32Array, counted, 4 * variants);
  const sums = workspace.view(Float64Array, summed, 2 * variants);
  const tallies: Tally[] = [];
  for (let i = 0; i < variants; i++)
    tallies.push({
      homRef: counts[4 * i],
      het: counts[4 * i + 1],
      homAlt: counts[4 * i + 2],
      sum: block === calls ? counts[4 * i + 1] + 2 * counts[4 * i + 2] : sums[2 * i],
      called: block === calls ? counts[4 * i + 3] : sums[2 * i + 1],
    });
  return tallies;
}

export interface SampleCounts {
  readonly missing: Int32Array;
  readonly hets: Int32Array;
  /** The heterozygous calls that the allele frequencies predict, at the variants where the sample has a call. */
  readonly expectedHets: Float64Array;
}

export interface CountParams {
  readonly source: SampleSource;
  readonly males: Int32Array;
  readonly females: Int32Array;
  readonly testsEquilibrium: boolean;
  readonly countsSamples: boolean;
}

export interface CountTask {
  readonly batch: VariantBatch;
  readonly inheritance: Uint8Array;
}

/** Gives `VARIANT_STATISTICS` for each variant of each batch in turn, and if asked, counts for each sample over them all. */
export function countGenotypes(
  { source, males, females, testsEquilibrium, countsSamples }: CountParams,
  scope: KernelScope,
): (run: readonly CountTask[]) => { variants: Float64Array[]; samples?: SampleCounts } {
  const workspace = Workspace.open(scope);
  const reader = new BatchReader(source, workspace);
  const test = testsEquilibrium ? new HardyWeinbergTest(source.samples) : undefined;
  const [maleMasks, femaleMasks] = [males, females].map((chosen) =>
    masksFor(workspace, source.samples, chosen),
  );

  const count = ({ batch, inheritance }: CountTask): { variants: Float64Array; samples?: SampleCounts } =>
    workspace.scoped(() => {
      const block = reader.read(batch);
      const calls = reader.toCalls(block);
      const tallies = tally(workspace, block, calls);
      const isSexLinked = inheritance.includes(X_LINKED) || inheritance.includes(Y_LINKED);
      const ofMales = isSexLinked ? tally(workspace, block, calls, maleMasks) : [];
      const ofFemales =
        test && inheritance.includes(X_LINKED) ? tally(workspace, calls, calls, femaleMasks) : [];
      const variants = new Float64Array(VARIANT_STATISTICS.length * block.variants);
      for (let i = 0, at = 0; i < tallies.length; i++) {
        const kind = inheritance[i];
        const all = kind === Y_LINKED ? ofMales[i] : tallies[i];
        const isHaploid = kind === Y_LINKED || kind === MITOCHONDRIAL;
        const haploid = isHaploid ? all : kind === X_LINKED ? ofMales[i] : NOBODY;
        // A sample of unknown sex may be a male, whose X would look homozygous.
        const diploid = kind === X_LINKED ? ofFemales[i] : all;
        const isTestable = test && !isHaploid && (kind !== X_LINKED || females.length > 0);
        variants[at++] = (all.sum - haploid.sum / 2) / (2 * all.called - haploid.called);
        variants[at++] = all.called / (kind === Y_LINKED ? males.length : source.samples);
        variants[at++] = all.homRef - haploid.homRef;
        variants[at++] = all.het - haploid.het;
        variants[at++] = all.homAlt - haploid.homAlt;
        variants[at++] = haploid.homRef;
        variants[at++] = haploid.homAlt;
        variants[at++] = isTestable
          ? test.pValue(diploid.homRef, diploid.het, diploid.homAlt, haploid.homRef, haploid.homAlt)
          : Number.NaN;
      }
      return {
        variants,
        samples: countsSamples ? countBySample(workspace, block, calls, tallies) : undefined,
      };
    });
  return (run) => {
    const variants: Float64Array[] = [];
    let samples: SampleCounts | undefined;
    for (const task of run) {
      const found = count(task);
      variants.push(found.variants);
      samples = samples && found.samples ? addCounts(samples, found.samples) : found.samples;
    }
    return { variants, samples };
  };
}

function addCounts(total: SampleCounts, { missing, hets, expectedHets }: SampleCounts): SampleCounts {
  for (let sample = 0; sample < missing.length; sample++) {
    total.missing[sample] += missing[sample];
    total.hets[sample] += hets[sample];
    total.expectedHets[sample] += expectedHets[sample];
  }
  return total;
}

function countBySample(
  workspace: Workspace,
  block: WasmGenotypes,
  calls: WasmGenotypes,
  tallies: readonly Tally[],
): SampleCounts {
  const { wasm } = workspace;
  const { variants, samples, stride, address } = calls;
  const expected = new Float64Array(variants);
  let total = 0;
  for (let i = 0; i < variants; i++) {
    const mean = tallies[i].sum / tallies[i].called || 0;
    expected[i] = mean * (1 - mean / 2);
    total += expected[i];
  }
  const [hets, lost] = [4, 16].map((bytes) => workspace.zeros(4 * stride * bytes));
  const scratch = workspace.allocate(4 * stride + 16);
  wasm.countHeterozygotes(address, variants, stride, hets, scratch);
  wasm.tallyMissingCalls(address, variants, stride, workspace.put(expected), lost, scratch);
  const [missing, expectedHets] = [new Int32Array(samples), new Float64Array(samples)];
  const losses = workspace.view(Float64Array, lost, 2 * samples);
  for (let i = 0; i < samples; i++) {
    missing[i] = losses[2 * i];
    expectedHets[i] = total - losses[2 * i + 1];
  }
  // A dosage that gives no hard call is not missing.
  if (block !== calls) {
    const counts = workspace.zeros(16 * stride);
    wasm.countMissingDosages(block.address, variants, block.stride, counts);
    missing.set(workspace.view(Int32Array, counts, samples));
  }
  return { missing, hets: workspace.view(Int32Array, hets, samples).slice(), expectedHets };
}
