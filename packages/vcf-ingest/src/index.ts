export * from "./geno/index.js";
export * from "./vcf/index.js";
