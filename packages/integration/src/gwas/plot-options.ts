import type { RunOptions } from "@duckomics/core";

export interface QQPlotOptions extends RunOptions {
  title?: string;
  /** The column of p-values. By default `NEG_LOG10_P` if there is one, or else `P`. */
  pColumn?: string;
}

export interface ManhattanPlotOptions extends QQPlotOptions {
  /** The p-value at which a line is drawn. By default 5e-8. */
  threshold?: number;
  /** Names for the highest point at each of some places. One that would overlap an earlier one is left out. */
  labels?: readonly { CHROM: string; POS: number | null; text: string }[];
}

/** The usual threshold of genome-wide significance. */
export const GENOME_WIDE = 5e-8;
