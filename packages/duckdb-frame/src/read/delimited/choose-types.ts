// Decides each column's type from the kinds of cell in it. What cannot be typed for certain stays text.

import { invalidInput } from "@duckomics/core";
import type { DecimalMark, TextTable } from "@duckomics/core/text";
import { type DataType, isNumeric } from "../../engine/index.js";
import { STRING } from "../../plan/types.js";
import { type CellKind, kindOf } from "./cell-kinds.js";
import type { CellAt, ColumnProfile } from "./profile-table.js";

export interface ColumnPlan {
  readonly type: DataType;
  /** Set where the numbers need rewriting before they are cast. */
  readonly mark?: DecimalMark;
  /** Why a column that was probably not meant as text is text. */
  readonly textWarning?: CellAt & { readonly cause: string };
}

interface Context {
  readonly table: TextTable;
  readonly names: readonly string[];
  readonly declared: readonly (DataType | undefined)[];
  readonly decimal?: DecimalMark;
}

const INTEGERS: readonly CellKind[] = ["int32", "safeInteger", "int64"];
const UNMARKED: readonly CellKind[] = ["int32", "safeInteger", "float", "unsureFloat"];
const MARKED: Record<DecimalMark, readonly CellKind[]> = {
  ".": ["point", "unsurePoint"],
  ",": ["comma", "unsureComma"],
};
/** Understood only where the caller named the decimal mark. */
const GROUPED: Record<DecimalMark, readonly CellKind[]> = {
  ".": ["groupedPoint", "unsureComma"],
  ",": ["groupedComma", "unsurePoint"],
};
const UNIFORM: Partial<Record<CellKind, DataType>> = {
  boolean: { kind: "boolean" },
  date: { kind: "date" },
  timestamp: { kind: "timestamp", unit: "us" },
  zonedTimestamp: { kind: "timestamp", unit: "us", zoned: true },
};

const MARKS = 'numbers with a comma or with marks between thousands; set decimal to "." or "," to read them';
const CAUSES: Partial<Record<CellKind, string>> = {
  inexact: "numbers that no 64-bit type holds exactly",
  groupedPoint: MARKS,
  unsurePoint: MARKS,
  groupedComma: MARKS,
  comma: MARKS,
  unsureComma: MARKS,
  oddNumber: "values that are not written as plain numbers",
  localDate: "dates that are not written as 2024-01-31",
};
const STRAY = "numbers and other text; list any markers of missing values in missing";

function holdsOnly(column: ColumnProfile, kinds: readonly CellKind[]): boolean {
  return [...column.keys()].every((kind) => kinds.includes(kind));
}

export function chooseTypes(columns: readonly ColumnProfile[], context: Context): ColumnPlan[] {
  const { table, names, declared, decimal } = context;
  const shows = (mark: DecimalMark, column: ColumnProfile): boolean =>
    column.has(MARKED[mark][0]) && holdsOnly(column, [...UNMARKED, ...MARKED[mark], ...GROUPED[mark]]);
  const marksIn = (some: readonly ColumnProfile[]): DecimalMark[] =>
    ([".", ","] as const).filter((mark) => some.some((column) => shows(mark, column)));
  const fileMarks = marksIn(columns.filter((_, i) => declared[i]?.kind !== "string"));
  const showsOnlyCommas = fileMarks.length === 1 && fileMarks[0] === ",";

  const badCell = (i: number, { cell, line }: CellAt, problem: string, remedy: string): Error =>
    invalidInput(`${JSON.stringify(cell)} ${problem}`, { file: table.file, line, column: names[i], remedy });

  /** Unless the delimiter is a semicolon, `10,5` is as likely a pair of values as a decimal. */
  const markOf = (column: ColumnProfile, i: number): DecimalMark => {
    if (decimal) return decimal;
    const unsure = column.get("unsurePoint") ?? column.get("unsureComma");
    const isUnsure = unsure && holdsOnly(column, [...UNMARKED, "unsurePoint", "unsureComma"]);
    // Beside a column of `0,5`, though, `12.000` may be twelve thousand.
    if (table.delimiter !== ";") return isUnsure && !column.has("unsureComma") && showsOnlyCommas ? "," : ".";
    const [own] = marksIn([column]);
    if (own || fileMarks.length === 1) return own ?? fileMarks[0];
    if (!isUnsure) return ".";
    const problem = "is ambiguous: its point or comma may be a decimal mark or separate thousands.";
    throw badCell(i, unsure, problem, 'Set decimal to "." or ",", or give the column the type "string".');
  };

  return columns.map((column, i): ColumnPlan => {
    const type = declared[i];
    if (type && !isNumeric(type)) return { type };
    const mark = markOf(column, i);
    const marked = [...MARKED[mark], ...(decimal ? GROUPED[mark] : [])];
    const rewrite = [...MARKED[","], ...GROUPED[mark]].some((kind) => column.has(kind)) ? mark : undefined;
    if (type) {
      const allowed: CellKind[] = [...UNMARKED, ...marked, "int64", "zeroPadded", "inexact"];
      const [, mismatch] = [...column].find(([kind]) => !allowed.includes(kind)) ?? [];
      if (!mismatch) return { type, mark: rewrite };
      throw badCell(
        i,
        mismatch,
        "is not a number.",
        "Correct the value, add it to the option missing if it marks a missing value, or set decimal.",
      );
    }
    if (column.size === 0) return { type: STRING };
    const uniform = column.size === 1 ? UNIFORM[[...column.keys()][0]] : undefined;
    if (uniform) return { type: uniform };
    if (holdsOnly(column, INTEGERS))
      return { type: { kind: holdsOnly(column, ["int32"]) ? "int32" : "int64" } };
    const hasFraction = column.has("float") || marked.some((kind) => column.has(kind));
    if (hasFraction && holdsOnly(column, [...UNMARKED, ...marked]))
      return { type: { kind: "float64" }, mark: rewrite };
    return { type: STRING, textWarning: whyText(column, i, table, marked) };
  });
}

/** There is no warning for ordinary text, such as chromosomes `1` to `X` or ids `007` to `113`. */
function whyText(
  column: ColumnProfile,
  i: number,
  table: TextTable,
  marked: readonly CellKind[],
): ColumnPlan["textWarning"] {
  const text = column.get("text");
  const hasFraction = marked.some((kind) => column.has(kind));
  if (text) {
    const words = table.sample.filter(({ cells }) => kindOf(cells[i]) === "text").length;
    const isRare = words * 2 < table.sample.length;
    const isUnit = words === 1 && text.line === table.sample[0].line && column.has("int32");
    return isRare && (hasFraction || isUnit) ? { ...text, cause: STRAY } : undefined;
  }
  for (const [kind, example] of column) {
    const cause = marked.includes(kind) ? undefined : CAUSES[kind];
    if (cause) return { ...example, cause };
  }
  const long = hasFraction ? column.get("int64") : undefined;
  if (long) return { ...long, cause: CAUSES.inexact as string };
  const unsure = column.has("int32") ? column.get("unsureFloat") : undefined;
  if (unsure) return { ...unsure, cause: "values that may be names or numbers; set types to say which" };
  if (!hasFraction) return undefined;
  const [, other] = [...column].find(([kind]) => ![...UNMARKED, ...marked].includes(kind)) ?? [];
  return other && { ...other, cause: STRAY };
}
