import { writeFileSync } from "node:fs";
import { crc32, deflateRawSync } from "node:zlib";
import { readFrame } from "@duckomics/duckdb-frame";
import { useScratch } from "@duckomics/testing";
import { type VcfInput, type VcfToParquetOptions, vcfToParquet } from "@duckomics/vcf-ingest";

export type Row = Record<string, unknown>;

const TAGS = [
  "INFO DP 1 Integer",
  "INFO AF A Float",
  "INFO MQ 1 Float",
  "INFO DB 0 Flag",
  "INFO NOTE 1 String",
  "INFO TAGS . String",
  "INFO END 1 Integer",
  "FORMAT GT 1 String",
  "FORMAT AD R Integer",
  "FORMAT DP 1 Integer",
  "FORMAT DS 1 Float",
  "FORMAT FT 1 String",
];

export interface VcfParts {
  samples?: string[];
  version?: string;
  /** Each as "INFO DP 1 Integer". */
  tags?: string[];
  lines?: string[];
}

/** A VCF of records whose columns are separated by spaces. */
export function vcf(
  records: string[],
  { samples = [], version = "4.2", tags = TAGS, lines = [] }: VcfParts = {},
) {
  const declarations = tags.map((tag) => {
    const [group, id, number, type] = tag.split(" ");
    return `##${group}=<ID=${id},Number=${number},Type=${type},Description="About ${id}, \\"quoted\\"">`;
  });
  const columns = [
    "#CHROM POS ID REF ALT QUAL FILTER INFO".replaceAll(" ", "\t"),
    ...(samples.length ? ["FORMAT", ...samples] : []),
  ];
  const body = records.map((record) => record.replaceAll(" ", "\t"));
  return [`##fileformat=VCFv${version}`, ...lines, ...declarations, columns.join("\t"), ...body, ""].join(
    "\n",
  );
}

/** Records on chr1 that differ only in INFO. */
export function withInfo(infos: string[], parts?: VcfParts) {
  return vcf(
    infos.map((info, i) => `chr1 ${i + 1} . A C . . ${info}`),
    parts,
  );
}

export function bgzfBlock(bytes: Uint8Array) {
  const deflated = deflateRawSync(bytes);
  const block = Buffer.concat([
    Buffer.from("1f8b08040000000000ff0600424302000000", "hex"),
    deflated,
    Buffer.alloc(8),
  ]);
  block.writeUInt16LE(block.length - 1, 16);
  block.writeUInt32LE(crc32(bytes), block.length - 8);
  block.writeUInt32LE(bytes.length, block.length - 4);
  return block;
}

export function bgzfBlocks(content: string | Uint8Array, blockBytes = 60_000) {
  const bytes = Buffer.from(content);
  const blocks: Buffer[] = [];
  for (let at = 0; at < bytes.length; at += blockBytes)
    blocks.push(bgzfBlock(bytes.subarray(at, at + blockBytes)));
  return [...blocks, bgzfBlock(Buffer.alloc(0))];
}

export function bgzf(content: string | Uint8Array, blockBytes?: number) {
  return Buffer.concat(bgzfBlocks(content, blockBytes));
}

export const COHORT_SAMPLES = ["S1", "S2", "S3"];

/** Varied records on two contigs, for `COHORT_SAMPLES`. */
export function cohortRecords(count: number) {
  return Array.from({ length: count }, (_, i) => {
    const calls = COHORT_SAMPLES.map((_, s) =>
      (i + s) % 7 === 0
        ? "./."
        : `${i % 2}|${(i >> s) % 2}:${(i * 7 + s) % 50},${i % 3 ? i % 1000 : "."}:${(i * s) % 70_000}`,
    );
    const info = `DP=${i};AF=0.${(i % 997) + 1}${i % 3 ? "" : ";DB"}${i % 5 ? "" : `;TAGS=a${i % 11},b`}`;
    return `chr${i < count / 2 ? 1 : 2} ${10 * i + 1} rs${i} A C ${i % 90}.5 PASS ${info} GT:AD:DP ${calls.join(" ")}`;
  });
}

export async function rowsOf(path: string): Promise<Row[]> {
  return (await readFrame(path)).toRows();
}

/** Call once at the top of a test file. */
export function useConverter() {
  const scratch = useScratch();
  const save = (content: string | Uint8Array, name = "in.vcf") => {
    const path = scratch(name);
    writeFileSync(path, content);
    return path;
  };
  const convertInput = async (input: VcfInput | VcfInput[], options: VcfToParquetOptions = {}) => {
    const result = await vcfToParquet(input, scratch("out.parquet"), {
      onWarning: () => undefined,
      ...options,
    });
    const rows = await rowsOf(result.path);
    const types = Object.fromEntries(
      result.columns.map(({ name, kind, list }) => [name, list ? `${kind}[]` : kind]),
    );
    return { ...result, rows, types, column: (name: string) => rows.map((row) => row[name]) };
  };
  const convert = (content: string | Uint8Array, options?: VcfToParquetOptions) =>
    convertInput(save(content), options);
  return { scratch, save, convert, convertInput };
}
