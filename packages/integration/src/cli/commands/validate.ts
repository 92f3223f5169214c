import { redactPath } from "@duckomics/core";
import type { Command } from "commander";
import { validatePackage } from "../../storage/validate-package.js";
import { type CommonFlags, createCommand, runJob } from "../command.js";

export function validateCommand(description: string): Command {
  return createCommand("validate", description)
    .argument("<dir>", "the package's folder")
    .action((dir: string, flags: CommonFlags) =>
      runJob(flags, async (job) => {
        const problems = await validatePackage(dir, job.run);
        const shown = redactPath(dir);
        if (problems.length > 0) throw new Error(`${shown} is not valid.\n${problems.join("\n")}`);
        job.print(`${shown} is valid.`);
      }),
    );
}
