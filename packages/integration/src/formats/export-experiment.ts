import { extname } from "node:path";
import { checkOptions, DuckomicsError, invalid, listNames } from "@duckomics/core";
import { SummarizedExperiment } from "../experiment/summarized-experiment.js";
import { MultiAssayExperiment } from "../study/multi-assay-experiment.js";
import type { ExportOptions } from "./format.js";
import { EXPORTERS } from "./list.js";
import { Omissions } from "./shared/omissions.js";

const checkExport = checkOptions<ExportOptions>()(
  "format",
  "assay",
  "experiment",
  "table",
  "escapeFormulas",
  "zarrVersion",
  "overwrite",
);

/**
 * Writes an experiment as an AnnData file or a 10x folder, and a cohort as VCF, .bed or .pgen, streaming and
 * atomically. One warning lists what the format has no place for.
 *
 * @example
 * await exportExperiment(await readParquet("pbmc"), "pbmc.h5ad");
 */
export async function exportExperiment(
  source: SummarizedExperiment | MultiAssayExperiment,
  path: string,
  options: ExportOptions = {},
): Promise<void> {
  const { format } = checkExport(options);
  const exporter = EXPORTERS.find(({ id, recognises }) => (format ? id === format : recognises(path)));
  if (!exporter) {
    const formats = EXPORTERS.map(({ id, output }) => `"${id}", for ${output}`).join(", and ");
    const remedy = `The formats are ${formats}. Setting format (--format) overrides the name.`;
    const problem = `${JSON.stringify(format ?? extname(path))} is not a format that can be exported.`;
    throw new DuckomicsError("UNSUPPORTED", problem, { file: path, remedy });
  }
  for (const [option, id] of [
    ["table", "csv"],
    ["zarrVersion", "zarr"],
  ] as const) {
    if (options[option] !== undefined && exporter.id !== id)
      throw invalid(`${option} is for the format "${id}", and this is "${exporter.id}".`);
  }
  const omissions = new Omissions();
  if (exporter.id === "csv") {
    const whole = options.experiment === undefined ? source : chooseExperiment(source, omissions, options);
    return exporter.write(whole, path, options);
  }
  await exporter.write(chooseExperiment(source, omissions, options), path, omissions, options);
  omissions.report(path, options);
}

function chooseExperiment(
  source: unknown,
  omissions: Omissions,
  { experiment }: ExportOptions,
): SummarizedExperiment {
  if (source instanceof SummarizedExperiment) {
    if (experiment === undefined) return source;
    throw invalid("This is one experiment, so there is none to choose.");
  }
  if (!(source instanceof MultiAssayExperiment))
    throw invalid(
      "Only an experiment or a study can be exported. To export genotypes, first convert them with duckomics import.",
    );
  const names = [...source.experiments.keys()];
  if (experiment === undefined && names.length !== 1)
    throw invalid(
      `The study has the experiments ${listNames(names)}.`,
      "Choose one with experiment (--experiment).",
    );
  omissions.add("the study's own tables and layers", "only the experiment is exported");
  return source.experiment(experiment ?? names[0]);
}
