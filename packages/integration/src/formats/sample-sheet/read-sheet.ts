// A sample sheet names each sample of a study and its counts. All of it is checked before any counts are read.
import { realpath } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import {
  DuckomicsError,
  invalidInput,
  isUrl,
  limitExceeded,
  originOfCopy,
  resolveUrl,
  runOptions,
} from "@duckomics/core";
import { openTextTable, type TextTable } from "@duckomics/core/text";
import type { Frame } from "@duckomics/duckdb-frame";
import { SummarizedExperiment } from "../../experiment/summarized-experiment.js";
import { tableWhere } from "../count-table/format.js";
import type { Format, ImportOptions } from "../format.js";
import { readSampleTable, withSampleTable } from "../shared/sample-table.js";

const MAX_SAMPLES = 200;
const MAX_LISTED_PROBLEMS = 10;

export interface SheetRow {
  readonly sample: string;
  /** Absolute, or a URL. */
  readonly path: string;
  readonly line: number;
}

export interface SampleSheet {
  readonly file: string;
  readonly rows: readonly SheetRow[];
  /** A row for each sample: `sample`, and the sheet's other columns but `path`. */
  readonly table: Frame;
}

/** Opens a sample's path. The sheet is one format among others, so it is given this and cannot import it. */
export interface SampleReader {
  recognises(path: string): Promise<boolean>;
  /** Whether it is to be imported, by a format that a Spark worker knows too. */
  isBuiltIn(path: string, options: ImportOptions): Promise<boolean>;
  open(path: string, options: ImportOptions): Promise<unknown>;
}

function openSheet(file: string, { signal, encoding }: ImportOptions): Promise<TextTable> {
  // Titles above the header are warned of when the typed columns are read.
  return openTextTable(file, { signal, encoding, onWarning: () => undefined });
}

function columnOf({ header = [] }: TextTable, name: "sample" | "path"): number {
  return header.findIndex((cell) => cell.trim().toLowerCase() === name);
}

export const isSampleSheet: Format["recognises"] = tableWhere(async (file, options) => {
  const table = await openSheet(file, options);
  return columnOf(table, "sample") >= 0 && columnOf(table, "path") >= 0;
});

export async function readSampleSheet(
  file: string,
  reader: SampleReader,
  options: ImportOptions,
): Promise<SampleSheet> {
  const text = await openSheet(file, options);
  const [sampleAt, pathAt] = [columnOf(text, "sample"), columnOf(text, "path")];
  const rows: SheetRow[] = [];
  const problems: { line: number; problem: string }[] = [];
  const lineOfSample = new Map<string, number>();
  const lineOfPath = new Map<string, number>();
  const problemWith = async (
    { sample, path, line }: SheetRow,
    given: string,
  ): Promise<string | undefined> => {
    const [name, place] = [JSON.stringify(sample), JSON.stringify(given)];
    if (sample === "") return "the sample has no name.";
    const earlier = lineOfSample.get(sample.normalize());
    if (earlier) return `the sample ${name} is already on line ${earlier}.`;
    lineOfSample.set(sample.normalize(), line);
    if (given === "") return `the sample ${name} has no path.`;
    const real = isUrl(path) ? path : await realpath(path).catch(() => undefined);
    if (!real) return `the path ${place} of the sample ${name} does not exist.`;
    if (lineOfPath.has(real)) return `the path ${place} is already used on line ${lineOfPath.get(real)}.`;
    lineOfPath.set(real, line);
    return (await reader.recognises(path)) ? undefined : `${place} holds no counts that can be imported.`;
  };
  for await (const records of text.records()) {
    for (const { line, cells } of records) {
      if (rows.length === MAX_SAMPLES) throw limitExceeded("it has", MAX_SAMPLES, "samples", { file, line });
      const given = cells[pathAt].trim();
      const row = {
        sample: cells[sampleAt].trim(),
        path: placeOf(given, file),
        line,
      };
      const problem = await problemWith(row, given);
      if (problem) problems.push({ line, problem });
      rows.push(row);
    }
  }
  if (problems.length > 0) {
    const [first, ...others] = problems.slice(0, MAX_LISTED_PROBLEMS);
    const more = others.map(({ line, problem }) => ` On line ${line}, ${problem}`).join("");
    const remedy =
      "Give each sample one row, with a path that is absolute or relative to the sheet's folder.";
    throw invalidInput(first.problem + more, { file, line: first.line, remedy });
  }
  if (rows.length === 0) throw invalidInput("it lists no samples.", { file });
  return { file, rows, table: await typedColumns(file, rows, [sampleAt, pathAt], options) };
}

/** A path in a sheet from a server is on that server, and never on this disk. */
function placeOf(given: string, sheet: string): string {
  if (isUrl(given)) return given;
  const origin = originOfCopy(sheet);
  return origin === undefined ? resolve(dirname(sheet), given) : resolveUrl(origin, given);
}

async function typedColumns(
  file: string,
  rows: readonly SheetRow[],
  [sampleAt, pathAt]: readonly number[],
  options: ImportOptions,
): Promise<Frame> {
  const { session, encoding, decimal } = options;
  const reading = { ...runOptions(options), onProgress: undefined, session, encoding, decimal };
  const table = await readSampleTable(file, reading);
  const names = await table.frame.names();
  const samples = new SummarizedExperiment({
    colData: { sample: rows.map(({ sample }) => sample) },
    session,
  });
  const named = samples.with({ colNames: await table.asWritten.pull(names[sampleAt]) });
  const joined = await withSampleTable(named.with({ colData: named.colData.select() }), table, {
    ...reading,
    sampleColumn: names[sampleAt],
  });
  return samples.colData.bindCols(joined.colData.drop(names[sampleAt], names[pathAt]));
}

/** Says which sample an error is about. */
export function inSample(error: unknown, { file }: SampleSheet, { sample, line }: SheetRow): unknown {
  if (!(error instanceof DuckomicsError)) return error;
  const problem = `in the sample ${JSON.stringify(sample)}: ${error.message}`;
  return new DuckomicsError(error.code, problem, { file, line, cause: error });
}
