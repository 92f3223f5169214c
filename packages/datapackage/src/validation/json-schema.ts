/** Shorthand for the JSON Schema (draft 7) that the profile is written in. */
export type JsonSchema = Record<string, unknown>;

export const TEXT: JsonSchema = { type: "string" };
export const FLAG: JsonSchema = { type: "boolean" };
export const INTEGER: JsonSchema = { type: "integer" };
export const COUNT: JsonSchema = { type: "integer", minimum: 0, maximum: Number.MAX_SAFE_INTEGER };

export function object(properties: Record<string, JsonSchema>, ...required: string[]): JsonSchema {
  return { type: "object", properties, ...(required.length > 0 && { required }) };
}

export function list(items: JsonSchema, minItems = 0): JsonSchema {
  return { type: "array", items, ...(minItems > 0 && { minItems }) };
}

export function distinctList(items: JsonSchema): JsonSchema {
  return { ...list(items, 1), uniqueItems: true };
}

export function choice(...values: string[]): JsonSchema {
  return { enum: values };
}

/** The same rule for several properties. */
export function each(names: string[], schema: JsonSchema): Record<string, JsonSchema> {
  return Object.fromEntries(names.map((name) => [name, schema]));
}

/** Used in place of `anyOf`, which reports the failures of every branch rather than of the one that was meant. */
export function when(condition: JsonSchema, consequence: JsonSchema, otherwise?: JsonSchema): JsonSchema {
  // biome-ignore lint/suspicious/noThenProperty: JSON Schema's keyword
  return { if: condition, then: consequence, ...(otherwise && { else: otherwise }) };
}

/** A list whose first element decides between two forms. */
export function listOfEither(first: JsonSchema, ifSo: JsonSchema, otherwise: JsonSchema): JsonSchema {
  return when({ type: "array", items: [first] }, ifSo, otherwise);
}
