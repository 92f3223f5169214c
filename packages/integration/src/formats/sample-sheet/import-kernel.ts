import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { Session } from "@duckomics/duckdb-frame/engine";
import { writeParquet } from "../../storage/write-parquet.js";
import { importExperiment } from "../import-experiment.js";
import type { ImportKernel } from "./spread-imports.js";

/** Imports one sample. Each attempt writes a package of its own, so two of one task never meet. */
export const importSample: ImportKernel =
  ({ output, options }) =>
  async ({ file }) => {
    await using session = new Session({ threads: 1 });
    const warnings: string[] = [];
    const onWarning = (message: string): void => void warnings.push(message);
    const path = join(output.file, randomUUID());
    await writeParquet(await importExperiment(file, { ...options, session, onWarning }), path, { onWarning });
    return { path, warnings };
  };
