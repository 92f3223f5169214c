import { type Frame, frame } from "@duckomics/duckdb-frame";
import { id } from "@duckomics/duckdb-frame/engine";
import {
  type AttachLakeOptions,
  attachDuckLake,
  type DuckLake,
  ducklakeLoadVcf,
  ducklakeMerge,
  type LoadVcfOptions,
  type MergeOptions,
  readVcf,
} from "@duckomics/vcf-ingest";
import { Command } from "commander";
import { type CommonFlags, counted, createCommand, type Job, positiveInteger, runJob } from "../command.js";
import { type Format, formatOption, printFrame, printQuery } from "../print-query.js";
import {
  type ConversionFlags,
  commaSeparated,
  conversionOptions,
  vcfInputs,
  withConversionOptions,
} from "../vcf-flags.js";

interface ReadFlags extends CommonFlags {
  format: Format;
  at?: number;
}

type WriteFlags = CommonFlags &
  ConversionFlags &
  MergeOptions &
  Pick<AttachLakeOptions & LoadVcfOptions, "dataPath" | "outputPath" | "allowDuplicates" | "replaceSamples">;

export function lakeCommand(description: string): Command {
  const command = new Command("lake").description(description);
  const tables = listing("tables", "list the tables", async (lake) =>
    frame({ table: await lake.tableNames() }),
  );
  const snapshots = listing("snapshots", "list the snapshots", (lake) => lake.snapshots());
  const files = listing("files", "list a table's Parquet files", (lake, table, version) =>
    lake.files(table, { version }),
  )
    .argument("<table>", TABLE)
    .option("--at <version>", "list the files as they were at this snapshot", positiveInteger);
  for (const sub of [load(), merge(), tables, snapshots, files, query()]) command.addCommand(sub);
  return command;
}

function withLake(
  catalog: string,
  flags: CommonFlags,
  options: AttachLakeOptions,
  work: (lake: DuckLake, job: Job) => Promise<void>,
): Promise<void> {
  return runJob(flags, async (job) => {
    await using lake = await attachDuckLake(catalog, options);
    await work(lake, job);
  });
}

const CATALOG =
  "the lake's catalog: a file, sqlite:FILE, or postgres:dbname=NAME (with the password in PGPASSWORD)";
const TABLE = "the table's name, or schema.table";

function writer(name: string, description: string, writes: boolean): Command {
  return createCommand(name, description, { writes })
    .argument("<catalog>", CATALOG)
    .argument("<table>", TABLE)
    .argument("<vcf...>", "VCF or BCF files, URLs, or - for standard input")
    .option("--allow-evolution", "let new files add columns to the table, or widen its number types")
    .option("--message <text>", "a message to record with the snapshot")
    .option("--author <name>", "an author to record with the snapshot");
}

function reader(name: string, description: string): Command {
  return createCommand(name, description).argument("<catalog>", CATALOG).addOption(formatOption());
}

function commitOptions({ allowEvolution, message, author }: WriteFlags, job: Job): Omit<MergeOptions, "on"> {
  return { ...job.run, allowEvolution, message, author };
}

function load(): Command {
  return withConversionOptions(writer("load", "add VCF or BCF files to a table", true))
    .option(
      "--data-path <path>",
      "the folder or s3:// prefix for a new lake's data (default: <catalog>.files)",
    )
    .option("--output-path <path>", "a new path for this load's Parquet, which the lake will then own")
    .option("--replace-samples", "first delete the table's rows for the samples in these files")
    .option("--allow-duplicates", "add rows even if the table has them already")
    .action((catalog: string, table: string, paths: string[], flags: WriteFlags) =>
      withLake(catalog, flags, { dataPath: flags.dataPath }, async (lake, job) => {
        const { outputPath, allowDuplicates, replaceSamples, overwrite } = flags;
        const conversion = await conversionOptions(flags);
        const options = {
          ...commitOptions(flags, job),
          ...conversion,
          outputPath,
          allowDuplicates,
          replaceSamples,
          overwrite,
        };
        const { rows, version, addedColumns } = await ducklakeLoadVcf(lake, table, vcfInputs(paths), options);
        const added = addedColumns.length > 0 ? `, with ${addedColumns.length} new columns` : "";
        job.note(`Loaded ${counted(rows, "row")} into ${table} as snapshot ${version}${added}.`);
      }),
    );
}

function merge(): Command {
  return writer("merge", "update a table from VCF or BCF files", false)
    .option("--tidy", "the table has one row for each variant and sample")
    .option(
      "--on <names>",
      "the columns to match rows by (default: CHROM,POS,REF,ALT and any SAMPLE_ID)",
      commaSeparated,
    )
    .action((catalog: string, table: string, paths: string[], flags: WriteFlags) =>
      withLake(catalog, flags, {}, async (lake, job) => {
        const rows = await readVcf(vcfInputs(paths), {
          ...job.run,
          tidyFormat: flags.tidy,
        });
        const merged = await ducklakeMerge(lake, table, rows, { ...commitOptions(flags, job), on: flags.on });
        job.note(
          `Updated ${merged.updated} and inserted ${merged.inserted} rows as snapshot ${merged.version}.`,
        );
      }),
    );
}

/** A command that prints a frame. `table` and `version` are for one that adds that argument and `--at`. */
function listing<Row>(
  name: string,
  description: string,
  list: (lake: DuckLake, table: string, version?: number) => Promise<Frame<Row>>,
): Command {
  const command = reader(name, description);
  return command.action(() => {
    const [[catalog, table], flags] = [command.args, command.opts<ReadFlags>()];
    return withLake(catalog, flags, { readOnly: true }, async (lake, job) =>
      printFrame(await list(lake, table, flags.at), flags.format, job),
    );
  });
}

function query(): Command {
  return reader("sql", "query the lake with SQL")
    .argument("<query>", "an SQL query, in quotes")
    .action((catalog: string, text: string, flags: ReadFlags) =>
      withLake(catalog, flags, { readOnly: true }, async (lake, job) => {
        const plain = (await lake.tableNames()).filter((name) => !name.includes("."));
        const tables = new Map(plain.map((name) => [name, id(lake.alias, "main", name)]));
        await printQuery(tables, text, flags.format, job);
      }),
    );
}
