import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import { CODECS } from "./format.js";
import { compressZstd } from "./zstd.js";

export type CodecName = keyof typeof CODECS;

export interface Codec {
  /** Parquet's number for it. */
  readonly id: number;
  readonly compress: (bytes: Uint8Array) => Uint8Array;
}

const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } };

const LOADERS: Record<CodecName, () => Promise<Codec["compress"]>> = {
  zstd: async () => {
    // The first use of the addons makes V8 drop its compiled code for typed arrays, so it is best had early.
    compressZstd(new Uint8Array(1));
    return compressZstd;
  },
  snappy: async () => (await import("snappyjs")).default.compress,
  gzip: async () => gzipSync,
  brotli: async () => (bytes) => brotliCompressSync(bytes, BROTLI),
  uncompressed: async () => (bytes) => bytes,
};

export async function loadCodec(name: CodecName): Promise<Codec> {
  return { id: CODECS[name], compress: await LOADERS[name]() };
}
