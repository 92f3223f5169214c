import { Command } from "commander";
import { expect, it } from "vitest";
import { COMMANDS } from "../../src/cli/command-list.js";
import { GUIDES } from "../../src/cli/guides.js";
import { withHelp } from "../../src/cli/help.js";

/** The whole program, with no actions. Each command is listed under its words. */
async function loadProgram() {
  const program = new Command("duckomics");
  for (const { description, load } of COMMANDS) program.addCommand(withHelp((await load())(description)));
  const commands = new Map(
    program.commands.flatMap((one) => [
      [one.name(), one],
      ...one.commands.map((sub) => [`${one.name()} ${sub.name()}`, sub]),
    ]),
  );
  for (const command of commands.values()) {
    command.exitOverride().configureOutput({ writeOut: () => {} });
    if (command.commands.length === 0) command.action(() => {});
  }
  return { program, commands };
}

it("every command has a guide, and shows its own options before the general ones", async () => {
  const { commands } = await loadProgram();
  expect([...commands.keys()].sort()).toEqual(Object.keys(GUIDES).sort());
  expect(commands.get("gwas").helpInformation()).toMatch(
    /genome-wide.*--trait.*--maf.*General options:.*--threads/s,
  );
});

it("every example is a command line that parses", async () => {
  for (const [name, { examples }] of Object.entries(GUIDES)) {
    for (const [, line] of examples) {
      expect(`${line} `.startsWith(`${name} `), line).toBe(true);
      const words = line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ""));
      const parsing = (await loadProgram()).program.parseAsync(words, { from: "user" });
      expect(
        await parsing.then(
          () => 0,
          ({ exitCode }) => exitCode,
        ),
        line,
      ).toBe(0);
    }
  }
});
