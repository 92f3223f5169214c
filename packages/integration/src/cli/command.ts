// What all commands share.

import { invalid, type RunOptions, redactUrls, type SparkOptions, type WriteOptions } from "@duckomics/core";
import { configure, defaultSession } from "@duckomics/duckdb-frame/engine";
import { Command, InvalidArgumentError } from "commander";
import { ProgressBar } from "./progress-bar.js";

export interface CommonFlags {
  threads?: number;
  memoryLimit?: string;
  overwrite?: boolean;
  quiet?: boolean;
  spark?: string;
  sparkConf?: Record<string, string>;
  sparkDirectory?: string;
}

/** What a command's work gets. As options, or spread into them, it is `run` and `overwrite`. */
export interface Job extends RunOptions, WriteOptions {
  /** The options for a function that writes nothing, and so refuses `overwrite`. */
  readonly run: RunOptions;
  /** Writes a line of the result to standard output. */
  print(text: string): void;
  /** Tells the person what happened, on standard error, unless `--quiet` is set. */
  note(text: string): void;
}

/** A parser for an option that counts something. */
export function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a whole number from 1 up.");
  return Number(text);
}

/** A parser for an option that may be given several times. */
export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** A parser for an option whose range the library checks. */
export function number(text: string): number {
  if (text.trim() === "" || Number.isNaN(Number(text)))
    throw new InvalidArgumentError("It must be a number, such as 2 or 0.5.");
  return Number(text);
}

function sparkSetting(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (key === undefined) throw new InvalidArgumentError("It must be name=value, such as spark.cores.max=64.");
  return { ...earlier, [key]: value };
}

/** Such as "1 sample" or "2,700 samples". */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** A command with the common options. One that `writes` has `--overwrite` too. */
export function createCommand(name: string, description: string, { writes = false } = {}): Command {
  const command = new Command(name)
    .description(description)
    .option("--threads <n>", "the number of threads (default: all cores)", positiveInteger)
    .option("--memory-limit <size>", "the memory budget, such as 4GB (default: 60% of what is available)")
    .option("--spark <master>", "run on a Spark cluster, such as spark://head:7077")
    .option(
      "--spark-conf <name=value>",
      "a Spark setting, such as spark.cores.max=64 (repeatable)",
      sparkSetting,
    )
    .option(
      "--spark-directory <folder>",
      "where to put temporary files that Spark's workers can see (default: here)",
    )
    .option("--quiet", "show only results, warnings and errors");
  return writes ? command.option("--overwrite", "replace the output if it exists") : command;
}

/** A command's own flags, without those that `runJob` applies. */
export function ownFlags<Flags extends CommonFlags>(flags: Flags): Omit<Flags, keyof CommonFlags> {
  const { threads, memoryLimit, overwrite, quiet, spark, sparkConf, sparkDirectory, ...own } = flags;
  return own;
}

function sparkOptions({ spark, sparkConf, sparkDirectory }: CommonFlags): SparkOptions | undefined {
  if (spark !== undefined) return { master: spark, conf: sparkConf, directory: sparkDirectory };
  if (sparkConf || sparkDirectory) throw invalid("--spark-conf and --spark-directory need --spark <master>.");
  return undefined;
}

/** Runs a command's work with the common options applied, a progress bar, and a clean stop on Ctrl-C. */
export async function runJob(flags: CommonFlags, work: (job: Job) => Promise<void>): Promise<void> {
  const spark = sparkOptions(flags);
  configure({ threads: flags.threads, memoryLimit: flags.memoryLimit, spark });
  const bar = process.stderr.isTTY && !flags.quiet ? new ProgressBar(process.stderr) : undefined;
  const writeLine = (stream: NodeJS.WriteStream, text: string): void => {
    bar?.clear();
    stream.write(`${text}\n`);
  };
  // Only the first signal is caught, so a second one ends the process at once.
  const controller = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => controller.abort());
  const run: RunOptions = {
    signal: controller.signal,
    onProgress: bar && ((progress) => bar.show(progress)),
    onWarning: (message) => writeLine(process.stderr, `Warning: ${redactUrls(message)}`),
  };
  const members: Pick<Job, "run" | "print" | "note"> = {
    run,
    print: (text) => writeLine(process.stdout, text),
    note: (text) => flags.quiet || writeLine(process.stderr, redactUrls(text)),
  };
  try {
    // First, so that a fault in the cluster shows before any long work on this machine.
    await defaultSession().executor.start(run);
    // Inherited members are not taken for options.
    await work(Object.assign(Object.create(members), run, { overwrite: flags.overwrite }));
  } finally {
    // Its workers must have stopped writing before the temporary files are removed.
    if (spark) await defaultSession().executor.close();
    bar?.clear();
  }
}
