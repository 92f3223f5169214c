// Checks for first rows that are valid as text, but ambiguous as counts.
import { invalidInput } from "@duckomics/core";
import { DECIMAL_REMEDY, type TextTable } from "@duckomics/core/text";
import type { ColumnRoles } from "./column-roles.js";

/** Whether two names differ only in their numbers, as `ENSG01` and `ENSG02` do. */
export function haveSameForm(a: string, b: string): boolean {
  return /\d/.test(a) && a.replace(/\d+/g, "0") === b.replace(/\d+/g, "0");
}

/** In a file without a header, a first row with a mistyped count would be taken for the header, and its feature would be lost. */
export function checkHeaderIsNoFeature({ file, header, sample, bodyLine }: TextTable): void {
  if (!header || sample.length === 0 || !haveSameForm(header[0], sample[0].cells[0])) return;
  const problem = `${JSON.stringify(header[0])} is named like the features below it, but its row does not end in a number.`;
  const remedy =
    "Correct the row, or say with header (--header or --no-header) whether it names the samples.";
  throw invalidInput(problem, { file, line: bodyLine - 1, remedy });
}

/**
 * Refuses counts such as `17` and `1.200` together. A program that pads decimals with zeros pads whole numbers too,
 * so the point may be a spreadsheet's mark between thousands.
 */
export function checkPointIsDecimal(
  { file, sample }: TextTable,
  { samples, names }: Pick<ColumnRoles, "samples" | "names">,
): void {
  let hasWhole = false;
  let padded: { cell: string; line: number; column: string } | undefined;
  for (const { line, cells } of sample) {
    for (const i of samples) {
      const cell = cells[i];
      if (/^\d{1,3}$/.test(cell)) hasWhole ||= cell !== "0";
      else if (/^[1-9]\d{0,2}\.\d\d0$/.test(cell)) padded ??= { cell, line, column: names[i] };
      else if (/\d/.test(cell) && !/^[1-9]\d{0,2}\.\d{3}$/.test(cell)) return;
    }
  }
  if (!hasWhole || !padded) return;
  const problem = `${JSON.stringify(padded.cell)} is ambiguous among whole numbers: its "." may be a decimal mark or separate thousands.`;
  throw invalidInput(problem, { ...padded, file, remedy: DECIMAL_REMEDY });
}
