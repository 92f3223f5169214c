// Lays out a command's help: its guide around its own options, and the options that all commands have last.
import { type Command, Help, type Option } from "commander";
import { createCommand } from "./command.js";
import { GUIDES } from "./guides.js";

const GENERAL = "General options:";

/** Completes the help of a command and of its subcommands. `words` are those that lead to it. */
export function withHelp(command: Command, words: string = command.name()): Command {
  const { about, examples } = GUIDES[words];
  const general = new Set(createCommand("", "", { writes: true }).options.map(({ flags }) => flags));
  const lines = examples.map(([purpose, line]) => `  # ${purpose}\n  duckomics ${line}`);
  for (const subcommand of command.commands) withHelp(subcommand, `${words} ${subcommand.name()}`);
  const isGeneral = ({ flags, long }: Option): boolean => general.has(flags) || long === "--help";
  return command
    .summary(command.description())
    .description(about)
    .configureHelp({
      groupItems(all, visible, headingOf) {
        const heading = (item: (typeof all)[number]): string =>
          "flags" in item && isGeneral(item) ? GENERAL : headingOf(item);
        const groups = [...Help.prototype.groupItems(all, visible, heading)];
        return new Map(groups.sort(([a], [b]) => Number(a === GENERAL) - Number(b === GENERAL)));
      },
    })
    .addHelpText("after", `\n${lines.length > 1 ? "Examples" : "Example"}:\n${lines.join("\n\n")}`);
}
