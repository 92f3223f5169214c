// DuckDB's two packages. They are CommonJS, and to `import` them Node would first scan each of their hundreds of
// files for names, which takes longer than loading them.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

export const api: typeof import("@duckdb/node-api") = require("@duckdb/node-api");
export const duckdb: typeof import("@duckdb/node-bindings") = require("@duckdb/node-bindings");
