// Finds genes by their row names, or by the ids and symbols in `rowData`.
import { DuckomicsError, invalid, listNames, type RunOptions, runOptions } from "@duckomics/core";
import type { Frame } from "@duckomics/duckdb-frame";
import { which } from "@duckomics/duckdb-frame/engine";

/** What Cell Ranger, scanpy, CELLxGENE, Bioconductor and BioMart call these columns, in order of preference. */
const SYMBOL_COLUMNS = [/^((gene|hgnc|mgi)[._ ]?)?symbols?$/i, /^(external_gene|gene|feature)[._ ]?names?$/i];
const ID_COLUMNS = [/^(ensembl[._ ]?)?(gene|feature)[._ ]?ids?$/i, /^(ensembl([._ ]?ids?)?|ids?)$/i];
const ENSEMBL_VERSION = /(?<=^ENS[A-Z]*\d+)\.\d+$/;

/** The column of `rowData` that is false for a gene that some sample does not list, whose zeros are no measurements. */
export const IN_ALL_SAMPLES = "in_all_samples";

/** An Ensembl id without its version. Any other name stays as it is. */
export function withoutVersion(name: string): string {
  return name.startsWith("ENS") ? name.replace(ENSEMBL_VERSION, "") : name;
}

/** Names, or a pattern that they match. */
export type NameQuery = readonly string[] | RegExp;

/** Another name for each position of an axis, where it has one. */
type Aliases = readonly (string | null)[];

export function isNameQuery(chosen: unknown): chosen is NameQuery {
  return chosen instanceof RegExp || (Array.isArray(chosen) && typeof chosen[0] === "string");
}

/** The genes' symbols and ids. A list is empty if `rowData` has no such column. */
export async function geneAliases(
  rowData: Frame,
  options?: RunOptions,
): Promise<[symbols: Aliases, ids: Aliases]> {
  const texts = (await rowData.fields(runOptions(options))).filter(({ type }) =>
    ["string", "factor"].includes(type.kind),
  );
  const read = async (patterns: RegExp[]): Promise<Aliases> => {
    const [column] = patterns.flatMap((pattern) => texts.filter(({ name }) => pattern.test(name)));
    return column ? rowData.pull(column.name, runOptions(options)) : [];
  };
  return [await read(SYMBOL_COLUMNS), await read(ID_COLUMNS)];
}

/**
 * Makes a function from one name to its positions, of which there may be none. An alias of several is an error, in
 * which `noun` names them, unless `allowShared` is set. With `only`, no other name will be asked for.
 */
export function nameLookup(
  names: readonly string[],
  noun: string,
  aliases: readonly Aliases[] = [],
  { allowShared = false, only }: { allowShared?: boolean; only?: readonly string[] } = {},
): (name: string) => number[] {
  const lists = [names, ...aliases];
  const indices: Map<string, number[]>[] = [];
  // A row name comes first, then an alias, and last an Ensembl id without its version.
  return (wanted) => {
    for (let tier = 0; tier < 2 * lists.length; tier++) {
      const spell = (name: string): string => (tier < lists.length ? name : withoutVersion(name));
      indices[tier] ??= indexOf(lists[tier % lists.length], spell, only && new Set(only.map(spell)));
      const found = indices[tier].get(spell(wanted));
      if (!found) continue;
      if (tier === 0 || allowShared || found.length === 1) return found;
      throw invalid(
        `${JSON.stringify(wanted)} is the name of ${found.length} ${noun}s: ${listNames(found.map((at) => names[at]))}.`,
        "Use one of these ids to say which you mean.",
      );
    }
    return [];
  };
}

/** Makes a function from a query to positions, so that many queries share one index. All of a query must be found. */
export function nameFinder(
  names: readonly string[],
  noun: string,
  aliases: readonly Aliases[] = [],
): (query: NameQuery) => number[] {
  const lists = [names, ...aliases];
  const shared = nameLookup(names, noun, aliases);
  let queries = 0;
  const notFound = (problem: string): DuckomicsError => {
    const examples = lists.flatMap((list) => list.slice(0, 3)).filter((name) => name !== null);
    return new DuckomicsError("NOT_FOUND", problem, {
      remedy: `The names look like ${listNames(examples, 9)}.`,
    });
  };
  return (query) => {
    if (query instanceof RegExp) {
      const found = which(names, (_, at) => lists.some((list) => (list[at]?.search(query) ?? -1) >= 0));
      if (found.length === 0) throw notFound(`No ${noun} has a name that matches ${query}.`);
      return found;
    }
    if (!query.every((name) => typeof name === "string"))
      throw invalid(`Choose ${noun}s by name or by position, and not by both.`);
    // An index of millions of barcodes costs far more than one search through them, and most callers search once.
    const find = queries++ === 0 ? nameLookup(names, noun, aliases, { only: query }) : shared;
    const found = query.map(find);
    const absent = new Set(query.filter((_, i) => found[i].length === 0));
    if (absent.size > 0) throw notFound(`No ${noun} is named ${listNames([...absent])}.`);
    return found.flat();
  };
}

function indexOf(
  names: Aliases,
  spell: (name: string) => string,
  only?: ReadonlySet<string>,
): Map<string, number[]> {
  const index = new Map<string, number[]>();
  for (let position = 0; position < names.length; position++) {
    const name = names[position];
    if (name === null) continue;
    const key = spell(name);
    if (only && !only.has(key)) continue;
    const positions = index.get(key);
    if (positions) positions.push(position);
    else index.set(key, [position]);
  }
  return index;
}
