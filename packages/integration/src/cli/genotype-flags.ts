// The options of the commands that read genotypes.
import { parseNumber } from "@duckomics/core";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { ImportOptions } from "../formats/format.js";
import { positiveInteger } from "./command.js";

export function withGenotypeOptions(command: Command): Command {
  return command
    .optionsGroup("Genotypes:")
    .addOption(
      new Option(
        "--multiallelic <how>",
        "split a multiallelic site into a row for each ALT allele (default), or merge its ALT alleles",
      ).choices(["split", "merge"]),
    )
    .addOption(
      new Option("--dosage-field <name>", "VCF: the FORMAT field to take dosages from").choices([
        "GT",
        "DS",
        "GP",
      ]),
    )
    .option("--min-gq <n>", "VCF: set calls with a lower genotype quality (GQ) to missing", threshold)
    .option("--min-dp <n>", "VCF: set calls with a lower read depth (DP) to missing", threshold)
    .option("--table <name>", "DuckLake: the table to read, when <input> is the catalog")
    .option(
      "--sample-file <file>",
      "the .fam, .psam or .sample file, if its name differs from the genotype file's",
    )
    .option(
      "--autosomes <n>",
      "PLINK and BGEN: the species' number of autosomes, like PLINK's --chr-set (default: 22)",
      positiveInteger,
    )
    .addOption(
      new Option("--ref-allele <which>", "BGEN: which allele is the reference (default: first)").choices([
        "first",
        "last",
      ]),
    );
}

/** Flags under the names that the library has for them. */
export function importOptions({
  minGq,
  minDp,
  ...others
}: ImportOptions & { minGq?: number; minDp?: number }): ImportOptions {
  return { ...others, minGQ: minGq, minDP: minDp };
}

function threshold(text: string): number {
  const value = parseNumber(text);
  if (value === undefined || value < 0) throw new InvalidArgumentError("It must be a number from 0 up.");
  return value;
}
