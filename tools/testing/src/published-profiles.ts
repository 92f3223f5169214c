import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { fullFormats } from "ajv-formats/dist/formats.js";
import { sharedPath } from "./shared-data.js";

/** A function that gives a descriptor's errors under the JSON Schemas of Frictionless and of BiocDuckDB. */
export function publishedProfiles(): (descriptor: unknown) => unknown[] {
  const ajv = new Ajv({ strict: false, formats: { ...fullFormats, textarea: true } });
  const [standard, suite] = ["datapackage", "biocduckdb-profile"].map((name) =>
    JSON.parse(readFileSync(sharedPath(`data/profiles/${name}.json`), "utf8")),
  );
  ajv.addSchema(standard, new URL("datapackage.json", suite.$id).href);
  const validators = [ajv.compile(standard), ajv.compile(suite)];
  return (descriptor) =>
    validators.flatMap((validate) => (validate(descriptor) ? [] : (validate.errors ?? [])));
}
