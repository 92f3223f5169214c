// The type that a shape gives, and the SQL that converts its values.
import { cast, type DataType, id, joinSql, type Sql, sql, sqlNames, typeName } from "../../engine/index.js";
import { itemAt, mapItems, type NumberShape, pointerTo, type Shape } from "./json-shape.js";
import { PAST_DOUBLE, PAST_INT32, PAST_INT64 } from "./number-sizes.js";

export interface Conversion {
  readonly type: DataType;
  readonly convert: (json: Sql) => Sql;
  /** Whether some values stay text because no one type holds them. */
  readonly keptAsText: boolean;
}

export function conversionOf(shape: Shape, sizes: ReadonlyMap<NumberShape, number>, depth = 0): Conversion {
  if (shape.kind === "list") {
    const item = conversionOf(shape.item, sizes, depth + 1);
    return {
      ...item,
      type: { kind: "list", item: item.type },
      convert: (json) => mapItems(json, depth, item.convert(itemAt(depth))),
    };
  }
  if (shape.kind === "object" && fitsStruct([...shape.members.keys()])) {
    const members = [...shape.members].map(([name, member]) => ({
      name,
      ...conversionOf(member, sizes, depth),
    }));
    const type: DataType = { kind: "struct", fields: members.map(({ name, type }) => ({ name, type })) };
    const convert = (json: Sql): Sql => {
      const entries = members.map(
        (member) =>
          sql`${id(member.name)}: ${member.convert(sql`json_extract(${json}, ${pointerTo(member.name)})`)}`,
      );
      return sql`CAST(CASE WHEN json_type(${json}) = 'OBJECT' THEN {${joinSql(entries)}} END AS ${typeName(type)})`;
    };
    return { type, convert, keptAsText: members.some((member) => member.keptAsText) };
  }
  const type = leafType(shape.kind, sizes.get(shape as NumberShape) ?? 0);
  const keptAsText = type.kind === "string" && shape.kind !== "string" && shape.kind !== "null";
  return { type, convert: (json) => cast(textOf(json), type), keptAsText };
}

function leafType(kind: Shape["kind"], size: number): DataType {
  if (kind === "integer" && !(size & PAST_INT64)) return { kind: size & PAST_INT32 ? "int64" : "int32" };
  if (kind === "decimal" && !(size & PAST_DOUBLE)) return { kind: "float64" };
  return { kind: kind === "boolean" ? kind : "string" };
}

/** A struct needs fields, with names that differ by more than case. */
function fitsStruct(keys: readonly string[]): boolean {
  return keys.length > 0 && sqlNames(keys).every((name, i) => name === keys[i]);
}

/** A string's content, any other value's JSON, and NULL for null. */
function textOf(json: Sql): Sql {
  return sql`json_extract_string(${json}, '$')`;
}
