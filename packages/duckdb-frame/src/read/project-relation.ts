import { isDeepStrictEqual } from "node:util";
import {
  cast,
  type Field,
  freshName,
  id,
  joinSql,
  type NamedType,
  type Relation,
  sql,
  toFields,
} from "../engine/index.js";

export interface RestoredField extends NamedType {
  readonly from: Field;
}

/** A positioned relation's rows, with the names and types that storage could not hold. */
export function projectRelation(stored: Relation, wanted: readonly RestoredField[]): Relation {
  const fields = toFields(wanted);
  const position = freshName(
    "__row__",
    fields.map((field) => field.column),
  );
  const select = wanted.map(({ from, type }, i) => {
    const value = id("stored", from.column);
    return sql`${isDeepStrictEqual(from.type, type) ? value : cast(value, type)} AS ${id(fields[i].column)}`;
  });
  select.push(sql`${id("stored", stored.order[0].column)} AS ${id(position)}`);
  const query = sql`SELECT ${joinSql(select)} FROM (${stored.query}) AS stored`;
  return { ...stored, query, fields, order: [{ column: position }] };
}
