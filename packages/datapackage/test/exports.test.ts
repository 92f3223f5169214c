import { expect, test } from "vitest";
import * as api from "../src/index.js";

test("the public names", () => {
  expect(Object.keys(api).sort()).toMatchInlineSnapshot(`
    [
      "DESCRIPTOR_FILE",
      "DESCRIPTOR_FORMAT",
      "DESCRIPTOR_PROFILE",
      "DatapackageError",
      "INCOMPLETE_MARKER",
      "MAX_DESCRIPTOR_BYTES",
      "UniqueNames",
      "assertDescriptor",
      "createDescriptor",
      "encodeFolderName",
      "foreignEntries",
      "formatProblem",
      "isParquetResource",
      "keyFieldNames",
      "listParts",
      "parquetResource",
      "parseDescriptor",
      "readDescriptor",
      "resolveResourcePath",
      "resourceFiles",
      "validateDescriptor",
      "writeDescriptor",
    ]
  `);
});
