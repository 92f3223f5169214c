import { writeFile } from "node:fs/promises";
import {
  asStage,
  DuckomicsError,
  fileError,
  invalidInput,
  listNames,
  type RunOptions,
  warn,
} from "@duckomics/core";
import {
  checkDecimalMark,
  looksNumeric,
  MISSING_MARKERS,
  openTextTable,
  type TextTable,
} from "@duckomics/core/text";
import { makeUnique, type Relation, type Session } from "../../engine/index.js";
import { EarlyStart } from "../early-start.js";
import { declaredTypes, type ReadFrameOptions } from "../options.js";
import { asInputError, MAX_PARQUET_COLUMNS, unlessUnreadable } from "../snapshot.js";
import { type ColumnPlan, chooseTypes } from "./choose-types.js";
import { convertCells, type TextColumn } from "./convert-cells.js";
import { profileTable, type TableProfile } from "./profile-table.js";
import { withoutTotals } from "./totals-row.js";

/** DuckDB needs tens of kilobytes for each. A column for every gene fits. */
const MAX_COLUMNS = 100_000;

/** One pass checks the file and decides the types. In another, which mostly runs beside it, DuckDB converts the cells. */
export async function readDelimited(
  file: string,
  session: Session,
  options: ReadFrameOptions,
): Promise<Relation> {
  checkDecimalMark(options.decimal);
  const delimiter = options.delimiter ?? (options.format === "tsv" ? "\t" : undefined);
  const open = (header: boolean): Promise<TextTable> =>
    openTextTable(file, { ...options, delimiter, header });
  let table = await open((options.header ?? true) === true);
  if (options.header === undefined && table.header && isRowOfValues(table.header)) table = await open(false);
  if (table.width === 0) throw invalidInput("it is empty: it has no header and no rows.", { file });
  if (table.width > MAX_COLUMNS) {
    const problem = `it has ${table.width} columns, and a frame from text can have ${MAX_COLUMNS}.`;
    throw new DuckomicsError("LIMIT_EXCEEDED", problem, {
      file,
      remedy: "If it is a count matrix, read it with importExperiment (duckomics import).",
    });
  }
  const names = columnNames(table, options);
  const declared = declaredTypes(file, names, options.types);
  const markers = options.missing ?? MISSING_MARKERS;
  const context = { table, names, declared, decimal: options.decimal };
  const columnsFor = (profile: TableProfile, plans = chooseTypes(profile.columns, context)): TextColumn[] =>
    plans.map((plan, i) => {
      const isDeclared = declared[i] !== undefined;
      const missing = options.missing ?? defaultMarkers(plan, isDeclared, profile, i);
      return { name: names[i], type: plan.type, mark: plan.mark, isDeclared, missing };
    });
  const isReadInPlace = (profile: TableProfile): boolean => profile.plain && options.encoding === undefined;
  const converting = asStage(options, `Reading ${file}`, 0.5, 1);
  const layout = { delimiter: table.delimiter, quote: options.quote ?? true, skip: table.bodyLine - 1 };

  await using early = new EarlyStart(converting, (columns: TextColumn[], run) =>
    convertCells(file, columns, layout, session, run),
  );
  const onSettled = (soFar: TableProfile): void => {
    if (isReadInPlace(soFar) && names.length <= MAX_PARQUET_COLUMNS) early.guess(() => columnsFor(soFar));
  };
  const profiling = asStage(options, `Reading ${file}`, 0, 0.5);
  const profile = await profileTable(table, { ...profiling, markers, onSettled });
  const plans = chooseTypes(profile.columns, context);
  warnOfTextColumns(file, names, plans, options);
  const finish = async (rows: Relation): Promise<Relation> =>
    options.keepTotals ? rows : withoutTotals(rows, { file, lastLine: profile.lastLine, session }, options);

  const columns = columnsFor(profile, plans);
  const { rowCount } = profile;
  if (isReadInPlace(profile)) {
    // DuckDB refuses mixed line ends and UTF-16, and a quote in a title can make it skip too far.
    const direct = await early
      .resultFor(columns)
      .then((rows) => rows ?? convertCells(file, columns, { ...layout, rowCount }, session, converting))
      .catch(unlessUnreadable);
    if (direct?.rowCount === rowCount) return finish(direct);
  }
  await early.stop();
  await using execution = session.begin();
  const copy = execution.tempPath(".csv");
  try {
    const lineBytes = await writePlainCopy(table, copy, converting);
    const copied = { delimiter: ",", quote: true, skip: 1, lineBytes, rowCount, keepsEmptyRows: true };
    return await finish(await convertCells(copy, columns, copied, session, converting));
  } catch (error) {
    throw asInputError(fileError(error, copy), file);
  }
}

/** Numbers can name columns only as years, times and pandas' positions do: whole, and rising. */
function isRowOfValues(cells: readonly string[]): boolean {
  const isRising = cells.every(
    (cell, i) => /^\d+$/.test(cell) && (i === 0 || Number(cell) > Number(cells[i - 1])),
  );
  return cells.every(looksNumeric) && !(isRising && (cells.length > 1 || cells[0] === "0"));
}

function columnNames(table: TextTable, options: ReadFrameOptions): string[] {
  const { file, width } = table;
  const given =
    typeof options.header === "object" ? options.header : (table.header ?? Array<string>(width).fill(""));
  if (given.length !== width) {
    const problem = `it has ${width} columns, and header names ${given.length}.`;
    throw new DuckomicsError("INVALID_ARGUMENT", problem, { file });
  }
  if (options.header === undefined && given.every(looksNumeric)) {
    warn(
      options,
      `${file}: its first row is all numbers, and is read as the header. If it is data, set header: false.`,
    );
  }
  const named = given.map((name, i) => name || `column${i + 1}`);
  const names = makeUnique(named);
  const renamed = names.filter((name, i) => name !== named[i]);
  if (renamed.length > 0) warn(options, `${file}: repeated column names became ${listNames(renamed)}.`);
  return names;
}

function warnOfTextColumns(
  file: string,
  names: readonly string[],
  plans: readonly ColumnPlan[],
  options: RunOptions,
): void {
  for (const cause of new Set(plans.flatMap((plan) => plan.textWarning?.cause ?? []))) {
    const columns = names.filter((_, i) => plans[i].textWarning?.cause === cause);
    const first = plans[names.indexOf(columns[0])].textWarning;
    const example = `${JSON.stringify(first?.cell)} on line ${first?.line}`;
    warn(options, `${file}: kept ${listNames(columns)} as text because of ${example}: ${cause}.`);
  }
}

/** The missing-value markers to test for. They are kept few, since planning a test for each of thousands of columns is slow. */
function defaultMarkers(
  { type }: ColumnPlan,
  isDeclared: boolean,
  profile: TableProfile,
  i: number,
): readonly string[] {
  if (type.kind === "factor") return MISSING_MARKERS.filter((marker) => !type.levels.includes(marker));
  if (type.kind !== "string")
    return profile.columns[i].has("text") ? MISSING_MARKERS : [...profile.markers[i]];
  // Among words, NA may be a gene or a country. Alone, or bare among quoted words, it is R's missing value.
  const isAlone = profile.columns[i].size === 0 && profile.markers[i].has("NA");
  return !isDeclared && (isAlone || profile.hasBareNA) ? ["NA"] : [];
}

/** Writes the records with every cell in quotes, below one line to skip. Gives a bound on a row's bytes. */
async function writePlainCopy(table: TextTable, copy: string, options: RunOptions): Promise<number> {
  let longest = 0;
  const quoted = (cell: string): string => (cell.includes('"') ? cell.replaceAll('"', '""') : cell);
  async function* pieces(): AsyncGenerator<string> {
    yield "rows\n";
    for await (const records of table.records(options)) {
      const lines = records.map(({ cells }) => `"${cells.map(quoted).join('","')}"\n`);
      for (const line of lines) longest = Math.max(longest, line.length);
      yield lines.join("");
    }
  }
  await writeFile(copy, pieces());
  return longest * 3;
}
