import { hasShared, sharedPath, useScratch } from "@duckomics/testing";
import { describe, expect, it } from "vitest";
import { importExperiment, readParquet, which, writeParquet } from "../src/index.js";

const scratch = useScratch();
const total = (values) => values.reduce((sum, value) => sum + value, 0);

describe.skipIf(!hasShared)("real counts", () => {
  it("pbmc3k imports, filters on disk, and reads back the same", async () => {
    const [raw, filtered] = [scratch(), scratch()];
    await writeParquet(await importExperiment(sharedPath("data/singlecell/pbmc3k/mtx")), raw);
    let sce = await readParquet(raw);
    expect(sce.shape).toEqual([13_714, 2700]);
    sce = sce.subset({ cols: which(await sce.assay("counts").colSums(), (t) => t > 1000) });
    sce = sce.subset({ rows: which(await sce.assay("counts").gt(0).rowSums(), (n) => n >= 10) });
    await writeParquet(sce, filtered);

    const summary = async (of) => ({
      shape: of.shape,
      names: [await of.rowNames(), await of.colNames()],
      sums: [await of.assay().rowSums(), await of.assay().colSums()],
    });
    const expected = await summary(sce);
    expect([expected.shape, total(expected.sums[1])]).toEqual([[11_085, 2546], 6_249_248]);
    expect(await summary(await readParquet(filtered))).toEqual(expected);
    expect(await summary(await sce.realize())).toEqual(expected);
  });

  it("airway's first 1,000 genes of four samples have the published sums", async () => {
    const dir = scratch();
    await writeParquet(await importExperiment(sharedPath("data/bulk/airway/airway_rawcounts.csv")), dir);
    const part = (await readParquet(dir)).subset({
      rows: { start: 0, end: 1000 },
      cols: { start: 0, end: 4 },
    });
    expect(await part.assay("counts").colSums()).toEqual(Float64Array.of(1352811, 1216995, 1792134, 1043616));
  });
});
