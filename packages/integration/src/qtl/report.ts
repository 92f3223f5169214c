import { runOptions } from "@duckomics/core";
import { frame } from "@duckomics/duckdb-frame";
import { type CisQTL, inflationFactor } from "@duckomics/genetics";
import * as Plot from "../bundled/plot.js";
import { ancestryFigures } from "../gwas/figures.js";
import { manhattanChart } from "../gwas/manhattan-chart.js";
import { qqChart } from "../gwas/qq-chart.js";
import { formatP, stepsTable } from "../gwas/report.js";
import {
  COLOURS,
  chart,
  countOf,
  element,
  figure,
  formatNumber,
  type PageElement,
} from "../report/elements.js";
import { renderPage, section, table } from "../report/page.js";
import type { QtlSettings } from "./options.js";
import type { Findings } from "./pipeline.js";

const MAX_LOCI = 30;
const MAX_LABELS = 15;
const DISTANCE_BINS = 41;
const QQ_CAPTION =
  "One p-value for each phenotype. Grey: where 95% would lie without any QTL. Many genes have one, so λ is well above 1 in a good study.";

type Tested = { [Name in keyof CisQTL]: NonNullable<CisQTL[Name]> };

export async function renderQtlReport(
  findings: Findings & { rows: readonly CisQTL[]; significant: number },
  settings: QtlSettings & { title: string },
): Promise<string> {
  const { rows, significant, samples, variants, covariates, ungenotyped, ancestry, cohort } = findings;
  const { window, permutations, pcs, fdr } = settings;
  const run = runOptions(settings);
  const heightOf = (row: Tested): number =>
    row.neg_log10_p_adjusted ?? -Math.log10(Math.max(Number.MIN_VALUE, row.p_nominal));
  // A perfect fit has a p-value of 0, which no axis holds.
  const ranked = (rows.filter(({ note }) => note === null) as Tested[])
    .map((row) => ({
      ...row,
      height: Number.isFinite(heightOf(row)) ? heightOf(row) : -Math.log10(Number.MIN_VALUE),
    }))
    .sort((a, b) => b.height - a.height);
  const leads = frame(
    {
      CHROM: ranked.map(({ CHROM }) => CHROM),
      POS: Float64Array.from(ranked, ({ POS }) => POS),
      NEG_LOG10_P: Float64Array.from(ranked, ({ height }) => height),
    },
    { session: cohort.session },
  );
  // A little above the last significant p-value, so that rounding keeps it within.
  const threshold = significant > 0 ? Math.min(1, 10 ** (1e-9 - ranked[significant - 1].height)) : 0;
  const labels = ranked
    .slice(0, Math.min(significant, MAX_LABELS))
    .map(({ CHROM, POS, phenotype }) => ({ CHROM, POS, text: phenotype }));
  // The best of many variants is not uniform by chance, until permutations have adjusted it.
  const isAdjusted = permutations > 0 && ranked.length > 0;
  const inflation = inflationFactor(ranked.map(({ height }) => 10 ** -height));
  const adjustments = [
    covariates.length > 0 && countOf(covariates.length, "covariate"),
    pcs > 0 && countOf(pcs, "principal component"),
  ].filter(Boolean);
  const kind =
    permutations > 0
      ? `adjusted by ${countOf(permutations, "permutation")}`
      : "not adjusted for the number of variants";
  const notes = [
    "Each is counted under the first filter that it fails. The tables sample_qc and variant_qc name them, as does the column note of qtls.",
    ungenotyped > 0 && `Another ${countOf(ungenotyped, "sample")} had phenotypes and no genotypes.`,
  ];
  return renderPage({
    title: settings.title,
    about: `The best variant within ${formatNumber(window)} bases of each phenotype, adjusted for ${adjustments.join(" and ") || "no covariates"}. Slopes are for a copy of the ALT allele.`,
    facts: [
      [samples.kept.length, "samples"],
      [variants.kept.length, "variants"],
      [ranked.length, "phenotypes tested"],
      ...(isAdjusted
        ? ([
            [significant, `with a QTL, at a false discovery rate of ${fdr}`],
            [formatNumber(inflation, 2), "inflation factor λ"],
          ] as const)
        : []),
    ],
    sections: [
      section(
        "Associations",
        `A point is a phenotype's best variant. Its p-value is ${kind}.${significant > 0 ? ` Those from the dashed line up have q ≤ ${fdr}.` : ""}`,
        await manhattanChart(leads, { ...run, threshold, labels }),
      ),
      section(
        "Top loci",
        "The phenotypes with the smallest p-values. The table qtls has them all.",
        lociTable(ranked.slice(0, MAX_LOCI), isAdjusted),
      ),
      section(
        "Calibration",
        "Phenotypes without a QTL should have p-values as chance gives them, and true QTLs should gather near their phenotypes.",
        element(
          "div.row",
          ...(isAdjusted ? [figure("QQ plot", QQ_CAPTION, await qqChart(leads, run))] : []),
          distanceFigure(ranked, significant, window),
        ),
      ),
      section(
        "What was filtered",
        notes.filter(Boolean).join(" "),
        element(
          "div.row",
          stepsTable("Samples", samples),
          stepsTable("Variants", variants),
          phenotypesTable(rows),
        ),
      ),
      ...(ancestry
        ? [
            section(
              "Principal components",
              `From ${countOf(findings.independent, "common variant")} left after pruning for LD. ${pcs > 0 ? `The tests adjust for the first ${pcs}.` : "The tests do not adjust for them: if they show groups that the covariates do not hold, use the option pcs."}`,
              element("div.row", ...(await ancestryFigures(ancestry))),
            ),
          ]
        : []),
    ],
  });
}

function lociTable(rows: readonly (Tested & { height: number })[], isAdjusted: boolean): PageElement {
  const digits = (value: number): string => String(Number(value.toPrecision(3)));
  return table(
    [
      "Phenotype",
      "Variant",
      "Chromosome",
      "Position",
      "Distance",
      "ALT frequency",
      "Slope",
      "SE",
      isAdjusted ? "Adjusted p" : "Nominal p",
      "q",
    ],
    rows.map(({ phenotype, variant, CHROM, POS, distance, AF, slope, slope_se, height, q }) => [
      phenotype,
      variant,
      CHROM,
      ...[POS, distance].map((bases) => formatNumber(bases)),
      ...[AF, slope, slope_se].map(digits),
      formatP(height),
      q > 0 ? formatP(-Math.log10(q)) : String(q ?? ""),
    ]),
  );
}

function phenotypesTable(rows: readonly CisQTL[]): PageElement {
  const rules = {
    "no variants": "No variant in the window varies",
    constant: "Constant, once adjusted for the covariates",
  };
  const count = (wanted: string): number => rows.filter(({ note }) => note === wanted).length;
  const steps = Object.entries(rules).map(([reason, rule]) => ({ reason, rule, removed: count(reason) }));
  return stepsTable("Phenotypes", { steps, length: rows.length });
}

function distanceFigure(ranked: readonly Tested[], significant: number, window: number): PageElement {
  const reach = Math.max(1, window) / 1000;
  const width = (2 * reach) / DISTANCE_BINS;
  const bars = [ranked.slice(0, significant), ranked.slice(significant)].flatMap((rows, group) => {
    const counts = new Array<number>(DISTANCE_BINS).fill(0);
    for (const { distance } of rows)
      counts[Math.min(DISTANCE_BINS - 1, Math.floor((distance / 1000 + reach) / width))]++;
    return counts.map((count, bin) => ({
      count,
      from: bin * width - reach,
      fill: [COLOURS.alert, COLOURS.muted][group],
    }));
  });
  const plot = chart({
    width: 550,
    height: 400,
    marginTop: 44,
    x: { label: "Distance from the phenotype, kb" },
    y: { label: "Phenotypes", grid: true, ticks: 6 },
    marks: [
      Plot.rectY(bars, {
        x1: "from",
        x2: ({ from }) => from + width,
        y: "count",
        fill: "fill",
        insetLeft: 1,
      }),
      Plot.ruleY([0]),
    ],
  });
  return figure("Where the best variants lie", "Red: significant. Upstream is to the left.", plot);
}
