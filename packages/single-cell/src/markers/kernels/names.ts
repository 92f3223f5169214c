import { namedKernel } from "@duckomics/core";
import type { combineTests } from "./combine-tests.js";
import type { summarizeEffects } from "./effect-sizes.js";
import type { rankGenes } from "./rank-file.js";

export const RANK_GENES = namedKernel<typeof rankGenes>(
  new URL("./rank-file.js", import.meta.url),
  "rankGenes",
);
export const COMBINE_TESTS = namedKernel<typeof combineTests>(
  new URL("./combine-tests.js", import.meta.url),
  "combineTests",
);
export const SUMMARIZE_EFFECTS = namedKernel<typeof summarizeEffects>(
  new URL("./effect-sizes.js", import.meta.url),
  "summarizeEffects",
);
