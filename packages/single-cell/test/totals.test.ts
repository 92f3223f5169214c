import * as dk from "@duckomics/single-cell";
import { expect, test } from "vitest";

test("normalising after quality control reuses its totals, but only for whole cells of the same values", async () => {
  const rows = [
    [1, 0, 4, 2],
    [3, 2, 0, 2],
    [0, 6, 8, 12],
  ];
  const open = () =>
    dk.DuckDBMatrix.fromCoo({
      shape: [3, 4],
      rows: rows.flatMap((row, i) => row.map(() => i)),
      cols: rows.flatMap((row) => [...row.keys()]),
      values: Int32Array.from(rows.flat()),
    });
  const counts = open();
  await dk.perCellQCMetrics(counts, { subsets: { first: [0] } });
  const forms: [(matrix: dk.DuckDBMatrix) => dk.DuckDBMatrix, boolean][] = [
    [(matrix) => matrix.subset({ cols: [3, 0, 0] }), false],
    [(matrix) => matrix.subset({ rows: [0, 1] }), true],
    [(matrix) => matrix.transpose(), true],
    [(matrix) => matrix.add(1), true],
  ];
  for (const [form, scans] of forms) {
    let scanned = false;
    const onProgress = () => {
      scanned = true;
    };
    expect(await dk.librarySizeFactors(form(counts), { onProgress })).toEqual(
      await dk.librarySizeFactors(form(open())),
    );
    expect(scanned).toBe(scans);
  }
});
