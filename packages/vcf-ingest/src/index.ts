export * from "./geno/index.js";
export * from "./lake/index.js";
export * from "./vcf/index.js";
