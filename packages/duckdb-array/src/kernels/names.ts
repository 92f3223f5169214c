import { namedKernel } from "@duckomics/core";
import type { tallyAlleles } from "./allele-counts.js";
import type { encodeCompressed } from "./compressed-columns.js";
import type { encodeEntries } from "./encode.js";
import type { encodeChunks, encodeStretch } from "./encode-scan.js";
import type { repackGenotypes } from "./genotypes.js";
import type { gramOfShards, multiplyShard, orderOfRows } from "./products.js";
import type { mergeRuns, sortRun } from "./runs.js";
import type { collectEntries, tallyEntries } from "./scan.js";

const RUNS = new URL("./runs.js", import.meta.url);
const ENCODE_SCAN = new URL("./encode-scan.js", import.meta.url);
const SCAN = new URL("./scan.js", import.meta.url);
const PRODUCTS = new URL("./products.js", import.meta.url);

export const COLLECT_ENTRIES = namedKernel<typeof collectEntries>(SCAN, "collectEntries");
export const TALLY_ENTRIES = namedKernel<typeof tallyEntries>(SCAN, "tallyEntries");
export const ENCODE_ENTRIES = namedKernel<typeof encodeEntries>(
  new URL("./encode.js", import.meta.url),
  "encodeEntries",
);
export const ENCODE_COMPRESSED = namedKernel<typeof encodeCompressed>(
  new URL("./compressed-columns.js", import.meta.url),
  "encodeCompressed",
);
export const ENCODE_CHUNKS = namedKernel<typeof encodeChunks>(ENCODE_SCAN, "encodeChunks");
export const ENCODE_STRETCH = namedKernel<typeof encodeStretch>(ENCODE_SCAN, "encodeStretch");
export const SORT_RUN = namedKernel<typeof sortRun>(RUNS, "sortRun");
export const MERGE_RUNS = namedKernel<typeof mergeRuns>(RUNS, "mergeRuns");
export const REPACK_GENOTYPES = namedKernel<typeof repackGenotypes>(
  new URL("./genotypes.js", import.meta.url),
  "repackGenotypes",
);
export const TALLY_ALLELES = namedKernel<typeof tallyAlleles>(
  new URL("./allele-counts.js", import.meta.url),
  "tallyAlleles",
);
export const MULTIPLY_SHARD = namedKernel<typeof multiplyShard>(PRODUCTS, "multiplyShard");
export const ORDER_OF_ROWS = namedKernel<typeof orderOfRows>(PRODUCTS, "orderOfRows");
export const GRAM_OF_SHARDS = namedKernel<typeof gramOfShards>(PRODUCTS, "gramOfShards");

/** Work on fewer entries than this is done before a worker could start. */
export const MIN_THREADED_ENTRIES: number = 2 ** 21;
