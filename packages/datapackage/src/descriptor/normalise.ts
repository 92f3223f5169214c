import { ARRAY_ITEM_TYPES } from "./table-schema.js";

type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * Gives each thing that R spells in several ways the one spelling that the standard allows. R has no
 * scalars, so its JSON blurs `x` and `[x]`, and `null`, `[]` and `{}`. The argument is not changed, and
 * whatever is malformed passes through for validation to report.
 */
export function normalise(value: unknown): unknown {
  return edit(value, (descriptor) => {
    dropEmpty(descriptor, "annotations", "keywords", "contributors", "licenses");
    box(descriptor, "keywords");
    editEach(descriptor, "contributors", (contributor) => box(contributor, "roles"));
    editEach(descriptor, "resources", normaliseResource);
  });
}

function normaliseResource(resource: JsonObject): void {
  dropEmpty(resource, "licenses");
  unbox(resource, "path");
  box(resource, "shape");
  if (resource.schema) resource.schema = edit(resource.schema, normaliseSchema);
}

function normaliseSchema(schema: JsonObject): void {
  dropEmpty(schema, "primaryKey", "uniqueKeys", "foreignKeys");
  box(schema, "partitioning", "suffixedNames", "rangeColumns", "missingValues", "fieldsMatch");
  editEach(schema, "fields", normaliseField);
}

function normaliseField(field: JsonObject): void {
  box(field, "categories", "missingValues", "trueValues", "falseValues");
  // A factor may have NA among its levels; in the data it is a missing value like any other.
  if (Array.isArray(field.categories)) field.categories = field.categories.filter((level) => level !== null);
  editEach(field, "categories", (category) => {
    unbox(category, "label");
    dropEmpty(category, "label");
  });
  if (field.constraints)
    field.constraints = edit(field.constraints, (constraints) => box(constraints, "enum"));

  // R describes lists of dates, of lists and of nothing with types that its own profile forbids there.
  const itemType = isObject(field.arrayItem) ? field.arrayItem.type : undefined;
  if (typeof itemType === "string" && !ARRAY_ITEM_TYPES.some((type) => type === itemType)) {
    field.itemType = itemType;
    delete field.arrayItem;
  }
}

function edit(value: unknown, change: (copy: JsonObject) => void): unknown {
  if (!isObject(value)) return value;
  const copy = { ...value };
  change(copy);
  return copy;
}

function editEach(owner: JsonObject, key: string, change: (copy: JsonObject) => void): void {
  const list = owner[key];
  if (Array.isArray(list)) owner[key] = list.map((item) => edit(item, change));
}

function box(owner: JsonObject, ...keys: string[]): void {
  for (const key of keys) {
    if (["string", "number", "boolean"].includes(typeof owner[key])) owner[key] = [owner[key]];
  }
}

function unbox(owner: JsonObject, key: string): void {
  const value = owner[key];
  if (Array.isArray(value) && value.length === 1) owner[key] = value[0];
}

function dropEmpty(owner: JsonObject, ...keys: string[]): void {
  for (const key of keys) {
    const value = owner[key];
    if (value === null || (Array.isArray(value) && value.length === 0)) delete owner[key];
  }
}
