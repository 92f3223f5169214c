// The shape of the values under each key, over the whole file, and the SQL that converts them.
import { cast, type DataType, id, joinSql, type Sql, sql, sqlNames, typeName } from "../../engine/index.js";

export type Shape =
  | { readonly kind: "null" | "boolean" | "string" | "mixed" }
  | NumberShape
  | { readonly kind: "list"; readonly item: Shape }
  | { readonly kind: "object"; readonly members: Map<string, Shape> };

export interface NumberShape {
  readonly kind: "integer" | "decimal";
}

/** The bits of a number's size: what it does not fit. */
const PAST_INT32 = 1;
const PAST_DOUBLE = 2;
const PAST_INT64 = 4;

const LEAVES: Record<string, "null" | "boolean" | "string" | "integer" | "decimal"> = {
  BOOLEAN: "boolean",
  VARCHAR: "string",
  NULL: "null",
  UBIGINT: "integer",
  BIGINT: "integer",
  HUGEINT: "integer",
  DOUBLE: "decimal",
};

/** Reads what DuckDB's `json_structure` gives for a row. */
export function parseShape(structure: string): Shape {
  // Each string gains a prefix, or JavaScript would move keys such as "2024" to the front.
  return toShape(JSON.parse(structure.replace(/"((?:[^"\\]|\\.)*)"/g, '"_$1"')), false);
}

function toShape(node: unknown, inList: boolean): Shape {
  // DuckDB says JSON both of items that differ and of an empty object.
  if (node === "_JSON" && !inList) return { kind: "object", members: new Map() };
  if (typeof node === "string") return { kind: LEAVES[node.slice(1)] ?? "mixed" };
  if (Array.isArray(node)) return { kind: "list", item: toShape(node[0], true) };
  const entries = Object.entries(node as object);
  return {
    kind: "object",
    members: new Map(entries.map(([key, value]) => [key.slice(1), toShape(value, inList)])),
  };
}

/** The shape that holds the values of both. */
export function mergeShapes(a: Shape, b: Shape): Shape {
  if (a.kind === "null" || b.kind === "null") return a.kind === "null" ? b : a;
  if (a.kind === "list" && b.kind === "list") return { kind: "list", item: mergeShapes(a.item, b.item) };
  if (a.kind === "object" && b.kind === "object") {
    for (const [key, member] of b.members)
      a.members.set(key, mergeShapes(a.members.get(key) ?? { kind: "null" }, member));
    return a;
  }
  if (a.kind === b.kind) return a;
  return { kind: isNumber(a) && isNumber(b) ? "decimal" : "mixed" };
}

function isNumber(shape: Shape): shape is NumberShape {
  return shape.kind === "integer" || shape.kind === "decimal";
}

/** A struct needs fields, with names that differ by more than case. */
function fitsStruct(keys: readonly string[]): boolean {
  return keys.length > 0 && sqlNames(keys).every((name, i) => name === keys[i]);
}

export function pointerTo(key: string): string {
  return `/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

/** A string's content, any other value's JSON, and NULL for null. */
function textOf(json: Sql): Sql {
  return sql`json_extract_string(${json}, '$')`;
}

function mapItems(json: Sql, depth: number, map: (item: Sql) => Sql): Sql {
  const item = id(`item${depth}`);
  return sql`list_transform(CAST(${json} AS JSON[]), lambda ${item}: ${map(item)})`;
}

/** For each place that holds numbers, an expression of their size bits in one row. */
export function sizeProbes(shape: Shape, depth = 0): [NumberShape, (json: Sql) => Sql][] {
  if (shape.kind === "list") {
    return sizeProbes(shape.item, depth + 1).map(([leaf, probe]) => [
      leaf,
      (json) => sql`list_bit_or(${mapItems(json, depth, probe)})`,
    ]);
  }
  if (shape.kind === "object") {
    return [...shape.members].flatMap(([key, member]) =>
      sizeProbes(member, depth).map(([leaf, probe]): [NumberShape, (json: Sql) => Sql] => [
        leaf,
        (json) => probe(sql`json_extract(${json}, ${pointerTo(key)})`),
      ]),
    );
  }
  return isNumber(shape) ? [[shape, sizeOf]] : [];
}

function sizeOf(json: Sql): Sql {
  const text = sql`CAST(${json} AS VARCHAR)`;
  return sql`CASE WHEN isinf(TRY_CAST(${text} AS DOUBLE)) AND contains(${text}, 'e') THEN ${PAST_DOUBLE}
    WHEN ${text} IS NULL OR strlen(${text}) < 10 OR NOT regexp_full_match(${text}, '-?\\d+') THEN 0
    WHEN TRY_CAST(${text} AS BIGINT) IS NULL THEN ${PAST_INT64 | PAST_DOUBLE}
    WHEN TRY_CAST(${text} AS BIGINT) NOT BETWEEN ${-(2n ** 53n)} AND ${2n ** 53n} THEN ${PAST_INT32 | PAST_DOUBLE}
    ELSE ${PAST_INT32} END`;
}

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
      convert: (json) => mapItems(json, depth, item.convert),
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
