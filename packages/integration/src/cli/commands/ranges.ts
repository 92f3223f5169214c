import { Command, type Option } from "commander";
import { type CommonFlags, createCommand, number, positiveInteger, runJob } from "../command.js";
import type { RangeFlags, RangeVerb } from "../print-ranges.js";

const FILE = "a BED, GTF, GFF or Parquet file, sorted or not, gzipped or not; - is standard input";

export function rangesCommand(description: string): Command {
  const intersect = withFractions(pairCommand("intersect", "print the overlaps of a with b"));
  const pairFlags = ["wa", "wb", "wo", "wao", "loj"];
  addFlag(intersect, "--wa", "print the whole range of a");
  addFlag(intersect, "--wb", "also print the range of b");
  addFlag(intersect, "--wo", "print both ranges, and the number of overlapping bases");
  addFlag(intersect, "--wao", "like --wo, but also print the ranges of a that have no overlap");
  addFlag(
    intersect,
    "--loj",
    "left outer join: print both ranges, and also the ranges of a that have no overlap",
  );
  addFlag(intersect, "-u", "print each range of a once, if it has any overlap").conflicts([
    ...pairFlags.slice(1),
    "v",
    "c",
  ]);
  addFlag(intersect, "-v", "print only the ranges of a that have no overlap").conflicts([
    ...pairFlags.slice(1),
    "c",
  ]);
  addFlag(intersect, "-c", "print each range of a with its number of overlaps").conflicts(pairFlags.slice(1));

  const subtract = withFractions(pairCommand("subtract", "print what is left of a without b")).option(
    "-A",
    "drop the whole range if any part of it overlaps",
  );

  const closest = pairCommand("closest", "print each range of a with the closest of b");
  addFlag(closest, "-d", "add the distance in bases").conflicts("D");
  addFlag(
    closest,
    "-D <side>",
    "add a signed distance, negative when upstream on the reference or on the strand of a or b",
  ).choices(["ref", "a", "b"]);
  addFlag(closest, "-t <ties>", "which of equally close ranges to print").choices(["all", "first", "last"]);
  addFlag(closest, "--io", "ignore ranges of b that overlap");

  const merge = verbCommand("merge", "merge ranges that overlap or touch")
    .option("-s", "merge only ranges on the same strand")
    .option("-d <bases>", "also merge ranges up to this many bases apart", number)
    .option("-c <columns>", "the numbers of the columns to summarise, such as 4,5", (text) =>
      text.split(",").map(positiveInteger),
    )
    .option(
      "-o <operations>",
      "how to summarise them: sum (default), min, max, mean, median, count, count_distinct, collapse, distinct, first or last",
      (text) => text.split(","),
    );

  const coverage = withFractions(
    withStrands(verbCommand("coverage", "print the coverage of each range of a by b, or the depth of a")),
  ).argument("[b]", "a second such file");

  const ranges = new Command("ranges").description(description);
  for (const command of [intersect, subtract, closest, merge, coverage]) ranges.addCommand(command);
  return ranges;
}

function verbCommand(verb: RangeVerb, description: string): Command {
  const command = createCommand(verb, description).argument("<a>", FILE);
  // bedtools spells its longer options with one dash, which commander would take for several short ones.
  const parseOptions = command.parseOptions.bind(command);
  command.parseOptions = (words) =>
    parseOptions(
      words.map((word) => (command.options.some(({ long }) => long === `-${word}`) ? `-${word}` : word)),
    );
  return command.action(async () => {
    const { printRanges } = await import("../print-ranges.js");
    const flags = command.opts<CommonFlags & RangeFlags>();
    await runJob(flags, (job) => printRanges(verb, command.args, flags, job.run));
  });
}

function pairCommand(verb: RangeVerb, description: string): Command {
  return withStrands(verbCommand(verb, description).argument("<b>", "a second such file"));
}

function withStrands(command: Command): Command {
  addFlag(command, "-s", "compare only ranges on the same strand").conflicts("S");
  return command.option("-S", "compare only ranges on opposite strands");
}

function withFractions(command: Command): Command {
  command.option("-f <fraction>", "the minimum overlap, as a fraction of the range of a", number);
  addFlag(command, "-F <fraction>", "the minimum overlap, as a fraction of the range of b")
    .argParser(number)
    .conflicts("r");
  return command.option("-r", "reciprocal: require the fraction -f of both ranges");
}

function addFlag(command: Command, flags: string, description: string): Option {
  const option = command.createOption(flags, description);
  command.addOption(option);
  return option;
}
