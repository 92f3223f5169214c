// Encodes a numeric column of a workspace as one Parquet page. Every column must have at least one item.
import {
  ByteWriter,
  type Codec,
  ColumnBuilder,
  type ColumnChunk,
  ENCODING,
  type EncodedColumn,
  encodeColumn,
  storeColumn,
  widthFor,
  writeHybrid,
  writeRun,
} from "@duckomics/core/parquet";
import type { Workspace } from "../wasm/workspace.js";
import { bytesOfItem, COLUMN_ARRAYS, newColumn, viewColumn, type WasmColumn } from "./column.js";

const MAX_DICTIONARY_ENTRIES = 2 ** 16;
/** Where runs are shorter than this on average, their deltas take less room and less time. */
const MIN_MEAN_RUN = 32;
/** No delta takes more, with its share of the headers. */
const MAX_DELTA_BYTES = 5;
/** The last miniblock is padded to its full length. */
const MAX_DELTA_PADDING = 256;

const body = new ByteWriter();

/** 32-bit integers as packed differences, which suits those that mostly rise in small steps. */
export function encodeAsDeltas(
  workspace: Workspace,
  address: number,
  count: number,
  codec: Codec,
): ColumnChunk {
  const { encodeDeltas, extremeInt32 } = workspace.wasm;
  return workspace.scoped(() => {
    const out = workspace.allocate(MAX_DELTA_BYTES * count + MAX_DELTA_PADDING);
    startPage(count).append(workspace.view(Uint8Array, out, encodeDeltas(out, address, count) - out));
    const range = [extremeInt32(address, count, 0), extremeInt32(address, count, -1)];
    return finishPage("int32", count, range, { encoding: ENCODING.delta }, codec);
  });
}

/** Sorted 32-bit integers, as a dictionary and a run for each. */
export function encodeAsRuns(
  workspace: Workspace,
  address: number,
  count: number,
  codec: Codec,
): ColumnChunk {
  const starts = [0];
  for (let at = 0; at < count; starts.push(at)) {
    if (starts.length > count / MIN_MEAN_RUN) return encodeAsDeltas(workspace, address, count, codec);
    at = workspace.wasm.runEnd(address, at, count);
  }
  const items = workspace.view(Int32Array, address, count);
  const entries = Int32Array.from(starts.slice(0, -1), (start) => items[start]);
  const width = widthFor(entries.length);
  startPage(count).byte(width);
  for (let code = 0; code < entries.length; code++)
    writeRun(body, code, starts[code + 1] - starts[code], width);
  return finishPage("int32", count, [items[0], items[count - 1]], withDictionary(entries), codec);
}

/**
 * Numbers with a dictionary if they repeat, and else plain. NaN is stored as null. Only a column that has a NaN
 * may be stored as another `kind` than its own.
 */
export function encodeValues(
  workspace: Workspace,
  column: WasmColumn,
  count: number,
  codec: Codec,
  kind: WasmColumn["type"] = column.type,
): ColumnChunk {
  const { type, address } = column;
  const { buildDictionary, narrowToBytes } = workspace.wasm;
  return workspace.scoped(() => {
    const maxEntries = Math.min(MAX_DICTIONARY_ENTRIES, count >> 1);
    const slotBits = 33 - Math.clz32(maxEntries);
    const [codes, slots] = [workspace.allocate(4 * count), workspace.zeros(4 * 2 ** slotBits)];
    const dictionary = newColumn(workspace, type, maxEntries);
    const itemBytes = bytesOfItem(column);
    const size = buildDictionary(
      codes,
      dictionary.address,
      maxEntries,
      slots,
      slotBits,
      address,
      itemBytes,
      count,
    );
    const entries = size > 0 ? viewColumn(workspace, dictionary, size) : viewColumn(workspace, column, count);
    const range = rangeOf(entries);
    if (!range) return encodeColumn(withNulls(kind, viewColumn(workspace, column, count)), codec);
    if (size === 0) {
      startPage(count).append(bytesOf(entries));
      return finishPage(type, count, range, { encoding: ENCODING.plain }, codec);
    }
    const width = widthFor(size);
    if (width <= 8) narrowToBytes(codes, count);
    startPage(count).byte(width);
    const Codes = width <= 8 ? Uint8Array : Int32Array;
    writeHybrid(body, workspace.view<Uint8Array | Int32Array>(Codes, codes, count), 0, count, width);
    return finishPage(type, count, range, withDictionary(entries), codec);
  });
}

/** The least and the greatest number, unless one is NaN. */
function rangeOf(numbers: ArrayLike<number>): number[] | undefined {
  let [min, max] = [numbers[0], numbers[0]];
  for (let k = 0; k < numbers.length; k++) {
    const value = numbers[k];
    if (Number.isNaN(value)) return undefined;
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return [min, max];
}

function withNulls(kind: WasmColumn["type"], numbers: ArrayLike<number>): ColumnBuilder {
  const builder = new ColumnBuilder({ kind, list: false });
  for (let k = 0; k < numbers.length; k++) {
    builder.open(k);
    if (Number.isNaN(numbers[k])) builder.addMissing();
    else builder.addNumber(numbers[k]);
  }
  builder.close(numbers.length);
  return builder;
}

/** Starts a page with levels that say that no value is null: their length in bytes, and one run. */
function startPage(count: number): ByteWriter {
  const levels = new ByteWriter();
  writeRun(levels, 1, count, 1);
  body.length = 0;
  body.uint32(levels.length);
  body.append(levels.view());
  return body;
}

type PageEncoding = Pick<EncodedColumn, "encoding" | "dictionary">;

function withDictionary(entries: ArrayBufferView & ArrayLike<number>): PageEncoding {
  return { encoding: ENCODING.dictionary, dictionary: { size: entries.length, page: bytesOf(entries) } };
}

function finishPage(
  kind: WasmColumn["type"],
  entries: number,
  [min, max]: readonly number[],
  encoding: PageEncoding,
  codec: Codec,
): ColumnChunk {
  const bound = (value: number): Uint8Array => bytesOf(COLUMN_ARRAYS[kind].of(value));
  // The format wants a bound of zero to cover both of its signs.
  const bounds = [bound(min || -0), bound(max || 0)] as const;
  const pages = [{ entries, body: body.view() }];
  return storeColumn(
    { shape: { kind, list: false }, entries, missing: 0, bounds, pages, ...encoding },
    codec,
  );
}

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}
