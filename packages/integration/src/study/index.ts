export type { StudyFilter } from "./filter-study.js";
export type { FormOptions } from "./forms.js";
export * from "./multi-assay-experiment.js";
export type { Links } from "./sample-map.js";
export { type CoordinateColumns, circleShapes, polygonShapes } from "./spatial/geometry.js";
export type { BoundingBox, PolygonInput } from "./spatial/regions.js";
export * from "./spatial/spatial-experiment.js";
export { SpatialImage } from "./spatial/spatial-image.js";
export type { RegionOptions } from "./spatial/subset-region.js";
