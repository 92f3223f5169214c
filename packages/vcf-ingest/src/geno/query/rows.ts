/** A row of `markers_latest`. */
export type GenoMarker = {
  marker_id: string;
  chr: string | null;
  cM: number | null;
  Mb: number | null;
  dataset_id: string;
  /** The marker's place in its source, from 1. */
  marker_index: number;
};

/** A row of `genotypes_latest`. It has `chr`, `cM` and `Mb` in the long form. */
export type GenoCall = Partial<Pick<GenoMarker, "chr" | "cM" | "Mb">> & {
  dataset_id: string;
  marker_id: string;
  sample_id: string;
  /** 0 maternal, 1 paternal, 2 heterozygous. */
  genotype: number | null;
  allele_raw: string | null;
  /** 0 maternal, 1 heterozygous, 2 paternal. */
  dosage: number | null;
  marker_index: number;
  sample_index: number;
};

export type GenoMean = GenoMarker & {
  mean_dosage: number | null;
  /** How many calls have a dosage. */
  n: number;
};
