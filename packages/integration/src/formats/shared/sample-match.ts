// Finds the column of a table that holds the names of an experiment's samples.
import { DuckomicsError, invalidInput, listNames } from "@duckomics/core";
import { closest } from "fastest-levenshtein";

/** A column that may hold the names. */
export interface Candidate {
  readonly column: string;
  readonly values: readonly (string | null)[];
}

export interface Match extends Candidate {
  /** For each sample, its row or -1. */
  readonly rows: readonly number[];
  readonly found: number;
  /** Whether they match only as R's `make.names` spells them. */
  readonly throughR: boolean;
  /** How the column's values were spelled for the comparison. */
  readonly spell: (value: string) => string;
}

const R_KEYWORD = /^(if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA)$/;

const asIs = (name: string): string => name;

/** A name as R's `make.names` spells it, which `read.csv` applies to a header. */
function makeName(name: string): string {
  const started = /^(\p{L}|\.(?!\d))/u.test(name) ? name : `X${name}`;
  return started.replace(/[^\p{L}\d._]/gu, ".").replace(R_KEYWORD, "$1.");
}

/** How each candidate matches the names, the one that finds most first. */
export function rankMatches(names: readonly string[], candidates: readonly Candidate[]): Match[] {
  const matchAll = (wanted: readonly string[], spell = asIs, throughR = false): Match[] =>
    candidates.map(({ column, values }) => {
      const positions = new Map(values.map((value, row) => [value && spell(value.normalize()), row]));
      const rows = wanted.map((name) => positions.get(name.normalize()) ?? -1);
      return { column, values, rows, found: rows.filter((row) => row >= 0).length, throughR, spell };
    });
  // featureCounts names its columns after the paths of the alignments. R may have read either file.
  const stems = names.map((name) => /([^\\/]+)\.(?:bam|sam|cram)$/.exec(name)?.[1] ?? name);
  const matches = matchAll(names);
  for (const [wanted, spell, throughR] of [
    [stems, asIs, false],
    [names, makeName, true],
    [names.map(makeName), asIs, true],
  ] as const) {
    if (matches.some(({ found }) => found === names.length)) break;
    if (new Set(wanted).size === names.length) matches.push(...matchAll(wanted, spell, throughR));
  }
  return matches.toSorted((a, b) => b.found - a.found);
}

/** The first of `rankMatches`' results. It is an error if that is ambiguous, or finds fewer than `minFound` samples. */
export function chooseMatch(
  names: readonly string[],
  [best, ...others]: readonly Match[],
  { file, minFound }: { file?: string; minFound: number },
): Match {
  const refuse = (problem: string, remedy: string): Error =>
    invalidInput(`${file ? "it" : "The sample table"} ${problem}`, { file, remedy });
  if (!best || best.found < minFound) {
    const missing = names.filter((_, i) => !best || best.rows[i] < 0);
    const shown = best && listNames(best.values.map(String), 4);
    const nearest = best ? `Its nearest column, ${listNames([best.column])}, has ${shown}. ` : "";
    const problem = `has no row for ${missing.length} of the ${names.length} samples: ${listNames(missing)}.`;
    throw refuse(problem, `${nearest}Add the rows, or correct the names.`);
  }
  const spelled = best.values.map((value) => value && best.spell(value));
  const chosen = new Set(best.rows.flatMap((row) => (row < 0 ? [] : [spelled[row]])));
  const rowOf = new Set(best.rows);
  const repeated = new Set(spelled.filter((value, row) => chosen.has(value) && !rowOf.has(row)).map(String));
  if (repeated.size > 0)
    throw refuse(`has more than one row for ${listNames([...repeated])}.`, "Keep one for each sample.");
  // Such as a column that names each sample's matched control.
  const ambiguous = others.find(
    ({ found, rows }) => found === best.found && rows.some((row, i) => row !== best.rows[i]),
  );
  if (ambiguous) {
    const problem = `names ${best.found < names.length ? "as many samples" : "every sample"} both in ${listNames([best.column])} and in ${listNames([ambiguous.column])}, in different rows.`;
    throw refuse(problem, "Say which identifies them, with sampleColumn (--sample-column).");
  }
  return best;
}

/** The position of a column that the user has named. */
export function findColumn(names: readonly string[], name: string, file?: string): number {
  if (names.includes(name)) return names.indexOf(name);
  const nearest = names.find((other) => other.toLowerCase() === name.toLowerCase()) ?? closest(name, names);
  throw new DuckomicsError(
    "INVALID_ARGUMENT",
    `${file ? "it has" : "There is"} no column ${JSON.stringify(name)}.`,
    {
      file,
      remedy: `Did you mean ${JSON.stringify(nearest)}? The columns are ${listNames(names, 20)}.`,
    },
  );
}
