import { FIXED_TYPES, type FixedKind, type NumberArray } from "@duckomics/duckdb-frame/engine";

/** The type of an array's values. Booleans count as 0 and 1. */
export type ValueType = Exclude<FixedKind, "date">;

export function isValueType(kind: string): kind is ValueType {
  return Object.hasOwn(FIXED_TYPES, kind) && kind !== "date";
}

export function isWhole(type: ValueType): boolean {
  return !type.startsWith("float");
}

/** The least and greatest value of a whole type, as far as doubles are exact. */
export function limitsOf(type: ValueType): [number, number] {
  if (type === "boolean") return [0, 1];
  const bits = 8 * FIXED_TYPES[type].array.BYTES_PER_ELEMENT;
  if (type.startsWith("u")) return [0, Math.min(2 ** bits - 1, Number.MAX_SAFE_INTEGER)];
  const half = 2 ** (bits - 1);
  return [Math.max(-half, Number.MIN_SAFE_INTEGER), Math.min(half - 1, Number.MAX_SAFE_INTEGER)];
}

/** A type that holds the values of both. */
export function widerType(a: ValueType, b: ValueType): ValueType {
  if (a === b) return a;
  if (!isWhole(a) || !isWhole(b)) return "float64";
  return Math.max(limitsOf(a)[1], limitsOf(b)[1]) < 2 ** 31 ? "int32" : "int64";
}

/** The first of int32, int64 and float64 that holds every value. NaN is missing, and fits any. */
export function narrowestType(values: NumberArray): ValueType {
  if (values instanceof Int32Array || values.BYTES_PER_ELEMENT < 4) return "int32";
  let type: ValueType = "int32";
  for (let k = 0; k < values.length; k++) {
    const value = values[k];
    if ((value | 0) === value || Number.isNaN(value)) continue;
    if (!Number.isSafeInteger(value)) return "float64";
    type = "int64";
  }
  return type;
}

/** The values in the typed array of their type, or as doubles where that could not hold them. */
export function packValues(values: NumberArray, type: ValueType): NumberArray {
  const needsDoubles = type.endsWith("64") || (isWhole(type) && hasMissing(values));
  const Storage = (needsDoubles ? Float64Array : FIXED_TYPES[type].array) as Float64ArrayConstructor;
  return values instanceof Storage ? values : new Storage(values);
}

function hasMissing(values: NumberArray): boolean {
  return (values instanceof Float64Array || values instanceof Float32Array) && values.includes(Number.NaN);
}
