import { type Batch, type Execution, type NamedType, type Relation, sql, toFields } from "../engine/index.js";
import type { Run } from "./run.js";

/** Names of columns. `undefined` stands for all of them. */
export type Demand = readonly string[] | undefined;

/** One step of a lazy frame. */
export interface Plan {
  readonly label: string;
  readonly inputs: readonly Plan[];
  /** Where the names are known without reading data. A type may still be PENDING. */
  readonly fields?: readonly NamedType[];
  readonly rowCount?: number;
  /** The inputs' columns that it needs to give the wanted ones; by default all. A fallback carries no others. */
  readonly demand?: (wanted: Demand) => Demand;
  open(run: Run): Promise<Relation>;
  /** A way to all the rows that does without DuckDB. */
  readonly collect?: (execution: Execution) => Promise<Batch>;
}

/** The demand of a step that hands its input's columns on, and reads some. */
export function alsoReads(names: Demand): (wanted: Demand) => Demand {
  return (wanted) => wanted && names && [...wanted, ...names];
}

/** A relation with a plan's known columns and no query, on which a verb shows what it would give. */
export function outline({ fields, rowCount }: Plan): Relation | undefined {
  return fields && { query: sql``, fields: toFields(fields), order: [], rowCount };
}

export function namedTypes(fields: readonly NamedType[]): NamedType[] {
  return fields.map(({ name, type }) => ({ name, type }));
}

/**
 * A step that only rewrites SQL. Where its inputs' columns are known it is tried at once, which gives its
 * own columns, and reports a wrong name at the call that has it.
 */
export function step(
  label: string,
  inputs: readonly Plan[],
  rewrite: (...relations: Relation[]) => Relation,
  facts: Pick<Plan, "demand" | "rowCount"> = {},
): Plan {
  const outlines = inputs.map(outline);
  const known = outlines.every((relation) => relation !== undefined) ? rewrite(...outlines) : undefined;
  return {
    label,
    inputs,
    fields: known && namedTypes(known.fields),
    rowCount: facts.rowCount ?? known?.rowCount,
    demand: facts.demand,
    open: async (run) => rewrite(...(await run.openAll(inputs))),
  };
}
