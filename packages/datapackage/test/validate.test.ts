import { Ajv } from "ajv";
import fc from "fast-check";
import { expect, test } from "vitest";
import { assertDescriptor, DESCRIPTOR_PROFILE, formatProblem, validateDescriptor } from "../src/index.js";
import { experiment, experimentWith, failure } from "./samples.js";

test("a sound descriptor has no problems, and the profile is sound JSON Schema", () => {
  expect(validateDescriptor(experiment())).toEqual([]);
  expect(new Ajv().validateSchema(DESCRIPTOR_PROFILE)).toBe(true);
});

test("models and layouts are open", () => {
  expect(validateDescriptor(experimentWith("model", "flow_set"))).toEqual([]);
  expect(validateDescriptor(experimentWith("resources.0.layout", "gating_tree"))).toEqual([]);
});

test.each([
  ["resources", [], /^resources must not be empty/],
  ["resources.0.name", undefined, /^resources\[0\].name is missing/],
  ["resources.1.name", "features", /"features": name is also that of an earlier/],
  ["resources.0.dimension", "row", /"features": dimension must be one of feature, .* but is "row"/],
  ["resources.0.path", ["a", "b"], /"features": path must be one folder or file/],
  ["resources.0.path", "../x", /"features": path "..\/x" climbs out/],
  ["resources.0.data", [1], /"features": data must be left out/],
  ["resources.1.parts.0.path", "/x", /"counts": parts\[0\].path "\/x" is absolute/],
  ["resources.1.shape", [-1], /"counts": shape\[0\] must be >= 0/],
  ["resources.1.schema.fields.2.type", "float", /"counts": schema.fields\[2\].type must be one of/],
  ["resources.1.schema.fields.2.name", "__sample__", /fields\[2\].name repeats "__sample__"/],
  ["resources.0.schema.fields.1.categories", [1], /categories\[0\] must be of type string/],
  ["resources.0.schema.primaryKey", "id", /primaryKey names "id"/],
  ["resources.0.schema.uniqueKeys", [["id"]], /uniqueKeys\[0\] names "id"/],
  ["resources.0.schema.sortOrder.0.field", "id", /sortOrder\[0\].field names "id"/],
  ["resources.0.schema.genomicCoords.end", "stop", /genomicCoords.end names "stop"/],
  ["resources.0.schema.spatialCoords", { x: "x" }, /spatialCoords.x names "x"/],
  ["resources.0.schema.graphEdges", { from: "start", to: "to", nnode: 1 }, /graphEdges.to names "to"/],
  ["resources.1.schema.foreignKeys.0.fields", "cell", /foreignKeys\[0\].fields names "cell"/],
  ["resources.1.schema.foreignKeys.1.reference.resource", "genes", /names "genes", which is not a resource/],
  ["resources.1.schema.foreignKeys.1.reference.fields", ["a", "b"], /as many fields/],
  ["created", "yesterday", /^created must match format "date-time"/],
])("%s = %j gives one problem", (path, value, message) => {
  const problems = validateDescriptor(experimentWith(path, value));
  expect(problems.map(formatProblem)).toEqual([expect.stringMatching(message)]);
});

test("a later format asks for an upgrade, whatever else it holds", () => {
  expect(() => assertDescriptor({ duckomics: { format: 2 }, resources: 1 }, "a.json")).toThrow(
    expect.objectContaining(failure("UNSUPPORTED", /a.json.*upgrade duckomics/)),
  );
});

test("a message shows ten problems and counts the rest", () => {
  const resources = Array.from({ length: 25 }, (_, i) => ({ name: `r${i}` }));
  expect(() => assertDescriptor({ resources })).toThrow(/"r9": path is missing\n {2}and 15 more$/);
});

test("R's spellings are normalised, in a copy", () => {
  const bare = { name: "images", path: "images" };
  const resource = (schema: object) => ({ name: "t", path: "t", n_rows: 3, schema });
  const fromR = {
    annotations: [],
    resources: [
      bare,
      resource({
        fields: [
          {
            name: "i",
            type: "integer",
            categories: [
              { value: 1, label: ["G1"] },
              { value: 2, label: [null] },
            ],
          },
          { name: "f", type: "string", categories: ["a", null], constraints: { enum: "a" } },
          { name: "l", type: "array", arrayItem: { type: "date", format: "default" } },
        ],
        partitioning: "__sample__group__",
        foreignKeys: [],
      }),
    ],
  };
  const before = structuredClone(fromR);
  expect(assertDescriptor(fromR)).toEqual({
    resources: [
      bare,
      resource({
        fields: [
          { name: "i", type: "integer", categories: [{ value: 1, label: "G1" }, { value: 2 }] },
          { name: "f", type: "string", categories: ["a"], constraints: { enum: ["a"] } },
          { name: "l", type: "array", itemType: "date" },
        ],
        partitioning: ["__sample__group__"],
      }),
    ],
  });
  expect(fromR).toEqual(before);
  expect(assertDescriptor({ annotations: null, resources: [bare] })).toEqual({ resources: [bare] });
});

test("any other JSON gives problems, never a crash", () => {
  const shapes = (value: unknown) => [
    value,
    { resources: [value] },
    experimentWith("resources.0.schema", value),
  ];
  fc.assert(
    fc.property(fc.jsonValue(), (value) =>
      shapes(value).every((shape) => validateDescriptor(shape).length > 0),
    ),
    { seed: 1, numRuns: 300 },
  );
});
