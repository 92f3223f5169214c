// A small file or folder of every kind that can be read, for tests that serve them.
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { runProgram, samplePath } from "@duckomics/testing";
import * as d from "duckomics";
import { full, LABELS, lmdbBytes, storeTables } from "../../../vcf-ingest/test/geno/lmdb-support.js";

const QUANT = "Name\tLength\tEffectiveLength\tTPM\tNumReads\nt1\t9\t9\t1\t4\nt2\t9\t9\t1\t3\n";
const STORE = lmdbBytes(storeTables([{ payload: full(), labels: LABELS }]));
const FILES = {
  "ages.json": '[{"sample":"A","age":40}]',
  "bad.bed": "chr1\t10\t20\nchr1\tten\t20\n",
  "sheets/sheet.csv": "sample,path\none,../10x\ntwo,../xenium/cell_feature_matrix/matrix.mtx.gz\n",
  "sheets/cells.csv": "sample,path\none,../simulated_cells\n",
  "quants/liver/quant.sf": QUANT,
  "quants/lung+heart 1/quant.sf": QUANT.replace("4", "5"),
  "quants/lung+heart 1/reads.bam": "never fetched",
  "tx2gene.csv": "t1,g\nt2,g\n",
  "names.csv": "treatment,name\ndex,treated\nnone,untreated\n",
  "store/data.mdb": STORE,
  "panel.lmdb/data.mdb": STORE,
  "visium/spatial/tissue_positions.csv":
    "ctrl_1,1,0,0,1,2\nctrl_2,1,0,1,3,4\ndex_1,1,1,0,5,6\ndex_2,1,1,1,7,8\n",
  "visium/spatial/scalefactors_json.json": '{"spot_diameter_fullres": 4, "tissue_lowres_scalef": 0.5}',
  "visium/spatial/tissue_lowres_image.png": "pixels",
  "xenium/cells.csv": "cell_id,x_centroid,y_centroid\nctrl_1,1,2\nctrl_2,3,4\ndex_1,5,6\ndex_2,7,8\n",
  "xenium/cell_boundaries.csv": "cell_id,vertex_x,vertex_y\nctrl_1,0,0\nctrl_1,0,1\nctrl_1,1,1\n",
};

/** Fills a folder with the manual's samples, and with the other formats. */
export async function writePublishedFiles(folder: string): Promise<void> {
  const at = (name) => join(folder, name);
  cpSync(samplePath(), folder, { recursive: true });
  for (const [name, content] of Object.entries(FILES)) {
    mkdirSync(dirname(at(name)), { recursive: true });
    writeFileSync(at(name), content);
  }
  const counts = await d.importExperiment(at("counts.csv"), { samples: at("samples.csv") });
  const quiet = { onWarning: () => {} };
  const matrices = ["10x", "visium/filtered_feature_bc_matrix", "xenium/cell_feature_matrix"];
  for (const name of [...matrices, "counts.h5ad"]) await d.exportExperiment(counts, at(name), quiet);
  // The second column holds only Zarr's fill value, and the first has a name that needs encoding.
  const odd = counts.with({ colData: { "a:b #1?": [1, 2, 3, 4], zero: [0, 0, 0, 0] } });
  for (const zarrVersion of [2, 3])
    await d.exportExperiment(odd, at(`v${zarrVersion}.zarr`), { zarrVersion });
  await d.writeParquet(counts, at("package"));
  await d.writeCoordArray(counts.assay(), at("array"));
  await (await d.readFrame(at("samples.csv"))).writeParquet(at("samples.parquet"));
  await d.vcfToParquet(at("calls.vcf"), at("calls.parquet"));
  await d.vcfToParquet(at("calls.vcf"), at("by-chromosome"), { partitionBy: "CHROM" });
  await d.genoToParquet(at("ri.geno"), at("panel"));
  await d.writeParquet(await d.importExperiment(at("people.bed")), at("cohort"));
  const few = ["--bfile", at("people"), "--chr", "1", "--threads", "1", "--out", at("few")];
  await runProgram("plink2", [...few, "--make-pgen", "--export", "bgen-1.2", "ref-first"]);
}
