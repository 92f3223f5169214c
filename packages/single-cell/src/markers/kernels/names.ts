import { namedKernel } from "@duckomics/core";
import type { combineTests } from "./combine-tests.js";
import type { summarizeEffects } from "./effect-sizes.js";
import type { writeRankSums } from "./rank-file.js";

export const WRITE_RANK_SUMS = namedKernel<typeof writeRankSums>(
  new URL("./rank-file.js", import.meta.url),
  "writeRankSums",
);
export const COMBINE_TESTS = namedKernel<typeof combineTests>(
  new URL("./combine-tests.js", import.meta.url),
  "combineTests",
);
export const SUMMARIZE_EFFECTS = namedKernel<typeof summarizeEffects>(
  new URL("./effect-sizes.js", import.meta.url),
  "summarizeEffects",
);
