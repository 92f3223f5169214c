// Puts the rows of a table in the order of an experiment's axis.
import { invalid, type RunOptions, runOptions } from "@duckomics/core";
import { Frame } from "@duckomics/duckdb-frame";
import { type NamedType, toValues } from "@duckomics/duckdb-frame/engine";
import { originalPositions, originOf } from "@duckomics/duckdb-frame/internal";
import { assertLength, lazyTable, readNames } from "../parts/aligned-table.js";
import { type Order, orderOfKeys } from "./key-order.js";

const KEY_NAME = /(^|[\W_])(name|id|sample|run|cell|barcode|gene|feature|symbol)s?_*$/i;
/** Most columns that are not keys repeat a value within this many rows, and need not be read in full. */
const SAMPLE_ROWS = 64;

export interface TargetAxis {
  readonly names?: Frame;
  /** Its annotations so far. They are absent where the names are new too, so that the table cannot be held to them. */
  readonly table?: Frame;
}

/**
 * A table that was made from an experiment's annotations follows the names that its rows had there. Any other
 * follows its column of the axis' names. With neither, its rows are taken to be in order.
 */
export function matchTable(table: Frame, axis: TargetAxis, what: string, isColumns = false): Frame {
  const findOrder = orderFinder(table, axis, what, isColumns);
  if (!findOrder) return table;
  const reorder = async (options: RunOptions): Promise<Frame> => {
    const order = await findOrder(options);
    return order instanceof Int32Array ? table.subset({ rows: order }) : table;
  };
  return lazyTable(
    what,
    reorder,
    table.session,
    (axis.names ?? axis.table)?.knownRowCount,
    table.knownFields,
  );
}

/** How to find the table's row for each position of the axis. There is none if its rows are taken as they are. */
export function orderFinder(
  table: Frame,
  axis: TargetAxis,
  what: string,
  isColumns = false,
): ((options: RunOptions) => Promise<Order>) | undefined {
  const origin = originOf(table);
  const isOwn = origin !== undefined && origin.axis === (axis.table && originOf(axis.table)?.axis);
  if (isOwn && origin.isInOrder) return undefined;
  const length = (axis.names ?? axis.table)?.knownRowCount;
  if (length === undefined || (table.knownRowCount ?? length) !== length) return undefined;
  const mayHaveKey = axis.names && (!table.knownFields || keyCandidates(table.knownFields, axis).length > 0);
  const mayBeCopy = axis.table && !isColumns && !origin;
  if (!(isOwn || mayHaveKey || mayBeCopy || (axis.names && origin?.axis instanceof Frame))) return undefined;

  return async (options: RunOptions): Promise<Order> => {
    assertLength(what, await table.nrow(runOptions(options)), length);
    const source = origin?.axis;
    const isComparable = isOwn || (axis.names && source instanceof Frame);
    if (source && isComparable) {
      const order = await orderByOrigin(table, source, isOwn ? undefined : axis.names, what, options);
      if (order) return order;
    }
    const order = await orderByColumn(table, axis, what, options);
    if (order || !axis.table) return order;
    if (isComparable || (mayBeCopy && (await isShuffledCopy(table, axis.table, options)))) {
      throw invalid(
        `The rows of ${what} are not the experiment's in its order, and no column has names to match them by.`,
        "Add a column of the names. To match by position, pass the result of toColumns().",
      );
    }
    return undefined;
  };
}

/** `names` are those to match, unless `source` is the very axis that the table is to join. */
async function orderByOrigin(
  table: Frame,
  source: object,
  names: Frame | undefined,
  what: string,
  options: RunOptions,
): Promise<Order> {
  const positions = await originalPositions(table, source, options);
  if (!positions) return undefined;
  if (!names) {
    const wanted = Array.from(positions, (_, position) => String(position));
    return new Set(positions).size === wanted.length
      ? orderOfKeys(Array.from(positions, String), wanted, what)
      : undefined;
  }
  const known = await readNames(source as Frame, options);
  return orderOfKeys(
    Array.from(positions, (position) => known[position] ?? null),
    await readNames(names, options),
    what,
  );
}

/** In a new experiment, as an import is, a column such as `partner` must not pass for the key. */
function keyCandidates(fields: readonly NamedType[], axis: TargetAxis): string[] {
  return fields
    .filter(
      ({ name, type }, i) =>
        ["string", "factor"].includes(type.kind) && (axis.table || i === 0 || KEY_NAME.test(name)),
    )
    .map(({ name }) => name);
}

async function orderByColumn(
  table: Frame,
  axis: TargetAxis,
  what: string,
  options: RunOptions,
): Promise<Order> {
  const candidates = keyCandidates(await table.fields(runOptions(options)), axis);
  if (!axis.names || candidates.length === 0) return undefined;
  const first = await table
    .select(...candidates)
    .head(SAMPLE_ROWS)
    .toBatch(runOptions(options));
  const keys = candidates.filter((_, i) => 2 * new Set(toValues(first.columns[i])).size > first.length);
  if (keys.length === 0) return undefined;
  const names = await readNames(axis.names, options);
  // AnnData's index is often the positions as text, and a column of former positions is no key to it.
  if (names.every((name, position) => name === String(position))) return undefined;
  const found: (Int32Array | Error)[] = [];
  for (const key of keys) {
    const values = await table.pull(key, runOptions(options));
    try {
      const order = orderOfKeys(values, names, `The column ${JSON.stringify(key)} of ${what}`);
      if (order === "same") return order;
      if (order) found.push(order);
    } catch (error) {
      // Another column may be the key, and in order.
      found.push(error as Error);
    }
  }
  const orders = found.filter((order) => order instanceof Int32Array);
  if (orders.length === 0 && found.length > 0) throw found[0];
  if (orders.some((order) => order.some((row, i) => row !== orders[0][i])))
    throw invalid(
      `Several columns of ${what} have the experiment's names, in different orders.`,
      "Put it in the experiment's order.",
    );
  return orders[0];
}

/** Whether a table with no known origin, as after `compute`, has the present annotations in another order. */
async function isShuffledCopy(table: Frame, present: Frame, options: RunOptions): Promise<boolean> {
  const has = await table.names(runOptions(options));
  const shared = (await present.fields(runOptions(options)))
    .filter(({ name, type }) => has.includes(name) && !["list", "struct"].includes(type.kind))
    .map(({ name }) => name);
  if (shared.length === 0) return false;
  const rowsOf = async (frame: Frame): Promise<string[]> => {
    const columns = (await frame.select(...shared).toBatch(runOptions(options))).columns.map((column) =>
      toValues(column),
    );
    return columns[0].map((_, row) => columns.map((values) => values[row]).join("\0"));
  };
  const [given, before] = [await rowsOf(table), await rowsOf(present)];
  const isEqual = (): boolean => given.every((row, i) => row === before[i]);
  if (isEqual()) return false;
  given.sort();
  before.sort();
  return isEqual();
}
