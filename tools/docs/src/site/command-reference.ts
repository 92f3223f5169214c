import { join } from "node:path";
import { REPOSITORY, runProgram } from "@duckomics/testing/peers";
import { COMMANDS } from "../../../../packages/integration/src/cli/command-list.js";

const PROGRAM = join(REPOSITORY, "packages", "integration", "bin", "duckomics.js");

/** Markdown with a section for each command, which holds what its `--help` prints. */
export async function commandReference(): Promise<string> {
  let text = await section("##", []);
  for (const { name, description, load } of COMMANDS) {
    text += await section("##", [name]);
    for (const subcommand of (await load())(description).commands)
      text += await section("###", [name, subcommand.name()]);
  }
  return text;
}

async function section(level: string, words: readonly string[]): Promise<string> {
  const help = await runProgram(process.execPath, [PROGRAM, ...words, "--help"]);
  return `\n${level} ${["duckomics", ...words].join(" ")}\n\n\`\`\`text\n${help.trim()}\n\`\`\`\n`;
}
