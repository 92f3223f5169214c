// STAR counts each library three ways, and only one of them is right for it.
import { invalidInput, oneOf } from "@duckomics/core";
import type { ImportOptions } from "../format.js";
import type { Sample } from "./read-sample.js";

/** In the order of STAR's columns. */
export const STRANDEDNESS = ["unstranded", "forward", "reverse"] as const;

/** The larger strand's share of the reads. Protocols give about a half, or else well over nine tenths. */
const MAX_UNSTRANDED_SHARE = 0.65;
const MIN_STRANDED_SHARE = 0.8;

/** The position in `STRANDEDNESS` of the one that is given, or else of the one that the counts show. */
export function chooseStrandedness({ file, values }: Sample, { strandedness }: ImportOptions): number {
  if (strandedness !== undefined)
    return STRANDEDNESS.indexOf(oneOf("strandedness", strandedness, STRANDEDNESS));
  const [, forward, reverse] = values.map((counts) => counts.reduce((sum, count) => sum + (count || 0), 0));
  const share = Math.max(forward, reverse) / (forward + reverse || 1);
  if (share <= MAX_UNSTRANDED_SHARE) return 0;
  if (share >= MIN_STRANDED_SHARE) return forward > reverse ? 1 : 2;
  const problem = `its counts do not show whether the library is stranded: ${forward} reads are on the genes' strand, and ${reverse} on the other.`;
  throw invalidInput(problem, {
    file,
    remedy: "Set strandedness (--strandedness) to unstranded, forward or reverse.",
  });
}
