import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { defaultSession, which } from "@duckomics/duckdb-frame/engine";
import type { Command } from "commander";
import { generateStudy } from "../../demo/generate-study.js";
import { importExperiment } from "../../import/index.js";
import { readParquet } from "../../storage/read-parquet.js";
import { writeParquet } from "../../storage/write-parquet.js";
import { type CommonFlags, createCommand, runJob } from "../command.js";

export function demoCommand(): Command {
  return createCommand("demo", "generate a small study, and run the whole workflow on it", { writes: true })
    .argument("[dir]", "where to put the results", "duckomics-demo")
    .action((dir: string, flags: CommonFlags) =>
      runJob(flags, async (job) => {
        job.note("Simulating a single-cell study as a 10x folder...");
        const counts = defaultSession().tempPath();
        await mkdir(counts);
        await generateStudy(counts);

        const raw = join(dir, "raw");
        await writeParquet(await importExperiment(counts, job), raw, job);
        let sce = await readParquet(raw);
        job.print(`Imported to ${raw}:\n${sce}\n`);

        const totals = await sce.assay("counts").colSums(job);
        sce = sce.subset({ cols: which(totals, (total) => total > 1000) });
        const detected = await sce.assay("counts").gt(0).rowSums(job);
        sce = sce.subset({ rows: which(detected, (cells) => cells >= 10) });
        const filtered = join(dir, "filtered");
        await writeParquet(sce, filtered, job);
        job.print(`Filtered on disk to ${filtered}:\n${sce}`);
      }),
    );
}
