import { join } from "node:path";
import { frame } from "@duckomics/duckdb-frame";
import { PYTHON, runProgram } from "@duckomics/testing";
import { expect, it } from "vitest";
import { genoText, usePanels } from "../../geno/support.js";

const { scratch, convert } = usePanels();
const hasQtl2 = await runProgram("Rscript", ["-e", "library(qtl2)"]).then(
  () => true,
  () => false,
);

it("pyarrow reads every column as we do", async () => {
  const samples = Array.from({ length: 600 }, (_, s) => `s${s}`);
  const rows = [0, 1, 2].map(
    (m) => `1 m${m} _ ${m}.5 ${samples.map((_, s) => "BDHU_"[(m + s * s) % 5]).join(" ")}`,
  );
  const { dir, panel } = await convert(genoText(`Chr Locus cM Mb ${samples.join(" ")}`, ...rows), {
    long: true,
  });
  const script =
    "import json, sys, pyarrow.parquet as pq; print(json.dumps(pq.read_table(sys.argv[1]).to_pylist()))";
  const tables = {
    markers: panel.markers(),
    genotypes: panel.genotypes(),
    genotypes_long: panel.genotypes({ long: true }),
  };
  for (const [name, table] of Object.entries(tables)) {
    expect(JSON.parse(await runProgram(PYTHON, ["-c", script, join(dir, name)]))).toEqual(
      await table.toRows(),
    );
  }
});

it.skipIf(!hasQtl2).each([
  ["intercross", "1 3 2 0 3 1"],
  ["riset", "1 2 0 0 2 1"],
])("R/qtl2 reads the export of an %s panel", async (type, codes) => {
  const text = genoText(`@type:${type}`, "Chr Locus cM Mb 007 a,b 007", "1 m 1 2 B D H", "1 m 3 4 U D B");
  const { panel } = await convert(text);
  const dir = scratch();
  const phenotypes = frame({ strain: ["a,b", "007"], weight: [2.5, 1] });
  await panel.exportQtl2(dir, { phenotypes, onWarning: () => {} });
  const script = `options(warn = 2); x <- qtl2::read_cross2(commandArgs(TRUE)); stopifnot(qtl2::check_cross2(x))
    cat(x$geno[["1"]], rownames(x$pheno), x$pheno, x$gmap[["1"]], x$pmap[["1"]])`;
  const read = await runProgram("Rscript", ["-e", script, join(dir, "control.json")]);
  expect(read).toBe(`${codes} 007 a,b 007_1 1 2.5 1 1 3 2 4`);
});

it.skipIf(!hasQtl2)("R/qtl2 keeps names that are also its marks for a missing call", async () => {
  const { panel } = await convert(genoText("@type:riset", "Chr Locus cM H NA", "1 - 1 B D", "1 m 2 D B"));
  const dir = scratch();
  await panel.exportQtl2(dir);
  const script = 'cat(unlist(dimnames(qtl2::read_cross2(commandArgs(TRUE))$geno[["1"]])))';
  expect(await runProgram("Rscript", ["-e", script, join(dir, "control.json")])).toBe("H NA - m");
});
