/**
 * The conversion of VCF and BCF alone, which loads in half the time that the whole package takes.
 *
 * @internal
 * @module
 */
export { scanVcf, vcfToParquet } from "./vcf-to-parquet.js";
