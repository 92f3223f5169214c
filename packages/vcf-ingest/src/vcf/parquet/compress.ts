import { brotliCompressSync, constants, gzipSync } from "node:zlib";

export type Compress = (bytes: Uint8Array) => Uint8Array;

/** Parquet's number for each compression that can be written. */
export const CODECS = { zstd: 6, snappy: 1, gzip: 2, brotli: 4, uncompressed: 0 } as const;
export type CodecName = keyof typeof CODECS;

export interface Codec {
  readonly id: number;
  readonly compress: Compress;
}

/** Pages are mostly dictionary codes, which need entropy coding more than a search for repeats. */
const ZSTD_LEVEL = 1;
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } };

let zstd: Promise<Compress> | undefined;

const LOADERS: Record<CodecName, () => Promise<Compress>> = {
  zstd: () => {
    zstd ??= import("@bokuweb/zstd-wasm").then(async ({ init, compress }) => {
      await init();
      return (bytes) => compress(bytes, ZSTD_LEVEL);
    });
    return zstd;
  },
  snappy: async () => (await import("snappyjs")).default.compress,
  gzip: async () => gzipSync,
  brotli: async () => (bytes) => brotliCompressSync(bytes, BROTLI),
  uncompressed: async () => (bytes) => bytes,
};

export async function loadCodec(name: CodecName): Promise<Codec> {
  return { id: CODECS[name], compress: await LOADERS[name]() };
}
