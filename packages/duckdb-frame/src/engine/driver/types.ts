import type { DuckDBType } from "@duckdb/node-api";
import { type DataType, FIXED_TYPES, type FixedKind } from "../columns/data-type.js";
import { api } from "./library.js";

const { DuckDBTypeId } = api;

const SIMPLE_TYPES = new Map<number, DataType>([
  ...Object.entries(FIXED_TYPES).map(([kind, { sql }]): [number, DataType] => [
    DuckDBTypeId[sql],
    { kind: kind as FixedKind },
  ]),
  [DuckDBTypeId.VARCHAR, { kind: "string" }],
  [DuckDBTypeId.BLOB, { kind: "binary" }],
  [DuckDBTypeId.TIMESTAMP_S, { kind: "timestamp", unit: "s" }],
  [DuckDBTypeId.TIMESTAMP_MS, { kind: "timestamp", unit: "ms" }],
  [DuckDBTypeId.TIMESTAMP, { kind: "timestamp", unit: "us" }],
  [DuckDBTypeId.TIMESTAMP_NS, { kind: "timestamp", unit: "ns" }],
  [DuckDBTypeId.TIMESTAMP_TZ, { kind: "timestamp", unit: "us", zoned: true }],
]);

export function fromDuckDBType(type: DuckDBType): DataType {
  switch (type.typeId) {
    case DuckDBTypeId.ENUM:
      return { kind: "factor", levels: type.values };
    case DuckDBTypeId.LIST:
      return { kind: "list", item: fromDuckDBType(type.valueType) };
    case DuckDBTypeId.ARRAY:
      return { kind: "list", item: fromDuckDBType(type.valueType), length: type.length };
    case DuckDBTypeId.STRUCT:
      return {
        kind: "struct",
        fields: type.entryNames.map((name, i) => ({ name, type: fromDuckDBType(type.entryTypes[i]) })),
      };
    default:
      return SIMPLE_TYPES.get(type.typeId) ?? { kind: "other", sql: type.toString() };
  }
}
