import {
  type GenoSymbolNames,
  type GenoToParquetOptions,
  genoToParquet,
  openGeno,
} from "@duckomics/vcf-ingest";
import { type Command, Option } from "commander";
import { type CommonFlags, counted, createCommand, ownFlags, positiveInteger, runJob } from "../command.js";

interface GenoFlags
  extends CommonFlags,
    GenoSymbolNames,
    Pick<GenoToParquetOptions, "long" | "datasetId" | "dataset" | "positions" | "encoding" | "decimal"> {
  storeVersion?: number;
  database?: string;
}

export function genoCommand(description: string): Command {
  return createCommand("geno", description, { writes: true })
    .argument("<input>", "a .geno file, or the folder of a versioned LMDB store")
    .argument("<dir>", "the folder to write the package to")
    .option(
      "--long",
      "store one row for each marker and sample, and add the table genotypes_long with positions",
    )
    .option("--dataset-id <name>", "the value of the column dataset_id (default: the panel's own name)")
    .option(
      "--database <file>",
      "also create the views markers_latest and genotypes_latest in this DuckDB file",
    )
    .option("--mat <symbol>", "the symbol of the maternal genotype (default: the file's @mat line)")
    .option("--pat <symbol>", "the symbol of the paternal genotype (default: @pat)")
    .option("--het <symbol>", "the symbol of a heterozygote (default: @het)")
    .option("--unk <symbol>", "the symbol of a missing genotype (default: @unk)")
    .option("--encoding <name>", "the file's encoding (default: UTF-8)")
    .addOption(new Option("--decimal <mark>", "the decimal mark of the positions").choices([".", ","]))
    .option("--dataset <name>", "LMDB: the dataset to convert, if the store has several")
    .option("--store-version <n>", "LMDB: the version to convert (default: the latest)", positiveInteger)
    .addOption(
      new Option(
        "--positions <unit>",
        "LMDB: the unit of the positions, if the store does not record it",
      ).choices(["cM", "Mb"]),
    )
    .action((input: string, dir: string, flags: GenoFlags) =>
      runJob(flags, async (job) => {
        const { mat, pat, het, unk, storeVersion: version, database, ...options } = ownFlags(flags);
        const symbols = (mat ?? pat ?? het ?? unk) === undefined ? undefined : { mat, pat, het, unk };
        const panel = await genoToParquet(input, dir, { ...options, ...job, symbols, version });
        const name = panel.store ? `${panel.datasetId}, version ${panel.store.version}` : panel.datasetId;
        const content = `${name}: ${counted(panel.markerCount, "marker")} x ${counted(panel.samples.length, "sample")}`;
        job.note(panel.written ? `Wrote ${content} to ${dir}.` : `${dir} already holds ${content}.`);
        if (database !== undefined) await openGeno(dir, { ...job, database });
      }),
    );
}
