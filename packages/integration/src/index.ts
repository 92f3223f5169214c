/**
 * Everything that most programs need: containers, files, methods and whole workflows.
 *
 * @module main
 */
export * from "@duckomics/datapackage";
export * from "@duckomics/duckdb-array";
export * from "@duckomics/duckdb-frame";
export * from "@duckomics/duckdb-granges";
export * from "@duckomics/genetics";
export * from "@duckomics/single-cell";
export * from "@duckomics/vcf-ingest";
export * from "@duckomics/viewer";
export * from "./analyze/index.js";
export * from "./annotate/index.js";
export * from "./compare/index.js";
export * from "./experiment/index.js";
export { runPCA, summarizeAssayByGroup } from "./experiment/methods.js";
export * from "./formats/index.js";
export * from "./gwas/index.js";
export * from "./plots/index.js";
export * from "./qtl/index.js";
export * from "./storage/index.js";
export * from "./study/index.js";
export * from "./view/index.js";
