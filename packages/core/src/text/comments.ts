// Tells comments above a table from a header or rows that happen to start with #.
import { type DuckomicsError, invalidInput } from "../errors.js";
import { filledWidth, type TextRecord } from "./record-splitter.js";

/** A blank line, or one that starts with `#`, which a spreadsheet may have put in quotes. */
export function isCommentOrBlank(line: string): boolean {
  return /^(\s*$|"?#)/.test(line);
}

/**
 * Whether the quotes around a leading `#` mark the first row as part of the table, as `writeCSV` means them to.
 * A spreadsheet quotes a comment only for the delimiters or quotes in it, or when it quotes all text.
 */
export function isQuotedAsText(rows: readonly TextRecord[], firstPlainLine: string): boolean {
  if (rows.length === 0) return false;
  const { cells } = rows[0];
  if (filledWidth(cells) < cells.length || rows.some((row) => row.cells.length !== cells.length))
    return false;
  const quotesAllText = /^"\w+"/.test(firstPlainLine);
  if (cells.length === 1) return !quotesAllText && !/[",;\t]/.test(cells[0]);
  const isProse = /^#[#\s]/.test(cells[0]) && (quotesAllText || cells.some((cell) => cell.startsWith(" ")));
  return !isProse;
}

/** Whether a `#` line splits as the table does, like `#chr start end`, and is not prose. */
export function hasShapeOfRow(
  comment: TextRecord,
  text: string,
  next: TextRecord,
  delimiter: string,
): boolean {
  // Any line has the shape of one column, so only a short name directly after the # counts.
  if (next.cells.length === 1) return /^#[\p{L}\d_][\p{L}\d_.-]*( [\p{L}\d_.-]+){0,2}$/u.test(text.trimEnd());
  const width = filledWidth(comment.cells);
  if (width < 2 || width < filledWidth(next.cells)) return false;
  return !/^"?##/.test(text) && !(/^"?#\s/.test(text) && text.includes(`${delimiter} `));
}

/** Whether a line with the shape of a row also reads as a comment, as `# id,name` and `#sample id` do. */
export function mayBeSentence(comment: TextRecord, text: string): boolean {
  return comment.cells.length === 1 ? comment.cells[0].includes(" ") : /^"?#\s/.test(text);
}

/** For the lines from the 0-based `from` up to `to`. */
export function mayBeComment(file: string, from: number, to: number): DuckomicsError {
  const remedy = `Set skip to ${to} to leave the line out, or to ${from} to read it (import --skip).`;
  return invalidInput("it starts with #, and may be a comment or part of the table.", {
    file,
    line: from + 1,
    remedy,
  });
}
