// Finds the delimiter and the header from the first lines of a file.
import { type DuckomicsError, invalidInput } from "../errors.js";
import { hasShapeOfRow, isCommentOrBlank, isQuotedAsText, mayBeComment, mayBeSentence } from "./comments.js";
import { looksNumeric } from "./number-reader.js";
import { filledWidth, RecordSplitter, type TextRecord } from "./record-splitter.js";

export interface LayoutOptions {
  /** One character, or several to choose from. By default tab, semicolon or comma. */
  delimiter?: string | readonly string[];
  /** Whether the table's first row names the columns (the default), or a test of that row. */
  header?: boolean | ((cells: readonly string[]) => boolean);
  /** The exact number of lines above the table. With it, no title or `#` line is looked for. */
  skip?: number;
  /** With `false`, a double quote is an ordinary character. */
  quote?: boolean;
}

export interface TableLayout {
  readonly delimiter: string;
  /** The cells in each record, without trailing empty columns. */
  readonly width: number;
  /** With `width` names. A header that leaves out the column of row names, as R's does, gains an empty one. */
  readonly header?: readonly string[];
  /** The line above which there is no data. */
  readonly bodyLine: number;
  /** The rows above the table that were taken for a title. */
  readonly titles: readonly TextRecord[];
  /** The first records, for a look at the data before it is read. */
  readonly sample: readonly TextRecord[];
}

/** In order of preference: where two fit equally, the later is the likelier to be part of the values. */
const DELIMITERS = ["\t", ";", ","];

export function findLayout(file: string, lines: readonly string[], options: LayoutOptions): TableLayout {
  const { skip, header: wantsHeader = true, quote = true } = options;
  const declared = /^"?sep=(.)"?[\s,;]*$/i.exec(lines[0] ?? "")?.[1];
  const top = skip ?? (declared ? 1 : 0);
  let start = top;
  while (skip === undefined && start < lines.length && isCommentOrBlank(lines[start])) start++;

  const split = (delimiter: string, from = start, to = lines.length): TextRecord[] =>
    splitLeniently(new RecordSplitter(file, delimiter, quote), lines, from, to);
  const given = typeof options.delimiter === "string" ? options.delimiter : declared;
  const choices = given === undefined ? [...(options.delimiter ?? DELIMITERS)] : [given];
  if (start > top && quote && lines[top].startsWith('"#')) {
    const fromTop = (delimiter: string): TextRecord[] => split(delimiter, top);
    const all = fromTop(chooseDelimiter(choices, fromTop));
    if (isQuotedAsText(all, lines[start] ?? "")) start = top;
    else if (all.length > 0 && commonest(all, (cells) => cells.length) === 1)
      throw mayBeComment(file, top, start);
  }
  const delimiter = chooseDelimiter(choices, split);
  const rows = split(delimiter);
  if (rows.length === 0) {
    // Either there is no table, or its first row has an error, which a strict reading reports.
    const splitter = new RecordSplitter(file, delimiter, quote);
    for (let i = start; i < lines.length; i++) splitter.push(lines[i], i + 1);
    splitter.end();
    return { delimiter, width: 0, bodyLine: lines.length + 1, titles: [], sample: [] };
  }
  const layout = (
    header: TextRecord | undefined,
    body: TextRecord[],
    titles: TextRecord[] = [],
  ): TableLayout => {
    const { line, cells } = header ?? body[0];
    const used = body.reduce((max, row) => Math.max(max, filledWidth(row.cells)), filledWidth(cells));
    const width = Math.min(cells.length, used);
    const bodyLine = line + (header ? cells.join("").split("\n").length : 0);
    const sample = body.map((row) => ({ ...row, cells: row.cells.slice(0, width) }));
    return { delimiter, width, header: header?.cells.slice(0, width), bodyLine, titles, sample };
  };

  // Of the # lines of the table's width directly above it, the first that could be its header.
  let shaped: TextRecord | undefined;
  for (let i = start - 1; i >= top; i--) {
    const [comment] = split(delimiter, i, i + 1);
    if (comment?.cells.length !== rows[0].cells.length) break;
    if (hasShapeOfRow(comment, lines[i], rows[0], delimiter)) shaped = comment;
  }
  if (shaped) {
    const isLast = shaped.line === start;
    const isSure = !mayBeSentence(shaped, lines[start - 1]) || rows[0].cells.some(looksNumeric);
    if (isLast && wantsHeader !== false && isSure) return layout(shaped, rows);
    throw mayBeComment(file, shaped.line - 1, start);
  }
  if (wantsHeader === false) return layout(undefined, rows);

  const titles = skip === undefined ? rows.slice(0, countTitles(rows)) : [];
  const [first, ...body] = rows.slice(titles.length);
  if (lacksRowNameCell(file, first, body, lines, given ? undefined : delimiter)) {
    return layout({ line: first.line, cells: ["", ...first.cells] }, body, titles);
  }
  const isHeader = wantsHeader === true || wantsHeader(first.cells.slice(0, filledWidth(first.cells)));
  return isHeader ? layout(first, body, titles) : layout(undefined, [first, ...body], titles);
}

/** The rows that are not empty. An error is ignored here, and reported when the body is read. */
function splitLeniently(
  splitter: RecordSplitter,
  lines: readonly string[],
  from: number,
  to: number,
): TextRecord[] {
  const rows: TextRecord[] = [];
  for (let i = from; i < to; i++) {
    try {
      const row = splitter.push(lines[i], i + 1);
      if (row && filledWidth(row.cells) > 0) rows.push(row);
    } catch (error) {
      if ((error as DuckomicsError).code !== "INVALID_INPUT") throw error;
      break;
    }
  }
  return rows;
}

/** The commonest value in the later half of the rows, which is clear of any title. The larger wins a tie. */
function commonest(rows: readonly TextRecord[], measure: (cells: string[]) => number): number {
  const counts = new Map<number, number>();
  for (const { cells } of rows.slice(rows.length >> 1)) {
    counts.set(measure(cells), (counts.get(measure(cells)) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}

/** The one that gives the most rows of one width. A table of one column gets one that splits nothing. */
function chooseDelimiter(choices: readonly string[], split: (delimiter: string) => TextRecord[]): string {
  const scores = choices.map((delimiter) => {
    const rows = split(delimiter);
    const width = commonest(rows, (cells) => cells.length);
    const first = rows[0]?.cells.length ?? 0;
    if (width < 2)
      return first > 1 ? 0.5 : rows.length === 0 || rows.some((row) => row.cells.length > 1) ? -1 : 0;
    // Spaces are so common inside cells that they only count where nothing else splits the rows.
    if (delimiter === " ") return 0.25;
    const shortHeader = first > 1 && first === width - 1 ? 1 : 0;
    return rows.filter((row) => row.cells.length === width).length + shortHeader;
  });
  return choices[scores.indexOf(Math.max(...scores))];
}

/** How many of the first rows are a title or details of an export. */
function countTitles(rows: readonly TextRecord[]): number {
  const width = commonest(rows, filledWidth);
  const count = rows.findIndex(({ cells }) => filledWidth(cells) > Math.min(2, width - 1));
  if (count <= 0) return 0;
  const above = rows.slice(0, count);
  const isSetApart = rows[count].line > above[count - 1].line + 1;
  if (isSetApart && !rows[count].cells.every(looksNumeric)) return count;
  // Directly above a row with numbers stands a header that names too few columns, and titles above that.
  const isLabel = ({ cells }: TextRecord): boolean => filledWidth(cells) === 1 || cells[0].endsWith(":");
  const mayBeHeader = !above.every(isLabel) || (width < 3 && rows[count].cells.some(looksNumeric));
  const titles = mayBeHeader || looksLikeData(rows[count]) ? above.slice(0, -1) : above;
  return titles.every(isLabel) ? titles.length : 0;
}

function looksLikeData({ cells }: TextRecord): boolean {
  return cells[0] !== "" && cells.slice(1, filledWidth(cells)).every(looksNumeric);
}

/** Whether every row has one cell more than the header, and starts with a name of its own. */
function lacksRowNameCell(
  file: string,
  header: TextRecord,
  body: readonly TextRecord[],
  lines: readonly string[],
  guessedDelimiter: string | undefined,
): boolean {
  const width = header.cells.length + 1;
  if (body.length === 0 || body.some(({ cells }) => cells.length !== width)) return false;
  if (body.every(({ cells }) => cells[width - 1] === "")) return false;
  const texts = body.map(({ line }) => lines[line - 1]);
  if (guessedDelimiter === "," && texts.every((text) => /^[-+]?\d+,/.test(text))) {
    throw invalidInput(
      "this row has one cell more than the header: a comma may be a decimal mark, and not a separator.",
      {
        file,
        line: body[0].line,
        remedy: 'Name every column or, for one column of decimals, set delimiter: ";" and decimal: ",".',
      },
    );
  }
  return new Set(body.map(({ cells }) => cells[0])).size > body.length >> 1;
}
