// Reads the table in which someone has typed a name for each cluster.

import { invalidInput, listNames, type RunOptions, runOptions } from "@duckomics/core";
import { looksNumeric, openTextTable, type TextTable } from "@duckomics/core/text";

const NAME_HEADER = /^(cell.?types?|(cluster.?)?(labels?|names?|annotations?)|types?|identity)$/i;
/** What R, pandas and a spreadsheet's failed look-up write for no name. */
const NO_NAME = /^(NA|#?N\/A|NaN|)$/i;

export interface NameRow {
  readonly cluster: string;
  readonly name: string | null;
  readonly line?: number;
}

export interface NamesTable {
  readonly file?: string;
  /** The column of the cells that the rows name. */
  readonly by: string;
  readonly rows: readonly NameRow[];
}

/** A cluster's number in one spelling: "Cluster 03" and "3.0" are "3". Other text stays as it is. */
export function plainCluster(text: string): string {
  const number = /^(?:cluster[ _]?)?(\d{1,15})(?:[.,]0+)?$/i.exec(text)?.[1];
  return number === undefined ? text : String(Number(number));
}

export function tidy(text: string): string {
  return text.normalize().replace(/\s+/g, " ").trim();
}

/** `columns` are those of the cells. `clusters` are the values of the column `by`, which tell a first row from a header. */
export async function readNamesTable(
  file: string,
  cells: { by: string; isChosen: boolean; columns: readonly string[]; clusters: readonly string[] },
  options: RunOptions & { encoding?: string },
): Promise<NamesTable> {
  const known = new Set(cells.clusters.map(tidy));
  const isHeader = ([first = ""]: readonly string[]): boolean =>
    !known.has(tidy(first)) && !looksNumeric(plainCluster(tidy(first)));
  const table = await openTextTable(file, {
    ...runOptions(options),
    encoding: options.encoding,
    header: isHeader,
  });
  if (table.width < 2) {
    const remedy = 'Write a row for each cluster, such as "1,T cells".';
    const problem =
      table.width === 0 ? "it has no rows." : "it needs a column of clusters and a column of names.";
    throw invalidInput(problem, { file, remedy });
  }
  const header = (table.header ?? []).map(tidy);
  const find = (name: string): number =>
    header.findIndex((cell) => [name.toLowerCase(), `${name.toLowerCase()}s`].includes(cell.toLowerCase()));
  // A table headed "leiden" is about that column, and not about `cluster`.
  const first = Math.max(
    0,
    header.findIndex((cell, i) => cell !== "" && i < header.length - 1),
  );
  const keyAt = find(cells.by) < 0 ? first : find(cells.by);
  const isOther = !cells.isChosen && find(cells.by) < 0 && cells.columns.includes(header[keyAt]);
  const nameAt = nameColumn(table, header, keyAt);
  const rows: NameRow[] = [];
  for await (const records of table.records()) {
    for (const { line, cells: row } of records) {
      const name = tidy(row[nameAt]);
      rows.push({ cluster: tidy(row[keyAt]), name: NO_NAME.test(name) ? null : name, line });
    }
  }
  return { file, by: isOther ? header[keyAt] : cells.by, rows };
}

/** People keep notes and marker genes beside the names, and R and pandas add a column of row numbers. */
function nameColumn({ file, width }: TextTable, header: readonly string[], keyAt: number): number {
  if (width === 2) return 1 - keyAt;
  const others = [...header.keys()].filter((i) => i !== keyAt && header[i] !== "");
  const named = others.length === 1 ? others : others.filter((i) => NAME_HEADER.test(header[i]));
  const exact = named.filter((i) => /^cell.?type$/i.test(header[i]));
  if (named.length === 1 || exact.length === 1) return exact[0] ?? named[0];
  const columns =
    header.length > 0 ? `its columns ${listNames(others.map((i) => header[i]))}` : `its ${width} columns`;
  throw invalidInput(`it is not clear which of ${columns} has the names.`, {
    file,
    remedy: 'Give the column of names the header "cell_type". Put a name that has a comma in quotes.',
  });
}
