import {
  DuckomicsError,
  type Execution,
  formatBytes,
  type NumberArray,
  type Session,
} from "@duckomics/duckdb-frame/engine";
import { columnMajor, concatEntries, type Entries, withoutZeros } from "../kernels/entries.js";
import { isZero, typeOf, viewsOf } from "../plan/expression.js";
import { type Plan, planOf, sizeOf } from "../plan/plan.js";
import { fillOf } from "../plan/program.js";
import { packValues } from "../plan/value-type.js";
import { entryStream, estimateEntries } from "./entry-stream.js";
import { elementStream, estimateNonZeros, nonZeroStream, offsetsOf, stridesOf } from "./filled-stream.js";
import { memorySource } from "./memory-source.js";

/** The longest typed array that every supported Node can make and index quickly. */
const MOST_ITEMS = 2 ** 31 - 1;

/** Refuses a result in memory that is larger than the session's memory limit. */
export function checkFits(session: Session, what: string, items: number, bytesEach: number): void {
  const { memoryLimit } = session.settings;
  if (items * bytesEach <= memoryLimit && items <= MOST_ITEMS) return;
  const limit =
    items * bytesEach > memoryLimit
      ? `memoryLimit is ${formatBytes(memoryLimit)}`
      : "a typed array holds at most 2^31 values";
  throw new DuckomicsError(
    "LIMIT_EXCEEDED",
    `${what} needs ${formatBytes(items * bytesEach)} in memory, and ${limit}.`,
    {
      remedy: "Take a subset, go through it in blocks, or raise memoryLimit.",
    },
  );
}

/** Gathers a stream, and stops as soon as it is clear that it will not fit. */
export async function collect(
  plan: Plan,
  stream: AsyncIterable<Entries>,
  expected: number,
  shared = false,
): Promise<Entries> {
  const type = typeOf(plan.expression);
  const bytesEach = 4 * plan.shape.length + packValues(new Float64Array(0), type).BYTES_PER_ELEMENT;
  const what = `The ${plan.shape.join(" x ")} array`;
  const blocks: Entries[] = [];
  let count = 0;
  const isExact =
    plan.expression.kind === "input" && viewsOf(plan.expression)[0].selections.every(({ isAll }) => isAll);
  if (isExact || expected === sizeOf(plan.shape)) checkFits(plan.session, what, expected, bytesEach);
  for await (const { coords, values } of stream) {
    count += values.length;
    if (count * bytesEach > plan.session.settings.memoryLimit || count > MOST_ITEMS) {
      checkFits(plan.session, what, Math.max(count, expected), bytesEach);
    }
    if (values.length > 0) blocks.push({ coords, values: packValues(values, type) });
  }
  const entries = concatEntries(blocks, plan.shape.length, shared);
  return { ...entries, values: packValues(entries.values, type) };
}

/** The same array over typed arrays. A fill that is not zero stays a rule, so the result is as sparse. */
export async function realizePlan(execution: Execution, plan: Plan): Promise<Plan> {
  const fill = fillOf(plan.expression);
  const order = columnMajor(plan.shape.length);
  async function* stored(): AsyncGenerator<Entries> {
    for await (const block of entryStream(execution, plan, order))
      yield isZero(fill) ? withoutZeros(block) : block;
  }
  const entries = await collect(plan, stored(), estimateEntries(plan), true);
  return planOf(memorySource(entries, plan.shape, typeOf(plan.expression)), plan.session, plan.labels, fill);
}

export function nonZeros(execution: Execution, plan: Plan, order?: readonly number[]): Promise<Entries> {
  return collect(plan, nonZeroStream(execution, plan, order), estimateNonZeros(plan));
}

/** Every element, sorted by the axes of `order`, slowest first. */
export async function denseValues(
  execution: Execution,
  plan: Plan,
  order: readonly number[],
): Promise<Float64Array> {
  const size = sizeOf(plan.shape);
  checkFits(plan.session, `The dense ${plan.shape.join(" x ")} array`, size, 8);
  const dense = new Float64Array(size);
  const fill = fillOf(plan.expression);
  const strides = stridesOf(plan.shape, order);
  if (fill.kind === "constant" && fill.value !== 0) dense.fill(fill.value);
  const blocks =
    fill.kind === "constant"
      ? entryStream(execution, plan)
      : elementStream(execution, plan, columnMajor(order.length));
  for await (const block of blocks) {
    const offsets = offsetsOf(block, strides);
    for (let k = 0; k < offsets.length; k++) dense[offsets[k]] = block.values[k] + 0;
  }
  return dense;
}

/** A sparse matrix by columns (CSC) or by rows (CSR). Line `j` has the entries `pointers[j]` to `pointers[j + 1]`. */
export interface CompressedMatrix {
  readonly shape: readonly [number, number];
  readonly pointers: Int32Array;
  /** 0-based, and increasing within a line. */
  readonly indices: Int32Array;
  readonly values: NumberArray;
}

/** Compresses entries that are sorted by the axis `major`, whose positions count from `start`. */
export function compress(
  { coords, values }: Entries,
  shape: readonly number[],
  major: number,
  start = 0,
): CompressedMatrix {
  const indices = coords[1 - major];
  if (!(indices instanceof Int32Array)) {
    throw new DuckomicsError(
      "LIMIT_EXCEEDED",
      `Compressed indices end at 2^31, and the matrix is ${shape.join(" x ")}.`,
      {
        remedy: "Use toCoo().",
      },
    );
  }
  const lines = coords[major];
  const pointers = new Int32Array(shape[major] + 1);
  for (let line = 0, k = 0; line < shape[major]; line++) {
    while (k < lines.length && lines[k] === start + line) k++;
    pointers[line + 1] = k;
  }
  return { shape: [shape[0], shape[1]], pointers, indices, values };
}
