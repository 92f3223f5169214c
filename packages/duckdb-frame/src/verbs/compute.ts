import {
  DuckomicsError,
  deferred,
  type Execution,
  id,
  type NamedType,
  orderedQuery,
  type Relation,
  type Session,
  type StagedTable,
  sql,
  toFloat64,
} from "../engine/index.js";
import { namedTypes, type Plan } from "../plan/plan.js";
import { selectFrom } from "../plan/project.js";
import { BOOLEAN } from "../plan/types.js";

const unreachable = new FinalizationRegistry<StagedTable["drop"]>((drop) => void drop());

/** Stores the rows in the session's database, until no frame refers to them. */
export async function compute(execution: Execution, relation: Relation): Promise<Plan> {
  const stored = relation.fields.map(({ type }, i) => ({ name: `c${i}`, type }));
  const table = await execution.createTable(
    stored.length > 0 ? stored : [{ name: "nothing", type: BOOLEAN }],
  );
  try {
    await execution.run(sql`INSERT INTO ${table.name} ${orderedQuery(relation)}`);
    const counted = await execution.query(sql`SELECT count(*) FROM ${table.name}`);
    return storedPlan(
      execution.session,
      table,
      namedTypes(relation.fields),
      toFloat64(counted.columns[0])[0],
    );
  } catch (error) {
    await table.drop();
    throw error;
  }
}

/** Apart from `compute`, so that the plan's closures do not keep the input alive. */
function storedPlan(
  session: Session,
  table: StagedTable,
  fields: readonly NamedType[],
  rowCount: number,
): Plan {
  // An execution holds the nodes that it has met, so the table outlives the queries on it.
  const name = deferred(async (execution) => {
    if (execution.session === session) return table.name;
    throw new DuckomicsError("INVALID_ARGUMENT", "A computed frame can be used only in its own session.");
  });
  unreachable.register(name, table.drop);
  const outputs = fields.map((field, i) => ({ ...field, value: id("stored", `c${i}`) }));
  const facts = { sorted: true, positioned: true, rowCount };
  const relation = selectFrom(sql`${name} AS stored`, outputs, [{ value: sql`stored.rowid` }], facts);
  return { label: "computed table", inputs: [], fields, rowCount, open: async () => relation };
}
