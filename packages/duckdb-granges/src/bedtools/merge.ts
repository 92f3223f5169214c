import { invalid, oneOf, parseNumber } from "@duckomics/core";
import { type Execution, sql } from "@duckomics/duckdb-frame/engine";
import { UNSTRANDED, withRows } from "../table/range-table.js";
import { seqlevels } from "../table/seqinfo.js";
import { type BedRecords, bedText, readRecords } from "./records.js";

export interface MergeOptions {
  /** Merges only ranges on one strand, and drops those without any. */
  byStrand?: boolean;
  /** The widest gap that is closed. By default 0, for ranges that touch; below that, the bases that must overlap. */
  maxGap?: number;
  /** The 1-based columns to summarize. */
  columns?: readonly number[];
  /** One for all columns or one for each, or several for one column. By default `sum`. */
  operations?: readonly string[];
}

type Operation = (cells: string[]) => string | number;

/** Cells that are no numbers, such as `.`, make the result missing. */
function numeric(summarize: (values: number[]) => number): Operation {
  return (cells) => {
    const values = cells.map((cell) => parseNumber(cell) ?? Number.NaN);
    return values.some(Number.isNaN) ? "." : numberText(summarize(values));
  };
}

/** Ten significant digits, spelt as C's `%g` spells them. */
function numberText(value: number): string {
  const rounded = Number(value.toPrecision(10));
  const isPlain = rounded === 0 || (Math.abs(rounded) >= 1e-4 && Math.abs(rounded) < 1e10);
  return isPlain
    ? String(rounded)
    : value
        .toExponential(9)
        .replace(/\.?0*e/, "e")
        .replace(/(?<=e[-+])\d$/, "0$&");
}

const sum = (values: number[]): number => values.reduce((x, y) => x + y);

const OPERATIONS: Readonly<Record<string, Operation>> = {
  sum: numeric(sum),
  min: numeric((values) => values.reduce((x, y) => Math.min(x, y))),
  max: numeric((values) => values.reduce((x, y) => Math.max(x, y))),
  mean: numeric((values) => sum(values) / values.length),
  median: numeric((values) => {
    values.sort((x, y) => x - y);
    return (values[values.length >> 1] + values[(values.length - 1) >> 1]) / 2;
  }),
  count: (cells) => cells.length,
  count_distinct: (cells) => new Set(cells).size,
  collapse: (cells) => cells.join(","),
  distinct: (cells) => [...new Set(cells)].sort().join(","),
  first: (cells) => cells[0],
  last: (cells) => cells[cells.length - 1],
};

interface Run {
  readonly sequence: number;
  readonly start: number;
  end: number;
  /** The summarized cells of each record, each with a tab in front. */
  readonly members: string[];
}

/** Merged ranges by start, with their sequences in the order of first appearance. */
export async function* merge(
  execution: Execution,
  { table, cells }: BedRecords,
  options: MergeOptions,
): AsyncGenerator<string> {
  const { byStrand, maxGap = 0, columns = [] } = options;
  if (!Number.isInteger(maxGap)) throw invalid("The gap to close (-d) must be a whole number of bases.");
  const summarize = summarizer(columns, options.operations);
  const all = [sql`seq::VARCHAR`, sql`lo - 1`, sql`hi`, ...cells];
  const absent = columns.find((column) => !all[column - 1]);
  if (absent !== undefined && table.rowCount !== 0)
    throw invalid(`There is no column ${absent}: the records have ${all.length} as BED.`);
  const query = sql`FROM (${table.query}) WHERE ${!byStrand} OR enum_code(strand) <> ${UNSTRANDED} ORDER BY seq, lo, pos`;
  const sorted = {
    table: withRows(table, query, { sorted: true }),
    cells: columns.map((column) => all[column - 1] ?? sql`''`),
  };
  const names = seqlevels(table.seqinfo);
  const lines = (runs: Run[]): string =>
    runs
      .map(
        ({ sequence, start, end, members }) =>
          `${bedText(names[sequence], start, end, summarize(members))}\n`,
      )
      .join("");

  // The last run of each strand may still grow, and those that start after it wait for it.
  const growing: (Run | undefined)[] = [];
  const waiting: Run[] = [];
  for await (const { length, sequence, start, end, strand, rest } of readRecords(execution, sorted)) {
    for (let i = 0; i < length; i++) {
      const key = byStrand ? strand[i] : 0;
      let run = growing[key];
      if (!run || run.sequence !== sequence[i] || start[i] - run.end - 1 > maxGap) {
        run = { sequence: sequence[i], start: start[i], end: end[i], members: [] };
        growing[key] = run;
        waiting.push(run);
      }
      run.end = Math.max(run.end, end[i]);
      if (columns.length > 0) run.members.push(rest[i]);
    }
    yield lines(
      waiting.splice(
        0,
        waiting.findIndex((run) => growing.includes(run)),
      ),
    );
  }
  yield lines(waiting);
}

function summarizer(columns: readonly number[], given?: readonly string[]): (members: string[]) => string {
  if (columns.length === 0) {
    if (given) throw invalid("An operation needs a column to work on. Give the column's number with -c.");
    return () => "";
  }
  const operations = given ?? ["sum"];
  for (const operation of operations) oneOf("operation", operation, Object.keys(OPERATIONS));
  if (columns.length > 1 && operations.length > 1 && columns.length !== operations.length)
    throw invalid(
      `There are ${columns.length} columns and ${operations.length} operations.`,
      "Give one operation, or one for each column.",
    );
  const count = Math.max(columns.length, operations.length);
  return (members) => {
    const rows = members.map((member) => member.split("\t"));
    let text = "";
    for (let i = 0; i < count; i++)
      text += `\t${OPERATIONS[operations[i % operations.length]](rows.map((row) => row[1 + (i % columns.length)]))}`;
    return text;
  };
}
