import type { Command } from "commander";
import { validatePackage } from "../../storage/validate-package.js";
import { type CommonFlags, createCommand, runJob } from "../command.js";

export function validateCommand(): Command {
  return createCommand("validate", "check a package's descriptor, and its data against the descriptor")
    .argument("<dir>", "the package")
    .action((dir: string, flags: CommonFlags) =>
      runJob(flags, async (job) => {
        const faults = await validatePackage(dir, job);
        if (faults.length > 0) throw new Error(`${dir} is not valid.\n${faults.join("\n")}`);
        job.print(`${dir} is valid.`);
      }),
    );
}
