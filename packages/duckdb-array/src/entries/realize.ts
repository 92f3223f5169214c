import { type Execution, type NumberArray, sql, toFloat64 } from "@duckomics/duckdb-frame/engine";
import { columnMajor, concatEntries, type Entries } from "../kernels/entries.js";
import { isZero, typeOf } from "../plan/expression.js";
import { checkItemsFit, maxItems, tooLarge } from "../plan/limits.js";
import { type Plan, planOf, sizeOf, untouchedSource } from "../plan/plan.js";
import { fillOf } from "../plan/program.js";
import { packValues } from "../plan/value-type.js";
import { entrySql } from "./entry-sql.js";
import { entryStream, estimateEntries } from "./entry-stream.js";
import { elementStream, nonZeroStream, offsetsOf, stridesOf } from "./filled-stream.js";
import { memorySource } from "./memory-source.js";

/** Gathers a stream of the plan's entries, and stops as soon as it is clear that they will not fit. */
async function collect(plan: Plan, stream: AsyncIterable<Entries>, shared = false): Promise<Entries> {
  const type = typeOf(plan.expression);
  const blocks: Entries[] = [];
  let count = 0;
  for await (const { coords, values } of stream) {
    count += values.length;
    checkCount(plan, count);
    if (values.length > 0) blocks.push({ coords, values: packValues(values, type) });
  }
  const entries = concatEntries(blocks, plan.shape.length, shared);
  return { ...entries, values: packValues(entries.values, type) };
}

function entryBytes({ shape, expression }: Plan): number {
  return 4 * shape.length + packValues(new Float64Array(0), typeOf(expression)).BYTES_PER_ELEMENT;
}

/** Refuses `count` entries if they are too many. */
function checkCount(plan: Plan, count: number): void {
  checkItemsFit(plan.session, `The ${plan.shape.join(" x ")} array`, count, entryBytes(plan));
}

/** Where the stored entries look too many, counts them first, which takes neither memory nor a sort. */
async function checkStoredFit(execution: Execution, plan: Plan, keepsZeros: boolean): Promise<void> {
  const [maxCount, expected] = [maxItems(plan.session, entryBytes(plan)), Math.ceil(estimateEntries(plan))];
  if (expected <= maxCount) return;
  if (!untouchedSource(plan)) {
    const kept = sql`FROM (${entrySql(plan)}) WHERE ${keepsZeros} OR value IS DISTINCT FROM 0`;
    const { columns } = await execution.query(
      sql`SELECT count(*) FROM (${kept} LIMIT ${maxCount + 1}::BIGINT)`,
    );
    if (toFloat64(columns[0])[0] <= maxCount) return;
  }
  checkCount(plan, expected);
}

/** The same array over typed arrays. A fill that is not zero stays a rule, so the result is as sparse. */
export async function realizePlan(execution: Execution, plan: Plan): Promise<Plan> {
  const fill = fillOf(plan.expression);
  const order = columnMajor(plan.shape.length);
  await checkStoredFit(execution, plan, !isZero(fill));
  const stored = (isZero(fill) ? nonZeroStream : entryStream)(execution, plan, order);
  const entries = await collect(plan, stored, true);
  return planOf(memorySource(entries, plan.shape, typeOf(plan.expression)), plan.session, plan.labels, fill);
}

export async function nonZeros(
  execution: Execution,
  plan: Plan,
  order?: readonly number[],
): Promise<Entries> {
  if (isZero(fillOf(plan.expression))) await checkStoredFit(execution, plan, false);
  else checkCount(plan, sizeOf(plan.shape));
  return collect(plan, nonZeroStream(execution, plan, order));
}

/** Every element, sorted by the axes of `order`, slowest first. */
export async function denseValues(
  execution: Execution,
  plan: Plan,
  order: readonly number[],
): Promise<Float64Array> {
  const size = sizeOf(plan.shape);
  checkItemsFit(plan.session, `The dense ${plan.shape.join(" x ")} array`, size, 8);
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
    throw tooLarge(
      `CSC and CSR arrays can only hold indices below 2^31, and the matrix is ${shape.join(" x ")}.`,
      "Use toCoo().",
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
