import { join } from "node:path";
import { checkLocalOutput } from "@duckomics/core";
import { defaultSession } from "@duckomics/duckdb-frame/engine";
import type { Command } from "commander";
import { analyze } from "../../analyze/analyze.js";
import { generateStudy } from "../../demo/generate-study.js";
import { importExperiment } from "../../formats/index.js";
import { readParquet } from "../../storage/read-parquet.js";
import { writeParquet } from "../../storage/write-parquet.js";
import { type CommonFlags, createCommand, runJob } from "../command.js";
import { announce } from "./analyze.js";

export function demoCommand(description: string): Command {
  return createCommand("demo", description, { writes: true })
    .argument("[dir]", "the folder to write the results to", "duckomics-demo")
    .action((dir: string, flags: CommonFlags) =>
      runJob(flags, async (job) => {
        checkLocalOutput(dir);
        job.note("Simulating six samples: three donors, with and without a treatment...");
        const sheet = await generateStudy(defaultSession().sharedPath());

        const raw = join(dir, "raw");
        await writeParquet(await importExperiment(sheet, job.run), raw, job);
        const sce = await readParquet(raw);
        job.print(`Imported to ${raw}:\n${sce}\n`);

        const out = join(dir, "analysis");
        const analysis = await analyze(sce, out, {
          ...job,
          batch: "sample",
          compare: "condition",
          baseline: "control",
          covariates: ["donor"],
          title: "A simulated study",
        });
        job.print(`Analysed to ${out}:\n${analysis.experiment}\n`);
        job.note(`To explore the cells: duckomics view ${out}`);
        await announce(analysis, job);
      }),
    );
}
