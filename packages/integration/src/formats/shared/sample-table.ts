import { isParquetPath, isUrl, listNames, localCopy, warn } from "@duckomics/core";
import { sexCodes } from "@duckomics/core/genotypes";
import { Frame, readFrame } from "@duckomics/duckdb-frame";
import {
  type Column,
  fieldNamed,
  fromValues,
  isFloat,
  makeUnique,
  toValues,
} from "@duckomics/duckdb-frame/engine";
import { type TableInput, toFrame } from "../../experiment/parts/aligned-table.js";
import type { SummarizedExperiment } from "../../experiment/summarized-experiment.js";
import type { ImportOptions } from "../format.js";
import { type Candidate, chooseMatch, findColumn, type Match, rankMatches } from "./sample-match.js";
import { type MatchedTable, matchSampleText, openSampleText, type SampleText } from "./sample-text.js";

export interface SampleTable {
  readonly file?: string;
  readonly frame: Frame;
  /** The same table with its cells as written, so that names such as `1.10` match. */
  readonly asWritten: Frame;
}

export interface JoinedSamples<Experiment> {
  readonly experiment: Experiment;
  /** The columns that were added, without those that identify samples. */
  readonly columns: string[];
  /** The samples that have no row. */
  readonly absent: string[];
  /** The names in the rows that match no sample. */
  readonly extra: string[];
}

const PLINK_ID = /^#?(FID|IID|SID|PAT|MAT)$/;

/** Opens a table of samples. With `genetic`, text is read with the conventions of PLINK and QTLtools. */
export function readSampleTable(
  samples: string | TableInput,
  options: ImportOptions & { genetic?: undefined },
): Promise<SampleTable>;
export function readSampleTable(
  samples: string | TableInput,
  options: ImportOptions & { genetic?: boolean },
): Promise<SampleTable | SampleText>;
export async function readSampleTable(
  samples: string | TableInput,
  options: ImportOptions & { genetic?: boolean },
): Promise<SampleTable | SampleText> {
  const { session, signal, encoding, decimal, onWarning } = options;
  if (typeof samples !== "string") {
    const frame = toFrame(samples, session);
    return { frame, asWritten: frame };
  }
  // The copy is not released, since the table is read again when it is matched.
  if (isUrl(samples)) return readSampleTable((await localCopy(samples, options)).path, options);
  if (options.genetic && !/\.(nd)?jsonl?(\.b?gz)?$/i.test(samples) && !(await isParquetPath(samples)))
    return openSampleText(samples, options);
  const reading = { session, signal, encoding, onWarning };
  // The two files need not have the same decimal mark, so the option only settles what this one leaves open.
  const frame = await readFrame(samples, reading).catch((error) =>
    decimal && error.code === "INVALID_INPUT"
      ? readFrame(samples, { ...reading, decimal })
      : Promise.reject(error),
  );
  const quiet = { ...reading, onWarning: () => undefined };
  return {
    file: samples,
    frame,
    asWritten: await readFrame(samples, { ...quiet, types: "string", missing: [] }),
  };
}

/** Adds the table's columns to `colData`, in the order of the experiment's samples. */
export async function withSampleTable<Experiment extends SummarizedExperiment>(
  experiment: Experiment,
  table: SampleTable,
  options: ImportOptions,
): Promise<Experiment> {
  const run = { signal: options.signal };
  const samples = await experiment.colNames(run);
  const matches = rankMatches(samples, await candidatesOf(table, options));
  const match = chooseMatch(samples, matches, { file: table.file, minFound: samples.length });
  const { column, rows } = match;
  const report = reporter(table.file, options);
  reportMismatches(samples, match, report);

  const added = await table.frame.subset({ rows }).toBatch(run);
  const [key] = (await table.asWritten.select(column).subset({ rows }).toBatch(run)).columns;
  // CSV cannot tell R's missing value from the word NA, which would become a group of its own.
  const isText = /\.(csv|tsv|tab|txt)(\.gz)?$/i.test(table.file ?? "");
  const withNA: string[] = [];
  const columns = added.columns.map((cells, i) => {
    if (added.names[i] === column) return key;
    const words = isText && cells.type.kind === "string" ? toValues(cells) : [];
    if (!words.includes("NA")) return cells;
    withNA.push(added.names[i]);
    const known = words.map((word) => (word === "NA" ? null : word));
    return fromValues(known, cells.type);
  });
  if (withNA.length > 0)
    report(
      `NA in ${listNames(withNA)} is read as missing. To keep it as a word, pass the frame from readFrame.`,
    );

  const own = await experiment.colData.toBatch(run);
  const wanted = [...added.names, ...own.names];
  const names = makeUnique(wanted);
  const renamed = names.filter((name, i) => name !== wanted[i]);
  if (renamed.length > 0)
    report(`the input has columns of the same names, which became ${listNames(renamed)}.`);
  const colData = { length: rows.length, names, columns: [...columns, ...own.columns] };
  return experiment.with({ colData: Frame.fromBatch(colData, experiment.session) });
}

/**
 * Adds the columns of a table of phenotypes or covariates to `colData`, where they replace any of the same name.
 * Few studies measure everyone, so a sample without a row gets missing values.
 */
export async function joinSampleTable<Experiment extends SummarizedExperiment>(
  experiment: Experiment,
  table: SampleTable | SampleText,
  options: ImportOptions & { columns?: readonly string[] } = {},
): Promise<JoinedSamples<Experiment>> {
  const run = { signal: options.signal };
  const samples = await experiment.colNames(run);
  const matched = await ("frame" in table
    ? matchFrame(samples, table, options)
    : matchSampleText(samples, table, options));
  const names = [...new Set(options.columns ?? matched.names)];
  for (const name of options.columns ?? []) findColumn(matched.names, name, table.file);
  const added = await matched.read(names);
  const report = reporter(table.file, options);
  const { absent, extra } = reportMismatches(samples, matched.match, report);

  const own = await experiment.colData.toBatch(run);
  const merged = new Map(own.names.map((name, i) => [name, own.columns[i]]));
  const isId = (name: string): boolean => name === matched.match.column || PLINK_ID.test(name);
  for (const [i, name] of names.entries()) {
    const existing = merged.get(name);
    if (existing && name === "SEX") merged.set(name, updateSex(samples, existing, added[i], report));
    // The cohort's own identifiers are complete, and the table's may not be.
    else if (!existing || !isId(name)) merged.set(name, added[i]);
  }
  const colData = { length: samples.length, names: [...merged.keys()], columns: [...merged.values()] };
  return {
    experiment: experiment.with({ colData: Frame.fromBatch(colData, experiment.session) }),
    columns: options.columns ? names : names.filter((name) => !isId(name)),
    absent,
    extra,
  };
}

/** Sex decides how X and Y count, so a table that lacks some samples, or has other codes, must not erase it. */
function updateSex(
  samples: readonly string[],
  existing: Column,
  added: Column,
  report: (message: string) => void,
): Column {
  const [before, after] = [existing, added].map((column) => sexCodes(toValues(column)));
  if (!before?.some(Boolean)) return added;
  if (!after) {
    report(
      "its SEX has only 0 and 1, which do not say who is male, so the sex in the genotype file is kept.",
    );
    return existing;
  }
  const changed = samples.filter((_, i) => before[i] && after[i] && before[i] !== after[i]);
  if (changed.length > 0)
    report(`it changes the SEX of ${changed.length} of the samples: ${listNames(changed, 4)}.`);
  return fromValues(
    samples.map((_, i) => after[i] || before[i] || null),
    { kind: "int32" },
  );
}

async function matchFrame(
  samples: readonly string[],
  table: SampleTable,
  options: ImportOptions,
): Promise<MatchedTable> {
  const names = (await table.frame.fields()).map(({ name }) => name);
  const sampleColumn = options.sampleColumn ?? names.find((name) => /^#?IID$/.test(name));
  const matches = rankMatches(samples, await candidatesOf(table, { ...options, sampleColumn }));
  const match = chooseMatch(samples, matches, { file: table.file, minFound: 1 });
  const read = async (chosen: readonly string[]): Promise<Column[]> => {
    if (chosen.length === 0) return [];
    const { columns } = await table.frame.select(...chosen).toBatch({ signal: options.signal });
    return columns.map((column) => pickRows(column, match.rows));
  };
  return { names, match, read };
}

/** The column's values at `rows`, with a missing value for -1. */
function pickRows(column: Column, rows: readonly number[]): Column {
  const values = toValues(column);
  return fromValues(
    rows.map((row) => values[row] ?? null),
    column.type,
  );
}

async function candidatesOf({ asWritten }: SampleTable, options: ImportOptions): Promise<Candidate[]> {
  const fields = await asWritten.fields();
  const keys = options.sampleColumn === undefined ? fields : [fieldNamed(fields, options.sampleColumn)];
  const candidates: Candidate[] = [];
  for (const { name, type } of keys) {
    if (isFloat(type) && keys.length > 1) continue;
    const [cells] = (await asWritten.select(name).toBatch({ signal: options.signal })).columns;
    candidates.push({ column: name, values: toValues(cells).map((value) => value?.toString() ?? null) });
  }
  return candidates;
}

function reporter(file: string | undefined, options: ImportOptions): (message: string) => void {
  return (message) => warn(options, `${file ?? "The sample table"}: ${message}`);
}

function reportMismatches(
  samples: readonly string[],
  { values, rows, throughR }: Match,
  report: (message: string) => void,
): { absent: string[]; extra: string[] } {
  if (throughR) {
    const i = samples.findIndex((name, k) => rows[k] >= 0 && name !== values[rows[k]]);
    const example = `${JSON.stringify(samples[i])} is ${JSON.stringify(values[rows[i]])}`;
    report(`the names are matched as R's make.names changes them, so ${example}.`);
  }
  const used = new Set(rows);
  const extra = values.filter((_, row) => !used.has(row)).map(String);
  if (extra.length > 0)
    report(`left out ${extra.length} of its rows, which match no sample: ${listNames(extra, 4)}.`);
  const absent = samples.filter((_, i) => rows[i] < 0);
  if (absent.length > 0) {
    const count = `${absent.length} of the ${samples.length} samples`;
    report(`it has no row for ${count}, whose values are missing: ${listNames(absent, 4)}.`);
  }
  return { absent, extra };
}
