import type { Command } from "commander";
import { type CommonFlags, createCommand, runJob } from "../command.js";
import { type Format, formatOption, printQuery } from "../print-query.js";
import { tablesAt } from "../query-path.js";

export function sqlCommand(): Command {
  return createCommand("sql", "run a DuckDB query, in which each resource is a view of its name")
    .argument("<path>", "a package, or a table, which is the view data")
    .argument("<query>", "a SELECT, or DESCRIBE, SUMMARIZE or SHOW TABLES")
    .addOption(formatOption())
    .action((path: string, text: string, flags: CommonFlags & { format: Format }) =>
      runJob(flags, async (job) => printQuery(await tablesAt(path, job), text, flags.format, job)),
    );
}
