import { Frame } from "@duckomics/duckdb-frame";
import { batchOf, type ColumnInput, loadedRelation, type Session } from "@duckomics/duckdb-frame/engine";

export type ColumnType = readonly [name: string, kind: "int32" | "float64"];

/**
 * A table with a row for each gene, whose columns after `name` and `position` are `columns`. `load` gives all their
 * values whenever the table is read, so the effects of each pair of groups, which are quick to work out, take no room.
 */
export function markerTable<Row>(
  session: Session,
  geneCount: number,
  columns: readonly ColumnType[],
  load: () => readonly ColumnInput[],
): Frame<Row> {
  const all = [["name", "string"], ["position", "int32"], ...columns] as const;
  const fields = all.map(([name, kind]) => ({ name, type: { kind } }));
  const relation = loadedRelation(fields, geneCount, () =>
    batchOf(new Map(load().map((values, i) => [all[i][0], values]))),
  );
  return Frame.fromRelation<Row>(relation, session, "table of markers");
}
