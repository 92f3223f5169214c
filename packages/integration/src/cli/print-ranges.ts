// The work of the `ranges` commands.
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { invalid, type RunOptions } from "@duckomics/core";
import { defaultSession, type Execution } from "@duckomics/duckdb-frame/engine";
import * as bedtools from "@duckomics/duckdb-granges/bedtools";

export type RangeVerb = "intersect" | "subtract" | "closest" | "merge" | "coverage";

/** Under bedtools' names. `c` and `d` take a value in `merge` only. */
export interface RangeFlags
  extends Partial<
    Record<"s" | "S" | "r" | "u" | "v" | "A" | "wa" | "wb" | "wo" | "wao" | "loj" | "io", true>
  > {
  f?: number;
  F?: number;
  c?: true | number[];
  d?: true | number;
  o?: string[];
  D?: "ref" | "a" | "b";
  t?: "all" | "first" | "last";
}

const STANDARD_INPUT = ["-", "stdin", "/dev/stdin"];

/** Both files are read and checked before the first line is printed. */
export async function printRanges(
  verb: RangeVerb,
  paths: readonly string[],
  flags: RangeFlags,
  run: RunOptions,
): Promise<void> {
  if (paths.filter((path) => STANDARD_INPUT.includes(path)).length > 1)
    throw invalid("Only one of the two files can be standard input.");
  if (flags.r && flags.f === undefined)
    throw invalid("-r needs a minimum fraction of overlap.", "Give one with -f.");
  if (verb === "coverage" && paths.length === 1 && (flags.s || flags.S || (flags.f ?? flags.F) !== undefined))
    throw invalid("-s, -S, -f and -F compare two files, but only one was given.");
  const session = defaultSession();
  // Standard input may be Parquet, whose footer is read first, so it is saved to a file.
  const copy = session.tempPath(".input");
  const named = (message: string): string => message.replaceAll(copy, "standard input");
  try {
    await session.execute(
      async (execution) => {
        const files: bedtools.BedRecords[] = [];
        for (const path of paths) {
          const isPiped = STANDARD_INPUT.includes(path);
          if (isPiped) await pipeline(process.stdin, createWriteStream(copy), { signal: run.signal });
          files.push(await bedtools.openRecords(execution, isPiped ? copy : path));
        }
        await pipeline(linesOf(execution, verb, files, flags), process.stdout, {
          end: false,
          signal: run.signal,
        });
      },
      // A progress bar would be drawn between the lines on a terminal.
      {
        ...run,
        onProgress: process.stdout.isTTY ? undefined : run.onProgress,
        onWarning: (message) => run.onWarning?.(named(message)),
      },
    );
  } catch (error) {
    if (error instanceof Error && error.message.includes(copy)) error.message = named(error.message);
    throw error;
  }
}

function linesOf(
  execution: Execution,
  verb: RangeVerb,
  [a, b]: readonly bedtools.BedRecords[],
  flags: RangeFlags,
): AsyncIterable<string> {
  const strands = flags.s ? "same" : flags.S ? "opposite" : "any";
  const match = { strands, minFraction: flags.f, minSubjectFraction: flags.r ? flags.f : flags.F } as const;
  switch (verb) {
    case "intersect": {
      const withBases = flags.wo || flags.wao;
      const isJoin = withBases || flags.loj;
      return bedtools.intersect(execution, a, b, {
        ...match,
        report: flags.u ? "any" : flags.v ? "none" : flags.c ? "count" : "pairs",
        wholeA: flags.wa || isJoin,
        withB: flags.wb || isJoin,
        withBases,
        leftJoin: flags.wao || flags.loj,
      });
    }
    case "subtract":
      return bedtools.subtract(execution, a, b, { ...match, dropWhole: flags.A });
    case "closest": {
      const distance = flags.d ? "unsigned" : flags.D;
      return bedtools.closest(execution, a, b, {
        strands,
        ignoreOverlaps: flags.io,
        ties: flags.t,
        distance,
      });
    }
    case "merge": {
      const [maxGap, columns] = [flags.d as number | undefined, flags.c as number[] | undefined];
      return bedtools.merge(execution, a, { byStrand: flags.s, maxGap, columns, operations: flags.o });
    }
    case "coverage":
      return b ? bedtools.coverage(execution, a, b, match) : bedtools.depthRuns(execution, a);
  }
}
