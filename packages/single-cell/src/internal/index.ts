/**
 * What the other duckomics packages share with the methods. It may change in any release.
 *
 * @internal
 * @module
 */

export { DESIGN_OPTIONS } from "../differential/samples.js";
export { DEFAULT_MIN_COUNT } from "../differential/test-genes.js";
export { findValley } from "../droplets/valley.js";
export { countsName, countsOf, logCountsOf, selectionOf } from "../inputs/assay.js";
export { checkLimit, checkNumber, checkSeed, typeError } from "../inputs/checks.js";
export { checkCounts, librarySizes, librarySizesIfCounts } from "../inputs/counts.js";
export { isCellExperiment } from "../inputs/experiment.js";
export * from "../inputs/genes.js";
export {
  codeLabels,
  type Groups,
  groupsOf,
  groupsOfLabels,
  membersOf,
} from "../inputs/groups.js";
export { isSpatialEmbedding } from "../inputs/points.js";
export * from "../inputs/tables.js";
export * from "../markers/cluster-tests.js";
export { MAX_GROUPS } from "../markers/design.js";
export { centred, SIZE_FACTOR, scaled } from "../normalize/size-factors.js";
export { cellMetrics } from "../qc/metrics.js";
