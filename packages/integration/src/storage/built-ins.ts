// Importing this registers the layouts and models of the format. A subclass's model must follow its parent's.
import { coordArrayLayout } from "./layouts/coord-array.js";
import { dataFrameLayout, nestedDataFrameLayout } from "./layouts/data-frame.js";
import { embeddingTableLayout } from "./layouts/embedding-table.js";
import { genomicRangesLayout, genomicRangesListLayout } from "./layouts/genomic-ranges.js";
import { graphEdgesLayout } from "./layouts/graph-edges.js";
import { nestedExperimentLayout } from "./layouts/nested-experiment.js";
import { labelCoordLayout, rasterLayout } from "./layouts/spatial-raster.js";
import { spatialPointsLayout, spatialShapesLayout } from "./layouts/spatial-table.js";
import { TABLE_ASSAY_LAYOUTS } from "./layouts/table-assay.js";
import { collectionModel } from "./models/collection.js";
import { multiAssayExperimentModel } from "./models/multi-assay-experiment.js";
import { singleCellExperimentModel } from "./models/single-cell-experiment.js";
import { spatialExperimentModel } from "./models/spatial-experiment.js";
import { summarizedExperimentModel } from "./models/summarized-experiment.js";
import { registerLayout, registerModel } from "./registry.js";

registerLayout(dataFrameLayout);
registerLayout(nestedDataFrameLayout);
registerLayout(TABLE_ASSAY_LAYOUTS.samples);
registerLayout(TABLE_ASSAY_LAYOUTS.features);
registerLayout(coordArrayLayout);
registerLayout(embeddingTableLayout);
registerLayout(genomicRangesLayout);
registerLayout(genomicRangesListLayout);
registerLayout(graphEdgesLayout);
registerLayout(nestedExperimentLayout);
registerLayout(spatialPointsLayout);
registerLayout(spatialShapesLayout);
registerLayout(rasterLayout());
registerLayout(labelCoordLayout);

registerModel(collectionModel);
registerModel(multiAssayExperimentModel);
registerModel(spatialExperimentModel);
registerModel(summarizedExperimentModel);
registerModel(singleCellExperimentModel);
