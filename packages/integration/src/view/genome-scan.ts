// Reads the packages of `gwas` and `qtl` as tests along a genome.
import type { RunOptions } from "@duckomics/core";
import { agg, type Frame, sql } from "@duckomics/duckdb-frame";
import type { Dataset } from "@duckomics/viewer";

const HITS = "hits";

/** Other tables stay as they are, with no scan. */
export async function scanOf(
  tables: ReadonlyMap<string, Frame>,
  options: RunOptions,
): Promise<Pick<Dataset, "scan" | "tables">> {
  const [associations, loci, qtls, byGenotype] = ["associations", "loci", "qtls", "by_genotype"].map((name) =>
    tables.get(name),
  );
  const withHits = (hits: Frame): Map<string, Frame> => new Map([[HITS, hits], ...tables]);
  if (associations && loci && byGenotype) {
    const [trait = "the trait"] = await byGenotype.head(1).pull("phenotype", options);
    const about = { phenotype: sql.expr`${trait}` };
    const tests = associations.transmute({
      variant: sql.expr`name`,
      ...about,
      CHROM: sql.expr`CHROM`,
      POS: sql.expr`POS`,
      score: sql.expr`NEG_LOG10_P`,
    });
    const hits = loci
      .rename({ name: "variant" })
      .mutate({ ...about, members: sql.expr`len(members)::INTEGER` });
    const [p] = (await tables.get("summary")?.pull("threshold", options)) ?? [];
    const threshold = p
      ? { score: -Math.log10(p), label: `p = ${p.toExponential(1).replace(".0", "")}` }
      : undefined;
    return { tables: withHits(hits), scan: { tests, hits: HITS, threshold, byGenotype } };
  }
  if (!qtls || !byGenotype) return { tables };
  const tested = qtls.filter(sql.expr`variant IS NOT NULL`);
  const tests = tested
    .rename({ neg_log10_p_adjusted: "score" })
    .select("variant", "phenotype", "CHROM", "POS", "score");
  const hits = tested.semiJoin(byGenotype, "phenotype").arrange("p_adjusted", "p_nominal");
  const [{ score }] = await hits.summarize({ score: agg.min("neg_log10_p_adjusted") }).toRows(options);
  const threshold = score === null ? undefined : { score, label: "significant" };
  const columns = ["variant", "phenotype", "CHROM", "POS", "slope", "p_nominal", "p_adjusted", "q"];
  return { tables: withHits(hits.select(...columns)), scan: { tests, hits: HITS, threshold, byGenotype } };
}
