import { once } from "node:events";
import type { Command } from "commander";
import { type ViewOptions, view } from "../../view/view.js";
import { type CommonFlags, createCommand, ownFlags, positiveInteger, runJob } from "../command.js";

type Flags = CommonFlags & ViewOptions & { open: boolean };

export function viewCommand(description: string): Command {
  return createCommand("view", description)
    .argument("<input>", "a package, or any input of import")
    .option("--port <n>", "the local port to serve the page on (default: any free one)", positiveInteger)
    .option("--no-open", "print the page's address without opening a browser")
    .option("--experiment <name>", "the experiment to show, if the package has several (default: the first)")
    .option("--read-only", "do not let the page save cell names to the package")
    .action((input: string, flags: Flags) =>
      runJob(flags, async (job) => {
        const { open, ...options } = ownFlags(flags);
        await using viewer = await view(input, { ...options, ...job.run });
        job.note("Open this address in a browser, and keep it to yourself. Ctrl-C stops the server.");
        job.print(viewer.url);
        // Where no browser can start, as on a cluster, the printed address is the way in.
        if (open)
          await import("open").then((browser) => browser.default(viewer.launchUrl)).catch(() => undefined);
        const signal = job.signal as AbortSignal;
        if (!signal.aborted) await once(signal, "abort");
      }),
    );
}
