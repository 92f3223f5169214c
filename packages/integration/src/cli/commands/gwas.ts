import type { Command } from "commander";
import { gwas } from "../../gwas/gwas.js";
import type { GwasOptions } from "../../gwas/options.js";
import { type CommonFlags, counted, createCommand, number, ownFlags, repeated, runJob } from "../command.js";

type Flags = CommonFlags & GwasOptions & { covariate?: string[] };

export function gwasCommand(description: string): Command {
  return createCommand("gwas", description, { writes: true })
    .usage("[options] <genotypes...> <out>")
    .argument(
      "<genotypes>",
      "a VCF, BCF, PLINK, BGEN or .geno file (or one for each chromosome), or a package",
    )
    .argument("<out...>", "last, the folder to write the results to, including associations.tsv.gz")
    .requiredOption(
      "--trait <column>",
      "the phenotype to test: quantitative, or case-control coded 0/1 or 1/2 (required)",
    )
    .option(
      "--phenotypes <table>",
      "a table of phenotypes with a row for each sample (default: those stored with the genotypes)",
    )
    .option("--samples <table>", "a second table, with covariates or SEX")
    .option("--covariate <column>", "adjust for this column; can be repeated", repeated)
    .option(
      "--pcs <n>",
      "the number of genetic principal components to adjust for (default: 10, or 0 with --mixed)",
      number,
    )
    .option("--mixed", "use a linear mixed model, and keep relatives (default: only for a panel)")
    .option("--no-mixed", "use ordinary regression, even for a panel")
    .option("--panel", "treat the samples as a panel: inbred strains or a cross (default: detected)")
    .option("--no-panel", "treat the samples as an outbred population")
    .optionsGroup("Quality control:")
    .option("--maf <x>", "the minimum minor allele frequency (default: 0.01, or 0.05 in a panel)", number)
    .option(
      "--call-rate <x>",
      "the minimum call rate of a variant (default: 0.95, or 0.8 in a panel)",
      number,
    )
    .option(
      "--sample-call-rate <x>",
      "the minimum call rate of a sample (default: 0.9, or 0.5 in a panel)",
      number,
    )
    .option("--hwe <p>", "the p-value threshold of the Hardy-Weinberg filter (default: 1e-6)", number)
    .option(
      "--max-kinship <x>",
      "drop one of each pair of samples with a higher KING kinship (default: 0.0884, second degree)",
      number,
    )
    .optionsGroup("Tables and report:")
    .option("--encoding <name>", "the encoding of the tables, such as windows-1252 (default: UTF-8)")
    .option("--decimal <mark>", "the tables' decimal mark, . or , (default: detected)")
    .option("--title <text>", "the report's heading (default: the trait)")
    .action((first: string, others: string[], { covariate, ...flags }: Flags) =>
      runJob(flags, async (job) => {
        const [genotypes, out] = [[first, ...others.slice(0, -1)], others[others.length - 1]];
        const result = await gwas(genotypes, out, { ...ownFlags(flags), covariates: covariate, ...job });
        const significant = (await result.loci.pull("P")).filter((p) => p <= result.threshold).length;
        job.note(
          `Tested ${counted(result.variants, "variant")} in ${counted(result.samples, "sample")} with the ${result.model} model. ` +
            `Significant loci: ${significant}. Inflation factor: ${result.inflation.toFixed(3)}. Open the report in a browser:`,
        );
        job.print(result.report);
      }),
    );
}
