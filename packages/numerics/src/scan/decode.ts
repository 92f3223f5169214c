// Decodes the pages of one flat, numeric Parquet column straight into a workspace.
import { ENCODING, type PageFormat, readPages, type StoredPage } from "@duckomics/core/parquet";
import type { Workspace } from "../wasm/workspace.js";
import { bytesOfItem, newColumn, viewColumn, type WasmColumn } from "./column.js";

export interface ColumnFormat extends PageFormat {
  readonly type: WasmColumn["type"];
}

interface Dictionary {
  readonly address: number;
  readonly size: number;
}

/**
 * The `count` values of a column chunk, with `shift` added to integers. With nulls they come as doubles, and those
 * as NaN. Damage throws an error whose message says what is wrong.
 */
export function decodeColumn(
  workspace: Workspace,
  chunk: Uint8Array,
  format: ColumnFormat,
  count: number,
  shift = 0,
): WasmColumn {
  return decodePages(workspace, readPages(chunk, format), format, count, shift);
}

/** Like `decodeColumn`, from pages that are already cut and inflated. */
export function decodePages(
  workspace: Workspace,
  pages: Iterable<StoredPage>,
  format: ColumnFormat,
  count: number,
  shift = 0,
): WasmColumn {
  const { type } = format;
  const column = newColumn(workspace, type, count);
  const levels = format.isOptional ? workspace.allocate(4 * count) : 0;
  let dictionary: Dictionary | undefined;
  let [rows, stored, leveled] = [0, 0, 0];
  for (const page of pages) {
    if (page.isDictionary) {
      checkPlainSize(page, page.count, column);
      dictionary = { address: workspace.put(page.values), size: page.count };
      if (shift !== 0) workspace.wasm.addToInt32(dictionary.address, page.count, shift);
      continue;
    }
    if (rows + page.count > count) throw new Error("a page has too many values");
    workspace.scoped(() => {
      let present = page.count;
      if (page.levels && (stored < rows || !isAllOnes(page.levels, page.count))) {
        // Pages without nulls only get their levels once a later page needs them.
        workspace.view(Int32Array, levels, rows).fill(1, leveled);
        leveled = rows + page.count;
        present = decodeLevels(workspace, page.levels, levels + 4 * rows, page.count);
      }
      const out = { type, address: column.address + stored * bytesOfItem(column) };
      if (present > 0) decodeValues(workspace, page, out, present, shift, dictionary);
      rows += page.count;
      stored += present;
    });
  }
  if (rows < count) throw new Error("it ends too soon");
  if (stored === count) return column;

  const spread = newColumn(workspace, "float64", count);
  const [out, values] = [spread, column].map((items) => viewColumn(workspace, items, count));
  const isPresent = workspace.view(Int32Array, levels, count);
  for (let row = 0, k = 0; row < count; row++) out[row] = isPresent[row] ? values[k++] : Number.NaN;
  return spread;
}

/** Whether the levels are a single run of ones: its length doubled, as a varint, and then the value. */
function isAllOnes(levels: Uint8Array, count: number): boolean {
  let [at, rest] = [0, 2 * count];
  for (; rest > 127; rest >>>= 7) if (levels[at++] !== (rest & 127) + 128) return false;
  return levels[at] === rest && levels[at + 1] === 1;
}

/** Gives the number of values that are not null. */
function decodeLevels(workspace: Workspace, levels: Uint8Array, out: number, count: number): number {
  const { wasm } = workspace;
  const start = workspace.put(levels);
  if (!wasm.decodeRuns(out, count, start, start + levels.length, 1, 2, 0))
    throw new Error("a page has wrong levels");
  return wasm.allWithin(out, count, 1, 2)
    ? count
    : workspace.view(Int32Array, out, count).reduce((a, b) => a + b);
}

function decodeValues(
  workspace: Workspace,
  page: StoredPage,
  out: WasmColumn,
  count: number,
  shift: number,
  dictionary?: Dictionary,
): void {
  const { wasm } = workspace;
  const { encoding, values } = page;
  if (encoding === ENCODING.plain) {
    const bytes = checkPlainSize(page, count, out);
    workspace.view(Uint8Array, out.address, bytes).set(values.subarray(0, bytes));
    if (shift !== 0) wasm.addToInt32(out.address, count, shift);
    return;
  }
  const start = workspace.put(values);
  const end = start + values.length;
  if (encoding === ENCODING.delta && out.type === "int32") {
    if (!wasm.decodeDeltas(out.address, count, start, end, shift)) throw new Error("a page has wrong deltas");
  } else if (dictionary && (encoding === ENCODING.dictionary || encoding === ENCODING.plainDictionary)) {
    const isWide = out.type === "float64";
    const codes = isWide ? workspace.allocate(4 * count) : out.address;
    if (
      !wasm.decodeRuns(
        codes,
        count,
        start + 1,
        end,
        values[0],
        dictionary.size,
        isWide ? 0 : dictionary.address,
      )
    )
      throw new Error("a page ends too soon, or has a code that its dictionary lacks");
    if (isWide) wasm.gather64(out.address, dictionary.address, codes, count);
  } else throw new Error(`a page has the unexpected encoding ${encoding}`);
}

function checkPlainSize({ values }: StoredPage, count: number, column: WasmColumn): number {
  const bytes = count * bytesOfItem(column);
  if (bytes > values.length) throw new Error("a page has too few values");
  return bytes;
}
