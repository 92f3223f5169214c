import { invalidInput, listNames, warn } from "@duckomics/core";
import { checkPointIsDecimal } from "../count-table/ambiguities.js";
import { type NamedColumn, typed } from "../count-table/annotations.js";
import { isUnassigned, ValueParser } from "../count-table/cell-values.js";
import { openCountTable } from "../count-table/read.js";
import type { ImportOptions } from "../format.js";
import { ImportBudget } from "../shared/import-budget.js";
import { type FileKind, findColumns, fits, headerOf } from "./tools.js";

/** One file of a quantifier. */
export interface Sample {
  readonly file: string;
  readonly ids: readonly string[];
  /** For each assay, a value for each feature. */
  readonly values: readonly (readonly number[])[];
  /** The rows of reads that went to no feature, with a value for each assay. */
  readonly unassigned: ReadonlyMap<string, readonly number[]>;
  annotations(): NamedColumn[];
}

export async function readSample(file: string, kind: FileKind, options: ImportOptions): Promise<Sample> {
  const table = await openCountTable(file, options);
  const names = headerOf(table);
  if (!fits(table, kind)) {
    const problem = `it is named like a file of ${kind.tool}, but lacks its columns: ${listNames([kind.id, ...Object.values(kind.assays)])}.`;
    throw invalidInput(problem, { file });
  }
  const [id, ...columns] = findColumns(table, [kind.id, ...Object.values(kind.assays)]);
  const described = findColumns(table, kind.annotations).filter((i) => i >= 0);
  if (options.decimal === undefined) checkPointIsDecimal(table, { names, samples: [columns[0]] });

  const budget = await ImportBudget.of(file);
  const parser = new ValueParser(table, names, options);
  const ids: string[] = [];
  const values = columns.map((): number[] => []);
  const texts = described.map((): string[] => []);
  const unassigned = new Map<string, number[]>();
  for await (const records of table.records()) {
    for (const { cells, line } of records) {
      budget.reserveTexts(cells);
      // kallisto prints C's NaN for the TPM of a sample without reads.
      const row = columns.map((i) => (cells[i] === "-nan" ? Number.NaN : parser.parse(cells[i], line, i)));
      if (isUnassigned(cells[id])) {
        unassigned.set(cells[id], row);
        continue;
      }
      if (/^(grand )?totals?:?$/i.test(cells[id]))
        throw invalidInput(`${kind.tool} writes no row of totals.`, {
          file,
          line,
          remedy: "Remove the row.",
        });
      ids.push(cells[id]);
      for (let k = 0; k < row.length; k++) values[k].push(row[k]);
      for (let k = 0; k < described.length; k++) texts[k].push(cells[described[k]]);
    }
  }
  parser.finish();
  const missing = values.reduce((sum, column) => sum + column.filter(Number.isNaN).length, 0);
  if (missing > 0)
    warn(options, `${file}: ${missing} of its values are empty or NA. They are kept as missing.`);
  // As in tximport: RSEM gives 0 to a transcript that is shorter than the fragments, and lengths are divided by.
  if (kind.tool === "rsem" && kind.level === "transcript")
    values[2] = values[2].map((bases) => Math.max(1, bases));
  const annotations = (): NamedColumn[] => described.map((i, k) => [names[i], typed(texts[k])]);
  return { file, ids, values, unassigned, annotations };
}

/** A sample's values in the order of the first sample's features. */
export function alignValues({ file, ids, values }: Sample, first: Sample): Sample["values"] {
  if (ids.length === first.ids.length && ids.every((id, row) => id === first.ids[row])) return values;
  const positions = new Map(ids.map((id, row) => [id, row]));
  const known = new Set(first.ids);
  const unshared = [...ids.filter((id) => !known.has(id)), ...first.ids.filter((id) => !positions.has(id))];
  if (unshared.length === 0 && positions.size === ids.length && known.size === first.ids.length) {
    return values.map((column) => first.ids.map((id) => column[positions.get(id) as number]));
  }
  const cause = unshared.length > 0 ? `only one of them has ${listNames(unshared, 3)}` : "some names repeat";
  const remedy = "One of the files may be cut short, or was quantified against another transcriptome index.";
  throw invalidInput(`its features do not match those of ${first.file}: ${cause}.`, { file, remedy });
}
