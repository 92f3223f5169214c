export type { ReadVcfOptions, VcfSchema, VcfToParquetOptions } from "./convert/options.js";
export { MOST_VCF_PARTITIONS, type VcfOutputFile } from "./convert/output.js";
export { scanVcf, type VcfToParquetResult, vcfToParquet } from "./convert/vcf-to-parquet.js";
export type { VcfHeader, VcfHeaderField } from "./header/header.js";
export type { VcfInput } from "./input/byte-source.js";
export { readVcf, readVcfHeader } from "./read-vcf.js";
export type { VcfField } from "./schema/field.js";
export { MOST_VCF_COLUMNS, type VcfColumn } from "./schema/layout.js";
