import { DESCRIPTOR_FORMAT } from "../descriptor/build.js";
import { COUNT, choice, each, FLAG, type JsonSchema, list, object, TEXT, when } from "./json-schema.js";
import { TABLE_PROFILE } from "./table-profile.js";

/** `description` completes "must be ..." in a message. */
function matching(pattern: RegExp, description: string): JsonSchema {
  return { type: "string", pattern: pattern.source, description };
}

const LINK = matching(
  /^(?:(?:https?|ftps?):\/\/.*|(?![./~]|file:)(?!.*(?:\\|:\/\/|\/\.\.\/)).+)$/,
  "a web address or a relative path",
);
const EMAIL: JsonSchema = { type: "string", format: "email" };
const CHECKSUM = matching(/^[\da-f]{8}$/, "eight lower-case hexadecimal digits");
const POSITIVE: JsonSchema = { type: "integer", minimum: 1 };

const LICENSE: JsonSchema = {
  ...object({ name: matching(/^[\w.-]+$/, 'an identifier such as "CC-BY-4.0"'), path: LINK, title: TEXT }),
  ...when({ not: { required: ["path"] } }, { required: ["name"] }),
};

const CONTRIBUTOR: JsonSchema = {
  ...object({
    ...each(["title", "givenName", "familyName", "organization"], TEXT),
    path: LINK,
    email: EMAIL,
    roles: list(TEXT, 1),
  }),
  minProperties: 1,
};

const DESCRIBED: Record<string, JsonSchema> = {
  ...each(["$schema", "name", "title", "description"], TEXT),
  homepage: { type: "string", format: "uri" },
  licenses: list(LICENSE, 1),
  sources: list({ ...object({ title: TEXT, path: LINK, email: EMAIL, version: TEXT }), minProperties: 1 }),
};

const DIALECT = object({
  ...each(["$schema", "headerJoin", "commentChar", "delimiter", "lineTerminator", "quoteChar"], TEXT),
  ...each(["escapeChar", "nullSequence", "property", "sheetName", "table"], TEXT),
  ...each(["header", "doubleQuote", "skipInitialSpace"], FLAG),
  ...each(["headerRows", "commentRows"], list(POSITIVE)),
  itemType: choice("array", "object"),
  itemKeys: list(TEXT),
  sheetNumber: POSITIVE,
});

const RESOURCE = object(
  {
    ...DESCRIBED,
    ...each(["format", "encoding", "layout"], TEXT),
    path: { type: "string", description: "one folder or file inside the package" },
    data: { not: {}, description: "left out, since data is kept in files that path names" },
    type: choice("table"),
    mediatype: matching(/^[^/\s]+\/.+$/, 'a media type such as "text/csv"'),
    hash: matching(/^(?:[\da-fA-F]{32}|[^:]+:[\da-fA-F]+)?$/, 'an MD5 digest, or "<algorithm>:<digest>"'),
    ...each(["bytes", "rowCount"], COUNT),
    dialect: DIALECT,
    schema: TABLE_PROFILE,
    dimension: choice("feature", "sample", "crossed", "unbound"),
    shape: list(COUNT),
    parts: list(object({ path: TEXT, bytes: COUNT, crc32: CHECKSUM }, "path", "bytes")),
  },
  "name",
  "path",
);

/**
 * The JSON Schema (draft 7) of a normalised descriptor: Data Package 2.0, BiocDuckDB's additions and ours.
 * `validateDescriptor` adds the rules for paths, and those that relate one property to another.
 */
export const DESCRIPTOR_PROFILE: Readonly<Record<string, unknown>> = {
  $schema: "http://json-schema.org/draft-07/schema#",
  title: "duckomics data package",
  ...object(
    {
      ...DESCRIBED,
      ...each(["id", "version", "image", "model", "main_exp_name"], TEXT),
      created: { type: "string", format: "date-time" },
      keywords: list(TEXT, 1),
      contributors: list(CONTRIBUTOR, 1),
      annotations: { type: "object" },
      duckomics: object({ format: { ...POSITIVE, maximum: DESCRIPTOR_FORMAT }, files: list(TEXT) }, "format"),
      resources: list(RESOURCE, 1),
    },
    "resources",
  ),
};
