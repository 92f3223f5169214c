// Finds a file's blocks from its footer, and inflates one. Reading is synchronous, for kernels.
import { CODECS, ENCODING } from "../parquet/format.js";
import { readFooter, reusedRoom, withParquetFile } from "../parquet/read-file.js";
import { readPages } from "../parquet/read-pages.js";
import { decompressZstdInPlace } from "../parquet/zstd.js";
import { type GenotypeBlock, type GenotypeEncoding, strideOf } from "./block.js";
import { type Allocate, pickGenotypes } from "./copy.js";
import { encodeLengths } from "./page.js";
import { GENOTYPE_COLUMNS } from "./write.js";

/** Where a block lies in a file. */
export interface StoredGenotypes {
  readonly file: string;
  readonly encoding: GenotypeEncoding;
  readonly variants: number;
  readonly samples: number;
  /** The offset and size of a column chunk. */
  readonly data: readonly [number, number];
  readonly haploid?: readonly [number, number];
}

/** Some variants of a stored block, which are neighbouring rows of a matrix. It is plain data, and so can be a task. */
export interface GenotypePart {
  /** The matrix's row of the first. */
  readonly start: number;
  readonly count: number;
  /** Their positions in the block, rising, unless they are all of it. */
  readonly rows?: Int32Array;
  readonly stored: StoredGenotypes;
}

export interface ReadGenotypesOptions {
  /** The stored positions of the samples to give. By default all. */
  readonly samples?: Int32Array;
  /** Called once, for the block's `data`. A kernel gives a view of its own memory. */
  readonly allocate?: Allocate;
}

/** The blocks of a file with `GENOTYPE_COLUMNS`, unless its pages are of a kind that only DuckDB reads. */
export function listGenotypeBlocks(file: string, samples: number): StoredGenotypes[] | undefined {
  const blocks: StoredGenotypes[] = [];
  for (const { chunks, rows: variants } of readFooter(file).groups) {
    const used = chunks.flatMap((chunk, i) =>
      chunk.missing === variants ? [] : [{ chunk, column: GENOTYPE_COLUMNS[i] }],
    );
    const isReadable = ({ chunk }: (typeof used)[number]): boolean =>
      chunk.missing === 0 &&
      chunk.codec === CODECS.zstd &&
      chunk.encodings.includes(ENCODING.deltaLength) &&
      !chunk.hasDictionary;
    if (used.length === 0 || !used.every(isReadable)) return undefined;
    const [{ column: encoding }, mask] = used;
    if (encoding === "haploid" || (mask && mask.column !== "haploid")) return undefined;
    const [data, haploid] = used.map(({ chunk }) => chunk.range);
    blocks.push({ file, encoding, variants, samples, data, haploid });
  }
  return blocks;
}

/** Inflates a part's block, and gives the part's variants. */
export function readGenotypes(
  { stored, rows }: Pick<GenotypePart, "stored" | "rows">,
  options: ReadGenotypesOptions = {},
): GenotypeBlock {
  const { file, encoding, variants, samples } = stored;
  const block = withParquetFile(file, (read) => ({
    encoding,
    variants,
    samples,
    data: inflate(read(stored.data, reusedRoom), variants, strideOf(encoding, samples)),
    haploid: stored.haploid && inflate(read(stored.haploid), variants, strideOf("haploid", samples)),
  }));
  return pickGenotypes(block, rows, options.samples, options.allocate);
}

function inflate(chunk: Uint8Array, variants: number, stride: number): Uint8Array {
  const pages = [...readPages(chunk, { isOptional: true, isCompressed: true }, decompressZstdInPlace)].map(
    ({ count, values }) => {
      const lengths = encodeLengths(count, stride);
      const isSound =
        values.length === lengths.length + count * stride &&
        Buffer.compare(values.subarray(0, lengths.length), lengths) === 0;
      if (!isSound) throw new Error("a variant has the wrong number of calls");
      return values.subarray(lengths.length);
    },
  );
  const data = pages.length === 1 ? pages[0] : Buffer.concat(pages);
  if (data.length !== variants * stride) throw new Error("a row group has the wrong number of variants");
  return data;
}
