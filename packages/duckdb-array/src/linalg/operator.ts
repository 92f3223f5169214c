import { freeBuffer, type Pass } from "@duckomics/core";
import type { Execution } from "@duckomics/duckdb-frame/engine";
import {
  addOuterProduct,
  addScaled,
  addStrips,
  type Block,
  dot,
  fromPanels,
  type Gram,
  PANEL,
  stripsLength,
  toPanels,
} from "@duckomics/numerics";
import { runScan } from "../entries/chunk-scan.js";
import { inBatches } from "../entries/in-batches.js";
import { GRAM_OF_SHARDS, MIN_THREADED_ENTRIES, MULTIPLY_SHARD, ORDER_OF_ROWS } from "../kernels/names.js";
import { type AnyShard, type ProductTask, sizeOfShard } from "../kernels/products.js";
import type { Shards } from "./shards.js";
import type { Term } from "./split.js";

/** A task cannot be interrupted, so it stays this small where there are few. */
const MAX_GRAM_TASK_ENTRIES = 2 ** 23;
/** Every task's Gram matrix has to be added up, so a large matrix gets larger tasks and no more of them. */
const MAX_GRAM_TASKS = 256;
/** A thread's own Gram matrix, and those on their way from it. */
const GRAMS_PER_THREAD = 3;
/** With this many rows, an entry takes about as long in a Gram matrix as in a scan. */
const INLINE_GRAM_ROWS = 64;

/** A matrix A, as shards of its columns plus outer products. Each method is one pass over the shards. */
export class Operator {
  passes = 0;
  readonly #execution: Execution;
  readonly #shape: readonly number[];
  readonly #terms: readonly Term[];
  readonly #shards: Shards;
  #scanned = 0;

  constructor(execution: Execution, shape: readonly number[], terms: readonly Term[], shards: Shards) {
    this.#execution = execution;
    this.#shape = shape;
    this.#terms = terms;
    this.#shards = shards;
  }

  /** A·T */
  async times(t: Block): Promise<Block> {
    const { y } = await this.#multiply([], t, true);
    return this.#addTerms(y, 0, t);
  }

  /** Aᵀ·X */
  async transposedTimes(x: Block): Promise<Block> {
    return (await this.#multiply(x, this.#termsTimes(x), false)).t;
  }

  /** Aᵀ·X as `t`, and A·Aᵀ·X as `y`. */
  async gramTimes(x: Block): Promise<{ t: Block; y: Block }> {
    const { t, y } = await this.#multiply(x, this.#termsTimes(x), true);
    return { t, y: this.#addTerms(y, 0, t) };
  }

  /** A·Aᵀ. The shards' own products are worked out in `type`, and the rest in doubles. */
  async gram(type: Gram["type"]): Promise<Gram> {
    const [rows] = this.#shape;
    const { count, scan } = this.#shards;
    const vs = this.#terms.map(([, v]) => v);
    // Adding up a task's result costs far less than this many entries do. Only scanned shards take no memory in a task.
    const worthwhile = Math.min(rows * rows, MAX_GRAM_TASK_ENTRIES);
    const size = scan ? Math.max(worthwhile, count / MAX_GRAM_TASKS) : worthwhile / 4;
    const inline = (count * rows) / INLINE_GRAM_ROWS < MIN_THREADED_ENTRIES;
    const batches = inBatches(this.#tasks(vs), size, ({ shard }) => sizeOfShard(shard).count);
    const { value: first } = await batches.next();
    // The pass may fail before it has taken over the stream.
    await using _ = { [Symbol.asyncDispose]: async () => void (await batches.return()) };
    const order = first
      ? await this.#orderOfRows(first[0].shard, inline)
      : new Int32Array(rows).map((_, row) => row);
    const layout = { order, type };
    const [strips, y] = [new Float64Array(stripsLength(layout)), newPanels(vs.length, rows)];
    async function* tasks(): AsyncGenerator<ProductTask[]> {
      if (first) yield first;
      yield* batches;
    }
    const { memoryLimit } = this.#execution.session.settings;
    const pass = {
      kernel: GRAM_OF_SHARDS,
      params: { layout, transform: scan?.transform },
      tasks: tasks(),
      inline,
      maxThreads: Math.max(1, Math.floor(memoryLimit / 2 / (GRAMS_PER_THREAD * strips.byteLength))),
    };
    for await (const part of this.#run(pass)) {
      addStrips(strips, part.strips);
      freeBuffer(part.strips);
      for (const panels of part.ys) this.#addShare(y, panels);
    }
    const sparse = fromPanels(y, vs.length);
    const whole = this.#addTerms(
      sparse.map((vector) => vector.slice()),
      0,
      vs,
    );
    // With A = S + U·Vᵀ, the rest of A·Aᵀ is (A·V)·Uᵀ + U·(S·V)ᵀ.
    const gram = { ...layout, strips };
    for (const [j, [u]] of this.#terms.entries()) {
      addOuterProduct(gram, whole[j], u);
      addOuterProduct(gram, u, sparse[j]);
    }
    return gram;
  }

  async #orderOfRows(shard: AnyShard, inline: boolean): Promise<Int32Array> {
    const params = { rows: this.#shape[0], transform: this.#shards.scan?.transform };
    const sample = "chunks" in shard ? { ...shard, chunks: shard.chunks.slice(0, 2) } : shard;
    let order: Int32Array = new Int32Array(0);
    const pass = { kernel: ORDER_OF_ROWS, params, tasks: [sample], inline, distributed: false };
    for await (const found of this.#run(pass)) order = found;
    return order;
  }

  /** Starts a pass. Each shard comes with its own rows of `t`. */
  async *#tasks(t: Block): AsyncGenerator<ProductTask> {
    this.passes++;
    for await (const shard of this.#shards.read()) {
      const end = shard.firstLine + sizeOfShard(shard).cols;
      yield { shard, t: toPanels(t.map((vector) => vector.subarray(shard.firstLine, end))) };
    }
  }

  #run<Params, Task, Result>(pass: Pass<Params, Task, Result>): AsyncGenerator<Result> {
    const { session, options } = this.#execution;
    const { scan } = this.#shards;
    return scan ? runScan(this.#execution, scan.source, pass) : session.executor.run(pass, options);
  }

  /** Adds a shard's share of a product to the total. The first scan reports its progress. */
  #addShare(total: Float64Array[], panels: readonly Float64Array[]): void {
    for (const [p, panel] of panels.entries()) addScaled(total[p], 1, panel);
    const { scan } = this.#shards;
    if (scan && this.#scanned < scan.length)
      this.#execution.options.onProgress?.({
        stage: "Scanning an array",
        fraction: ++this.#scanned / scan.length,
      });
  }

  /** The outer products' share of Aᵀ·X. */
  #termsTimes(x: Block): Block {
    return this.#addTerms(
      x.map(() => new Float64Array(this.#shape[1])),
      1,
      x,
    );
  }

  /** Adds the outer products' share to a result that runs along `axis`. */
  #addTerms(results: Block, axis: number, operands: Block): Block {
    for (const [j, result] of results.entries()) {
      for (const term of this.#terms) addScaled(result, dot(term[1 - axis], operands[j]), term[axis]);
    }
    return results;
  }

  /** With S the shards, adds Sᵀ·X to `t` in place, and then works out S·T if it `givesY`. */
  async #multiply(x: Block, t: Block, givesY: boolean): Promise<{ t: Block; y: Block }> {
    const { count, scan } = this.#shards;
    const rows = givesY ? this.#shape[0] : 0;
    const y = newPanels(t.length, rows);
    const params = { x: toPanels(x), rows, transform: scan?.transform };
    const inline = count * y.length < MIN_THREADED_ENTRIES;
    for await (const part of this.#run({ kernel: MULTIPLY_SHARD, params, tasks: this.#tasks(t), inline })) {
      this.#addShare(y, part.y);
      if (x.length > 0)
        for (const [j, vector] of fromPanels(part.t, t.length).entries()) t[j].set(vector, part.firstLine);
    }
    return { t, y: fromPanels(y, t.length) };
  }
}

function newPanels(width: number, rows: number): Float64Array[] {
  return Array.from({ length: Math.ceil(width / PANEL) }, () => new Float64Array(PANEL * rows));
}
