export * from "@duckomics/datapackage";
export * from "@duckomics/duckdb-array";
export * from "@duckomics/duckdb-frame";
export * from "@duckomics/duckdb-granges";
export * from "@duckomics/vcf-ingest";
export * from "./experiment/index.js";
export * from "./storage/index.js";
export * from "./study/index.js";
