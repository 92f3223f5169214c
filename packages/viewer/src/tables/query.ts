// Sorts and filters the tables of results.
import { invalid, type RunOptions } from "@duckomics/core";
import { desc, type Frame, sql } from "@duckomics/duckdb-frame";
import { fieldNamed, isNumeric, type NamedType } from "@duckomics/duckdb-frame/engine";
import { GeneIndex } from "../cells/genes.js";
import { markersOf } from "../cells/markers.js";
import { type Gene, PAGE_ROWS, type Rows, type TableQuery } from "../protocol.js";
import { present, type Snapshot } from "../snapshot.js";
import { plainRows } from "./plain-rows.js";

/** The columns that may say which gene a row is about, the most exact first. */
export const GENE_COLUMNS: readonly string[] = ["gene", "name", "symbol"];
const P_COLUMNS = ["PValue", "p.value"];

export async function tableOf(snapshot: Snapshot, query: TableQuery, options: RunOptions): Promise<Frame> {
  const { table: source, filters, sort } = query;
  let table =
    "name" in source
      ? present(snapshot.dataset.tables?.get(source.name), `table ${JSON.stringify(source.name)}`)
      : await markersOf(snapshot, source.markersOf, source.against, options);
  const fields = await table.fields(options);
  for (const [column, typed] of filters)
    if (typed.trim() !== "") table = table.filter(conditionOf(fieldNamed(fields, column), typed.trim()));
  return sort ? table.arrange(sort.descending ? desc(sort.column) : sort.column) : table;
}

function conditionOf({ name, type }: NamedType, typed: string): ReturnType<typeof sql.expr> {
  const column = sql.id(name);
  if (!isNumeric(type)) {
    return typed.startsWith("=")
      ? sql.expr`${column}::VARCHAR = ${typed.slice(1).trim()}`
      : sql.expr`contains(lower(${column}::VARCHAR), lower(${typed}))`;
  }
  const [, operator = "=", digits] = /^([<>]=?|=)?\s*(.*)$/s.exec(typed) ?? [];
  const limit = digits === "" ? Number.NaN : Number(digits);
  if (!Number.isFinite(limit))
    throw invalid(
      `${JSON.stringify(typed)} is not a valid filter for the numbers in ${name}.`,
      "Type 3, <0.05 or >=1.",
    );
  const comparisons: Record<string, ReturnType<typeof sql.expr>> = {
    "=": sql.expr`${column} = ${limit}`,
    "<": sql.expr`${column} < ${limit}`,
    "<=": sql.expr`${column} <= ${limit}`,
    ">": sql.expr`${column} > ${limit}`,
    ">=": sql.expr`${column} >= ${limit}`,
  };
  // DuckDB takes NaN for the largest number.
  return sql.expr`${comparisons[operator]} AND NOT isnan(${column})`;
}

/** The column of p-values, if the table has what a volcano plot needs. */
export function volcanoColumn(names: readonly string[]): string | undefined {
  const hasGenes = GENE_COLUMNS.some((name) => names.includes(name));
  return hasGenes && names.includes("logFC") ? P_COLUMNS.find((name) => names.includes(name)) : undefined;
}

/** The gene of each row, if the table is about the experiment's genes. */
export async function genesOf(
  snapshot: Snapshot,
  { columns, rows }: Pick<Rows, "columns" | "rows">,
  options: RunOptions,
): Promise<(Gene | null)[]> {
  const names = columns.map(({ name }) => name);
  const at = names.indexOf(GENE_COLUMNS.find((name) => names.includes(name)) ?? "");
  if (at < 0 || !snapshot.dataset.experiment) return rows.map(() => null);
  const index = await GeneIndex.of(snapshot, options);
  return rows.map((row) => {
    const name = String(row[at]);
    const found = names[at] === "gene" && index.withKey(name) ? [index.withKey(name)] : index.named(name);
    // An antibody may have a gene's name.
    const isAntibody = row[names.indexOf("type")] === "antibody";
    return (
      (found.find((entry) => (entry?.gene.modality !== undefined) === isAntibody) ?? found[0])?.gene ?? null
    );
  });
}

export async function rowsOf(
  snapshot: Snapshot,
  query: TableQuery,
  offset: number,
  options: RunOptions,
): Promise<Rows> {
  const table = await tableOf(snapshot, query, options);
  const page = await plainRows(table.slice(offset, offset + PAGE_ROWS), options);
  return {
    ...page,
    genes: await genesOf(snapshot, page, options),
    total: await table.nrow(options),
    hasVolcano: volcanoColumn(page.columns.map(({ name }) => name)) !== undefined,
  };
}
