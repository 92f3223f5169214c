export { type ExportOptions, exportExperiment } from "./export-experiment.js";
