// The phenotype BED of QTLtools (chr, start, end, id, group, strand) and of FastQTL and tensorQTL (the first four).
import type { RunOptions, TextTable } from "@duckomics/duckdb-frame/engine";
import { GRanges } from "@duckomics/duckdb-granges";
import type { SummarizedExperiment } from "../../experiment/summarized-experiment.js";
import { withRanges } from "../features.js";

export interface PhenotypeColumns {
  readonly idColumn: string;
  /** The sequence, the start and the end come first. */
  readonly annotations: readonly string[];
  readonly strand?: string;
}

/** Only a name or a `#` says BED: another table with these columns need not count from 0. */
export function phenotypeColumns({ file, header, sample }: TextTable): PhenotypeColumns | undefined {
  if (!header || header.length < 5 || !(/\.bed(\.b?gz)?$/i.test(file) || header[0].startsWith("#")))
    return undefined;
  if (!(/chr/i.test(header[0]) && /start/i.test(header[1]) && /end/i.test(header[2]))) return undefined;
  const hasStrand =
    header.length > 6 && (/^strand$/i.test(header[5]) || sample.some(({ cells }) => /^[-+]$/.test(cells[5])));
  return {
    idColumn: header[3],
    annotations: [...header.slice(0, 3), ...(hasStrand ? header.slice(4, 6) : [])],
    strand: hasStrand ? header[5] : undefined,
  };
}

/** Moves the coordinates from `rowData` to `rowRanges`. */
export async function withPhenotypeRanges(
  experiment: SummarizedExperiment,
  { annotations: [seqnames, start, end], strand }: PhenotypeColumns,
  options: RunOptions,
): Promise<SummarizedExperiment> {
  const own = [seqnames, start, end, ...(strand ? [strand] : [])];
  const ranges = GRanges.fromFrame(experiment.rowData.select(...own), {
    seqnames,
    start,
    end,
    strand,
    zeroBased: true,
  });
  return withRanges(
    experiment.with({ rowData: experiment.rowData.drop(...own) }),
    await ranges.realize(options),
  );
}
