// Nothing of the library is imported at the top, so that --version and --help answer at once.
import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { COMMANDS } from "./command-list.js";

const { version } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));
const program = new Command("duckomics")
  .description(
    "Analyses single-cell, bulk and genetic data, even when it is larger than memory. Data and results are stored as packages: folders of Parquet files.",
  )
  .addHelpText(
    "after",
    `
An input may be a path, or an https:// or s3:// URL.

Examples:
  # Try it on simulated data
  duckomics demo

  # See the options of one command
  duckomics analyze --help`,
  )
  .version(version);

// The program's own options take no values, so the first word that is neither one of them nor `help` is the command.
const chosen = process.argv.slice(2).find((word) => !word.startsWith("-") && word !== "help");
for (const { name, description, load } of COMMANDS) {
  program.addCommand(
    name === chosen
      ? (await import("./help.js")).withHelp((await load())(description))
      : new Command(name).description(description),
  );
}

/** A usage error repeats the argument, which may be a URL with a password, so it is held back to be redacted. */
let usageError = "";
function holdUsageErrors(command: Command): void {
  command.exitOverride().configureOutput({
    outputError: (text) => {
      usageError += text;
    },
  });
  command.commands.forEach(holdUsageErrors);
}
holdUsageErrors(program);

// A reader such as `head` may stop early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    if (usageError) process.stderr.write((await import("@duckomics/core")).redactUrls(usageError));
    process.exitCode = error.exitCode;
  } else {
    const { name, message } = (await import("@duckomics/core")).redactError(error) as Error;
    console.error(name === "AbortError" ? "duckomics: stopped." : `duckomics: ${message}`);
    if (process.env.DUCKOMICS_DEBUG) console.error(error);
    process.exitCode = name === "AbortError" ? 130 : 1;
  }
}
