import { invalid, type RunOptions, runOptions } from "@duckomics/core";
import type { Frame } from "@duckomics/duckdb-frame";
import { freshName } from "@duckomics/duckdb-frame/engine";
import { batchesOf, geneAliases, nameFinder, toFrame } from "@duckomics/single-cell/internal";

const HASH_BITS = 20;

export type Axis = "row" | "col";
export const AXIS_NOUNS: Readonly<Record<Axis, string>> = { row: "feature", col: "sample" };

/** Names, a pattern of names, or a row function over the axis' annotations. */
// biome-ignore lint/suspicious/noExplicitAny: the columns of a stored table are only known at run time.
export type AxisFilter = readonly string[] | RegExp | ((row: any, params: any) => unknown);

/** The positions along an axis that a filter chooses. */
export async function findPositions(
  filter: AxisFilter,
  axis: { noun: string; names(): Promise<readonly string[]>; table: Frame; nameTable?: Frame },
  params?: Record<string, unknown>,
  options?: RunOptions,
): Promise<number[]> {
  const { noun, table, nameTable } = axis;
  if (nameTable && Array.isArray(filter)) {
    const found = await findExactly(checkNames(filter, noun), nameTable, runOptions(options));
    if (found) return found;
  }
  if (typeof filter !== "function") {
    const aliases = noun === AXIS_NOUNS.row ? await geneAliases(table, options) : [];
    return nameFinder(
      await axis.names(),
      noun,
      aliases,
    )(filter instanceof RegExp ? filter : checkNames(filter, noun));
  }
  const name = freshName("__position__", await table.names(runOptions(options)));
  const positions = new Int32Array(await table.nrow(runOptions(options))).map((_, position) => position);
  const numbered = table.bindCols(toFrame({ [name]: positions }, table.session));
  return numbered.filter(filter, params).pull(name, runOptions(options));
}

/** The positions of the names, if all are there as they are spelt. Of millions of barcodes, few are decoded. */
async function findExactly(
  wanted: readonly string[],
  nameTable: Frame,
  options: RunOptions,
): Promise<number[] | undefined> {
  const places = new Map(wanted.map((name): [string, number[]] => [name, []]));
  const isWantedHash = new Uint8Array(2 ** HASH_BITS);
  for (const bytes of wanted.map((name) => Buffer.from(name)))
    isWantedHash[hashOf(bytes, 0, bytes.length)] = 1;
  let start = 0;
  for await (const { columns, length } of batchesOf(nameTable, await nameTable.names(options), options)) {
    const [column] = columns;
    if (column.layout !== "bytes") return undefined;
    const { bytes, offsets, missing } = column;
    const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let i = 0; i < length; i++) {
      if (isWantedHash[hashOf(text, offsets[i], offsets[i + 1])] && !missing?.[i])
        places.get(text.toString("utf8", offsets[i], offsets[i + 1]))?.push(start + i);
    }
    start += length;
  }
  const found = wanted.map((name) => places.get(name) as number[]);
  return found.every(({ length }) => length > 0) ? found.flat() : undefined;
}

/** FNV-1a. */
function hashOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
  return hash & (2 ** HASH_BITS - 1);
}

export function checkNames(names: readonly string[], noun: string): readonly string[] {
  if (Array.isArray(names) && names.every((name) => typeof name === "string")) return names;
  throw invalid(`The ${noun}s to keep must be an array of names.`);
}
