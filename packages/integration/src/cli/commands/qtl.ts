import type { Command } from "commander";
import type { QtlOptions } from "../../qtl/options.js";
import { qtl } from "../../qtl/qtl.js";
import { type CommonFlags, counted, createCommand, number, ownFlags, runJob } from "../command.js";

export function qtlCommand(description: string): Command {
  return createCommand("qtl", description, { writes: true })
    .usage("[options] <genotypes...> <phenotypes> <out>")
    .argument(
      "<genotypes>",
      "a VCF, BCF, PLINK, BGEN or .geno file (or one for each chromosome), or a package",
    )
    .argument(
      "<phenotypes>",
      "a phenotype BED file (#chr, start, end, id, then one column for each sample), or a package with genomic ranges",
    )
    .argument("<out...>", "last, the folder to write the results to, including qtls.tsv.gz")
    .option("--covariates <table>", "a table of covariates, with the samples in rows or in columns")
    .option(
      "--window <bases>",
      "the cis window: test variants within this distance of a phenotype (default: 1000000)",
      number,
    )
    .option("--permutations <n>", "the number of permutations for each phenotype (default: 1000)", number)
    .option("--seed <n>", "the random seed (default: 0)", number)
    .option(
      "--normalize",
      "apply a rank-based inverse normal transform to each phenotype, after adjusting it",
    )
    .option("--pcs <n>", "the number of genetic principal components to adjust for (default: 0)", number)
    .option("--maf <x>", "the minimum minor allele frequency (default: 0.01)", number)
    .option("--call-rate <x>", "the minimum call rate of a variant (default: 0.9)", number)
    .option("--fdr <x>", "the false discovery rate at which a QTL is significant (default: 0.05)", number)
    .option(
      "--nominal <p>",
      "also write the table pairs: every variant and phenotype with a nominal p-value up to this",
      number,
    )
    .option("--assay <name>", "the assay to use, if <phenotypes> is a package (default: the first)")
    .option("--encoding <name>", "the encoding of the tables, such as windows-1252 (default: UTF-8)")
    .option("--decimal <mark>", "the tables' decimal mark, . or , (default: detected)")
    .option("--title <text>", "the report's heading (default: the name of <out>)")
    .action((first: string, second: string, others: string[], flags: CommonFlags & QtlOptions) =>
      runJob(flags, async (job) => {
        const genotypes = [first, second, ...others];
        const [phenotypes, out] = genotypes.splice(-2);
        const { tested, significant, samples, report } = await qtl(genotypes, phenotypes, out, {
          ...ownFlags(flags),
          ...job,
        });
        const found =
          flags.permutations === 0 ? "" : `, and found a QTL for ${significant.toLocaleString("en")}`;
        job.note(
          `Tested ${counted(tested, "phenotype")} in ${counted(samples, "sample")}${found}. Open the report in a browser:`,
        );
        job.print(report);
      }),
    );
}
