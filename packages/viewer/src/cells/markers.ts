import { asStage, invalid, type RunOptions } from "@duckomics/core";
import { desc, type Frame } from "@duckomics/duckdb-frame";
import { findMarkers } from "@duckomics/single-cell";
import { numberColumns, toFrame } from "@duckomics/single-cell/internal";
import type { Selection } from "../protocol.js";
import type { Snapshot } from "../snapshot.js";
import { expressionOf } from "./expression.js";
import { GeneIndex, modalitiesOf } from "./genes.js";
import { maskOf } from "./selection.js";

/**
 * Welch's test of every gene and antibody, between a selection and another or the rest. A cell that is in both
 * selections counts for the first. The genes that are most surely higher in the first come first.
 */
export function markersOf(
  snapshot: Snapshot,
  selection: Selection,
  against: Selection | undefined,
  options: RunOptions,
): Promise<Frame> {
  return snapshot.cached(["markers", selection, against], async () => {
    const first = await maskOf(snapshot, selection, options);
    const second = against && (await maskOf(snapshot, against, options));
    const groups = new Float64Array(first).map((flag, cell) => (flag ? 0 : second?.[cell] === 0 ? NaN : 1));
    const sizes = [0, 1].map((group) => groups.reduce((sum, label) => sum + Number(label === group), 0));
    if (Math.min(...sizes) < 2)
      throw invalid(`Each side of a test needs 2 cells or more, and they have ${sizes[0]} and ${sizes[1]}.`);

    const { entries } = await GeneIndex.of(snapshot, options);
    const tables: Frame[] = [];
    for (const modality of modalitiesOf(snapshot).keys()) {
      const matrix = await expressionOf(snapshot, modality, options);
      const testing = { ...asStage(options, "Finding markers", 0, 0.5), groups, sorted: false, logP: true };
      const [tests] = (await findMarkers(matrix, testing)).values();
      const [logFC, logP, logFdr] = await numberColumns(
        tests,
        ["summary.logFC", "log.p.value", "log.FDR"],
        options,
      );
      const { nonZero } = await matrix.rowStatsByGroup(
        groups,
        ["nonZero"],
        asStage(options, "Finding markers", 0.5),
      );
      const genes = entries.filter(({ gene }) => gene.modality === modality).map(({ gene }) => gene);
      const columns = {
        gene: genes.map(({ key }) => key),
        logFC,
        "p.value": logP.map(Math.exp),
        FDR: logFdr.map(Math.exp),
        "self.detected": nonZero[0].map((count) => count / sizes[0]),
        "other.detected": nonZero[1].map((count) => count / sizes[1]),
        strength: logP.map((log, gene) => -log * Math.sign(logFC[gene])),
      };
      tables.push(toFrame(columns, matrix.session));
    }
    return tables[0]
      .bindRows(...tables.slice(1))
      .arrange(desc("strength"))
      .drop("strength");
  });
}
