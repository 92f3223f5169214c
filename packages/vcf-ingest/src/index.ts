export * from "./vcf/index.js";
