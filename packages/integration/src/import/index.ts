export { importExperiment, registerImporter } from "./import-experiment.js";
export type { Importer, ImportOptions } from "./importer.js";
