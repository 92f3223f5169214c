import { stat } from "node:fs/promises";
import { DuckomicsError, fileError, invalid, invalidInput, listNames } from "../errors.js";
import { localCopy } from "../io/local-copy.js";
import { type RunOptions, warn } from "../progress.js";
import { formatBytes } from "../resources.js";
import { isCommentOrBlank } from "./comments.js";
import { readLines, type TextOptions } from "./read-lines.js";
import { filledWidth, RecordSplitter, type TextRecord } from "./record-splitter.js";
import { findLayout, type LayoutOptions, type TableLayout } from "./table-layout.js";

export interface TextTableOptions extends TextOptions, LayoutOptions {}

export interface RecordOptions extends RunOptions {
  /** Sees each line that starts a record. A line for which it returns true is neither split nor checked. */
  handled?: (line: string) => boolean;
  /** The same for a run of lines, each ending in LF. It returns their number, or 0 to see them one by one. */
  handledRun?: (run: string) => number;
}

/** A delimited file whose delimiter and header are known. */
export interface TextTable extends TableLayout {
  readonly file: string;
  /** Reads the rows below the header, in batches. Each has `width` cells; empty rows are left out. */
  records(options?: RecordOptions): AsyncGenerator<TextRecord[]>;
}

/** The layout is judged from the first rows: fewer where they are long, but always a header and two below it. */
const HEAD_SIZES = [
  { rows: 200, characters: 0 },
  { rows: 11, characters: 4 * 2 ** 20 },
  { rows: 3, characters: 16 * 2 ** 20 },
];
const MAX_PREAMBLE_LINES = 1_000_000;
const MAX_PREAMBLE_CHARACTERS = 16_000_000;

/**
 * Opens a CSV or TSV file, gzipped or not, as people save one: see docs/reference/table-files.md. The file is read
 * again for its records, so it cannot be a pipe. Cells are text; `NumberReader` reads the numbers among them.
 *
 * @example
 * const table = await openTextTable("samples.csv");
 * for await (const batch of table.records()) for (const { line, cells } of batch) console.log(line, cells);
 */
export async function openTextTable(input: string, options: TextTableOptions = {}): Promise<TextTable> {
  checkLayoutOptions(options);
  // The copy is not released, since the records may be read at any time.
  const { path: file } = await localCopy(input, options);
  await checkTableFile(file);
  const layout = findLayout(file, await readHead(file, options), options);
  if (layout.titles.length > 0) {
    const titles = layout.titles.map(({ cells }) => cells.join(" ").trim().slice(0, 60));
    const remedy =
      "If it is part of the table, set skip (import --skip) to the number of lines above the header.";
    warn(options, `${file}: skipped ${listNames(titles, 3)} as a title above the header. ${remedy}`);
  }
  return { ...layout, file, records: (overrides) => readRecords(file, layout, { ...options, ...overrides }) };
}

function checkLayoutOptions({ delimiter = [], skip = 0 }: LayoutOptions): void {
  const wrong = [delimiter].flat().find((choice) => !/^[^"\r\n]$/.test(choice));
  if (wrong !== undefined)
    throw invalid(`delimiter must be one character other than a quote, not ${JSON.stringify(wrong)}.`);
  if (!Number.isInteger(skip) || skip < 0)
    throw invalid(`skip must be a whole number from 0 up, not ${skip}.`);
}

/** Refuses a spreadsheet or a pipe, before any of it is read. */
export async function checkTableFile(file: string): Promise<void> {
  const found = await stat(file).catch((error) => Promise.reject(fileError(error, file)));
  const refuse = (problem: string, remedy: string): Error =>
    new DuckomicsError("UNSUPPORTED", problem, { file, remedy });
  // Plain .xls is left out: many pipelines give that name to tab-separated text.
  if (/\.(xls[xmb]|ods|numbers)$/i.test(file))
    throw refuse("it is a spreadsheet, and only text tables can be read.", "Save the sheet as CSV.");
  if (found.isFile() || found.isDirectory()) return;
  throw refuse("a table is read more than once, so it cannot come from a pipe.", "Save it to a file first.");
}

async function readHead(file: string, options: TextTableOptions): Promise<string[]> {
  const head: string[] = [];
  let rows = 0;
  let characters = 0;
  let preambleCharacters = 0;
  for await (const { lines } of readLines(file, { ...options, onProgress: undefined })) {
    for (const line of lines) {
      // Lines that the caller skips may be long, and only the first can matter, as `sep=`.
      const isSkipped = head.length < (options.skip ?? 0);
      const kept = isSkipped && head.length > 0 ? "" : line;
      head.push(kept);
      if (!isSkipped && (rows > 0 || !isCommentOrBlank(line))) {
        rows++;
        characters += line.length;
        if (HEAD_SIZES.some((size) => rows >= size.rows && characters >= size.characters)) return head;
        continue;
      }
      preambleCharacters += kept.length;
      if (head.length > MAX_PREAMBLE_LINES || preambleCharacters > MAX_PREAMBLE_CHARACTERS) {
        const problem = `no table starts in its first million lines or ${formatBytes(MAX_PREAMBLE_CHARACTERS)}.`;
        throw new DuckomicsError("LIMIT_EXCEEDED", problem, { file });
      }
    }
  }
  return head;
}

async function* readRecords(
  file: string,
  layout: TableLayout,
  options: TextTableOptions & RecordOptions,
): AsyncGenerator<TextRecord[]> {
  const { width, bodyLine } = layout;
  const splitter = new RecordSplitter(file, layout.delimiter, options.quote ?? true);
  const { handledRun } = options;
  const passOver =
    handledRun && ((run: string, line: number) => (line < bodyLine || splitter.isOpen ? 0 : handledRun(run)));
  for await (const { firstLine, lines } of readLines(file, { ...options, passOver })) {
    const records: TextRecord[] = [];
    for (let i = Math.max(0, bodyLine - firstLine); i < lines.length; i++) {
      if (!splitter.isOpen && options.handled?.(lines[i])) continue;
      const record = splitter.push(lines[i], firstLine + i);
      const filled = record ? filledWidth(record.cells) : 0;
      // In a table of one column, pandas writes a missing value as "", so that it is not a blank line.
      if (!record || (filled === 0 && !(width === 1 && lines[i] === '""'))) continue;
      if (record.cells.length < width || filled > width) throw raggedRow(file, record, layout);
      if (record.cells.length > width) record.cells.length = width;
      records.push(record);
    }
    if (records.length > 0) yield records;
  }
  splitter.end();
}

function raggedRow(file: string, { line, cells }: TextRecord, layout: TableLayout): DuckomicsError {
  const count = cells.length < layout.width ? cells.length : filledWidth(cells);
  const model = layout.header ? `the header on line ${layout.bodyLine - 1}` : `line ${layout.bodyLine}`;
  const problem = `it has ${count} ${count === 1 ? "cell" : "cells"}, and ${model} has ${layout.width}.`;
  const remedy = `Correct the row, or set delimiter (now ${JSON.stringify(layout.delimiter)}) or skip, the number of lines above the table (import --delimiter, --skip).`;
  return invalidInput(problem, { file, line, remedy });
}
