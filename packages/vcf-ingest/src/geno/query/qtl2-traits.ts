import { invalid, listNames } from "@duckomics/core";
import {
  type DataType,
  type Execution,
  fieldNamed,
  id,
  isNumeric,
  joinSql,
  orderedQuery,
  sql,
  toValues,
} from "@duckomics/duckdb-frame/engine";
import type { Phenotypes } from "./phenotypes.js";

/** Phenotypes as text, with a value for each exported sample. */
export interface Traits {
  readonly columns: readonly { name: string; type: DataType; isNumber: boolean; values: (string | null)[] }[];
  /** The positions of the samples that have a row. */
  readonly samples: readonly number[];
}

const CODINGS: Record<"sex" | "direction", Record<string, string>> = {
  sex: { f: "f", female: "f", m: "m", male: "m" },
  direction: { 0: "0", 1: "1", "0.0": "0", "1.0": "1" },
};

export async function traitColumns(
  execution: Execution,
  { relation, traits, strains: rowStrains }: Phenotypes,
  strains: readonly string[],
): Promise<Traits> {
  const rowOf = new Map(rowStrains.map((strain, row) => [strain, row]));
  const exported = new Set<string | null>(strains);
  const repeated = rowStrains.filter((strain, row) => exported.has(strain) && rowOf.get(strain) !== row);
  if (repeated.length > 0) {
    const problem = `The phenotypes have several rows for ${listNames([...new Set(repeated)] as string[])}.`;
    throw invalid(problem, "R/qtl2 takes one row for each strain: average them first.");
  }
  const select = traits.map(
    ({ column, type }) => sql`${id(column)}${type.kind === "boolean" ? sql`::INTEGER` : sql``}::VARCHAR`,
  );
  const { columns } = await execution.query(orderedQuery(relation, [sql`[${joinSql(select)}]::VARCHAR[]`]));
  const cells = toValues<(string | null)[]>(columns[0]);
  const rows = strains.map((strain) => cells[rowOf.get(strain) ?? -1]);
  return {
    columns: traits.map(({ name, type }, i) => {
      const values = rows.map((row) => row?.[i] ?? null);
      const isNumber = isNumeric(type) || type.kind === "boolean" || values.every((value) => value === null);
      return { name, type, values, isNumber };
    }),
    samples: rows.flatMap((row, i) => (row ? i : [])),
  };
}

/** Each sample's sex or cross direction in R/qtl2's code, if its option names a column. */
export function codedColumn(
  traits: Traits | undefined,
  options: { sex?: string; direction?: string },
  option: "sex" | "direction",
  strains: readonly string[],
): string[] | undefined {
  const name = options[option];
  if (name === undefined) return undefined;
  if (!traits) throw invalid(`${option} names a column of phenotypes, which are not given.`);
  const coding = new Map(Object.entries(CODINGS[option]));
  const codes = fieldNamed(traits.columns, name).values.map((value) =>
    coding.get(value?.toLowerCase() ?? ""),
  );
  const unknown = strains.filter((_, i) => codes[i] === undefined);
  if (unknown.length === 0) return codes as string[];
  const remedy = `Give each ${option === "sex" ? "f, m, female or male" : "0 or 1"}, or leave them out with samples.`;
  throw invalid(`The column ${JSON.stringify(name)} has no ${option} for ${listNames(unknown)}.`, remedy);
}
