// The main thread's side of a scan: cuts a cohort's variants into batches, and runs a kernel over them.
import { type Kernel, namedKernel, type RunOptions, runOptions, toShared } from "@duckomics/core";
import { type GenotypePart, strideOf } from "@duckomics/core/genotypes";
import { type PackedGenotypes, packedGenotypes } from "@duckomics/duckdb-array";
import type { Session } from "@duckomics/duckdb-frame/engine";
import type { Cohort } from "../inputs/cohort.js";
import type { SampleSource, VariantBatch } from "./batch-reader.js";
import type { loadBatch } from "./load-kernel.js";

const LOAD = namedKernel<typeof loadBatch>(new URL("./load-kernel.js", import.meta.url), "loadBatch");

const BATCH_BYTES = 2 ** 22;
const MAX_BATCH_VARIANTS = 2 ** 14;
/** Fewer calls are read before a worker has started. */
const MIN_THREADED_CALLS = 2 ** 22;
/** A run has a variant for this many samples, which is a task of about a second at half a million. */
const SAMPLES_PER_RUN_VARIANT = 256;
const MAX_LOADED_BYTES = 2 ** 28;

/** Opens a cohort's assay `dosage`, for all its samples or for those at some positions, in any order. */
export async function openGenotypes(
  cohort: Cohort,
  options?: RunOptions,
  { samples }: { samples?: Int32Array } = {},
): Promise<Genotypes> {
  const packed = await packedGenotypes(cohort.assay("dosage"), runOptions(options));
  const all = new Genotypes(cohort.session, packed, { samples: packed.shape[1], columns: packed.samples });
  return samples ? all.withSamples(samples) : all;
}

export class Genotypes {
  readonly session: Session;
  readonly source: SampleSource;
  readonly #packed: PackedGenotypes;
  readonly #stride: number;

  constructor(session: Session, packed: PackedGenotypes, source: SampleSource) {
    this.session = session;
    this.source = source;
    this.#packed = packed;
    const hasDosages = packed.parts.some(({ stored }) => stored.encoding !== "calls");
    this.#stride = strideOf(hasDosages ? "dosages" : "calls", source.samples);
  }

  get variants(): number {
    return this.#packed.shape[0];
  }

  get samples(): number {
    return this.source.samples;
  }

  /** How many variants make a batch of the usual size. */
  get batchVariants(): number {
    return Math.min(MAX_BATCH_VARIANTS, Math.ceil(BATCH_BYTES / this.#stride));
  }

  /** The same variants, for the samples at some positions, which may repeat. */
  withSamples(positions: Int32Array): Genotypes {
    const own = this.source.columns;
    const columns = own ? positions.map((position) => own[position]) : positions;
    const isAll = columns.length === this.#packed.storedSamples && columns.every((column, i) => column === i);
    const source = { samples: columns.length, columns: isAll ? undefined : columns };
    return new Genotypes(this.session, this.#packed, source);
  }

  /** One batch of any variants, in any order. */
  batch(rows: Int32Array): VariantBatch {
    const isRising = rows.every((row, i) => i === 0 || row > rows[i - 1]);
    const sorted = isRising ? rows : Int32Array.from(new Set(rows)).sort();
    const parts: GenotypePart[] = [];
    for (let from = 0, to = 0; from < sorted.length; from = to) {
      const part = this.#partOf(sorted[from]);
      while (sorted[to] < part.start + part.count) to++;
      const within = (row: number): number => part.rows?.[row - part.start] ?? row - part.start;
      const count = to - from;
      parts.push(count === part.count ? part : { ...part, count, rows: sorted.slice(from, to).map(within) });
    }
    if (isRising) return { rows, parts };
    const places = new Map(Array.from(sorted, (row, place) => [row, place]));
    return { rows, parts, places: rows.map((row) => places.get(row) as number) };
  }

  /** Cuts some variants, by default all, into batches of a few megabytes. They keep their order. */
  batches(
    rows: Int32Array = new Int32Array(this.variants).map((_, row) => row),
    maxVariants: number = this.batchVariants,
  ): VariantBatch[] {
    const batches: VariantBatch[] = [];
    for (let from = 0, to = 0; from < rows.length; from = to) {
      to = Math.min(rows.length, from + maxVariants);
      // A stored block is inflated whole, so it is best read by one batch alone.
      if (to < rows.length) {
        const part = this.#partOf(rows[to]);
        let cut = to;
        while (cut > from && rows[cut - 1] >= part.start && rows[cut - 1] < part.start + part.count) cut--;
        if (cut > from) to = cut;
      }
      batches.push(this.batch(rows.slice(from, to)));
    }
    return batches;
  }

  /**
   * Lists of batches that one task should add up, in work with a result for each sample. Among very many samples a batch
   * has few variants, and its result would be larger than its genotypes.
   */
  inRuns<Item>(items: readonly Item[], batchOf: (item: Item) => VariantBatch): Item[][] {
    const runs: Item[][] = [];
    let variants = Number.POSITIVE_INFINITY;
    for (const item of items) {
      if (variants >= this.samples / SAMPLES_PER_RUN_VARIANT) {
        runs.push([]);
        variants = 0;
      }
      runs[runs.length - 1].push(item);
      variants += batchOf(item).rows.length;
    }
    return runs;
  }

  /** For work of many passes: the same batches, with as many of them as fit held in memory. */
  async load(batches: readonly VariantBatch[], options: RunOptions = {}): Promise<VariantBatch[]> {
    // A cluster's workers read the files, where what is held here would have to be sent to them in every pass.
    if (this.session.settings.spark) return [...batches];
    let room = Math.min(MAX_LOADED_BYTES, this.session.settings.memoryLimit / 4);
    const fitting = batches.filter(({ rows }) => {
      room -= rows.length * this.#stride;
      return room >= 0;
    });
    const held: VariantBatch[] = [];
    const tasks = fitting.map((batch) => ({ batch }));
    for await (const { encoding, data } of this.run(LOAD, {}, tasks, options)) {
      held.push({ rows: batches[held.length].rows, parts: [], loaded: { encoding, data: toShared(data) } });
    }
    return [...held, ...batches.slice(held.length)];
  }

  /** The results of a kernel's tasks, in their order. The kernel also gets the parameter `source`. */
  async *run<Params extends { source: SampleSource }, Task, Result>(
    kernel: Kernel<Params, Task, Result>,
    params: Omit<Params, "source">,
    tasks: readonly Task[],
    options: RunOptions = {},
  ): AsyncGenerator<Result> {
    const inline = tasks.length < 2 || this.variants * this.samples < MIN_THREADED_CALLS;
    const pass = {
      kernel,
      params: { ...params, source: this.source } as Params,
      tasks,
      inline,
      distributed: true,
    };
    let done = 0;
    for await (const result of this.session.executor.run(pass, runOptions(options))) {
      options.onProgress?.({ stage: "Reading genotypes", fraction: ++done / tasks.length });
      yield result;
    }
  }

  #partOf(row: number): GenotypePart {
    const { parts } = this.#packed;
    let [low, high] = [0, parts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (parts[middle].start <= row) low = middle;
      else high = middle - 1;
    }
    if (!(row >= 0 && row < this.variants)) throw new RangeError(`There is no variant at position ${row}.`);
    return parts[low];
  }
}
