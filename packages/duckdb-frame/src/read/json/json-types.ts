// The type that a shape gives, and the SQL that converts JSON to it.
import { cast, type DataType, FIXED_TYPES, type FixedKind, type Sql, sql } from "../../engine/index.js";
import { isStruct, type Shape } from "./json-shape.js";

/** The shape's lists and structs, around the types that `leafType` gives all else. */
export function typeOfShape(shape: Shape, leafType: (leaf: Shape) => DataType): DataType {
  if (shape.kind === "list") return { kind: "list", item: typeOfShape(shape.item, leafType) };
  if (!isStruct(shape)) return leafType(shape);
  const fields = [...shape.members].map(([name, member]) => ({ name, type: typeOfShape(member, leafType) }));
  return { kind: "struct", fields };
}

/** A cell is already the text of a plain value. A list or an object is parsed again, once for all its members. */
export function convertCell(cell: Sql, type: DataType): Sql {
  const isNested = type.kind === "list" || type.kind === "struct";
  return isNested ? sql`json_transform(${cell}, ${structureOf(type)})` : cast(cell, type);
}

function structureOf(type: DataType): string {
  if (type.kind === "list") return `[${structureOf(type.item)}]`;
  if (type.kind === "struct") {
    return `{${type.fields.map(({ name, type }) => `${JSON.stringify(name)}:${structureOf(type)}`).join()}}`;
  }
  return JSON.stringify(type.kind === "string" ? "VARCHAR" : FIXED_TYPES[type.kind as FixedKind].sql);
}
