import { batchOf, type ColumnInput, DuckomicsError, type Session } from "../engine/index.js";
import type { Prudence } from "../fallback/prudence.js";
import { revealedType } from "../plan/types.js";
import { Frame } from "./frame.js";
import type { RowOfColumns, RowOfRows } from "./row-types.js";

export interface FrameOptions {
  session?: Session;
  /** By default `lavish`. */
  prudence?: Prudence;
}

/**
 * A frame over data in memory: columns (arrays or typed arrays) by name, or an array of rows. Typed arrays
 * are not copied, so they must not change afterwards.
 *
 * @example
 * frame({ gene: ["TP53", "BRCA1"], depth: new Float64Array([31.5, 12]) })
 */
export function frame<Row extends object>(
  rows: readonly Row[],
  options?: FrameOptions,
): Frame<RowOfRows<Row>>;
export function frame<Columns extends Record<string, ColumnInput>>(
  columns: Columns,
  options?: FrameOptions,
): Frame<RowOfColumns<Columns>>;
export function frame(columns: ReadonlyMap<string, ColumnInput>, options?: FrameOptions): Frame;
export function frame(data: object, { session, prudence = "lavish" }: FrameOptions = {}): Frame {
  if (typeof data !== "object" || data === null)
    throw new DuckomicsError("INVALID_ARGUMENT", "frame takes columns by name, or an array of rows.", {
      remedy: "To open a file, use readFrame.",
    });
  const batch = batchOf(Array.isArray(data) ? columnsOfRows(data) : (data as Record<string, ColumnInput>));
  const columns = batch.columns.map((column) => ({ ...column, type: revealedType(column) }));
  const length = Array.isArray(data) ? data.length : batch.length;
  return Frame.fromBatch({ ...batch, columns, length }, session).withPrudence(prudence);
}

function columnsOfRows(rows: readonly unknown[]): Map<string, unknown[]> {
  const columns = new Map<string, unknown[]>();
  for (const [i, row] of rows.entries()) {
    if (typeof row !== "object" || row === null || Array.isArray(row))
      throw new DuckomicsError("INVALID_ARGUMENT", `Row ${i} is not an object of values by name.`);
    for (const [name, value] of Object.entries(row)) {
      const column = columns.get(name) ?? new Array(rows.length).fill(null);
      columns.set(name, column);
      column[i] = value;
    }
  }
  return columns;
}
