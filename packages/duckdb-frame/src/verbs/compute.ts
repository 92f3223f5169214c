import type { Execution, Relation } from "../engine/index.js";
import { namedTypes, type Plan } from "../plan/plan.js";
import { storeRows } from "../plan/store.js";

/** Stores the rows in the session's database, until no frame refers to them. */
export async function compute(execution: Execution, relation: Relation): Promise<Plan> {
  return storedPlan(await storeRows(execution, relation));
}

/** Apart from `compute`, so that the plan's closures do not keep the input alive. */
function storedPlan(stored: Relation): Plan {
  const { fields, rowCount } = stored;
  return {
    label: "computed table",
    inputs: [],
    fields: namedTypes(fields),
    rowCount,
    open: async () => stored,
  };
}
