// The samples of a .fam, .psam or .sample file.
import { invalidInput, limitExceeded, listNames } from "@duckomics/core";
import { sexCode } from "@duckomics/core/genotypes";
import type { TextOptions, TextRecord } from "@duckomics/core/text";
import { MAX_SAMPLES } from "../vcf/limits.js";
import { readCompanion, splitWords } from "./word-lines.js";

export interface SampleColumn {
  readonly name: string;
  /** Unless it is text whatever it looks like, its type is for the caller to infer. */
  readonly isText: boolean;
  /** Empty where missing. */
  readonly cells: readonly string[];
}

export interface SampleList {
  readonly file: string;
  readonly names: readonly string[];
  /** 1 for a male, 2 for a female and 0 if it is unknown. */
  readonly sex: Uint8Array;
  readonly columns: readonly SampleColumn[];
  /** The line of each sample. */
  readonly lines: readonly number[];
}

const ID_COLUMNS = ["FID", "IID", "SID"];
const PARENT_COLUMNS = ["PAT", "MAT"];

export async function readWordRows(file: string, options: TextOptions): Promise<TextRecord[]> {
  const rows: TextRecord[] = [];
  for await (const { firstLine, lines } of readCompanion(file, { ...options, onProgress: undefined })) {
    for (const [i, text] of lines.entries()) {
      const cells = splitWords(text);
      if (cells.length > 0) rows.push({ line: firstLine + i, cells });
    }
    if (rows.length > MAX_SAMPLES) throw limitExceeded("it has", MAX_SAMPLES, "samples", { file });
  }
  return rows;
}

/** `header` has PLINK 2's names for the columns, and an empty one for each that is to be left out. */
export function sampleList(
  file: string,
  header: readonly string[],
  rows: readonly TextRecord[],
  categories: readonly string[] = [],
): SampleList {
  if (rows.length === 0) throw invalidInput("it lists no samples.", { file });
  const ragged = rows.find(({ cells }) => cells.length !== header.length);
  if (ragged) {
    throw invalidInput(`it has ${ragged.cells.length} cells, and ${header.length} are expected.`, {
      file,
      line: ragged.line,
      remedy: "Spaces separate the columns, so a sample's name cannot contain one.",
    });
  }
  const repeated = header.find((name, i) => name !== "" && header.indexOf(name) < i);
  if (repeated) throw invalidInput(`it has two columns named ${JSON.stringify(repeated)}.`, { file });
  const cellsOf = (name: string): string[] => {
    const i = header.indexOf(name);
    return i < 0 ? [] : rows.map(({ cells }) => cells[i]);
  };
  const ids = ID_COLUMNS.map(cellsOf).filter((cells) => cells.length > 0);
  const individuals = cellsOf("IID");
  // An IID need only be unique within its family.
  const isUnique = new Set(individuals).size === rows.length;
  const names = isUnique ? individuals : rows.map((_, row) => ids.map((cells) => cells[row]).join("_"));
  checkDistinct(file, names);

  const columns = header.flatMap((name): SampleColumn[] => {
    if (name === "" || name === "SEX" || (name === "IID" && isUnique)) return [];
    if (![...ID_COLUMNS, ...PARENT_COLUMNS].includes(name))
      return [{ name, isText: categories.includes(name), cells: cellsOf(name) }];
    const cells = cellsOf(name).map((cell) => (cell === "0" ? "" : cell));
    return cells.some(Boolean) ? [{ name, isText: true, cells }] : [];
  });
  const sex = new Uint8Array(rows.length);
  sex.set(cellsOf("SEX").map(sexCode));
  return { file, names, sex, columns, lines: rows.map(({ line }) => line) };
}

export function checkDistinct(file: string, names: readonly string[]): void {
  const seen = new Set<string>();
  const repeated = names.filter((name) => seen.size === seen.add(name).size);
  if (repeated.length === 0) return;
  throw invalidInput(`it has more than one sample named ${listNames([...new Set(repeated)], 4)}.`, {
    file,
    remedy: "Give each sample a unique id.",
  });
}
